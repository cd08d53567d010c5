import type {
  DescribeStackResourceInput,
  DescribeStackResourceOutput,
  DescribeStackResourcesInput,
  DescribeStackResourcesOutput,
  ListStackResourcesInput,
  ListStackResourcesOutput,
  StackResourceSummary,
} from '@aws-sdk/client-cloudformation';
import type { ResourceDrift } from '../../model/drift.ts';
import type { Instance } from '../../model/instance.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { placeKey } from '../../model/store.ts';
import { moduleInfoIn } from '../../template/modules/uses.ts';
import type { Backend } from '../backend.ts';
import { driftResultsOf, resourceDriftInformation } from '../drift/results.ts';
import { pageByKey } from '../requests/paging.ts';
import { invalid } from '../requests/refusals.ts';
import { requireStack } from './find.ts';

function summaryOf(instance: Instance, drift: ResourceDrift | undefined): StackResourceSummary {
  return {
    LogicalResourceId: instance.logicalId,
    PhysicalResourceId: instance.identity?.physicalId,
    ResourceType: instance.type,
    LastUpdatedTimestamp: new Date(instance.updatedAt),
    ResourceStatus: instance.status,
    ResourceStatusReason: instance.statusReason,
    DriftInformation: resourceDriftInformation(instance, drift),
    ModuleInfo: moduleInfoIn(instance.declared.attributes.Metadata),
  };
}

async function listedIn({ store }: Backend, stack: Stack): Promise<Instance[]> {
  return (await store.find('instances', { stackId: stack.id })).filter(({ listed }) => listed);
}

/** The instance that a stack shows for a logical id. `shownAs` repeats how the caller named the stack. */
export async function requireResource(
  backend: Backend,
  stack: Stack,
  logicalId = '',
  shownAs = stack.name,
): Promise<Instance> {
  const [instance] = await backend.store.find('instances', { stackId: stack.id, listedAs: logicalId });
  if (!instance) throw invalid(`Resource ${logicalId} does not exist for stack ${shownAs}`);
  return instance;
}

export async function describeStackResource(
  backend: Backend,
  input: DescribeStackResourceInput,
  caller: Caller,
): Promise<DescribeStackResourceOutput> {
  const stack = await requireStack(backend, caller, input.StackName, 'quoted');
  const instance = await requireResource(backend, stack, input.LogicalResourceId, input.StackName);
  const Metadata = JSON.stringify(instance.declared.attributes.Metadata ?? {});
  const drift = await backend.store.get('resourceDrifts', instance.id);
  return {
    StackResourceDetail: {
      ...summaryOf(instance, drift),
      StackId: stack.id,
      StackName: stack.name,
      Metadata,
    },
  };
}

async function stackOwning(backend: Backend, caller: Caller, physicalId: string): Promise<Stack> {
  const instances = await backend.store.find('instances', { physicalId });
  const owner = instances.find(
    ({ role, place }) => role === 'current' && placeKey(place) === placeKey(caller),
  );
  if (!owner) throw invalid(`Stack for ${physicalId} does not exist`);
  return requireStack(backend, caller, owner.stackId);
}

/** Like AWS, this gives the first 100 resources and has no further pages. */
export async function describeStackResources(
  backend: Backend,
  { StackName, LogicalResourceId, PhysicalResourceId }: DescribeStackResourcesInput,
  caller: Caller,
): Promise<DescribeStackResourcesOutput> {
  if ((StackName === undefined) === (PhysicalResourceId === undefined)) {
    throw invalid('Either StackName or PhysicalResourceId must be specified, but not both.');
  }
  const stack =
    PhysicalResourceId === undefined
      ? await requireStack(backend, caller, StackName)
      : await stackOwning(backend, caller, PhysicalResourceId);
  const wanted = (await listedIn(backend, stack)).filter(
    ({ logicalId }) => (LogicalResourceId ?? logicalId) === logicalId,
  );
  const { rows } = pageByKey(stack.id, wanted, ({ logicalId }) => logicalId, undefined);
  const drifts = await driftResultsOf(backend, stack);
  return {
    StackResources: rows.map((instance) => ({
      ...summaryOf(instance, drifts.get(instance.id)),
      StackId: stack.id,
      StackName: stack.name,
      Timestamp: new Date(instance.updatedAt),
    })),
  };
}

export async function listStackResources(
  backend: Backend,
  input: ListStackResourcesInput,
  caller: Caller,
): Promise<ListStackResourcesOutput> {
  const stack = await requireStack(backend, caller, input.StackName);
  const instances = await listedIn(backend, stack);
  const { rows, NextToken } = pageByKey(stack.id, instances, ({ logicalId }) => logicalId, input.NextToken);
  const drifts = await driftResultsOf(backend, stack);
  return {
    StackResourceSummaries: rows.map((instance) => summaryOf(instance, drifts.get(instance.id))),
    NextToken,
  };
}
