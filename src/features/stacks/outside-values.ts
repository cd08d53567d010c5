import type { Stack } from '../../model/stack.ts';
import { lookUpOutside } from '../../runtime/look-up.ts';
import type { OutsideValues } from '../../template/outside.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';

/** What the outside values that a revision names hold now. */
export async function outsideNow(
  backend: Backend,
  { place }: { readonly place: Place },
  revisionId: string,
): Promise<OutsideValues> {
  const { blueprint } = await backend.revisions.deployment(revisionId);
  const found = await Promise.all(blueprint.outside.map((request) => lookUpOutside(backend, place, request)));
  return Object.fromEntries(found.flatMap((each) => ('value' in each ? [[each.key, each.value]] : [])));
}

/** Only those that `outsideNow` reads again, or a known value would seem to a plan to change into an unknown one. */
export async function outsideAsDeployed(
  backend: Backend,
  stack: Stack,
  revisionId: string,
): Promise<OutsideValues> {
  const { revision, blueprint } = await backend.revisions.deployment(revisionId);
  const named = new Set(blueprint.outside.map(({ key }) => key));
  return Object.fromEntries(
    Object.entries(stack.stable?.outside ?? revision.outside).filter(([key]) => named.has(key)),
  );
}
