import type { ResourceStatus } from '@aws-sdk/client-cloudformation';
import { MissingRow } from '../../model/conflict.ts';
import type { Instance } from '../../model/instance.ts';
import type { Operation } from '../../model/operation.ts';
import type { Placement, Refactor } from '../../model/refactor.ts';
import { stackNameIn } from '../../model/stack.ts';
import { put, type Write } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { isMove } from './moves.ts';

export interface Placed {
  /** As it is before the move. */
  readonly instance: Instance;
  readonly placement: Placement;
}

export async function readPlaced({ store }: Backend, { stacks, placements }: Refactor): Promise<Placed[]> {
  const instances = new Map<string, Instance>();
  for (const { stackId } of stacks) {
    for (const instance of await store.find('instances', { stackId })) instances.set(instance.id, instance);
  }
  return placements.map((placement) => {
    const instance = instances.get(placement.instanceId);
    if (!instance) throw new MissingRow(`${placement.logicalId} has gone from a stack of a refactor`);
    return { instance, placement };
  });
}

/** Each move is an export in the stack that it leaves, and an import in the one that it joins. */
export function moveEvents(
  { clock, entropy }: Backend,
  placed: readonly Placed[],
  operations: readonly Operation[],
  stage: 'IN_PROGRESS' | 'COMPLETE' | 'ROLLBACK_COMPLETE' | 'ROLLBACK_FAILED',
): Write[] {
  const event = (
    instance: Instance,
    at: Instance | Placement,
    status: ResourceStatus,
    reason: string,
  ): Write => {
    const { stackId, logicalId } = at;
    const operation = operations.find((each) => each.stackId === stackId);
    return put('events', {
      id: entropy.uuid(),
      version: 1,
      stackId,
      operationId: operation?.id,
      keyName: operation?.keyName,
      at: clock.now(),
      logicalId,
      physicalId: instance.identity?.physicalId ?? '',
      type: instance.type,
      status,
      reason,
    });
  };
  const nameOf = ({ stackId, logicalId }: Instance | Placement): string =>
    `${stackNameIn(stackId)}/${logicalId}`;
  return placed
    .filter(({ instance, placement }) => isMove(instance, placement))
    .flatMap(({ instance, placement }) => [
      event(instance, instance, `EXPORT_${stage}`, `To ${nameOf(placement)}`),
      event(instance, placement, `IMPORT_${stage}`, `From ${nameOf(instance)}`),
    ]);
}
