import type { Catalog, TypeFacts } from '../catalog/facts.ts';
import { defaultVersionArnOf, typeArnOf, type TypeVersion } from '../model/registry.ts';
import type { TypePins } from '../model/revision.ts';
import type { Store } from '../model/store.ts';
import { own } from '../template/json.ts';
import { isPrivateType } from '../template/modules/uses.ts';
import type { Place } from '../template/place.ts';
import { BoundedCache } from './bounded-cache.ts';

const CACHED_SCHEMA_CHARACTERS = 2_000_000;

/** By the schema's own text, since a store that is emptied uses its ARNs again. */
const known = new BoundedCache<TypeFacts>(CACHED_SCHEMA_CHARACTERS);

export async function factsOfVersion({ id, schema }: TypeVersion): Promise<TypeFacts> {
  const key = id + JSON.stringify(schema);
  const facts = known.get(key) ?? (await import('../catalog/private-type.ts')).factsOfSchema(schema, id);
  known.set(key, facts, key.length);
  return facts;
}

/** The version that is pinned, or else the default. A deregistered type keeps its last, for the resources that outlive it. */
export async function resourceVersionOf(
  store: Store,
  place: Place,
  name: string,
  pinned?: string,
): Promise<TypeVersion | undefined> {
  if (pinned !== undefined) return store.get('typeVersions', pinned);
  const type = await store.get('types', typeArnOf(place, 'RESOURCE', name));
  return type?.name === name ? store.get('typeVersions', defaultVersionArnOf(type)) : undefined;
}

/** Whoever serves a private type makes up its names, so the engine must not. */
function withoutGeneratedName(facts: TypeFacts): TypeFacts {
  return facts.naming ? { ...facts, naming: { ...facts.naming, generate: undefined } } : facts;
}

/** The private types among `names`, and those that are pinned. Undefined, at no cost, where there are none. */
export async function privateCatalog(
  store: Store,
  place: Place,
  names: Iterable<string>,
  pins: TypePins = {},
): Promise<Catalog | undefined> {
  const wanted = Object.keys(pins);
  for (const name of names) if (isPrivateType(name)) wanted.push(name);
  if (wanted.length === 0) return undefined;
  const found = new Map<string, TypeFacts>();
  for (const name of new Set(wanted)) {
    const version = await resourceVersionOf(store, place, name, own(pins, name));
    if (version && !version.fragment) found.set(name, withoutGeneratedName(await factsOfVersion(version)));
  }
  return (type) => found.get(type);
}

/** AWS's types, with those of a place's private ones that are named or pinned. */
export async function catalogFor(
  { store, catalog }: { readonly store: Store; readonly catalog: Catalog },
  place: Place,
  names: Iterable<string>,
  pins?: TypePins,
): Promise<Catalog> {
  const added = await privateCatalog(store, place, names, pins);
  return added ? (type) => added(type) ?? catalog(type) : catalog;
}
