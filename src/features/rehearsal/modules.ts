import { typeArnOf } from '../../model/registry.ts';
import { put } from '../../model/store.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import type { MemoryStore } from './memory-store.ts';

const VERSION_ID = '00000001';

/** Makes these the only modules in a rehearsal's registry. Each side of an update may have its own. */
export async function installModules(
  store: MemoryStore,
  place: Place,
  modules: Iterable<[string, JsonObject]>,
): Promise<void> {
  store.empty('types');
  store.empty('typeVersions');
  for (const [name, fragment] of modules) {
    const typeArn = typeArnOf(place, 'MODULE', name);
    const common = { version: 1, name, deprecated: false, createdAt: 0 };
    await store.commit([
      put('types', {
        ...common,
        id: typeArn,
        place,
        kind: 'MODULE',
        defaultVersionId: VERSION_ID,
        versionCount: 1,
      }),
      put('typeVersions', {
        ...common,
        id: `${typeArn}/${VERSION_ID}`,
        typeArn,
        versionId: VERSION_ID,
        schema: {},
        fragment,
      }),
    ]);
  }
}
