import type { Stack } from '../../model/stack.ts';
import { lookUpOutside } from '../../runtime/look-up.ts';
import { requestOf, type OutsideValues } from '../../template/outside.ts';
import type { Backend } from '../backend.ts';

/** What outside values hold now: those that a revision names, and those whose names only the deployment worked out. */
export async function outsideNow(
  backend: Backend,
  { place, stable }: Pick<Stack, 'place' | 'stable'>,
  revisionId: string,
): Promise<OutsideValues> {
  const { blueprint } = await backend.revisions.deployment(revisionId);
  const read = Object.keys(stable?.outside ?? {}).flatMap((key) => requestOf(key) ?? []);
  const requests = new Map([...read, ...blueprint.outside].map((request) => [request.key, request]));
  const found = await Promise.all(
    [...requests.values()].map((request) => lookUpOutside(backend, place, request)),
  );
  return Object.fromEntries(found.flatMap((each) => ('value' in each ? [[each.key, each.value]] : [])));
}

/** Only those that `outsideNow` reads again, or a known value would seem to a plan to change into an unknown one. */
export async function outsideAsDeployed(
  backend: Backend,
  stack: Stack,
  revisionId: string,
): Promise<OutsideValues> {
  if (stack.stable) return stack.stable.outside;
  const { revision, blueprint } = await backend.revisions.deployment(revisionId);
  const named = new Set(blueprint.outside.map(({ key }) => key));
  return Object.fromEntries(Object.entries(revision.outside).filter(([key]) => named.has(key)));
}
