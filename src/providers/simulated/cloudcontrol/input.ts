import type { TypeFacts } from '../../../catalog/facts.ts';
import { valuesAt } from '../../../catalog/schema/paths.ts';
import { jsonIn } from '../../../catalog/schema/text.ts';
import { validateProperties } from '../../../catalog/schema/validate.ts';
import { ApiError } from '../../../model/service.ts';
import { isJsonObject, type JsonObject } from '../../../template/json.ts';
import { sameValue } from '../../../template/value.ts';
import { textOf } from '../resource.ts';
import { applyPatch, BadPatch } from './json-patch.ts';

export const invalid = (message: string): ApiError => new ApiError('ValidationException', message);

export function objectIn(text: string, member: string): JsonObject {
  const value = jsonIn(text);
  if (!isJsonObject(value)) throw invalid(`${member} must be a JSON object.`);
  return value;
}

/** An identifier is its parts with `|` between them, or a JSON object of them. */
export function identifierIn(facts: TypeFacts, text: string): string {
  const parts = text.startsWith('{') ? jsonIn(text) : undefined;
  return isJsonObject(parts) ? facts.identifiedBy.map((name) => textOf(parts, name) ?? '').join('|') : text;
}

export function refuseInvalid(facts: TypeFacts, properties: JsonObject): void {
  const problems = validateProperties(facts, properties).map(({ message }) => message);
  if (problems.length > 0) throw invalid(`Model validation failed (${problems.join('\n')})`);
}

export function patched(facts: TypeFacts, shown: JsonObject, patch: string): JsonObject {
  let result: JsonObject;
  try {
    result = applyPatch(shown, jsonIn(patch));
  } catch (error) {
    throw error instanceof BadPatch ? invalid(`Invalid PatchDocument: ${error.message}.`) : error;
  }
  const touched = facts.readOnly.find(
    (path) => !path.includes('*') && !sameValue(valuesAt(shown, path), valuesAt(result, path)),
  );
  if (!touched) return result;
  throw invalid(
    `Invalid patch update: readOnlyProperties [/properties/${touched.join('/')}] cannot be updated`,
  );
}
