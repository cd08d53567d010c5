import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import { shapeOf, type Shape } from '../../catalog/schema/shape.ts';
import type { Blank } from '../../model/generated-template.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import type { Mention } from './handles.ts';

export const SECRET_KEY =
  /(password|passwd|passphrase|secret|secretstring|(secret|secretaccess|private|api)key|token)$/;
const URL_WITH_PASSWORD = /^[a-z][\w+.-]*:\/\/[^/\s:@]*:[^/\s@]+@/i;

/** Where a type takes exactly one of several write-only sets, the set that most people use. */
const USUAL_CHOICES = new Map([
  ['AWS::Lambda::Function Code', ['S3Bucket', 'S3Key']],
  ['AWS::Lambda::LayerVersion Content', ['S3Bucket', 'S3Key']],
]);

function shapeAt(root: Shape, value: Json, path: PropertyPath): Shape | undefined {
  let [shape, node]: [Shape | undefined, Json | undefined] = [root, value];
  for (const step of path) {
    shape = isJsonList(node) ? shape?.item : shape?.member(step);
    node = isJsonList(node) ? node[Number(step)] : (node as JsonObject)[step];
  }
  return shape;
}

/** A service shows some secrets to whoever may read the resource, such as a password in an environment variable. */
export function isSecret(facts: TypeFacts, properties: JsonObject, { text, path, key }: Mention): boolean {
  if (URL_WITH_PASSWORD.test(text) || /-----BEGIN [A-Z ]*PRIVATE KEY-----/.test(text)) return true;
  if (!SECRET_KEY.test(key.toLowerCase().replaceAll(/[^a-z]/g, ''))) return false;
  const isSetting = (shapeAt(shapeOf(facts.schema), properties, path)?.choices.length ?? 0) > 0;
  return !isSetting && !/^(arn:|true$|false$|$)/i.test(text);
}

/** The scalars that must be given for a required member that cannot be read. */
function scalarsFor(facts: TypeFacts, shape: Shape | undefined, path: PropertyPath): Blank[] {
  const usual = USUAL_CHOICES.get(`${facts.type} ${path.join('/')}`);
  if (usual) return usual.map((key) => ({ path: [...path, key], cause: 'one-of' }));
  if (!shape || shape.types.length === 0 || shape.types.some((type) => type !== 'object' && type !== 'array'))
    return [{ path, cause: 'write-only' }];
  return shape.required.flatMap((key) => scalarsFor(facts, shape.member(key), [...path, key]));
}

/** The required members, at any depth of what was read, that the service did not show. */
export function missingIn(
  facts: TypeFacts,
  shape: Shape | undefined,
  value: Json,
  path: PropertyPath,
): Blank[] {
  if (!shape) return [];
  if (isJsonList(value))
    return value.flatMap((item, at) => missingIn(facts, shape.item, item, [...path, String(at)]));
  if (!isJsonObject(value)) return [];
  const isUnread = (key: string): boolean =>
    !Object.hasOwn(value, key) || (sameValue(value[key], {}) && USUAL_CHOICES.has(`${facts.type} ${key}`));
  const unread = shape.required.filter(isUnread);
  return [
    ...unread.flatMap((key) => scalarsFor(facts, shape.member(key), [...path, key])),
    ...Object.entries(value).flatMap(([key, member]) =>
      unread.includes(key) ? [] : missingIn(facts, shape.member(key), member, [...path, key]),
    ),
  ];
}
