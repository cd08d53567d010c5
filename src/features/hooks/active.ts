import assert from 'node:assert';
import type { Order } from '../../engine/begin.ts';
import { hooksBeside } from '../../engine/hooks/consult.ts';
import { textsAt } from '../../engine/hooks/targeting.ts';
import type { ActiveHook } from '../../model/hook.ts';
import { childIdOf, isHeld, type Instance } from '../../model/instance.ts';
import { defaultVersionArnOf, hookSettingsIn, type RegistryType } from '../../model/registry.ts';
import type { Stack } from '../../model/stack.ts';
import { placeKey, type Store } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';

async function handlesOf(store: Store, type: RegistryType): Promise<ActiveHook['handles']> {
  const version = await store.get('typeVersions', defaultVersionArnOf(type));
  assert(version, `the default version of ${type.name} is missing`);
  const targetsOf = (handler: string): string[] =>
    textsAt(version.schema, 'handlers', handler, 'targetNames') ?? [];
  return { CREATE: targetsOf('preCreate'), UPDATE: targetsOf('preUpdate'), DELETE: targetsOf('preDelete') };
}

async function activeHook(store: Store, type: RegistryType): Promise<ActiveHook> {
  return {
    arn: type.id,
    name: type.name,
    originalName: type.activation?.originalName,
    versionId: type.defaultVersionId,
    configurationVersionId: String(type.version),
    settings: hookSettingsIn(type.configuration?.value) ?? {},
    handles: type.activation ? undefined : await handlesOf(store, type),
  };
}

/** The hooks that are enabled in a place. With none, this is one indexed read, and gives undefined. */
export async function activeHooks(store: Store, place: Place): Promise<ActiveHook[] | undefined> {
  const types = await store.find('types', { enabledHookIn: placeKey(place) });
  return types.length === 0 ? undefined : Promise.all(types.map((type) => activeHook(store, type)));
}

async function instancesInTree(store: Store, stackId: string): Promise<Instance[]> {
  const instances = (await store.find('instances', { stackId })).filter(isHeld);
  const childIds = instances.flatMap((instance) => childIdOf(instance) ?? []);
  return [...instances, ...(await Promise.all(childIds.map((id) => instancesInTree(store, id)))).flat()];
}

/** The hooks that an operation is to ask. A rollback asks none: it returns to what they have accepted. */
export async function hooksOfOperation(
  store: Store,
  stack: Stack,
  { type }: Order,
): Promise<ActiveHook[] | undefined> {
  if (type === 'ROLLBACK' || type === 'CONTINUE_ROLLBACK') return undefined;
  const hooks = await activeHooks(store, stack.place);
  if (!hooks || type !== 'DELETE_STACK') return hooks;
  return hooksBeside(await instancesInTree(store, stack.id), hooks);
}
