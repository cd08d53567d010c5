import type { Store } from '../model/store.ts';

/** The same store, with its batches passed through `commit`. */
export function withCommit(store: Store, commit: Store['commit']): Store {
  return {
    get: (table, id) => store.get(table, id),
    find: (table, filter) => store.find(table, filter),
    page: (table, filter, request) => store.page(table, filter, request),
    count: (table, filter) => store.count(table, filter),
    synced: () => store.synced(),
    commit,
  };
}
