import type {
  ChangeSetSummary,
  DescribeChangeSetInput,
  DescribeChangeSetOutput,
  ListChangeSetsInput,
  ListChangeSetsOutput,
  ResourceChange,
} from '@aws-sdk/client-cloudformation';
import type { ChangeSet } from '../../model/change-set.ts';
import type { Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';
import { whenJudged } from '../hooks/change-set-hearing.ts';
import { hooksOnChanges } from '../hooks/on-changes.ts';
import { cursorIn, pageOf, tokenFor } from '../requests/paging.ts';
import { shownParameters, shownTags, unlessEmpty } from '../stacks/describe.ts';
import { requireStack, whenRested } from '../stacks/find.ts';
import { executionStatusOf, requireChangeSet, statusOf, type Found } from './find.ts';

const PAGE_CHARACTERS = 1_000_000;

function reasonOf({ failure, nested }: ChangeSet): string | undefined {
  return failure ?? (nested && 'Only executable from the root change set.');
}

async function summaryOf(backend: Backend, found: Found): Promise<ChangeSetSummary> {
  const { changeSet, stack } = found;
  const { nested } = changeSet;
  return {
    ChangeSetId: changeSet.id,
    ChangeSetName: changeSet.name,
    StackId: nested?.stackId ?? stack.id,
    StackName: nested?.stackName ?? stack.name,
    ParentChangeSetId: nested?.parentId,
    RootChangeSetId: nested?.rootId,
    Description: changeSet.description,
    CreationTime: new Date(changeSet.createdAt),
    Status: statusOf(changeSet),
    StatusReason: reasonOf(changeSet),
    ExecutionStatus: await executionStatusOf(backend, found),
    IncludeNestedStacks: changeSet.includeNestedStacks,
    ImportExistingResources: changeSet.importExistingResources,
  };
}

/** A change is stored as JSON, in which a date becomes text. */
function withDates(change: ResourceChange): ResourceChange {
  const Details = change.Details?.map((detail) => {
    const drift = detail.Target?.Drift;
    if (!drift?.DriftDetectionTimestamp) return detail;
    const Drift = { ...drift, DriftDetectionTimestamp: new Date(drift.DriftDetectionTimestamp) };
    return { ...detail, Target: { ...detail.Target, Drift } };
  });
  return { ...change, Details };
}

/** Like AWS, this pages by size. Most tools read only the first page. */
function pageOfChanges(
  listing: string,
  changes: readonly ResourceChange[],
  token: string | undefined,
  hooksOn?: (change: ResourceChange) => readonly unknown[],
): Pick<DescribeChangeSetOutput, 'Changes' | 'NextToken'> {
  const start = Number(cursorIn(listing, token) ?? 0);
  let end = start;
  for (let size = 0; end < changes.length && size < PAGE_CHARACTERS; end++)
    size += JSON.stringify(changes[end]).length;
  return {
    Changes: changes.slice(start, end).map((change) => ({
      Type: 'Resource',
      ResourceChange: withDates(change),
      HookInvocationCount: hooksOn?.(change).length || undefined,
    })),
    NextToken: end < changes.length ? tokenFor(listing, end) : undefined,
  };
}

export async function describeChangeSet(
  backend: Backend,
  input: DescribeChangeSetInput,
  caller: Caller,
): Promise<DescribeChangeSetOutput> {
  const found = await whenJudged(backend, await requireChangeSet(backend, caller, input));
  const hooksOn = await hooksOnChanges(backend, found);
  const { changeSet } = found;
  const { forecast, settings } = changeSet;
  const revision = await backend.revisions.revision(changeSet.revisionId);
  if (changeSet.operationId !== undefined) await whenRested(backend, found.stack);
  const withValues = input.IncludePropertyValues === true;
  const changes = withValues ? forecast.changesWithValues : forecast.changes;
  return {
    ...(await summaryOf(backend, found)),
    ...pageOfChanges(`${changeSet.id}/${withValues}`, changes, input.NextToken, hooksOn),
    StatusReason: reasonOf(changeSet) ?? (withValues ? forecast.warning : undefined),
    Parameters: shownParameters(revision),
    Tags: unlessEmpty(shownTags(revision)),
    NotificationARNs: [...revision.stack.notificationArns],
    Capabilities: [...settings.capabilities],
    RollbackConfiguration: settings.rollbackConfiguration ?? {},
    DeploymentConfig: settings.deploymentConfig,
    OnStackFailure: changeSet.onStackFailure,
    DeploymentMode: changeSet.reversal && 'REVERT_DRIFT',
    StackDriftStatus: changeSet.reversal?.status,
  };
}

export async function listChangeSets(
  backend: Backend,
  input: ListChangeSetsInput,
  caller: Caller,
): Promise<ListChangeSetsOutput> {
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const query = { table: 'changeSets', filter: { listedIn: stack.id }, token: input.NextToken } as const;
  const { rows, NextToken } = await pageOf(backend.store, query);
  return {
    Summaries: await Promise.all(rows.map((changeSet) => summaryOf(backend, { changeSet, stack }))),
    NextToken,
  };
}
