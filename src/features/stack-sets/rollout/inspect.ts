import assert from 'node:assert';
import type { SetResourceDrift, SetTask } from '../../../model/stack-set.ts';
import { parseDocument } from '../../../template/document.ts';
import { sameValue } from '../../../template/value.ts';
import { detectStackDrift } from '../../drift/detect.ts';
import { driftResultsOf } from '../../drift/results.ts';
import { currentInstances } from '../../stacks/deployed.ts';
import { definitionOf } from '../find.ts';
import { importableStack } from '../import.ts';
import { invalidOperation } from '../refusals.ts';
import { callerIn } from './deploy.ts';
import type { Outcome, Rollout } from './rollout.ts';

/** Takes over a stack as it is. Its parameters that differ from the set's become the instance's overrides. */
export async function adopt(rollout: Rollout, task: SetTask): Promise<Outcome> {
  const { backend, operation } = rollout;
  const { stackId = '' } = task;
  const { revision, template } = await importableStack(backend, { id: task.setId }, stackId);
  const definition = await definitionOf(backend, operation);
  if (((await rollout.instanceOf(task)).stackId ?? stackId) !== stackId)
    throw invalidOperation(
      `Stack ${stackId} cannot be imported: the StackSet has another stack in its place.`,
    );
  if (!sameValue(parseDocument(template), parseDocument(definition.template)))
    throw invalidOperation(
      `Stack ${stackId} cannot be imported, because its template is not the StackSet's.`,
    );
  const overrides = revision.parameters
    .filter(({ key, value }) => definition.parameters.find((each) => each.key === key)?.value !== value)
    .map(({ key, value }) => ({ key, value }));
  const { generation } = operation;
  return {
    task: { status: 'SUCCEEDED' },
    instance: {
      stackId,
      overrides,
      generation,
      status: 'CURRENT',
      detailedStatus: 'SUCCEEDED',
      reason: undefined,
    },
  };
}

export async function detectDrift(rollout: Rollout, task: SetTask): Promise<Outcome> {
  const { backend } = rollout;
  const { stackId } = await rollout.instanceOf(task);
  if (stackId === undefined) throw invalidOperation('The stack instance has no stack to check.');
  const { StackDriftDetectionId = '' } = await detectStackDrift(
    backend,
    { StackName: stackId },
    callerIn(rollout, task),
  );
  const detection = await backend.store.get('driftDetections', StackDriftDetectionId);
  const stack = await backend.store.get('stacks', stackId);
  assert(detection && stack, `the drift detection of ${stackId} is missing`);
  const results = await driftResultsOf(backend, stack);
  const drifts = [...(await currentInstances(backend, stack)).values()].flatMap(
    (instance): SetResourceDrift[] => {
      const { logicalId, type, identity } = instance;
      const result = results.get(instance.id);
      if (!result) return [];
      const { status, at, properties } = result;
      return [
        {
          logicalId,
          type,
          physicalId: identity?.physicalId,
          status,
          at,
          differences: properties?.differences,
        },
      ];
    },
  );
  // Drift that was found counts, even if other resources could not be read.
  const isUnread = detection.failure !== undefined && detection.status !== 'DRIFTED';
  return {
    task: { status: isUnread ? 'FAILED' : 'SUCCEEDED', reason: detection.failure, stackId, drifts },
    instance: { drift: { status: isUnread ? 'UNKNOWN' : detection.status, at: detection.at } },
  };
}
