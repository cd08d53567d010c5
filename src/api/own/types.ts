import { OWN_PREFIX, type OwnRoute } from './route.ts';

/** What `plan --stack` needs of the registry. AWS's API never gives a module's fragment. */
export const TYPES_ROUTE: OwnRoute = {
  method: 'GET',
  path: `${OWN_PREFIX}types`,
  handle: async ({ store }, { caller }) =>
    (await import('../../features/registry/in-templates.ts')).definitionsIn(store, caller),
};
