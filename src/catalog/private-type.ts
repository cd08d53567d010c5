import { isJsonList, isJsonObject, memberAt, setOwn, type Json, type JsonObject } from '../template/json.ts';
import type { TypeFacts } from './facts.ts';
import { inferRecord } from './inference/record.ts';
import { pathsOf, type ResourceSchema } from './inference/schema.ts';
import type { TypeRecord } from './record.ts';
import { factsOfRecord } from './type-facts.ts';

export type Provisioning = 'FULLY_MUTABLE' | 'IMMUTABLE' | 'NON_PROVISIONABLE';

const LONGEST_PATTERN = 300;
const LONGEST_DRAW = 1000;
/** A repeated group that itself repeats, or a count in the thousands. */
const COSTLY_PATTERN = /[*+}]\)+[*+{]|\{\d{4}/;
const RECIPE_SYNTAX = /[{<]/;

export function hasHandler(schema: JsonObject, action: string): boolean {
  return memberAt(schema, 'handlers', action) !== undefined;
}

export function provisioningOf(schema: JsonObject): Provisioning {
  if (!['create', 'read', 'delete'].every((action) => hasHandler(schema, action))) return 'NON_PROVISIONABLE';
  return hasHandler(schema, 'update') ? 'FULLY_MUTABLE' : 'IMMUTABLE';
}

function isUnfitForRecipes(keyword: string, value: Json): boolean {
  if (keyword === 'minLength') return typeof value === 'number' && value > LONGEST_DRAW;
  if (keyword === 'enum')
    return isJsonList(value) && value.some((each) => isUnfitForRecipes('default', each));
  if (typeof value !== 'string') return false;
  if (keyword === 'pattern') return value.length > LONGEST_PATTERN || COSTLY_PATTERN.test(value);
  return keyword === 'default' && RECIPE_SYNTAX.test(value);
}

/** The schema without what would make a made-up attribute costly, or be taken for a gap in its recipe. */
function tamed(node: Json): Json {
  if (isJsonList(node)) return node.map(tamed);
  if (!isJsonObject(node)) return node;
  const kept: Record<string, Json> = {};
  for (const [keyword, value] of Object.entries(node)) {
    if (!isUnfitForRecipes(keyword, value)) setOwn(kept, keyword, tamed(value));
  }
  return kept;
}

function recordOf(schema: JsonObject): TypeRecord {
  const plain = tamed(schema) as unknown as ResourceSchema;
  const readOnly = pathsOf(plain.readOnlyProperties);
  const writable = Object.keys(plain.properties ?? {}).filter((name) => !readOnly.includes(name));
  const record = inferRecord(plain, {
    replacing: hasHandler(schema, 'update') ? undefined : writable,
    // No schema says whether its resources hold data, and what is unknown must not pass as safe.
    holdsData: true,
  });
  return { ...record, schema };
}

/** The facts of a private resource type, from a schema that has passed the checks of a registration. */
export function factsOfSchema(schema: JsonObject, versionArn?: string): TypeFacts {
  return { ...factsOfRecord(recordOf(schema)), versionArn };
}
