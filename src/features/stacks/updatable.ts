import type { StackStatus } from '@aws-sdk/client-cloudformation';
import type { Stack } from '../../model/stack.ts';
import { invalid } from '../requests/refusals.ts';

/** AWS's refusal of an update that would change nothing. Tools, and our own callers, match on it. */
export const NO_UPDATES = 'No updates are to be performed.';

const UPDATABLE: readonly StackStatus[] = [
  'CREATE_COMPLETE',
  'UPDATE_COMPLETE',
  'UPDATE_ROLLBACK_COMPLETE',
  'IMPORT_COMPLETE',
  'IMPORT_ROLLBACK_COMPLETE',
];

/** Whether an operation failed with rollback off, and its work was kept. */
export function isHalfDone({ status }: Stack): boolean {
  return status === 'CREATE_FAILED' || status === 'UPDATE_FAILED';
}

export function checkUpdatable(stack: Stack): void {
  if (UPDATABLE.includes(stack.status) || isHalfDone(stack)) return;
  throw invalid(`Stack:${stack.id} is in ${stack.status} state and can not be updated.`);
}

export function checkRollbackStaysOff(stack: Stack, disableRollback: boolean): void {
  if (!isHalfDone(stack) || disableRollback) return;
  throw invalid(
    `This stack is currently in a non-terminal [${stack.status}] state. To update the stack from this state, please use the disable-rollback parameter with update-stack API. To rollback to the last known good state, use the rollback-stack API`,
  );
}
