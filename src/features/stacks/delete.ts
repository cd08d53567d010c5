import type { DeleteStackInput } from '@aws-sdk/client-cloudformation';
import { supersede } from '../../engine/begin.ts';
import { isHeld } from '../../model/instance.ts';
import type { Caller } from '../../model/service.ts';
import { isInProgress, type Stack } from '../../model/stack.ts';
import { listed } from '../../template/diagnostic.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { findStack } from './find.ts';
import { earlierAttempt, lastOperationOf, launch } from './operations.ts';
import { checkUnprotected } from './protection.ts';
import { roleFor } from './settings.ts';
import { checkDeleteCanSnapshot } from './snapshots.ts';

async function checkWayOut(backend: Backend, stack: Stack, input: DeleteStackInput): Promise<void> {
  const { RetainResources: retained = [], DeletionMode: mode } = input;
  const only = (what: string): Error =>
    invalid(
      `Invalid operation on stack [${stack.id}]. ${what} only when the stack is in the DELETE_FAILED state.`,
    );
  if (stack.status !== 'DELETE_FAILED') {
    if (retained.length > 0) throw only('When you delete a stack, specify which resources to retain');
    if (mode === 'FORCE_DELETE_STACK') throw only('You can activate DeletionMode FORCE_DELETE_STACK');
  }
  if (retained.length === 0) return;
  const left = (await backend.store.find('instances', { stackId: stack.id })).filter(isHeld);
  const strays = retained.filter((name) => !left.some(({ logicalId }) => logicalId === name));
  if (strays.length > 0) {
    throw invalid(
      `The specified resources to retain must be in a valid state. Invalid resources: ${listed(strays)}`,
    );
  }
}

async function isAwaitedByRoot({ store }: Backend, { rootId }: Stack): Promise<boolean> {
  const root = rootId === undefined ? undefined : await store.get('stacks', rootId);
  return root !== undefined && isInProgress(root.status);
}

/** Deleting what does not exist, or is already going, succeeds. */
export async function deleteStack(
  backend: Backend,
  input: DeleteStackInput,
  caller: Caller,
): Promise<object> {
  const stack = await findStack(backend, caller, input.StackName ?? '');
  if (!stack || stack.status === 'DELETE_COMPLETE' || stack.status === 'DELETE_IN_PROGRESS') return {};
  if (await earlierAttempt(backend, stack, input.ClientRequestToken, 'DELETE_STACK')) return {};
  await checkUnprotected(backend, stack);
  const last = await lastOperationOf(backend, stack);
  const overtaken = last?.phase === 'done' ? undefined : last;
  const canOvertake = stack.status === 'CREATE_IN_PROGRESS' && !overtaken?.nested && !overtaken?.refactorId;
  if (
    (overtaken && !canOvertake) ||
    (isInProgress(stack.status) && (await isAwaitedByRoot(backend, stack)))
  ) {
    throw invalid(`Stack [${stack.name}] cannot be deleted while in status ${stack.status}`);
  }
  await checkWayOut(backend, stack, input);
  await checkDeleteCanSnapshot(backend, stack);
  const settings = {
    ...stack.settings,
    roleArn: await roleFor(backend, stack, input.RoleARN, caller),
    deletionMode: input.DeletionMode,
    deploymentConfig: input.DeploymentConfig ?? stack.settings.deploymentConfig,
  };
  await launch(
    backend,
    { ...stack, settings },
    {
      type: 'DELETE_STACK',
      course: 'DELETE',
      token: input.ClientRequestToken,
      keyName: caller.grant?.name,
      skip: input.RetainResources,
      force: input.DeletionMode === 'FORCE_DELETE_STACK',
      statusBefore: overtaken ? undefined : stack.status,
    },
    () => (overtaken ? [supersede(overtaken, backend.clock.now())] : []),
  );
  return {};
}
