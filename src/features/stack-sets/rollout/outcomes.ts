import type { Operation } from '../../../model/operation.ts';
import type { SetOperation } from '../../../model/stack-set.ts';
import type { Backend } from '../../backend.ts';
import type { Outcome } from './rollout.ts';

/** Enough for the failure and the rollback of the largest stack. */
const EVENTS_SEARCHED = 4000;

export function success({ kind, generation }: SetOperation, reason?: string): Outcome {
  const task = { status: 'SUCCEEDED', reason } as const;
  if (kind === 'delete') return { task, instance: 'removed' };
  return { task, instance: { status: 'CURRENT', detailedStatus: 'SUCCEEDED', generation, reason } };
}

export function failure({ kind }: SetOperation, reason: string, at: number): Outcome {
  const task = { status: 'FAILED', reason } as const;
  if (kind === 'detect-drift') return { task, instance: { drift: { status: 'UNKNOWN', at } } };
  if (kind === 'delete')
    return { task, instance: { status: 'INOPERABLE', detailedStatus: 'INOPERABLE', reason } };
  if (kind === 'import')
    return { task, instance: { status: 'INOPERABLE', detailedStatus: 'FAILED_IMPORT', reason } };
  return { task, instance: { status: 'OUTDATED', detailedStatus: 'FAILED', reason } };
}

export function cancellation(
  { kind }: SetOperation,
  reason: string,
  detailedStatus: 'CANCELLED' | 'SKIPPED_SUSPENDED_ACCOUNT' = 'CANCELLED',
): Outcome {
  const task = { status: 'CANCELLED', reason } as const;
  if (kind === 'detect-drift') return { task };
  // A later update must not make a second stack beside the one that was to be imported.
  return { task, instance: { detailedStatus, reason, ...(kind === 'import' && { status: 'INOPERABLE' }) } };
}

/** The first failure of a stack's operation, as AWS quotes it. */
async function causeOf({ store }: Backend, { id, stackId, failureReason }: Operation): Promise<string> {
  const { rows } = await store.page('events', { stackId }, { limit: EVENTS_SEARCHED, newestFirst: true });
  const events = rows.filter(({ operationId, reason }) => operationId === id && reason !== undefined);
  const first = events.findLast(
    ({ status, physicalId }) => status.endsWith('_FAILED') && physicalId !== stackId,
  );
  if (first)
    return `ResourceLogicalId:${first.logicalId}, ResourceType:${first.type}, ResourceStatusReason:${first.reason}.`;
  return failureReason ?? events[0]?.reason ?? `The operation on ${stackId} did not succeed.`;
}

export async function outcomeOfEnded(
  backend: Backend,
  operation: SetOperation,
  ended: Operation,
): Promise<Outcome> {
  return ended.succeeded
    ? success(operation)
    : failure(operation, await causeOf(backend, ended), backend.clock.now());
}
