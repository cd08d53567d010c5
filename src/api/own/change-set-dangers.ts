import { OWN_PREFIX, type OwnRoute } from './route.ts';

/** What `deploy` and `sync` ask before they execute. Only the server knows the stored values that a stack has read. */
export const DANGERS_ROUTE: OwnRoute = {
  method: 'GET',
  path: `${OWN_PREFIX}dangers`,
  async handle(backend, { caller, query }) {
    const { dangersOfChangeSet } = await import('../../features/plans/change-set-dangers.ts');
    return { dangers: await dangersOfChangeSet(backend, query.get('changeSet') ?? '', caller) };
  },
};
