import type {
  CancelUpdateStackInput,
  ContinueUpdateRollbackInput,
  RollbackStackInput,
  RollbackStackOutput,
} from '@aws-sdk/client-cloudformation';
import { cancel } from '../../engine/begin.ts';
import { childIdOf } from '../../model/instance.ts';
import type { Operation } from '../../model/operation.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { listed } from '../../template/diagnostic.ts';
import { momentOf, type Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { requireStack } from './find.ts';
import { earlierAttempt, lastOperationOf, launch, started } from './operations.ts';
import { checkUnprotected } from './protection.ts';
import { roleFor } from './settings.ts';
import { isHalfDone } from './updatable.ts';

function checkIsRoot(call: string, operation: Operation | undefined, { rootId }: Stack): void {
  if (operation?.nested)
    throw invalid(`${call} cannot be called on a nested stack. Call it on the root, ${rootId}.`);
}

/** The resources that stopped a rollback. Those of a nested stack read `StackName.LogicalId`. */
export async function skippableIn(backend: Backend, stack: Stack, prefix: string): Promise<string[]> {
  const { store } = backend;
  const names: string[] = [];
  for (const { logicalId } of (await lastOperationOf(backend, stack))?.failures ?? []) {
    const [instance] = await store.find('instances', { stackId: stack.id, listedAs: logicalId });
    const childId = instance && childIdOf(instance);
    const child = childId === undefined ? undefined : await store.get('stacks', childId);
    if (child?.status === 'UPDATE_ROLLBACK_FAILED')
      names.push(...(await skippableIn(backend, child, `${child.name}.`)));
    else names.push(prefix + logicalId);
  }
  return names;
}

export async function cancelUpdateStack(
  backend: Backend,
  input: CancelUpdateStackInput,
  caller: Caller,
): Promise<object> {
  const token = input.ClientRequestToken;
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const running = await lastOperationOf(backend, stack);
  if (token !== undefined && running?.cancelToken === token) return {};
  if (stack.status !== 'UPDATE_IN_PROGRESS' || !running) {
    throw invalid('CancelUpdateStack cannot be called from current stack status');
  }
  if (running.refactorId) throw invalid('CancelUpdateStack cannot be called during a stack refactor.');
  checkIsRoot('CancelUpdateStack', running, stack);
  const cancelled = { ...running, cancelToken: token, keyName: caller.grant?.name };
  await backend.store.commit(cancel(stack, cancelled, momentOf(backend)));
  backend.runtime.drive(stack.id);
  return {};
}

export async function continueUpdateRollback(
  backend: Backend,
  input: ContinueUpdateRollbackInput,
  caller: Caller,
): Promise<object> {
  const { ClientRequestToken: token, ResourcesToSkip: named = [], ForceRollback: isForced } = input;
  if (isForced && named.length > 0)
    throw invalid('You cannot specify both ForceRollback and ResourcesToSkip.');
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  if (await earlierAttempt(backend, stack, token, 'CONTINUE_ROLLBACK')) return {};
  if (stack.status !== 'UPDATE_ROLLBACK_FAILED') {
    throw invalid(
      `Stack [${stack.name}] is in ${stack.status} state. ContinueUpdateRollback needs UPDATE_ROLLBACK_FAILED.`,
    );
  }
  const stuck = await lastOperationOf(backend, stack);
  checkIsRoot('ContinueUpdateRollback', stuck, stack);
  const failed = await skippableIn(backend, stack, '');
  const strays = named.filter((logicalId) => !failed.includes(logicalId));
  if (strays.length > 0) {
    throw invalid(
      `Only the resources in UPDATE_FAILED state during the rollback can be skipped: ${listed(failed)}. Invalid resources: ${listed(strays)}`,
    );
  }
  const settings = { ...stack.settings, roleArn: await roleFor(backend, stack, input.RoleARN, caller) };
  await launch(
    backend,
    { ...stack, settings },
    {
      type: 'CONTINUE_ROLLBACK',
      course: 'UPDATE',
      token,
      keyName: caller.grant?.name,
      skip: isForced ? failed : named,
      repairs: stuck?.repairs,
    },
  );
  return {};
}

/** Returns a half-done stack to its last stable state. One that never had any is deleted. */
export async function rollbackStack(
  backend: Backend,
  input: RollbackStackInput,
  caller: Caller,
): Promise<RollbackStackOutput> {
  const token = input.ClientRequestToken;
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const earlier = await earlierAttempt(backend, stack, token, 'ROLLBACK');
  if (earlier) return started(earlier);
  if (!isHalfDone(stack)) {
    throw invalid(
      `RollbackStack cannot be called from current stack status ${stack.status}. It needs CREATE_FAILED or UPDATE_FAILED.`,
    );
  }
  checkIsRoot('RollbackStack', await lastOperationOf(backend, stack), stack);
  if (!stack.stable) await checkUnprotected(backend, stack);
  const settings = {
    ...stack.settings,
    roleArn: await roleFor(backend, stack, input.RoleARN, caller),
    retainExceptOnCreate: input.RetainExceptOnCreate ?? stack.settings.retainExceptOnCreate,
  };
  const onFailure = stack.stable ? 'roll-back' : 'delete';
  return launch(
    backend,
    { ...stack, settings },
    { type: 'ROLLBACK', course: 'UPDATE', token, keyName: caller.grant?.name, onFailure },
  );
}
