import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import { withoutPath } from '../../catalog/schema/paths.ts';
import { shapeOf } from '../../catalog/schema/shape.ts';
import type { Blank, Reading } from '../../model/generated-template.ts';
import type { LiveResource } from '../../model/provider.ts';
import { withOnlyTags } from '../../plan/drift/tags.ts';
import { isJsonList, isJsonObject, own, type Json, type JsonObject } from '../../template/json.ts';
import { mentionsIn } from './handles.ts';
import { missingIn } from './blanks.ts';
import { withoutRefusedSettings } from './refused-settings.ts';
import { isSecret, isSecretKey } from './secrets.ts';
import { partlyRead, warningsOn } from './warnings.ts';

function isEmpty(value: Json): boolean {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** Without what a template may not say, and without the top-level settings that say nothing. */
function declarablePart(facts: TypeFacts, live: JsonObject): JsonObject {
  const shape = shapeOf(facts.schema);
  const tagged = withOnlyTags(live, facts.tagging, (key) => !key.startsWith('aws:'));
  const writable = [...facts.readOnly, ...facts.writeOnly].reduce(withoutPath, tagged);
  const said = Object.entries(writable).filter(
    ([name, value]) => shape.keys.includes(name) && (shape.required.includes(name) || !isEmpty(value)),
  );
  return withoutRefusedSettings(facts.type, Object.fromEntries(said));
}

function replaced(node: Json | undefined, [step, ...rest]: PropertyPath, value: Json): Json {
  if (step === undefined) return value;
  if (isJsonList(node))
    return node.map((item, at) => (String(at) === step ? replaced(item, rest, value) : item));
  const members = isJsonObject(node) ? node : {};
  return { ...members, [step]: replaced(own(members, step), rest, value) };
}

/** Sets one value. The path may go through the items of lists, and through members that are not there yet. */
export function withValue(properties: JsonObject, path: PropertyPath, value: Json): JsonObject {
  return replaced(properties, path, value) as JsonObject;
}

/** Why no template can stand for the resource, if that is so. */
export function obstacleIn(facts: TypeFacts, { properties }: LiveResource): string | undefined {
  if (facts.type === 'AWS::SSM::Parameter' && properties.Type === 'SecureString')
    return 'A template cannot declare a SecureString parameter.';
  if (mentionsIn(properties).some(({ text }) => text.includes('{{resolve:')))
    return 'One of its values has the form of a dynamic reference, which a template would resolve.';
  return undefined;
}

/** A required setting that cannot be read, and for which no parameter can stand, is written empty. It has a warning. */
function withEmptyRequired(facts: TypeFacts, properties: JsonObject, blanks: readonly Blank[]): JsonObject {
  const shape = shapeOf(facts.schema);
  const absent = shape.required.filter(
    (name) => !Object.hasOwn(properties, name) && !blanks.some(({ path }) => path[0] === name),
  );
  const emptied = absent.map((name): [string, Json] => [
    name,
    shape.member(name)?.types.includes('array') ? [] : {},
  ]);
  return { ...properties, ...Object.fromEntries(emptied) };
}

/** What a template says of a resource. No secret is in it, so it may be stored. `shortfall` is why not all of it was read. */
export function readingOf(
  facts: TypeFacts,
  { properties: live, ...identity }: LiveResource,
  shortfall?: string,
): Reading {
  const declarable = declarablePart(facts, live);
  const secrets = mentionsIn(declarable).filter((mention) => isSecret(facts, declarable, mention));
  const properties = secrets.reduce((rest, { path }) => withValue(rest, path, ''), declarable);
  const blanks = [
    ...missingIn(facts, shapeOf(facts.schema), declarable, []),
    ...secrets.map(({ path }): Blank => ({ path, cause: 'secret' })),
  ];
  const attributes = Object.fromEntries(
    Object.entries(identity.attributes).filter(
      ([name, value]) => !isSecretKey(name) && !secrets.some(({ text }) => text === value),
    ),
  );
  return {
    identity: { ...identity, attributes },
    properties: withEmptyRequired(facts, properties, blanks),
    blanks,
    warnings: [
      ...warningsOn(facts, properties, blanks),
      ...(shortfall === undefined ? [] : [partlyRead(shortfall)]),
    ],
  };
}
