import {
  defaultVersionArnOf,
  typeArnOf,
  type Definitions,
  type TypeKind,
  type TypeVersion,
} from '../../model/registry.ts';
import type { TypePins } from '../../model/revision.ts';
import { placeKey, type Store } from '../../model/store.ts';
import { own, type JsonObject } from '../../template/json.ts';
import { expandModules } from '../../template/modules/expand.ts';
import { isModuleType, modulesIn, privateTypesIn } from '../../template/modules/uses.ts';
import type { Place } from '../../template/place.ts';

export interface Resolved {
  /** With its modules expanded. */
  readonly document: JsonObject;
  readonly pins: TypePins;
}

/** The default version of a module or a resource type, unless that is deregistered. */
export async function liveVersionOf(
  store: Store,
  place: Place,
  kind: TypeKind,
  name: string,
): Promise<TypeVersion | undefined> {
  const type = await store.get('types', typeArnOf(place, kind, name));
  return type?.name === name && !type.deprecated
    ? store.get('typeVersions', defaultVersionArnOf(type))
    : undefined;
}

/**
 * Settles the version of each private type that a template uses: the one that was reviewed, or else the default.
 * A type that is not registered gets none, and stays in the template as it is.
 */
export async function resolveTypes(
  store: Store,
  place: Place,
  written: JsonObject,
  reviewed: TypePins = {},
): Promise<Resolved> {
  const pins: Record<string, string> = {};
  const fragments = new Map<string, JsonObject>();
  // A set's loop also visits what is added on the way.
  const names = new Set(privateTypesIn(written));
  for (const name of names) {
    const pinned = own(reviewed, name);
    const version = await (pinned === undefined
      ? liveVersionOf(store, place, isModuleType(name) ? 'MODULE' : 'RESOURCE', name)
      : store.get('typeVersions', pinned));
    if (version) pins[name] = version.id;
    if (!version?.fragment) continue;
    fragments.set(name, version.fragment);
    for (const nested of privateTypesIn(version.fragment)) names.add(nested);
  }
  if (modulesIn(written).length === 0) return { document: written, pins };
  return { document: expandModules(written, (name) => fragments.get(name)), pins };
}

/** A place's modules and resource types, at their default versions but for those that are pinned. */
export async function definitionsIn(store: Store, place: Place, pins: TypePins = {}): Promise<Definitions> {
  const modules: Record<string, JsonObject> = {};
  const schemas: JsonObject[] = [];
  for (const type of await store.find('types', { place: placeKey(place) })) {
    const pinned = own(pins, type.name);
    if (type.kind === 'HOOK' || (type.deprecated && pinned === undefined)) continue;
    const version = await store.get('typeVersions', pinned ?? defaultVersionArnOf(type));
    if (version?.fragment) modules[type.name] = version.fragment;
    else if (version) schemas.push(version.schema);
  }
  return { modules, schemas };
}
