import type { RunRecords } from '../engine/run.ts';
import type { Operation } from '../model/operation.ts';
import type { Stack } from '../model/stack.ts';
import { placeKey, type Store } from '../model/store.ts';
import type { Place } from '../template/place.ts';
import { privateCatalog } from './private-types.ts';
import type { Revisions } from './revisions.ts';

export interface Archive {
  readonly store: Store;
  readonly revisions: Revisions;
}

export async function readLastOperation(
  store: Store,
  stackId: string,
): Promise<{ stack: Stack; operation: Operation } | undefined> {
  const stack = await store.get('stacks', stackId);
  const operation = stack?.lastOperation && (await store.get('operations', stack.lastOperation.id));
  return stack && operation && { stack, operation };
}

/** Everything that the engine needs to carry an operation on. One that has ended needs nothing more. */
export async function readRecords(
  { store, revisions }: Archive,
  stack: Stack,
  operation: Operation,
): Promise<RunRecords> {
  if (operation.phase === 'done') return { stack, operation, instances: [] };
  // A delete needs only the instances, so it works whatever has become of the template.
  const stableId = operation.course === 'DELETE' ? undefined : stack.stable?.revisionId;
  const instances = await store.find('instances', { stackId: stack.id });
  const target =
    operation.revisionId === undefined ? undefined : await revisions.deployment(operation.revisionId);
  const stable = stableId === undefined ? undefined : await revisions.deployment(stableId);
  const types = [...instances.map(({ type }) => type), ...Object.keys(stable?.revision.types ?? {})];
  return {
    stack,
    operation,
    instances,
    hookResults: operation.hooks && (await store.find('hookResults', { askedBy: operation.id })),
    target,
    stable,
    privateTypes: await privateCatalog(store, stack.place, types, target?.revision.types),
  };
}

/** The stack that a name or an alias stands for. */
export async function liveStackNamed(store: Store, place: Place, name: string): Promise<Stack | undefined> {
  const livePlace = placeKey(place);
  const [named] = await store.find('stacks', { livePlace, liveName: name });
  return named ?? (await store.find('stacks', { livePlace, alias: name }))[0];
}
