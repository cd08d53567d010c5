import { createHash } from 'node:crypto';
import type { DeploymentTargets, StackSetOperationPreferences } from '@aws-sdk/client-cloudformation';
import { jobId, newJob } from '../../model/job.ts';
import { revised } from '../../model/row.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { SetOperation, StackSet, Target } from '../../model/stack-set.ts';
import { put, type Write } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { invalid, limitExceeded } from '../requests/refusals.ts';
import {
  inProgress,
  isBusy,
  operationRowId,
  requireActiveSet,
  ROLLOUT_JOB,
  type SetAddress,
} from './find.ts';

const MOST_QUEUED = 10_000;

export interface OperationInput extends SetAddress {
  readonly OperationId?: string;
  readonly OperationPreferences?: StackSetOperationPreferences;
  readonly DeploymentTargets?: DeploymentTargets;
}

/** What a request asks of a set. */
export interface Order extends Pick<
  SetOperation,
  'kind' | 'overrides' | 'retainStacks' | 'exclusive' | 'reason' | 'waitsFor'
> {
  /** The set as the request leaves it. */
  readonly set: StackSet;
  /** Absent for all its instances. */
  readonly targets?: readonly Target[];
  readonly writes?: readonly Write[];
}

export interface Started {
  readonly OperationId: string;
}

export function checkPreferences(preferences: StackSetOperationPreferences = {}): void {
  for (const setting of ['FailureTolerance', 'MaxConcurrent'] as const) {
    if (preferences[`${setting}Count`] !== undefined && preferences[`${setting}Percentage`] !== undefined)
      throw invalid(`Exactly one of ${setting}Count or ${setting}Percentage must be specified`);
  }
  const { RegionOrder: order = [] } = preferences;
  if (new Set(order).size < order.length) throw invalid('RegionOrder must not name a region twice.');
}

/** An operation's rows, without the set's and the job's. */
export function operationWrites(
  { clock }: Backend,
  { set, targets, writes = [], ...order }: Order,
  input: OperationInput,
  fields: Pick<SetOperation, 'operationId' | 'status' | 'requestDigest' | 'keyName'>,
): Write[] {
  const id = operationRowId(set.id, fields.operationId);
  const operation: SetOperation = {
    id,
    version: 1,
    setId: set.id,
    definitionId: set.definitionId,
    generation: set.generation,
    administrationRoleArn: set.administrationRoleArn,
    executionRoleName: set.executionRoleName,
    preferences: input.OperationPreferences ?? {},
    createdAt: clock.now(),
    driftedCount: 0,
    ...order,
    ...fields,
  };
  const selection = { id, version: 1, targets, deploymentTargets: input.DeploymentTargets };
  return [put('setOperations', operation), put('setSelections', selection), ...writes];
}

/** Makes the set's job, or writes its row, so that a driver which has just found no work cannot end it. */
export async function jobWrite({ store }: Backend, set: StackSet): Promise<Write> {
  const job = await store.get('jobs', jobId(ROLLOUT_JOB, set.id));
  return put('jobs', job ? revised(job, {}) : newJob(ROLLOUT_JOB, set.id));
}

/** Accepts a request for an operation: at once, in the queue, or as a repeat of one that was accepted before. */
export async function enqueue(
  backend: Backend,
  input: OperationInput,
  caller: Caller,
  action: string,
  decide: (set: StackSet, isQueued: boolean) => Promise<Order>,
): Promise<Started> {
  const { store } = backend;
  const set = await requireActiveSet(backend, input, caller);
  const operationId = input.OperationId ?? backend.entropy.uuid();
  const requestDigest = createHash('sha256').update(action).update(JSON.stringify(input)).digest('hex');
  // It is read first, or a copy of this request that is accepted in between would be taken for a rival.
  const isQueued = await isBusy(backend, set);
  const earlier = await store.get('setOperations', operationRowId(set.id, operationId));
  if (earlier?.requestDigest === requestDigest) return { OperationId: operationId };
  if (earlier) {
    const message = `Operation ${operationId} already exists in StackSet ${set.name}, for another request. Use a new id.`;
    throw new ApiError('OperationIdAlreadyExistsException', message, 409);
  }
  checkPreferences(input.OperationPreferences);
  if (isQueued && !set.managedExecution) throw inProgress(set);
  if (isQueued && (await store.count('setOperations', { unfinishedIn: set.id })) >= MOST_QUEUED)
    throw limitExceeded(`A StackSet can have ${MOST_QUEUED} queued operations.`);

  const order = await decide(set, isQueued);
  const status = isQueued ? 'QUEUED' : 'RUNNING';
  await store.commit([
    put('stackSets', revised(order.set, {})),
    await jobWrite(backend, set),
    ...operationWrites(backend, order, input, {
      operationId,
      status,
      requestDigest,
      keyName: caller.grant?.name,
    }),
  ]);
  backend.runtime.jobs.wake(jobId(ROLLOUT_JOB, set.id));
  return { OperationId: operationId };
}
