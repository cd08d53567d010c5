import type { TypeFacts } from '../../../catalog/facts.ts';
import { coerceProperties } from '../../../catalog/schema/coerce.ts';
import { withoutPath } from '../../../catalog/schema/paths.ts';
import type { Failed } from '../../../model/provider.ts';
import type { JsonObject } from '../../../template/json.ts';
import { schemaFailure } from '../../requests/as-failures.ts';
import { problemsAgainst } from '../json-schema.ts';

/** Not `required`, which may name a property that the handler fills in. */
const CONSTRAINING = ['definitions', 'properties', 'allOf', 'anyOf', 'oneOf'];

/**
 * AWS's own schemas are stricter than its services, so only their shapes are checked. A private schema is all
 * that its type has, and its handlers count on every length, range and pattern in it.
 */
export function constraintFailure(facts: TypeFacts, properties: JsonObject): Failed | undefined {
  const keywords = Object.entries(facts.schema).filter(([keyword]) => CONSTRAINING.includes(keyword));
  const given = coerceProperties(facts, facts.readOnly.reduce(withoutPath, properties));
  const problems = problemsAgainst(Object.fromEntries(keywords), given);
  if (problems.length === 0) return undefined;
  const message = `Model validation failed (${problems.join('\n')})`;
  // Where the shape is wrong too, that is said in AWS's words.
  return schemaFailure(facts, properties) ?? { status: 'failed', code: 'InvalidRequest', message };
}
