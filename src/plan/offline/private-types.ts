import type { TypeFacts } from '../../catalog/facts.ts';
import { factsOfSchema } from '../../catalog/private-type.ts';
import type { Definitions } from '../../model/registry.ts';
import type { PrivateTypes } from './inputs.ts';

/** A type's facts are worked out only if a template uses it. */
export function privateTypesOf({ modules, schemas }: Definitions): PrivateTypes {
  const known = new Map<string, TypeFacts>();
  return {
    modules: new Map(Object.entries(modules)),
    schemas,
    catalog(type) {
      const schema = known.has(type) ? undefined : schemas.find(({ typeName }) => typeName === type);
      if (schema) known.set(type, factsOfSchema(schema));
      return known.get(type);
    },
  };
}
