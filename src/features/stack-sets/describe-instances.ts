import type {
  DescribeStackInstanceInput,
  DescribeStackInstanceOutput,
  ListStackInstanceResourceDriftsInput,
  ListStackInstanceResourceDriftsOutput,
  ListStackInstancesInput,
  ListStackInstancesOutput,
  StackInstanceFilter,
  StackInstanceSummary,
} from '@aws-sdk/client-cloudformation';
import type { Caller } from '../../model/service.ts';
import type { StackInstance, StackSet } from '../../model/stack-set.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { pageByKey } from '../requests/paging.ts';
import { pageOfKept } from '../requests/sized-pages.ts';
import { shownParameters } from './definition.ts';
import { definitionOf, idIn, requireInstance, requireOperation, requireRestedSet } from './find.ts';

function placeIn({ StackInstanceAccount = '', StackInstanceRegion = '' }: DescribeStackInstanceInput): Place {
  return { account: StackInstanceAccount, region: StackInstanceRegion };
}

function summaryOf(set: StackSet, instance: StackInstance): StackInstanceSummary {
  const { place, status, drift } = instance;
  return {
    StackSetId: set.id,
    Account: place.account,
    Region: place.region,
    StackId: instance.stackId,
    // An update of the set puts every instance out of date without writing any of them.
    Status: status === 'CURRENT' && instance.generation !== set.generation ? 'OUTDATED' : status,
    StackInstanceStatus: { DetailedStatus: instance.detailedStatus },
    StatusReason: instance.reason,
    OrganizationalUnitId: instance.unitId ?? '',
    DriftStatus: drift?.status ?? 'NOT_CHECKED',
    LastDriftCheckTimestamp: drift && new Date(drift.at),
    LastOperationId: instance.lastOperationId,
  };
}

export async function describeStackInstance(
  backend: Backend,
  input: DescribeStackInstanceInput,
  caller: Caller,
): Promise<DescribeStackInstanceOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const instance = await requireInstance(backend, set, placeIn(input));
  const ParameterOverrides = shownParameters(await definitionOf(backend, set), instance.overrides);
  return { StackInstance: { ...summaryOf(set, instance), ParameterOverrides } };
}

function passes(instance: StackInstance, { Name, Values }: StackInstanceFilter): boolean {
  if (Name === undefined || Values === undefined) return true;
  if (Name === 'DETAILED_STATUS') return instance.detailedStatus === Values;
  if (Name === 'LAST_OPERATION_ID') return instance.lastOperationId === Values;
  return (instance.drift?.status ?? 'NOT_CHECKED') === Values;
}

export async function listStackInstances(
  backend: Backend,
  input: ListStackInstancesInput,
  caller: Caller,
): Promise<ListStackInstancesOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const { StackInstanceAccount: account, StackInstanceRegion: region, Filters: filters = [] } = input;
  const filter = { setId: set.id, ...(region !== undefined && { region }) };
  const isWanted = (instance: StackInstance): boolean =>
    (account === undefined || instance.place.account === account) &&
    filters.every((each) => passes(instance, each));
  const query = { table: 'stackInstances', filter } as const;
  const { items, NextToken } = await pageOfKept(backend.store, query, input, (instance) =>
    isWanted(instance) ? summaryOf(set, instance) : undefined,
  );
  return { Summaries: items, NextToken };
}

export async function listStackInstanceResourceDrifts(
  backend: Backend,
  input: ListStackInstanceResourceDriftsInput,
  caller: Caller,
): Promise<ListStackInstanceResourceDriftsOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const { place } = await requireInstance(backend, set, placeIn(input));
  const taskId = idIn((await requireOperation(backend, set, input.OperationId)).id, place);
  const { drifts = [], stackId } = (await backend.store.get('setTasks', taskId)) ?? {};
  const statuses = input.StackInstanceResourceDriftStatuses ?? [];
  const wanted = drifts.filter(({ status }) => statuses.length === 0 || statuses.includes(status));
  const { rows, NextToken } = pageByKey(
    taskId,
    wanted,
    ({ logicalId }) => logicalId,
    input.NextToken,
    input.MaxResults,
  );
  const Summaries = rows.map(({ logicalId, physicalId, type, status, differences, at }) => ({
    StackId: stackId,
    LogicalResourceId: logicalId,
    PhysicalResourceId: physicalId,
    ResourceType: type,
    PropertyDifferences: differences && [...differences],
    StackResourceDriftStatus: status,
    Timestamp: new Date(at),
  }));
  return { Summaries, NextToken };
}
