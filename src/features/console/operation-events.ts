import type { Event } from '../../model/event.ts';
import type { Operation } from '../../model/operation.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import type { Backend } from '../backend.ts';
import { resourceFailures, type Failure } from '../stacks/failures.ts';

const PAGE_SIZE = 500;
const MOST_PAGES = 200;

export function isStackEvent({ physicalId, stackId }: Event): boolean {
  return physicalId === stackId;
}

/** A stack's events while an operation ran, oldest first. */
async function eventsDuring({ store }: Backend, stackId: string, operation: Operation): Promise<Event[]> {
  const { startedAt, endedAt = Infinity } = operation;
  const events: Event[] = [];
  let after: number | undefined;
  for (let page = 0; page < MOST_PAGES; page++) {
    const { rows, next } = await store.page(
      'events',
      { stackId },
      { limit: PAGE_SIZE, newestFirst: true, after },
    );
    events.push(...rows.filter(({ at }) => at >= startedAt && at <= endedAt));
    if (next === undefined || rows.some(({ at }) => at < startedAt)) break;
    after = next;
  }
  return events.reverse();
}

export async function eventsOf(backend: Backend, operation: Operation): Promise<Event[]> {
  const events = await eventsDuring(backend, operation.stackId, { ...operation, endedAt: undefined });
  return events.filter(({ operationId }) => operationId === operation.id);
}

/** Puts the events of a nested stack that failed before its failure, with logical ids that read `Child/Db`. */
async function withChildren(
  backend: Backend,
  operation: Operation,
  events: readonly Event[],
): Promise<Event[]> {
  const visited = new Set<string>();
  const all: Event[] = [];
  for (const event of events) {
    const { type, status, physicalId, logicalId } = event;
    const isFailedChild = type === STACK_TYPE && status.endsWith('_FAILED') && !isStackEvent(event);
    if (isFailedChild && physicalId !== '' && !visited.has(physicalId)) {
      visited.add(physicalId);
      const inner = await withChildren(
        backend,
        operation,
        await eventsDuring(backend, physicalId, operation),
      );
      for (const each of inner) all.push({ ...each, logicalId: `${logicalId}/${each.logicalId}` });
    }
    all.push(event);
  }
  return all;
}

/** A status reason only names the hooks that objected. Their own events say why. */
function withObjections(failure: Failure, events: readonly Event[]): Failure {
  const objections = events
    .filter((event) => (isStackEvent(event) ? undefined : event.logicalId) === failure.logicalId)
    .filter(({ hookMode, hookStatus = '' }) => hookMode === 'FAIL' && hookStatus.endsWith('FAILED'))
    .flatMap(({ hookReason }) => hookReason ?? []);
  return { ...failure, reason: [...new Set([failure.reason, ...objections])].join('\n') };
}

/** Why an operation failed, root cause first. */
export async function failuresOf(
  backend: Backend,
  operation: Operation,
  events: readonly Event[],
): Promise<Failure[]> {
  const findings = (operation.findings ?? []).filter(({ mode }) => mode === 'FAIL');
  if (findings.length > 0)
    return findings.map(({ logicalId, type, reason }) => ({ logicalId, type, reason }));
  const tree = await withChildren(backend, operation, events);
  const failures = resourceFailures(tree).map((failure) => withObjections(failure, tree));
  const turn = events.findIndex((event) => isStackEvent(event) && /ROLLBACK|FAILED/.test(event.status));
  const firstFailure = events.findIndex(({ status }) => status.endsWith('_FAILED'));
  const isAskedFor = operation.type === 'ROLLBACK' || operation.type === 'CONTINUE_ROLLBACK';
  // A cancel, an alarm or a timeout turns the stack around before any resource has failed.
  const hasOwnCause = turn >= 0 && !isAskedFor && (failures.length === 0 || turn < firstFailure);
  const reason = operation.failureReason ?? (hasOwnCause ? events[turn]?.reason : undefined);
  if (reason === undefined || (failures.length > 0 && !hasOwnCause)) return failures;
  const cause = { reason: reason === 'User Initiated' ? 'The update was cancelled.' : reason };
  return [withObjections(cause, events), ...failures];
}
