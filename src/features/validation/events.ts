import type {
  DescribeEventsInput,
  DescribeEventsOutput,
  OperationEvent,
} from '@aws-sdk/client-cloudformation';
import { USER_INITIATED } from '../../engine/begin.ts';
import { creationIdOf, type ChangeSet } from '../../model/change-set.ts';
import type { Event } from '../../model/event.ts';
import { rejectionFor, type Finding } from '../../model/finding.ts';
import type { Operation } from '../../model/operation.ts';
import type { Caller } from '../../model/service.ts';
import { isInProgress, type Stack } from '../../model/stack.ts';
import type { Backend } from '../backend.ts';
import { requireChangeSet } from '../change-sets/find.ts';
import { eventTypeOf, hookRowsOf } from '../hooks/event-rows.ts';
import { PAGE_SIZE, pageOf } from '../requests/paging.ts';
import { invalid } from '../requests/refusals.ts';
import { shownEvent } from '../stacks/events.ts';
import { findStack, requireStack } from '../stacks/find.ts';

type Header = Pick<OperationEvent, 'StackId' | 'OperationId' | 'OperationType' | 'Timestamp'>;

function validationRows(header: Header, findings: readonly Finding[] = []): OperationEvent[] {
  return findings.map((finding, at) => ({
    ...header,
    EventId: `${header.OperationId}-validation-${at + 1}`,
    EventType: 'VALIDATION_ERROR',
    LogicalResourceId: finding.logicalId,
    PhysicalResourceId: '',
    ResourceType: finding.type,
    ValidationName: finding.name,
    ValidationStatus: 'FAILED',
    ValidationFailureMode: finding.mode,
    ValidationPath: finding.path,
    ValidationStatusReason: finding.reason,
  }));
}

/** The making of a change set is an operation that ends as it begins, but for its hooks. */
async function changeSetRows({ store }: Backend, changeSet: ChangeSet): Promise<OperationEvent[]> {
  const [OperationId, Timestamp] = [creationIdOf(changeSet), new Date(changeSet.createdAt)];
  const header: Header = {
    StackId: changeSet.stackId,
    OperationId,
    OperationType: 'CREATE_CHANGESET',
    Timestamp,
  };
  const milestone = {
    ...header,
    EventType: 'STACK_EVENT',
    StartTime: Timestamp,
    ClientRequestToken: changeSet.token,
  } as const;
  const OperationStatus = changeSet.failure === undefined ? 'SUCCEEDED' : 'FAILED';
  const end = {
    ...milestone,
    EventId: `${OperationId}-end`,
    OperationStatus,
    EndTime: Timestamp,
    ResourceStatusReason: changeSet.failure,
  } as const;
  return [
    ...(changeSet.awaitedHooks ? [] : [end]),
    ...hookRowsOf(header, await store.find('hookResults', { askedBy: changeSet.id })),
    ...validationRows(header, changeSet.findings),
    { ...milestone, EventId: `${OperationId}-start`, OperationStatus: 'IN_PROGRESS' },
  ];
}

/** The rows of one stored event, newest first. An operation's findings follow the event that opens it. */
function rowsOf(stack: Stack, event: Event, operation: Operation | undefined): OperationEvent[] {
  const { StackName: _, HookInvocationId: __, ...shown } = shownEvent(stack, event);
  const row = { ...shown, OperationType: operation?.type };
  if (event.hookStatus) return [{ ...row, EventType: eventTypeOf(event.hookStatus) }];
  if (event.physicalId !== stack.id) {
    return [
      { ...row, EventType: event.status.endsWith('_FAILED') ? 'PROVISIONING_ERROR' : 'PROGRESS_EVENT' },
    ];
  }
  if (!operation) return [{ ...row, EventType: 'STACK_EVENT' }];
  const milestone = { ...row, EventType: 'STACK_EVENT', StartTime: new Date(operation.startedAt) } as const;
  if (!isInProgress(event.status as Stack['status'])) {
    const DetailedStatus = rejectionFor(operation.findings ?? []) ? 'VALIDATION_FAILED' : undefined;
    return [
      {
        ...milestone,
        OperationStatus: operation.succeeded ? 'SUCCEEDED' : 'FAILED',
        EndTime: row.Timestamp,
        DetailedStatus,
      },
    ];
  }
  const opens = event.status === `${operation.course}_IN_PROGRESS` && event.reason === USER_INITIATED;
  const { StackId, OperationId, OperationType, Timestamp } = row;
  const findings = validationRows(
    { StackId, OperationId, OperationType, Timestamp },
    opens ? operation.findings : [],
  );
  return [...findings, { ...milestone, OperationStatus: 'IN_PROGRESS' }];
}

