import type { WarningDetail, WarningType } from '@aws-sdk/client-cloudformation';
import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import { valuesAt, withoutPath } from '../../catalog/schema/paths.ts';
import { shapeOf, type Shape } from '../../catalog/schema/shape.ts';
import type { Blank, Reading } from '../../model/generated-template.ts';
import type { LiveResource } from '../../model/provider.ts';
import { withOnlyTags } from '../../plan/drift/tags.ts';
import { isJsonList, isJsonObject, own, type Json, type JsonObject } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import { mentionsIn, type Mention } from './handles.ts';

const SECRET_KEY =
  /(password|passwd|passphrase|secret|secretstring|(secret|secretaccess|private|api)key|token)$/;
const URL_WITH_PASSWORD = /^[a-z][\w+.-]*:\/\/[^/\s:@]*:[^/\s@]+@/i;

/** Where a type takes exactly one of several write-only sets, the set that most people use. */
const USUAL_CHOICES = new Map([
  ['AWS::Lambda::Function Code', ['S3Bucket', 'S3Key']],
  ['AWS::Lambda::LayerVersion Content', ['S3Bucket', 'S3Key']],
]);

/** A service reports both of each pair, and refuses to be given both. The first is kept. */
const ALTERNATIVES = new Map([
  ['AWS::EC2::Subnet', [['AvailabilityZone', 'AvailabilityZoneId']]],
  ['AWS::EC2::Instance', [['SecurityGroupIds', 'SecurityGroups']]],
  ['AWS::ElasticLoadBalancingV2::LoadBalancer', [['Subnets', 'SubnetMappings']]],
]);

function isEmpty(value: Json): boolean {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** Without what a template may not say, and without the top-level settings that say nothing. */
function declarablePart(facts: TypeFacts, live: JsonObject): JsonObject {
  const shape = shapeOf(facts.schema);
  const tagged = withOnlyTags(live, facts.tagging, (key) => !key.startsWith('aws:'));
  const writable = [...facts.readOnly, ...facts.writeOnly].reduce(withoutPath, tagged);
  const isImplied = (name: string): boolean =>
    ALTERNATIVES.get(facts.type)?.some(
      ([kept = '', other]) => other === name && !isEmpty(writable[kept] ?? null),
    ) ?? false;
  const says = (name: string, value: Json): boolean =>
    shape.required.includes(name) || !(isEmpty(value) || isImplied(name));
  return Object.fromEntries(
    Object.entries(writable).filter(([name, value]) => shape.keys.includes(name) && says(name, value)),
  );
}

function shapeAt(root: Shape, value: Json, path: PropertyPath): Shape | undefined {
  let [shape, node]: [Shape | undefined, Json | undefined] = [root, value];
  for (const step of path) {
    shape = isJsonList(node) ? shape?.item : shape?.member(step);
    node = isJsonList(node) ? node[Number(step)] : (node as JsonObject)[step];
  }
  return shape;
}

/** A service shows some secrets to whoever may read the resource, such as a password in an environment variable. */
function isSecret(facts: TypeFacts, properties: JsonObject, { text, path, key }: Mention): boolean {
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
function missingIn(facts: TypeFacts, shape: Shape | undefined, value: Json, path: PropertyPath): Blank[] {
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

function warningsOn(facts: TypeFacts, properties: JsonObject, blanks: readonly Blank[]): WarningDetail[] {
  const general = (path: PropertyPath): string => path.filter((step) => !/^(\d+|\*)$/.test(step)).join('/');
  const isFilled = (path: PropertyPath): boolean =>
    blanks.some((blank) => `${general(blank.path)}/`.startsWith(`${general(path)}/`));
  const omitted = facts.writeOnly.filter(
    (path) => !isFilled(path) && valuesAt(properties, path.slice(0, -1)).length > 0,
  );
  const pathsFor = (cause: Blank['cause']): PropertyPath[] =>
    blanks.filter((blank) => blank.cause === cause).map(({ path }) => path);
  const { required } = shapeOf(facts.schema);
  const warning = (
    Type: WarningType,
    paths: readonly PropertyPath[],
    Description: string,
    isRequired = false,
  ): WarningDetail[] => {
    const Properties = paths.map((path) => ({
      PropertyPath: path.join('/'),
      Required: isRequired || required.includes(path.join('/')),
      Description,
    }));
    return paths.length > 0 ? [{ Type, Properties }] : [];
  };
  return [
    ...warning(
      'MUTUALLY_EXCLUSIVE_PROPERTIES',
      pathsFor('one-of'),
      'Write-only, and one of several ways to say this. A parameter stands for it.',
      true,
    ),
    ...warning(
      'EXCLUDED_PROPERTIES',
      pathsFor('write-only'),
      'Required, and cannot be read. A parameter stands for it.',
      true,
    ),
    ...warning(
      'EXCLUDED_PROPERTIES',
      pathsFor('secret'),
      'It looks like a secret. A parameter stands for it.',
    ),
    ...warning('UNSUPPORTED_PROPERTIES', omitted, 'Write-only, so it is left out. Add it if it was set.'),
  ];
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

function partlyRead(reason: string): WarningDetail {
  const Description = `Rarely used settings could not be read, and are left out: ${reason}`;
  return { Type: 'EXCLUDED_PROPERTIES', Properties: [{ PropertyPath: '*', Required: false, Description }] };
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
      ([name, value]) => !SECRET_KEY.test(name.toLowerCase()) && !secrets.some(({ text }) => text === value),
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
