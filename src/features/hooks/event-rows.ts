import type { EventType, HookStatus, OperationEvent } from '@aws-sdk/client-cloudformation';
import type { HookResult } from '../../model/hook.ts';

export function eventTypeOf(status: HookStatus): EventType {
  return status.endsWith('_FAILED') ? 'HOOK_INVOCATION_ERROR' : 'PROGRESS_EVENT';
}

/** A change set stores no events, so `DescribeEvents` shows its hooks' results as such. */
export function hookRowsOf(header: OperationEvent, results: readonly HookResult[]): OperationEvent[] {
  return results.toReversed().map(({ id, hook, mode, status, reason }) => ({
    ...header,
    EventId: id,
    EventType: eventTypeOf(status),
    HookType: hook.name,
    HookStatus: status,
    HookStatusReason: reason,
    HookInvocationPoint: 'PRE_PROVISION',
    HookFailureMode: mode,
  }));
}
