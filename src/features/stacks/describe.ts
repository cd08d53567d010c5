import type {
  DescribeStacksInput,
  DescribeStacksOutput,
  ListStacksInput,
  ListStacksOutput,
  Parameter as WireParameter,
  Stack as WireStack,
  StackSummary,
  Tag as WireTag,
} from '@aws-sdk/client-cloudformation';
import { rejectionFor } from '../../model/finding.ts';
import type { Revision } from '../../model/revision.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { placeKey } from '../../model/store.ts';
import { MASK } from '../../template/evaluation.ts';
import type { Backend } from '../backend.ts';
import { stackDriftInformation } from '../drift/results.ts';
import { pageOf } from '../requests/paging.ts';
import { wireTags } from '../requests/tags.ts';
import { requireStack, whenRested } from './find.ts';
import { lastOperationOf } from './operations.ts';

function dateOf(time: number | undefined): Date | undefined {
  return time === undefined ? undefined : new Date(time);
}

export function unlessEmpty<T>(items: readonly T[]): T[] | undefined {
  return items.length > 0 ? [...items] : undefined;
}

export function shownParameters(revision: Revision | undefined): WireParameter[] | undefined {
  const parameters = revision?.parameters.map(({ key, value, resolvedValue, noEcho }) => ({
    ParameterKey: key,
    ParameterValue: noEcho ? MASK : value,
    ResolvedValue: noEcho && resolvedValue !== undefined ? MASK : resolvedValue,
  }));
  return unlessEmpty(parameters ?? []);
}

export function shownTags(revision: Revision | undefined): WireTag[] {
  return wireTags(revision?.tags ?? []);
}

async function revisionOf({ revisions }: Backend, { revisionId }: Stack): Promise<Revision | undefined> {
  return revisionId === undefined ? undefined : revisions.revision(revisionId);
}

async function summaryOf(backend: Backend, stack: Stack): Promise<StackSummary> {
  const { lastOperation } = stack;
  return {
    StackId: stack.id,
    StackName: stack.name,
    ParentId: stack.parentId,
    RootId: stack.rootId,
    CreationTime: new Date(stack.createdAt),
    LastUpdatedTime: dateOf(stack.updatedAt),
    DeletionTime: dateOf(stack.deletedAt),
    StackStatus: stack.status,
    StackStatusReason: stack.statusReason,
    DriftInformation: await stackDriftInformation(backend, stack),
    LastOperations: lastOperation && [{ OperationId: lastOperation.id, OperationType: lastOperation.type }],
  };
}

async function failedValidation(backend: Backend, stack: Stack): Promise<boolean> {
  if (!/ROLLBACK|FAILED/.test(stack.status)) return false;
  return rejectionFor((await lastOperationOf(backend, stack))?.findings ?? []) !== undefined;
}

async function describe(backend: Backend, stack: Stack): Promise<WireStack> {
  const revision = await revisionOf(backend, stack);
  const { settings } = stack;
  const outputs = stack.outputs.map(({ key, value, description, exportName }) => ({
    OutputKey: key,
    OutputValue: value,
    Description: description,
    ExportName: exportName,
  }));
  return {
    ...(await summaryOf(backend, stack)),
    DetailedStatus: (await failedValidation(backend, stack)) ? 'VALIDATION_FAILED' : undefined,
    AliasName: stack.status === 'DELETE_COMPLETE' ? undefined : stack.alias,
    ChangeSetId: stack.changeSetId,
    Description: revision?.description,
    Parameters: shownParameters(revision),
    Tags: shownTags(revision),
    NotificationARNs: [...(revision?.stack.notificationArns ?? [])],
    Outputs: unlessEmpty(outputs),
    Capabilities: unlessEmpty(settings.capabilities),
    RoleARN: settings.roleArn,
    RollbackConfiguration: settings.rollbackConfiguration ?? {},
    DisableRollback: settings.disableRollback,
    TimeoutInMinutes: settings.timeoutMinutes,
    RetainExceptOnCreate: settings.retainExceptOnCreate,
    DeploymentConfig: settings.deploymentConfig,
    DeletionMode: settings.deletionMode,
    EnableTerminationProtection: stack.status === 'DELETE_COMPLETE' ? undefined : stack.terminationProtection,
  };
}

export async function describeStacks(
  backend: Backend,
  input: DescribeStacksInput,
  caller: Caller,
): Promise<DescribeStacksOutput> {
  if (input.StackName !== undefined) {
    // Looked up again after the wait, since a stack that is deleted by then is no longer found by name.
    const stack = await whenRested(backend, await requireStack(backend, caller, input.StackName));
    const isGone = stack.status === 'DELETE_COMPLETE' && input.StackName !== stack.id;
    return {
      Stacks: [
        await describe(backend, isGone ? await requireStack(backend, caller, input.StackName) : stack),
      ],
    };
  }
  const filter = { livePlace: placeKey(caller) };
  const query = { table: 'stacks', filter, newestFirst: true, token: input.NextToken } as const;
  const { rows, NextToken } = await pageOf(backend.store, query);
  return { Stacks: await Promise.all(rows.map((stack) => describe(backend, stack))), NextToken };
}

export async function listStacks(
  backend: Backend,
  input: ListStacksInput,
  caller: Caller,
): Promise<ListStacksOutput> {
  const statuses = input.StackStatusFilter ?? [];
  const wantsDeleted = statuses.length === 0 || statuses.includes('DELETE_COMPLETE');
  const { rows, NextToken } = await pageOf(backend.store, {
    table: 'stacks',
    filter: wantsDeleted ? { place: placeKey(caller) } : { livePlace: placeKey(caller) },
    newestFirst: true,
    token: input.NextToken,
    keep: ({ status }) => statuses.length === 0 || statuses.includes(status),
  });
  const summaries = rows.map(async (stack) => ({
    ...(await summaryOf(backend, stack)),
    TemplateDescription: (await revisionOf(backend, stack))?.description,
  }));
  return { StackSummaries: await Promise.all(summaries), NextToken };
}
