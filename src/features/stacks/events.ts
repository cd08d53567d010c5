import type {
  DescribeStackEventsInput,
  DescribeStackEventsOutput,
  ResourceStatus,
  StackEvent,
} from '@aws-sdk/client-cloudformation';
import type { Event } from '../../model/event.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import type { Backend } from '../backend.ts';
import { pageOf } from '../requests/paging.ts';
import { requireStack } from './find.ts';

export function shownEvent(stack: Stack, event: Event): StackEvent {
  return {
    EventId: event.id,
    StackId: stack.id,
    StackName: stack.name,
    OperationId: event.operationId,
    LogicalResourceId: event.logicalId,
    PhysicalResourceId: event.physicalId,
    ResourceType: event.type,
    Timestamp: new Date(event.at),
    ResourceStatus: event.status as ResourceStatus,
    ResourceStatusReason: event.reason,
    ResourceProperties: event.properties,
    ClientRequestToken: event.token,
    HookInvocationId: event.hookResultId,
    HookInvocationPoint: event.hookType === undefined ? undefined : 'PRE_PROVISION',
    HookType: event.hookType,
    HookFailureMode: event.hookMode,
    HookStatus: event.hookStatus,
    HookStatusReason: event.hookReason,
  };
}

async function eventPage<T>(
  backend: Backend,
  input: DescribeStackEventsInput,
  caller: Caller,
  show: (stack: Stack, event: Event) => T,
): Promise<{ StackEvents: T[]; NextToken?: string }> {
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const query = {
    table: 'events',
    filter: { stackId: stack.id },
    newestFirst: true,
    token: input.NextToken,
  } as const;
  const { rows, NextToken } = await pageOf(backend.store, query);
  return { StackEvents: rows.map((event) => show(stack, event)), NextToken };
}

export function describeStackEvents(
  backend: Backend,
  input: DescribeStackEventsInput,
  caller: Caller,
): Promise<DescribeStackEventsOutput> {
  return eventPage(backend, input, caller, shownEvent);
}

/** The same events, each with the access key that caused it, for which AWS's have no member. */
export function auditStackEvents(
  backend: Backend,
  input: DescribeStackEventsInput,
  caller: Caller,
): Promise<object> {
  return eventPage(backend, input, caller, (stack, event) => ({
    ...shownEvent(stack, event),
    KeyName: event.keyName,
  }));
}
