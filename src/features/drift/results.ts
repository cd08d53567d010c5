import type {
  DescribeStackDriftDetectionStatusInput,
  DescribeStackDriftDetectionStatusOutput,
  DescribeStackResourceDriftsInput,
  DescribeStackResourceDriftsOutput,
  StackDriftInformation,
  StackResourceDrift,
  StackResourceDriftInformation,
} from '@aws-sdk/client-cloudformation';
import type { ResourceDrift } from '../../model/drift.ts';
import type { Instance } from '../../model/instance.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { remove, type Write } from '../../model/store.ts';
import { moduleInfoIn } from '../../template/modules/uses.ts';
import type { Backend } from '../backend.ts';
import { pageByKey } from '../requests/paging.ts';
import { invalid } from '../requests/refusals.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { findStack, requireStack } from '../stacks/find.ts';

/** The last results of a stack's resources, by instance id. Some may be of instances that have since left. */
export async function driftResultsOf({ store }: Backend, stack: Stack): Promise<Map<string, ResourceDrift>> {
  return new Map((await store.find('resourceDrifts', { stackId: stack.id })).map((each) => [each.id, each]));
}

/** The writes that make resources unchecked again. */
export async function forgetDrift(
  backend: Backend,
  stack: Stack,
  logicalIds: readonly string[],
): Promise<Write[]> {
  if (logicalIds.length === 0) return [];
  const [results, instances] = [await driftResultsOf(backend, stack), await currentInstances(backend, stack)];
  return logicalIds
    .flatMap((logicalId) => results.get(instances.get(logicalId)?.id ?? '') ?? [])
    .map((result) => remove('resourceDrifts', result));
}

export async function stackDriftInformation(
  { store }: Backend,
  stack: Stack,
): Promise<StackDriftInformation> {
  const { rows } = await store.page(
    'driftDetections',
    { stackId: stack.id },
    { limit: 1, newestFirst: true },
  );
  const [last] = rows;
  if (!last) return { StackDriftStatus: 'NOT_CHECKED' };
  return { StackDriftStatus: last.stackStatus, LastCheckTimestamp: new Date(last.at) };
}

export function resourceDriftInformation(
  { role }: Instance,
  result: ResourceDrift | undefined,
): StackResourceDriftInformation {
  if (!result || role !== 'current') return { StackResourceDriftStatus: 'NOT_CHECKED' };
  return { StackResourceDriftStatus: result.status, LastCheckTimestamp: new Date(result.at) };
}

export function shownDrift(
  instance: Instance,
  { at, status, reason, properties }: ResourceDrift,
): StackResourceDrift {
  return {
    StackId: instance.stackId,
    LogicalResourceId: instance.logicalId,
    PhysicalResourceId: instance.identity?.physicalId,
    ResourceType: instance.type,
    ExpectedProperties: properties && JSON.stringify(properties.expected),
    ActualProperties: properties && JSON.stringify(properties.actual),
    PropertyDifferences: properties && [...properties.differences],
    StackResourceDriftStatus: status,
    DriftStatusReason: reason,
    ModuleInfo: moduleInfoIn(instance.declared.attributes.Metadata),
    Timestamp: new Date(at),
  };
}

export async function describeStackResourceDrifts(
  backend: Backend,
  input: DescribeStackResourceDriftsInput,
  caller: Caller,
): Promise<DescribeStackResourceDriftsOutput> {
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const statuses = input.StackResourceDriftStatusFilters ?? [];
  const results = await driftResultsOf(backend, stack);
  const checked = [...(await currentInstances(backend, stack)).values()].flatMap((instance) => {
    const result = results.get(instance.id);
    return result && (statuses.length === 0 || statuses.includes(result.status))
      ? [{ instance, result }]
      : [];
  });
  const { rows, NextToken } = pageByKey(
    `${stack.id}/drifts`,
    checked,
    ({ instance }) => instance.logicalId,
    input.NextToken,
    input.MaxResults,
  );
  return { StackResourceDrifts: rows.map(({ instance, result }) => shownDrift(instance, result)), NextToken };
}

export async function describeStackDriftDetectionStatus(
  backend: Backend,
  { StackDriftDetectionId: id = '' }: DescribeStackDriftDetectionStatusInput,
  caller: Caller,
): Promise<DescribeStackDriftDetectionStatusOutput> {
  const detection = await backend.store.get('driftDetections', id);
  if (!detection || !(await findStack(backend, caller, detection.stackId))) {
    throw invalid(`Drift detection with id ${id} does not exist`);
  }
  return {
    StackId: detection.stackId,
    StackDriftDetectionId: id,
    StackDriftStatus: detection.status,
    DetectionStatus: detection.failure === undefined ? 'DETECTION_COMPLETE' : 'DETECTION_FAILED',
    DetectionStatusReason: detection.failure,
    DriftedStackResourceCount: detection.driftedCount,
    Timestamp: new Date(detection.at),
  };
}
