import type { Event } from '../../model/event.ts';
import type { Operation, OperationType } from '../../model/operation.ts';
import type { Caller } from '../../model/service.ts';
import type { Graph } from '../../template/graph.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import type { Failure } from '../stacks/failures.ts';
import { requireStack } from '../stacks/find.ts';
import { optionalText, requireText } from './input.ts';
import { eventsOf, failuresOf } from './operation-events.ts';
import { spansOf, type Span } from './spans.ts';

const MOST_OPERATIONS = 100;

export interface OperationRow {
  readonly id: string;
  readonly type: OperationType;
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly succeeded?: boolean;
  readonly keyName?: string;
  readonly changeSetId?: string;
}

export interface EventRow {
  readonly id: string;
  readonly at: number;
  readonly logicalId: string;
  readonly status: string;
  readonly reason?: string;
}

export interface TimelineView {
  /** Newest first. */
  readonly operations: readonly OperationRow[];
  /** Absent for a stack that has had none. */
  readonly shown?: OperationRow;
  readonly spans: readonly Span[];
  readonly events: readonly EventRow[];
  readonly failures: readonly Failure[];
  /** By the server's clock. */
  readonly now: number;
}

function rowOf({ id, type, startedAt, endedAt, succeeded, keyName, changeSetId }: Operation): OperationRow {
  return { id, type, startedAt, endedAt, succeeded, keyName, changeSetId };
}

function eventRowOf({
  id,
  at,
  logicalId,
  status,
  reason,
  hookType,
  hookStatus,
  hookReason,
}: Event): EventRow {
  if (hookStatus === undefined) return { id, at, logicalId, status, reason };
  const said = hookReason === undefined ? hookType : `${hookType}: ${hookReason}`;
  return { id, at, logicalId, status: hookStatus.replace('_COMPLETE', ''), reason: said };
}

/** With the dependencies of the last template that was deployed before, by which the old resources are deleted. */
async function graphFor(backend: Backend, operation: Operation, all: readonly Operation[]): Promise<Graph> {
  const earlier = all
    .slice(all.findIndex(({ id }) => id === operation.id) + 1)
    .filter(({ revisionId }) => revisionId);
  const graph = new Map<string, readonly string[]>();
  const deployers = [
    earlier.find(({ succeeded }) => succeeded),
    operation.revisionId ? operation : earlier[0],
  ];
  for (const revisionId of deployers.flatMap((each) => each?.revisionId ?? [])) {
    const { blueprint } = await backend.revisions.deployment(revisionId);
    for (const [logicalId, names] of blueprint.graph)
      graph.set(logicalId, [...(graph.get(logicalId) ?? []), ...names]);
  }
  return graph;
}

export async function describeTimeline(
  backend: Backend,
  input: { readonly stack: string; readonly operationId?: string },
  caller: Caller,
): Promise<TimelineView> {
  const { store, clock } = backend;
  const stack = await requireStack(backend, caller, requireText(input.stack, 'stack'));
  const id = optionalText(input.operationId, 'operationId');
  const { rows } = await store.page(
    'operations',
    { stackId: stack.id },
    { limit: MOST_OPERATIONS, newestFirst: true },
  );
  const operation = id === undefined ? rows[0] : await store.get('operations', id);
  if (id !== undefined && operation?.stackId !== stack.id)
    throw invalid(`The stack ${stack.name} has no operation ${id}.`);
  if (!operation) return { operations: [], spans: [], events: [], failures: [], now: clock.now() };
  const events = await eventsOf(backend, operation);
  return {
    operations: rows.map(rowOf),
    shown: rowOf(operation),
    spans: spansOf(events, await graphFor(backend, operation, rows)),
    events: events.map(eventRowOf),
    failures: await failuresOf(backend, operation, events),
    now: clock.now(),
  };
}
