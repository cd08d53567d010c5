import { defaultVersionArnOf, typeArnOf } from '../../model/registry.ts';
import type { Store } from '../../model/store.ts';
import type { JsonObject } from '../../template/json.ts';
import { expandModules } from '../../template/modules/expand.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import type { Place } from '../../template/place.ts';

/** Expands a template's modules at their default versions. One that is not registered stays, as an unknown type. */
export async function expandRegistered(
  store: Store,
  place: Place,
  document: JsonObject,
): Promise<JsonObject> {
  const fragments = new Map<string, JsonObject>();
  // A set's loop also visits what is added on the way.
  const names = new Set(modulesIn(document));
  for (const name of names) {
    const type = await store.get('types', typeArnOf(place, 'MODULE', name));
    if (!type || type.deprecated || type.name !== name) continue;
    const fragment = (await store.get('typeVersions', defaultVersionArnOf(type)))?.fragment;
    if (!fragment) continue;
    fragments.set(name, fragment);
    for (const nested of modulesIn(fragment)) names.add(nested);
  }
  return expandModules(document, (name) => fragments.get(name));
}
