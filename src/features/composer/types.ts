import { awsTypeNames } from '../../catalog/catalog.ts';
import { steadyRandom } from '../../catalog/draw.ts';
import type { TypeFacts } from '../../catalog/facts.ts';
import type { Caller } from '../../model/service.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import { isJsonList, own, type Json } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { requireText } from '../console/input.ts';

/** A value that other resources can read. */
export interface Readable {
  /** Absent for `Ref`. */
  readonly attribute?: string;
  /** Made up, in the service's format. */
  readonly example: string;
  readonly isList: boolean;
}

/** The facts about a type that the composer works with. */
export interface TypeDescription extends Pick<
  TypeFacts,
  'type' | 'schema' | 'replacing' | 'mayReplace' | 'interrupting' | 'readOnly'
> {
  /** `Ref` comes first. */
  readonly readables: readonly Readable[];
}

function readableOf(attribute: string | undefined, value: Json = ''): Readable {
  return {
    attribute,
    example: typeof value === 'string' ? value : JSON.stringify(value),
    isList: isJsonList(value),
  };
}

export function descriptionOf(facts: TypeFacts, place: Place): TypeDescription {
  const { type, schema, replacing, mayReplace, interrupting, readOnly, naming } = facts;
  const properties = naming ? { [naming.property]: 'example' } : {};
  const { physicalId, attributes } = facts.identify({
    place,
    properties,
    random: steadyRandom(type),
    now: 0,
  });
  const readables = [
    readableOf(undefined, physicalId),
    ...facts.attributes.map((name) => readableOf(name, own(attributes, name))),
  ];
  return { type, schema, replacing, mayReplace, interrupting, readOnly, readables };
}

export async function listTypeNames(_backend: Backend, _input: object): Promise<{ names: string[] }> {
  return { names: awsTypeNames() };
}

/** A type that the catalogue lacks has no description. That is no error, since it may be half typed. */
export async function describeResourceType(
  backend: Backend,
  input: { readonly type: string },
  caller: Caller,
): Promise<{ description?: TypeDescription }> {
  const type = requireText(input.type, 'type');
  const facts = (await catalogFor(backend, caller, [type]))(type);
  return { description: facts && descriptionOf(facts, caller) };
}
