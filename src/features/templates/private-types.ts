import type { Instance } from '../../model/instance.ts';
import type { Revision, TypePins } from '../../model/revision.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import { refuseExactly } from '../../template/diagnostic.ts';
import type { JsonObject } from '../../template/json.ts';
import { modulesIn, privateTypesIn } from '../../template/modules/uses.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';

type Ports = Pick<Backend, 'store' | 'catalog'>;

/** A template with its modules expanded, and the types that it may use. */
export interface Typed extends Pick<Backend, 'catalog'> {
  readonly document: JsonObject;
  readonly pins?: TypePins;
}

/** A template that uses only AWS's types comes back as it is, and loads nothing of the registry. */
export async function withPrivateTypes(
  ports: Ports,
  place: Place,
  written: JsonObject,
  reviewed?: TypePins,
): Promise<Typed> {
  if (privateTypesIn(written).length === 0) return { document: written, catalog: ports.catalog };
  const { resolveTypes } = await import('../registry/in-templates.ts');
  const { document, pins } = await resolveTypes(ports.store, place, written, reviewed);
  return { document, pins, catalog: await catalogFor(ports, place, [], pins) };
}

/** Comes before any other check, since what refers into an unknown module would otherwise get the blame. */
export function checkModulesKnown({ document }: Typed): void {
  const unknown = modulesIn(document);
  if (unknown.length === 0) return;
  const message = `Template format error: Unrecognized resource types: [${unknown.join(', ')}]`;
  refuseExactly(
    'unknown-type',
    message,
    ['Resources'],
    'Register the module in this account and region. Offline, name its folder with --types.',
  );
}

/** The same ports, knowing also the private types of a revision and of the resources beside it. */
export async function knowingTypesOf<P extends Ports>(
  ports: P,
  { stack, types }: Revision,
  instances: Iterable<Instance> = [],
): Promise<P> {
  const names = Array.from(instances, ({ type }) => type);
  const catalog = await catalogFor(ports, stack.place, names, types);
  return catalog === ports.catalog ? ports : { ...ports, catalog };
}
