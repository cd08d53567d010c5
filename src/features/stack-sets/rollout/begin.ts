import assert from 'node:assert';
import { revised } from '../../../model/row.ts';
import type { Lane, SetOperation, StackInstance, Target } from '../../../model/stack-set.ts';
import { put, type Write } from '../../../model/store.ts';
import type { Backend } from '../../backend.ts';
import { overridesAfter } from '../definition.ts';
import { idIn } from '../find.ts';

const NOTHING_MATCHED = 'Its targets take in no stack instance, so it had nothing to do.';

/** A place that an operation will work in, with its instance as stored or, at version 0, as it will be made. */
export interface Assignment {
  readonly target: Target;
  readonly instance: StackInstance;
}

function newInstance(setId: string, { account, region }: Target): StackInstance {
  const place = { account, region };
  return {
    id: idIn(setId, place),
    version: 0,
    setId,
    place,
    overrides: [],
    status: 'OUTDATED',
    detailedStatus: 'PENDING',
  };
}

export async function assignmentsOf(
  { store }: Backend,
  { id, setId, kind }: SetOperation,
): Promise<Assignment[]> {
  const selection = await store.get('setSelections', id);
  assert(selection, `the targets of ${id} are missing`);
  if (!selection.targets) {
    const instances = await store.find('stackInstances', { setId });
    return instances
      .filter(({ status }) => status !== 'INOPERABLE')
      .map((instance) => ({ target: instance.place, instance }));
  }
  const assignments: Assignment[] = [];
  for (const target of selection.targets) {
    const stored = await store.get('stackInstances', idIn(setId, target));
    const instance =
      stored ?? (kind === 'create' || kind === 'import' ? newInstance(setId, target) : undefined);
    if (instance && !(kind === 'update' && instance.status === 'INOPERABLE'))
      assignments.push({ target, instance });
  }
  return assignments;
}

function lanesOf({ preferences }: SetOperation, assignments: readonly Assignment[]): Lane[] {
  const totals = new Map((preferences.RegionOrder ?? []).map((region) => [region, 0]));
  for (const { target } of assignments) totals.set(target.region, (totals.get(target.region) ?? 0) + 1);
  return [...totals]
    .filter(([, total]) => total > 0)
    .map(([region, total]) => ({ region, total, running: 0, succeeded: 0, failed: 0, cancelled: 0 }));
}

function writesFor(operation: SetOperation, { target, instance }: Assignment): Write[] {
  const { kind, setId } = operation;
  const { place } = instance;
  const makesInstances = kind === 'create' || kind === 'import';
  const unitId = (makesInstances ? target.unitId : undefined) ?? instance.unitId;
  const task = put('setTasks', {
    id: idIn(operation.id, place),
    version: 1,
    operation: operation.id,
    setId,
    place,
    unitId,
    stackId: target.stackId,
    status: 'PENDING',
  });
  if (kind === 'detect-drift') return [task];
  const pending = revised(instance, {
    unitId,
    overrides: overridesAfter(instance.overrides, operation.overrides),
    status: kind === 'create' || kind === 'update' ? 'OUTDATED' : instance.status,
    detailedStatus: 'PENDING',
    reason: 'User initiated operation',
    lastOperationId: operation.operationId,
  });
  return [task, put('stackInstances', pending)];
}

/** The rows that begin an operation: a pending task in each of its places. */
export function beginning(queued: SetOperation, assignments: readonly Assignment[]): Write[] {
  const isIdle = assignments.length === 0 && !queued.exclusive;
  const operation = revised(queued, {
    status: 'RUNNING',
    reason: queued.reason ?? (isIdle ? NOTHING_MATCHED : undefined),
    accountCount: new Set(assignments.map(({ target }) => target.account)).size,
    lanes: lanesOf(queued, assignments),
    waitsFor: undefined,
  });
  const writes = assignments.flatMap((assignment) => writesFor(operation, assignment));
  return [put('setOperations', operation), ...writes];
}
