import assert from 'node:assert';
import type {
  DetectStackDriftInput,
  DetectStackDriftOutput,
  DetectStackResourceDriftInput,
  DetectStackResourceDriftOutput,
  StackStatus,
} from '@aws-sdk/client-cloudformation';
import type { DriftDetection, ResourceDrift } from '../../model/drift.ts';
import type { Instance } from '../../model/instance.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { put, remove, type Write } from '../../model/store.ts';
import { hasDrifted, stackDriftStatusOf } from '../../plan/drift/observation.ts';
import { listed } from '../../template/diagnostic.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { requireStack } from '../stacks/find.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import { asServiceRole } from '../stacks/service-role.ts';
import { observeAll } from './observe.ts';
import { driftResultsOf, shownDrift } from './results.ts';

export const DETECTIONS_KEPT = 100;

const CHECKABLE: readonly StackStatus[] = [
  'CREATE_COMPLETE',
  'UPDATE_COMPLETE',
  'UPDATE_ROLLBACK_COMPLETE',
  'UPDATE_ROLLBACK_FAILED',
  'IMPORT_COMPLETE',
  'IMPORT_ROLLBACK_COMPLETE',
];

async function checkableStack(backend: Backend, caller: Caller, name: string | undefined): Promise<Stack> {
  const stack = await requireStack(backend, caller, name, 'bracketed');
  if (CHECKABLE.includes(stack.status)) return stack;
  throw invalid(
    `Drift detection cannot be performed on stack [${stack.name}] while it is in ${stack.status} state. It needs one of ${listed(CHECKABLE)}.`,
  );
}

function instanceIn(stack: Stack, deployed: ReadonlyMap<string, Instance>, logicalId: string): Instance {
  const instance = deployed.get(logicalId);
  if (!instance) throw invalid(`Resource ${logicalId} does not exist for stack ${stack.name}`);
  return instance;
}

/** The new results, each to be written over the earlier one. */
async function check(
  backend: Backend,
  instances: readonly Instance[],
  earlier: ReadonlyMap<string, ResourceDrift>,
): Promise<ResourceDrift[]> {
  const observations = await observeAll(backend, instances);
  const at = backend.clock.now();
  return instances.flatMap(({ id, stackId, logicalId }) => {
    const observation = observations.get(logicalId);
    if (!observation) return [];
    const { status, reason, properties } = observation;
    return [{ id, version: (earlier.get(id)?.version ?? 0) + 1, stackId, at, status, reason, properties }];
  });
}

async function writesToMakeRoom({ store }: Backend, stack: Stack): Promise<Write[]> {
  const filter = { stackId: stack.id };
  if ((await store.count('driftDetections', filter)) < DETECTIONS_KEPT) return [];
  const { rows } = await store.page('driftDetections', filter, { limit: 1 });
  return rows.map((oldest) => remove('driftDetections', oldest));
}

/** Detection is complete by the time the call returns. */
export async function detectStackDrift(
  backend: Backend,
  input: DetectStackDriftInput,
  caller: Caller,
): Promise<DetectStackDriftOutput> {
  const stack = await checkableStack(backend, caller, input.StackName);
  const deployed = await currentInstances(backend, stack);
  const logicalIds = new Set(input.LogicalResourceIds?.length ? input.LogicalResourceIds : deployed.keys());
  const instances = [...logicalIds].map((logicalId) => instanceIn(stack, deployed, logicalId));
  const earlier = await driftResultsOf(backend, stack);
  const results = await check(asServiceRole(backend, stack), instances, earlier);

  const latest = new Map([...earlier, ...results.map((result) => [result.id, result] as const)]);
  const currentIds = new Set([...deployed.values()].map(({ id }) => id));
  const unread = instances
    .filter(({ id }) => latest.get(id)?.status === 'UNKNOWN')
    .map(({ logicalId }) => logicalId);
  const detection: DriftDetection = {
    id: backend.entropy.uuid(),
    version: 1,
    stackId: stack.id,
    at: backend.clock.now(),
    status: stackDriftStatusOf(results),
    stackStatus: stackDriftStatusOf([...latest.values()].filter(({ id }) => currentIds.has(id))),
    driftedCount: results.filter(hasDrifted).length,
    failure: unread.length > 0 ? `Failed to detect drift on resources ${listed(unread)}` : undefined,
  };
  const stale = [...earlier.values()].filter(({ id }) => !currentIds.has(id));
  await backend.store.commit([
    ...stale.map((result) => remove('resourceDrifts', result)),
    ...results.map((result) => put('resourceDrifts', result)),
    ...(await writesToMakeRoom(backend, stack)),
    put('driftDetections', detection),
  ]);
  return { StackDriftDetectionId: detection.id };
}

export async function detectStackResourceDrift(
  backend: Backend,
  input: DetectStackResourceDriftInput,
  caller: Caller,
): Promise<DetectStackResourceDriftOutput> {
  const stack = await checkableStack(backend, caller, input.StackName);
  const instance = instanceIn(stack, await currentInstances(backend, stack), input.LogicalResourceId ?? '');
  if (!livesInCloud(instance.type))
    throw invalid(`Drift detection is not supported for ResourceType [${instance.type}].`);
  const [result] = await check(
    asServiceRole(backend, stack),
    [instance],
    await driftResultsOf(backend, stack),
  );
  assert(result, 'a resource in the cloud always has a result');
  await backend.store.commit([put('resourceDrifts', result)]);
  return { StackResourceDrift: shownDrift(instance, result) };
}
