import type { Operation } from '../../../model/operation.ts';
import { ApiError, type Caller } from '../../../model/service.ts';
import type { SetTask } from '../../../model/stack-set.ts';
import type { Stack } from '../../../model/stack.ts';
import type { Write } from '../../../model/store.ts';
import { withCommit } from '../../../runtime/with-commit.ts';
import type { Backend } from '../../backend.ts';
import { wireTags } from '../../requests/tags.ts';
import { createStack } from '../../stacks/create.ts';
import { deleteStack } from '../../stacks/delete.ts';
import { NO_UPDATES } from '../../stacks/updatable.ts';
import { updateStack } from '../../stacks/update.ts';
import { parametersWith } from '../definition.ts';
import { definitionOf } from '../find.ts';
import { success } from './outcomes.ts';
import type { Outcome, Rollout } from './rollout.ts';

/** What is left of a stack name's 128 characters beside the prefix and the UUID. */
const LONGEST_SET_NAME_IN_STACK_NAME = 82;

export type Gated = Pick<SetTask, 'gate'>;

export function callerIn({ operation }: Rollout, { place }: SetTask): Caller {
  const { keyName } = operation;
  return {
    ...place,
    accessKeyId: '',
    grant: keyName === undefined ? undefined : { name: keyName, access: 'write' },
  };
}

function awaiting({ id, stackId, type }: Pick<Operation, 'id' | 'stackId' | 'type'>, gated: Gated): Outcome {
  return {
    task: { status: 'RUNNING', stackId, stackOperationId: id, ...gated },
    instance: {
      stackId,
      detailedStatus: 'RUNNING',
      reason: 'User Initiated',
      ...(type === 'CREATE_STACK' && { generation: undefined, drift: undefined }),
    },
  };
}

/**
 * A backend on which the batch that begins a stack's operation also records it in the task and the instance.
 * So no crash leaves a stack that the set does not know of.
 */
function recordingIn(rollout: Rollout, task: SetTask, gated: Gated): Backend {
  const { store } = rollout.backend;
  const commit = (writes: readonly Write[]): Promise<void> => {
    const begun = writes.find(({ table, row }) => table === 'operations' && row.version === 1);
    return begun
      ? rollout.record(task, awaiting(begun.row as Operation, gated), writes)
      : store.commit(writes);
  };
  return { ...rollout.backend, store: withCommit(store, commit) };
}

async function stackOf({ store }: Backend, stackId: string | undefined): Promise<Stack | undefined> {
  return stackId === undefined ? undefined : store.get('stacks', stackId);
}

/** Begins the create or update of an instance's stack. Returns an outcome only if there was nothing to begin. */
export async function deploy(rollout: Rollout, task: SetTask, gated: Gated): Promise<Outcome | undefined> {
  const { backend, operation } = rollout;
  const [instance, definition] = [await rollout.instanceOf(task), await definitionOf(backend, operation)];
  const stack = await stackOf(backend, instance.stackId);
  const request = {
    storedTemplate: definition.template,
    Parameters: parametersWith(definition, instance.overrides),
    Tags: wireTags(definition.tags),
    Capabilities: [...definition.capabilities],
  };
  const [recording, caller] = [recordingIn(rollout, task, gated), callerIn(rollout, task)];
  // An update does not bring back a stack that its owner has deleted. It does retry a create that failed.
  const mayMakeAnew = operation.kind === 'create' || instance.generation === undefined;
  if (!stack || (stack.status === 'DELETE_COMPLETE' && mayMakeAnew)) {
    const [setName = ''] = operation.setId.split(':');
    const StackName = `StackSet-${setName.slice(0, LONGEST_SET_NAME_IN_STACK_NAME)}-${backend.entropy.uuid()}`;
    await createStack(recording, { ...request, StackName, OnFailure: 'DELETE' }, caller);
    return undefined;
  }
  try {
    await updateStack(recording, { ...request, StackName: stack.id }, caller);
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && error.message === NO_UPDATES) return success(operation, NO_UPDATES);
    throw error;
  }
}

/** Begins the delete of an instance's stack. Returns an outcome only if there was nothing to begin. */
export async function withdraw(rollout: Rollout, task: SetTask, gated: Gated): Promise<Outcome | undefined> {
  const stack = await stackOf(rollout.backend, (await rollout.instanceOf(task)).stackId);
  if (!stack || stack.status === 'DELETE_COMPLETE') return success(rollout.operation);
  if (stack.status === 'DELETE_IN_PROGRESS' && stack.lastOperation)
    return awaiting({ ...stack.lastOperation, stackId: stack.id }, gated);
  await deleteStack(recordingIn(rollout, task, gated), { StackName: stack.id }, callerIn(rollout, task));
  return undefined;
}
