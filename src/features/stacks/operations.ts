import { begin, type Order } from '../../engine/begin.ts';
import type { Operation, OperationType } from '../../model/operation.ts';
import { ApiError } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import type { Write } from '../../model/store.ts';
import { momentOf, type Backend } from '../backend.ts';
import { hooksOfOperation } from '../hooks/active.ts';

export interface Started {
  readonly StackId: string;
  readonly OperationId: string;
}

export function started({ stackId, id }: Operation): Started {
  return { StackId: stackId, OperationId: id };
}

export function tokenInUse(token: string): ApiError {
  const message = `ClientRequestToken ${token} was already used for another operation on this stack. Use a new one.`;
  return new ApiError('TokenAlreadyExistsException', message);
}

/** The operation that an earlier copy of this request began, if there was one. */
export async function earlierAttempt(
  { store }: Backend,
  stack: Stack,
  token: string | undefined,
  type: OperationType,
): Promise<Operation | undefined> {
  if (token === undefined) return undefined;
  const [operation] = await store.find('operations', { stackId: stack.id, token });
  if (!operation || operation.type === type) return operation;
  throw tokenInUse(token);
}

/** Commits the start of an operation, with any rows that go with it, and sets it going. */
export async function launch(
  backend: Backend,
  stack: Stack,
  order: Order,
  alongside: (operation: Operation) => readonly Write[] = () => [],
): Promise<Started> {
  const hooks = await hooksOfOperation(backend.store, stack, order);
  const { operation, writes } = begin(stack, { ...order, hooks }, momentOf(backend));
  await backend.store.commit([...writes, ...alongside(operation)]);
  backend.runtime.drive(stack.id);
  return started(operation);
}

export async function lastOperationOf({ store }: Backend, stack: Stack): Promise<Operation | undefined> {
  return stack.lastOperation && store.get('operations', stack.lastOperation.id);
}
