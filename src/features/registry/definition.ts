import { steadyRandom } from '../../catalog/draw.ts';
import { factsOfSchema } from '../../catalog/private-type.ts';
import { nestsLikeATemplate } from '../../catalog/schema/text.ts';
import { TemplateError } from '../../template/diagnostic.ts';
import { adviceOn, parseDocument } from '../../template/document.ts';
import { isJsonObject, type Json, type JsonObject } from '../../template/json.ts';
import { checkFragment } from '../../template/modules/fragment.ts';
import { parseJson } from '../../template/syntax/json.ts';
import { BadPackage } from './refusals.ts';
import { problemsWithSchema } from './schema-rules.ts';

/** `JSON.parse` names no line, so the templates' reader is asked for one. */
function whereMalformed(text: string): string {
  try {
    parseJson(text);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const { position, hint = '' } = error.diagnostic;
    if (position) return ` (line ${position.line}, column ${position.column}). ${hint}`;
  }
  return '.';
}

/** The JSON object in a package's file. */
export function objectIn(file: string, text: string): JsonObject {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch {
    throw new BadPackage(`${file} is not JSON${whereMalformed(text)}`);
  }
  if (!isJsonObject(value)) throw new BadPackage(`${file} must hold a JSON object.`);
  if (!nestsLikeATemplate(value)) throw new BadPackage(`${file} is nested too deeply.`);
  return value;
}

/** A schema that passed here must never fault an operation, so its facts are tried out now. */
function tryOut(file: string, schema: JsonObject): void {
  const place = { account: '123456789012', region: 'us-east-1' };
  try {
    factsOfSchema(schema).identify({ place, properties: {}, random: steadyRandom(file), now: 0 });
  } catch (error) {
    const reason = error instanceof RangeError ? 'one of them contains itself' : (error as Error).message;
    throw new BadPackage(`${file}: No values can be made up for its read-only properties: ${reason}`);
  }
}

export function checkSchema(kind: 'RESOURCE' | 'HOOK', file: string, schema: JsonObject): void {
  const problems = problemsWithSchema(kind, schema);
  if (problems.length > 0)
    throw new BadPackage(`${file} is not a valid ${kind.toLowerCase()} schema: ${problems.join('; ')}`);
  if (kind === 'RESOURCE') tryOut(file, schema);
}

export function fragmentIn(file: string, text: string, moduleName: string): JsonObject {
  try {
    const fragment = parseDocument(text);
    checkFragment(fragment, moduleName);
    return fragment;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw new BadPackage(`${file}: ${error.message} ${adviceOn(error.diagnostic, text)}`.trimEnd());
  }
}
