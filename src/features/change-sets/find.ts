import type { ChangeSetStatus, ExecutionStatus } from '@aws-sdk/client-cloudformation';
import type { ChangeSet } from '../../model/change-set.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { remove, type Write } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { hasChildMovedOn } from '../nested/reviewed.ts';
import { invalid } from '../requests/refusals.ts';
import { findStack, requireStack } from '../stacks/find.ts';

export interface ChangeSetAddress {
  readonly ChangeSetName: string | undefined;
  readonly StackName?: string;
}

export interface Found {
  readonly changeSet: ChangeSet;
  readonly stack: Stack;
}

/** By name, only a change set that has not been executed is found. By ARN, any is. */
export async function findChangeSet(
  backend: Backend,
  caller: Caller,
  address: ChangeSetAddress,
): Promise<Found | undefined> {
  const { ChangeSetName: name = '', StackName } = address;
  if (name.startsWith('arn:')) {
    const changeSet = await backend.store.get('changeSets', name);
    const stack = changeSet && (await findStack(backend, caller, changeSet.stackId));
    return changeSet && stack && { changeSet, stack };
  }
  if (StackName === undefined)
    throw invalid('StackName must be specified if ChangeSetName is not specified as an ARN.');
  const stack = await requireStack(backend, caller, StackName, 'bracketed');
  const [changeSet] = await backend.store.find('changeSets', { listedIn: stack.id, name });
  return changeSet && { changeSet, stack };
}

export async function requireChangeSet(
  backend: Backend,
  caller: Caller,
  address: ChangeSetAddress,
): Promise<Found> {
  const found = await findChangeSet(backend, caller, address);
  if (!found)
    throw new ApiError('ChangeSetNotFound', `ChangeSet [${address.ChangeSetName}] does not exist`, 404);
  return found;
}

export function statusOf({ failure, awaitedHooks }: ChangeSet): ChangeSetStatus {
  if (awaitedHooks) return 'CREATE_IN_PROGRESS';
  return failure === undefined ? 'CREATE_COMPLETE' : 'FAILED';
}

export async function executionStatusOf(
  backend: Backend,
  { changeSet, stack }: Found,
): Promise<ExecutionStatus> {
  if (changeSet.nested) return 'UNAVAILABLE';
  if (changeSet.operationId === undefined) {
    if (statusOf(changeSet) !== 'CREATE_COMPLETE') return 'UNAVAILABLE';
    const isObsolete =
      changeSet.basis !== stack.lastOperation?.id || (await hasChildMovedOn(backend, changeSet));
    return isObsolete ? 'OBSOLETE' : 'AVAILABLE';
  }
  const operation = await backend.store.get('operations', changeSet.operationId);
  if (operation?.phase !== 'done') return 'EXECUTE_IN_PROGRESS';
  return operation.succeeded ? 'EXECUTE_COMPLETE' : 'EXECUTE_FAILED';
}

export function checkIsRoot({ nested, id }: ChangeSet, action: string): void {
  if (!nested) return;
  const message = `ChangeSet [${id}] belongs to a nested stack, and can be ${action} only through its root [${nested.rootId}]`;
  throw new ApiError('InvalidChangeSetStatus', message);
}

/** The writes that delete a change set, with those of its nested stacks and the revisions that only they refer to. */
export async function discard(backend: Backend, changeSet: ChangeSet): Promise<Write[]> {
  const { store, revisions } = backend;
  const { revisionId, operationId, nested, descendantIds = [] } = changeSet;
  const writes = [remove('changeSets', changeSet)];
  if (operationId === undefined && !nested?.isRemoval) {
    writes.push(
      remove('revisions', await revisions.revision(revisionId)),
      remove('templates', await revisions.text(revisionId)),
    );
  }
  for (const id of descendantIds) {
    const descendant = await store.get('changeSets', id);
    if (descendant) writes.push(...(await discard(backend, descendant)));
  }
  return writes;
}
