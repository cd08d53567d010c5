import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import type { Shape } from '../../catalog/schema/shape.ts';
import type { Blank } from '../../model/generated-template.ts';
import { isJsonList, isJsonObject, type Json } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';

/** Where a type takes exactly one of several write-only sets, the set that most people use. */
const USUAL_CHOICES = new Map([
  ['AWS::Lambda::Function Code', ['S3Bucket', 'S3Key']],
  ['AWS::Lambda::LayerVersion Content', ['S3Bucket', 'S3Key']],
]);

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
