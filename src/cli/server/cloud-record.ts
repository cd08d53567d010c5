import type { CloudStore } from '../../model/cloud-store.ts';
import { StorageFailure } from '../../model/conflict.ts';
import { UnusableStore } from '../../store/open.ts';

/** Which cloud a store's records are about. */
export type CloudRecord = {
  /** `simulated`, `aws` or a URL. */
  readonly cloud: string;
  /** Set once an outside cloud has said whose the server's credentials are. */
  readonly account?: string;
};

const PLACE = { space: 'formwork', key: 'cloud' };

export function writeCloudRecord(store: CloudStore, value: CloudRecord): Promise<void> {
  return store.commit([{ ...PLACE, value }]);
}

/** Claims a new store for `cloud`, and refuses one that was made for another. */
export async function claimStore(store: CloudStore, where: string, cloud: string): Promise<CloudRecord> {
  const record = (await store.get(PLACE.space, PLACE.key))?.value as CloudRecord | undefined;
  if (record?.cloud === cloud) return record;
  // A store that holds resources and does not say whose they are is the simulated cloud's.
  const isUnclaimed = !record && (cloud === 'simulated' || (await store.spaces('')).length === 0);
  if (!isUnclaimed) {
    const own = record?.cloud ?? 'simulated';
    throw new UnusableStore(
      `${where} was made for --cloud ${own}, and its records name that cloud's resources, so it cannot serve --cloud ${cloud}. Start with --cloud ${own}, or choose another store with --data-dir or --database.`,
    );
  }
  await writeCloudRecord(store, { cloud }).catch((error: unknown) => {
    // On a full disk the simulated cloud can still be read.
    if (!(error instanceof StorageFailure && cloud === 'simulated')) throw error;
  });
  return { cloud };
}
