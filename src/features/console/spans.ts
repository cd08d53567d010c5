import type { Event } from '../../model/event.ts';
import { reversed, type Graph } from '../../template/graph.ts';
import { unwrapped } from '../stacks/failures.ts';
import { isStackEvent } from './operation-events.ts';

/** One piece of work on one resource, from the event that began it to the one that ended it. */
export interface Span {
  readonly logicalId: string;
  readonly type: string;
  /** The stack's status when it began. */
  readonly stage: string;
  readonly status: string;
  readonly reason?: string;
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly isCritical: boolean;
}

interface Draft {
  span: Span;
  /** Places in the order of events, which settles what the clock cannot. */
  readonly first: number;
  last: number;
}

function draftsOf(events: readonly Event[]): Draft[] {
  const drafts: Draft[] = [];
  const open = new Map<string, Draft>();
  let stage = '';
  for (const [place, event] of events.entries()) {
    const { logicalId, type, status, at, reason } = event;
    if (isStackEvent(event)) {
      stage = status;
      continue;
    }
    const draft = open.get(logicalId) ?? {
      span: { logicalId, type, stage, status, startedAt: at, isCritical: false },
      first: place,
      last: Infinity,
    };
    if (draft.first === place) drafts.push(draft);
    open.set(logicalId, draft);
    if (status.endsWith('_IN_PROGRESS')) continue;
    draft.span = { ...draft.span, status, reason: reason && unwrapped(reason), endedAt: at };
    draft.last = place;
    open.delete(logicalId);
  }
  return drafts;
}

/** An update skips what has not changed, so a resource may wait for one that it reaches only through others. */
function reachableFrom(logicalId: string, graph: Graph): Set<string> {
  const reached = new Set(graph.get(logicalId));
  for (const each of reached) for (const next of graph.get(each) ?? []) reached.add(next);
  return reached;
}

function lastToEnd(drafts: readonly Draft[]): Draft | undefined {
  return drafts.reduce<Draft | undefined>(
    (last, each) => (last && last.last >= each.last ? last : each),
    undefined,
  );
}

/**
 * The critical path is read backwards from the work that ended last. Each piece waited for the last of its
 * dependencies to end, a delete for the last of its dependants, and the first of a stage for the stage before.
 */
export function spansOf(events: readonly Event[], graph: Graph): Span[] {
  const drafts = draftsOf(events);
  const dependants = reversed(graph);
  let draft = lastToEnd(drafts);
  while (draft) {
    const { span, first }: Draft = draft;
    draft.span = { ...span, isCritical: true };
    const awaited = reachableFrom(span.logicalId, span.status.startsWith('DELETE') ? dependants : graph);
    awaited.add(span.logicalId);
    draft = lastToEnd(
      drafts.filter(
        ({ last, span: { stage, logicalId } }) =>
          last < first && (stage !== span.stage || awaited.has(logicalId)),
      ),
    );
  }
  return drafts.map(({ span }) => span);
}
