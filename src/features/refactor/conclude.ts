import assert from 'node:assert';
import { stackEvent } from '../../engine/events.ts';
import type { Operation } from '../../model/operation.ts';
import type { Refactor } from '../../model/refactor.ts';
import { revised } from '../../model/row.ts';
import type { Stack } from '../../model/stack.ts';
import { put, remove, type Write } from '../../model/store.ts';
import { readLastOperation } from '../../runtime/records.ts';
import { importsAmong } from '../../template/outside.ts';
import type { Backend } from '../backend.ts';
import { exportsOf, exportWrites, type Transition } from './export-locks.ts';
import { isMove } from './moves.ts';
import { moveEvents, type Placed } from './reports.ts';

interface Held extends Transition {
  readonly operation: Operation;
}

async function readHeld({ store }: Backend, refactor: Refactor): Promise<Held[]> {
  const held: Held[] = [];
  for (const after of refactor.stacks) {
    const last = await readLastOperation(store, after.stackId);
    assert(last?.operation.refactorId === refactor.id, `${after.name} is no longer held by its refactor`);
    held.push({ ...last, after });
  }
  return held;
}

function release(
  { clock, entropy }: Backend,
  held: Held,
  changes: Partial<Stack>,
  failureReason?: string,
): Write[] {
  const stack = revised(held.stack, { ...changes, statusReason: failureReason });
  const succeeded = failureReason === undefined;
  const operation = revised(held.operation, {
    phase: 'done',
    endedAt: clock.now(),
    succeeded,
    failureReason,
  });
  return [
    put('stacks', stack),
    put('operations', operation),
    put('events', stackEvent(stack, operation, clock.now(), entropy)),
  ];
}

async function instanceWrites({ store, clock }: Backend, { instance, placement }: Placed): Promise<Write[]> {
  const { stackId, logicalId, declared, identity = instance.identity } = placement;
  if (!isMove(instance, placement)) return [put('instances', revised(instance, { declared, identity }))];
  const { id, version, place, type, generatedName, imported } = instance;
  // Built anew, since the rest of the old row counts in the epochs and walks of the old stack.
  const moved = {
    id,
    version: version + 1,
    place,
    type,
    generatedName,
    imported,
    stackId,
    logicalId,
    declared,
    identity,
    role: 'current',
    listed: true,
    status: 'IMPORT_COMPLETE',
    updatedAt: clock.now(),
  } as const;
  const drift = await store.get('resourceDrifts', id);
  const namesakes = (await store.find('instances', { stackId, listedAs: logicalId })).filter(
    ({ role }) => role !== 'current',
  );
  return [
    put('instances', moved),
    ...namesakes.map((each) => put('instances', revised(each, { listed: false }))),
    ...(drift ? [remove('resourceDrifts', drift)] : []),
  ];
}

/** The one batch in which every resource, export and lock changes hands. Throws if an export is in the way. */
export async function successWrites(
  backend: Backend,
  refactor: Refactor,
  placed: readonly Placed[],
): Promise<Write[]> {
  const held = await readHeld(backend, refactor);
  const writes = await exportWrites(backend.store, held);
  for (const each of placed) writes.push(...(await instanceWrites(backend, each)));
  const reached = ({ stack, after }: Held): Partial<Stack> => {
    const { revisionId, outputs, outside, isNew } = after;
    return {
      status: isNew ? 'CREATE_COMPLETE' : 'UPDATE_COMPLETE',
      updatedAt: isNew ? stack.updatedAt : backend.clock.now(),
      revisionId,
      stable: { revisionId, outside, outputs },
      epoch: stack.epoch + 1,
      outputs,
      exports: exportsOf(after),
      imports: importsAmong(outside),
    };
  };
  return [
    ...writes,
    ...moveEvents(
      backend,
      placed,
      held.map(({ operation }) => operation),
      'COMPLETE',
    ),
    ...held.flatMap((each) => release(backend, each, reached(each))),
  ];
}

/** Lets the stacks go as they were. One that was made for the refactor never held anything, and is deleted. */
export async function rollbackWrites(
  backend: Backend,
  refactor: Refactor,
  placed: readonly Placed[],
): Promise<Write[]> {
  const held = await readHeld(backend, refactor);
  const { stuck = [], reason = '' } = refactor.execution ?? {};
  const operations = held.map(({ operation }) => operation);
  const isStuck = ({ instance }: Placed): boolean => stuck.includes(instance.id);
  const left = ({ after }: Held): Partial<Stack> =>
    after.isNew
      ? { status: 'DELETE_COMPLETE', deletedAt: backend.clock.now(), alias: undefined }
      : { status: 'UPDATE_ROLLBACK_COMPLETE' };
  return [
    ...moveEvents(
      backend,
      placed.filter((each) => !isStuck(each)),
      operations,
      'ROLLBACK_COMPLETE',
    ),
    ...moveEvents(backend, placed.filter(isStuck), operations, 'ROLLBACK_FAILED'),
    ...held.flatMap((each) => release(backend, each, left(each), reason)),
  ];
}
