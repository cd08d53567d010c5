import type {
  DescribeStackSetInput,
  DescribeStackSetOutput,
  ListStackSetAutoDeploymentTargetsInput,
  ListStackSetAutoDeploymentTargetsOutput,
  ListStackSetsInput,
  ListStackSetsOutput,
  StackSetDriftDetectionDetails,
  StackSetDriftStatus,
  StackSetSummary,
} from '@aws-sdk/client-cloudformation';
import type { Caller } from '../../model/service.ts';
import type { SetDrift, StackSet } from '../../model/stack-set.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { pageByKey } from '../requests/paging.ts';
import { pageOfKept } from '../requests/sized-pages.ts';
import { wireTags } from '../requests/tags.ts';
import { shownParameters } from './definition.ts';
import { arnOf, definitionOf, hasInstances, requireRestedSet } from './find.ts';
import { administratorPlace } from './organization.ts';

function driftStatusOf(drift: SetDrift | undefined): StackSetDriftStatus {
  if (drift?.drifted) return 'DRIFTED';
  // A set is not called in sync while any instance is unchecked, or if it had none to check.
  return drift?.total && drift.inSync === drift.total && drift.status === 'COMPLETED'
    ? 'IN_SYNC'
    : 'NOT_CHECKED';
}

export function shownDriftDetails(drift: SetDrift | undefined): StackSetDriftDetectionDetails {
  const { total = 0, drifted = 0, inSync = 0, failed = 0 } = drift ?? {};
  return {
    DriftStatus: driftStatusOf(drift),
    DriftDetectionStatus: drift?.status,
    LastDriftCheckTimestamp: drift && new Date(drift.at),
    TotalStackInstancesCount: total,
    DriftedStackInstancesCount: drifted,
    InSyncStackInstancesCount: inSync,
    InProgressStackInstancesCount: drift?.status === 'IN_PROGRESS' ? total - drifted - inSync - failed : 0,
    FailedStackInstancesCount: failed,
  };
}

function sharedMembersOf(set: StackSet): StackSetSummary {
  return {
    StackSetName: set.name,
    StackSetId: set.id,
    Description: set.description,
    Status: set.status,
    AutoDeployment: set.autoDeployment,
    PermissionModel: set.permissionModel,
    ManagedExecution: { Active: set.managedExecution },
  };
}

function summaryOf(set: StackSet): StackSetSummary {
  return {
    ...sharedMembersOf(set),
    DriftStatus: driftStatusOf(set.drift),
    LastDriftCheckTimestamp: set.drift && new Date(set.drift.at),
  };
}

function unitsOf({ unitTargets }: StackSet): string[] {
  return [...new Set(unitTargets.map(({ unitId }) => unitId))];
}

export async function describeStackSet(
  backend: Backend,
  input: DescribeStackSetInput,
  caller: Caller,
): Promise<DescribeStackSetOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const definition = await definitionOf(backend, set);
  const isUsed = await Promise.all(set.regions.map((region) => hasInstances(backend, set, region)));
  return {
    StackSet: {
      ...sharedMembersOf(set),
      StackSetARN: arnOf(set),
      TemplateBody: definition.template,
      Parameters: shownParameters(definition, definition.parameters),
      Capabilities: [...definition.capabilities],
      Tags: wireTags(definition.tags),
      AdministrationRoleARN: set.administrationRoleArn,
      ExecutionRoleName: set.executionRoleName,
      StackSetDriftDetectionDetails: shownDriftDetails(set.drift),
      OrganizationalUnitIds: unitsOf(set),
      Regions: set.regions.filter((_, at) => isUsed[at]),
    },
  };
}

export async function listStackSets(
  backend: Backend,
  input: ListStackSetsInput,
  caller: Caller,
): Promise<ListStackSetsOutput> {
  const filter = { place: placeKey(administratorPlace(backend, caller, input.CallAs)) };
  const isWanted = ({ status, permissionModel }: StackSet): boolean =>
    status === (input.Status ?? status) &&
    (input.CallAs !== 'DELEGATED_ADMIN' || permissionModel === 'SERVICE_MANAGED');
  const query = { table: 'stackSets', filter } as const;
  const { items, NextToken } = await pageOfKept(backend.store, query, input, (set) =>
    isWanted(set) ? summaryOf(set) : undefined,
  );
  return { Summaries: items, NextToken };
}

export async function listStackSetAutoDeploymentTargets(
  backend: Backend,
  input: ListStackSetAutoDeploymentTargetsInput,
  caller: Caller,
): Promise<ListStackSetAutoDeploymentTargetsOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const { rows, NextToken } = pageByKey(
    `${set.id}/units`,
    unitsOf(set),
    String,
    input.NextToken,
    input.MaxResults,
  );
  const Summaries = rows.map((unit) => ({
    OrganizationalUnitId: unit,
    Regions: set.unitTargets.filter(({ unitId }) => unitId === unit).map(({ region }) => region),
  }));
  return { Summaries, NextToken };
}