function isFailure({ EventType, OperationStatus }: OperationEvent): boolean {
  return OperationStatus === 'FAILED' || EventType?.endsWith('_ERROR') === true;
}

/** Change sets that were made since the stack's last operation, and so are newer than all of its events. */
async function recentChangeSetRows(backend: Backend, stack: Stack): Promise<OperationEvent[]> {
  const { rows } = await backend.store.page(
    'changeSets',
    { listedIn: stack.id },
    { limit: PAGE_SIZE, newestFirst: true },
  );
  const recent = rows.filter(({ basis }) => basis === stack.lastOperation?.id);
  return (await Promise.all(recent.map((changeSet) => changeSetRows(backend, changeSet)))).flat();
}

async function stackRows(
  backend: Backend,
  stack: Stack,
  input: DescribeEventsInput,
): Promise<DescribeEventsOutput> {
  const { OperationId, NextToken: token } = input;
  const onlyFailures = input.Filters?.FailedEvents === true;
  const { rows, NextToken } = await pageOf(backend.store, {
    table: 'events',
    filter: { stackId: stack.id },
    newestFirst: true,
    token,
    keep: ({ operationId, physicalId, status, hookStatus }) =>
      (OperationId ?? operationId) === operationId &&
      (!onlyFailures || physicalId === stack.id || (hookStatus ?? status).endsWith('_FAILED')),
  });
  const operations = new Map<string | undefined, Operation | undefined>();
  for (const id of new Set(rows.flatMap(({ operationId }) => operationId ?? []))) {
    operations.set(id, await backend.store.get('operations', id));
  }
  const recent =
    token === undefined && OperationId === undefined ? await recentChangeSetRows(backend, stack) : [];
  const stored = rows.flatMap((event) => rowsOf(stack, event, operations.get(event.operationId)));
  return { OperationEvents: [...recent, ...stored], NextToken };
}

async function operationRows(
  backend: Backend,
  input: DescribeEventsInput,
  caller: Caller,
): Promise<DescribeEventsOutput> {
  const { OperationId: id = '', StackName } = input;
  const operation = await backend.store.get('operations', id);
  const [changeSet] = operation ? [] : await backend.store.find('changeSets', { creationId: id });
  const stackId = (operation ?? changeSet)?.stackId;
  const stack = stackId === undefined ? undefined : await findStack(backend, caller, stackId);
  if (!stack || ![undefined, stack.id, stack.name].includes(StackName))
    throw invalid(`Operation [${id}] does not exist`);
  return changeSet
    ? { OperationEvents: await changeSetRows(backend, changeSet) }
    : stackRows(backend, stack, input);
}

async function allRows(
  backend: Backend,
  input: DescribeEventsInput,
  caller: Caller,
): Promise<DescribeEventsOutput> {
  const { StackName, ChangeSetName, OperationId } = input;
  if (OperationId !== undefined) return operationRows(backend, input, caller);
  if (ChangeSetName !== undefined) {
    const { changeSet } = await requireChangeSet(backend, caller, { ChangeSetName, StackName });
    return { OperationEvents: await changeSetRows(backend, changeSet) };
  }
  if (StackName === undefined)
    throw invalid('One of StackName, ChangeSetName and OperationId must be specified.');
  return stackRows(backend, await requireStack(backend, caller, StackName, 'bracketed'), input);
}

/** Events by operation, newest first, with what validation found. */
export async function describeEvents(
  backend: Backend,
  input: DescribeEventsInput,
  caller: Caller,
): Promise<DescribeEventsOutput> {
  const { OperationEvents: rows = [], NextToken } = await allRows(backend, input, caller);
  return { OperationEvents: input.Filters?.FailedEvents ? rows.filter(isFailure) : rows, NextToken };
}
