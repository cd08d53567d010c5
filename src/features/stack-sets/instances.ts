import type {
  CreateStackInstancesInput,
  DeleteStackInstancesInput,
  DetectStackSetDriftInput,
  StopStackSetOperationInput,
  UpdateStackInstancesInput,
} from '@aws-sdk/client-cloudformation';
import { jobId } from '../../model/job.ts';
import { revised } from '../../model/row.ts';
import type { Caller } from '../../model/service.ts';
import { isUnfinished, type StackSet, type Target } from '../../model/stack-set.ts';
import { put } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { limitExceeded } from '../requests/refusals.ts';
import { checkedOverrides } from './definition.ts';
import { enqueue, jobWrite, type Order, type Started } from './enqueue.ts';
import {
  definitionOf,
  idIn,
  requireActiveSet,
  requireInstance,
  requireOperation,
  ROLLOUT_JOB,
} from './find.ts';
import { NO_ORGANIZATION } from './organization.ts';
import { invalidOperation } from './refusals.ts';
import { MOST_INSTANCES, targetsOf, withoutTargets, withTargets, type TargetInput } from './targets.ts';

export async function checkRoom(
  { store }: Backend,
  set: StackSet,
  targets: readonly Target[],
): Promise<void> {
  let total = (await store.count('stackInstances', { setId: set.id })) + targets.length;
  if (total <= MOST_INSTANCES) return;
  for (const target of targets) if (await store.get('stackInstances', idIn(set.id, target))) total--;
  if (total > MOST_INSTANCES) throw limitExceeded(`A StackSet can have ${MOST_INSTANCES} stack instances.`);
}

/** An account that is named must have an instance, unless an operation ahead in the queue may yet make it. */
export async function existingTargets(
  backend: Backend,
  set: StackSet,
  input: TargetInput,
  isQueued: boolean,
): Promise<Target[]> {
  const targets = await targetsOf(backend, set, input, 'held');
  const named = isQueued ? [] : targets.filter(({ unitId }) => unitId === undefined);
  for (const target of named) await requireInstance(backend, set, target);
  return targets;
}

export async function orderToCreate(
  backend: Backend,
  set: StackSet,
  input: TargetInput & Pick<CreateStackInstancesInput, 'ParameterOverrides'>,
): Promise<Order> {
  const targets = await targetsOf(backend, set, input, 'new');
  await checkRoom(backend, set, targets);
  const overrides = await checkedOverrides(await definitionOf(backend, set), input.ParameterOverrides);
  const lacksOrganization = set.permissionModel === 'SERVICE_MANAGED' && !backend.organization?.units;
  const reason = lacksOrganization ? NO_ORGANIZATION : undefined;
  return { kind: 'create', set: withTargets(set, input), targets, overrides, reason };
}

/** An instance that exists already is brought up to date. */
export function createStackInstances(
  backend: Backend,
  input: CreateStackInstancesInput,
  caller: Caller,
): Promise<Started> {
  return enqueue(backend, input, caller, 'CreateStackInstances', (set) => orderToCreate(backend, set, input));
}

export function updateStackInstances(
  backend: Backend,
  input: UpdateStackInstancesInput,
  caller: Caller,
): Promise<Started> {
  return enqueue(backend, input, caller, 'UpdateStackInstances', async (set, isQueued) => ({
    kind: 'update',
    set,
    targets: await existingTargets(backend, set, input, isQueued),
    overrides: await checkedOverrides(await definitionOf(backend, set), input.ParameterOverrides),
  }));
}

export function deleteStackInstances(
  backend: Backend,
  input: DeleteStackInstancesInput,
  caller: Caller,
): Promise<Started> {
  return enqueue(backend, input, caller, 'DeleteStackInstances', async (set) => ({
    kind: 'delete',
    set: withoutTargets(set, input),
    targets: await targetsOf(backend, set, input, 'held'),
    retainStacks: input.RetainStacks ?? false,
  }));
}

export function detectStackSetDrift(
  backend: Backend,
  input: DetectStackSetDriftInput,
  caller: Caller,
): Promise<Started> {
  return enqueue(backend, input, caller, 'DetectStackSetDrift', async (set) => ({
    kind: 'detect-drift',
    set,
    exclusive: true,
  }));
}

/** Stacks under way are left to end. Those that have not begun are cancelled. */
export async function stopStackSetOperation(
  backend: Backend,
  input: StopStackSetOperationInput,
  caller: Caller,
): Promise<object> {
  const set = await requireActiveSet(backend, input, caller);
  const operation = await requireOperation(backend, set, input.OperationId);
  if (!isUnfinished(operation))
    throw invalidOperation(
      `Operation ${operation.operationId} cannot be stopped, because it is ${operation.status}.`,
    );
  const stopped = operation.lanes
    ? revised(operation, { status: 'STOPPING' })
    : revised(operation, { status: 'STOPPED', endedAt: backend.clock.now() });
  await backend.store.commit([put('setOperations', stopped), await jobWrite(backend, set)]);
  backend.runtime.jobs.wake(jobId(ROLLOUT_JOB, set.id));
  return {};
}
