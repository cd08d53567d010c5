import type { StackRefactorExecutionStatus } from '@aws-sdk/client-cloudformation';
import type { Refactor } from '../../model/refactor.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { findStack } from '../stacks/find.ts';

export const REFACTOR_JOB = 'refactor';

export async function requireRefactor({ store }: Backend, caller: Caller, id = ''): Promise<Refactor> {
  const refactor = await store.get('refactors', id);
  if (refactor && placeKey(refactor.place) === placeKey(caller)) return refactor;
  throw new ApiError('StackRefactorNotFoundException', `Stack refactor [${id}] does not exist`, 404);
}

async function obsolescenceOf(backend: Backend, { place, stacks }: Refactor): Promise<string | undefined> {
  for (const { stackId, name, isNew, basis } of stacks) {
    const stack = await findStack(backend, place, isNew ? name : stackId);
    if (!stack && isNew) continue;
    if (stack?.id !== stackId || stack.lastOperation?.id !== basis || stack.policy !== undefined)
      return `Stack ${name} has changed since the refactor was created. Create it again.`;
  }
  return undefined;
}

export interface ExecutionState {
  readonly ExecutionStatus: StackRefactorExecutionStatus;
  readonly ExecutionStatusReason?: string;
}

export async function executionStateOf(backend: Backend, refactor: Refactor): Promise<ExecutionState> {
  const { execution, failure } = refactor;
  if (execution) return { ExecutionStatus: execution.status, ExecutionStatusReason: execution.reason };
  if (failure !== undefined) return { ExecutionStatus: 'UNAVAILABLE' };
  const reason = await obsolescenceOf(backend, refactor);
  return { ExecutionStatus: reason === undefined ? 'AVAILABLE' : 'OBSOLETE', ExecutionStatusReason: reason };
}
