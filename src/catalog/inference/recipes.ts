import { isScalar, type Json, type JsonObject } from '../../template/json.ts';
import { arnRecipe, fittedArn, otherArnRecipe } from './arn.ts';
import { isArn, isOwn, type Outline } from './outline.ts';
import { fitsPattern, recipeOfPattern, sampleOf } from './pattern.ts';
import { resolve, schemaAt, type Schema } from './schema.ts';

const MAX_DEPTH = 3;
/** The states of a resource that is ready, most telling first. */
const READY = [
  /^(?:active|available|in_?service)$/i,
  /^(?:ready|running|enabled|deployed)$/i,
  /^(?:create_?complete|created|complete|succe)/i,
];

/** By the end of an attribute's name. The first that applies, and fits the schema, is used. */
const BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/(?:Time|Timestamp|Date|[a-z]At|(?:ed)On|Created|Modified|Updated)$/, '<time>'],
  [/(?:Account|AccountId|OwnerId|Owner)$/, '<account>'],
  [/Region$/, '<region>'],
  [/AvailabilityZones?$/, '<zone>'],
  [/(?:Status|State)$/, 'ACTIVE'],
  [/(?:Version|VersionNumber|Revision)$/, '1'],
  [/Port$/, '443'],
  [/VpcId$/i, 'vpc-0<hex:16>'],
  [/SubnetIds?$/, 'subnet-0<hex:16>'],
  [/SecurityGroup(?:Id)?s?$/, 'sg-0<hex:16>'],
  [/NetworkInterfaceIds?$/, 'eni-0<hex:16>'],
  [/HostedZoneId$/, 'Z<upper:13>'],
  [/Ipv6(?:Address(?:es)?)?$/i, '2001:db8::<hex:4>'],
  [/(?:Ip|IP|Ipv4)(?:s|Address(?:es)?)?$/, '10.0.<octet>.<octet>'],
  [/Cidr(?:Block)?s?$/i, '10.<octet>.0.0/16'],
  [/(?:Url|URL|Uri|URI)s?$/, 'https://<lower:12>.SERVICE.<region>.<domain>'],
  [
    /(?:Endpoints?|Address|DnsName|DNSName|DomainName|Domain|Host(?:name)?)$/,
    '<lower:12>.SERVICE.<region>.<domain>',
  ],
  [/(?:Id|ID|Identifier)s?$/, '<uuid>'],
];

function fits(recipe: string, { pattern, minLength = 0, maxLength = Infinity }: Schema): boolean {
  const { length } = sampleOf(recipe);
  return (
    length >= Math.max(1, minLength) && length <= maxLength && (!pattern || fitsPattern(recipe, pattern))
  );
}

function readyState(values: readonly Json[]): Json | undefined {
  const words = values.filter((value) => typeof value === 'string');
  const ready = READY.map((form) => words.find((word) => form.test(word))).find((word) => word !== undefined);
  return ready ?? words.find((word) => !/^$|none|unknown|null|undefined/i.test(word));
}

/** An ARN's recipe with the values that it names written out, as far as their schemas say what they look like. */
function expanded(outline: Outline, recipe: string): string {
  return recipe.replace(/\{([\w.]+)(?::tail)?\}/g, (gap, name: string) => {
    const schema = schemaAt(outline.schema, name.split('.'));
    if (!schema || isArn(outline, name, schema)) return gap.includes(':') ? '<uuid>' : gap;
    const inner = recipeOf(outline, name, schema, 0);
    return typeof inner === 'string' ? inner : gap;
  });
}

function textRecipe(outline: Outline, name: string, schema: Schema): string {
  const { pattern, format, minLength = 0, maxLength = Infinity } = schema;
  if (isArn(outline, name, schema)) {
    const isOwnArn = isOwn(outline, name, /Arn$/i) || outline.identifiedBy.join() === name;
    const usual = isOwnArn ? arnRecipe(outline) : otherArnRecipe(outline, name, schema);
    return pattern ? fittedArn(usual, pattern, (recipe) => expanded(outline, recipe)) : usual;
  }
  const service = outline.schema.typeName.split('::')[1]?.toLowerCase() ?? '';
  const byName = BY_NAME.filter(([ending]) => ending.test(name)).map(([, recipe]) =>
    recipe.replace('SERVICE', service),
  );
  const byPattern = pattern ? [recipeOfPattern(pattern)] : [];
  const plain = `<lower:${Math.min(maxLength, Math.max(minLength, 12))}>`;
  const candidates = [...(format === 'date-time' ? ['<time>'] : []), ...byName, ...byPattern, plain];
  // Two resources must never be given the same identifier.
  const mustDiffer = outline.identifiedBy.join() === name && !/Version|Revision|Account|Region/.test(name);
  const usable = candidates.filter((recipe) => !mustDiffer || /<(?:uuid|\w+:(?:[6-9]|\d\d))>/.test(recipe));
  return (
    usable.find((recipe) => fits(recipe, schema)) ??
    byPattern.find((recipe) => usable.includes(recipe) && recipe !== '') ??
    plain
  );
}

function objectRecipe(outline: Outline, name: string, schema: Schema, depth: number): Json {
  const members = depth < MAX_DEPTH ? Object.entries(schema.properties ?? {}) : [];
  if (members.length === 0) return { Id: '<uuid>' };
  return Object.fromEntries(
    members.map(([key, member]) => {
      const path = `${name}.${key}`;
      return [key, outline.attributes.has(path) ? `{${path}}` : recipeOf(outline, path, member, depth + 1)];
    }),
  );
}

function recipeOf(outline: Outline, name: string, reference: Schema, depth: number): Json {
  const schema = resolve(outline.schema, reference);
  const [alternative] = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [];
  if (alternative && !schema.type && !schema.properties) return recipeOf(outline, name, alternative, depth);
  const state = schema.enum && readyState(schema.enum);
  if (state) return state;
  switch ([schema.type ?? (schema.properties ? 'object' : 'string')].flat()[0]) {
    case 'boolean':
      return schema.default === true;
    case 'integer':
    case 'number':
      if (typeof schema.default === 'number') return schema.default;
      return Math.max(schema.minimum ?? 0, name.endsWith('Port') ? 443 : 1);
    case 'array':
      return [recipeOf(outline, name, schema.items ?? {}, depth)];
    case 'object':
      return objectRecipe(outline, name, schema, depth);
    default:
      return isScalar(schema.default) && schema.default !== '' && !isArn(outline, name, schema)
        ? schema.default
        : textRecipe(outline, name, schema);
  }
}

/** The name property, for an attribute that only says it again: `Name` beside `StateMachineName`. */
function echoOf(outline: Outline, name: string): string | undefined {
  if (outline.writable.includes(name) || !isOwn(outline, name, /Name$/)) return undefined;
  const source = outline.writable.find((property) => isOwn(outline, property, /Name$/));
  return source && `{${source}}`;
}

/** A recipe for each attribute. One that is also a property is used only where the template leaves it out. */
export function inferRecipes(outline: Outline): JsonObject {
  const schemas = new Map(outline.attributes);
  for (const name of outline.identifiedBy) {
    const schema = schemaAt(outline.schema, name.split('.'));
    if (schema?.default !== undefined || schema?.enum || (schema && name === 'AwsAccountId'))
      schemas.set(name, schema);
  }
  const recipes: Record<string, Json> = {};
  for (const name of [...schemas.keys()].toSorted()) {
    const recipe = echoOf(outline, name) ?? recipeOf(outline, name, schemas.get(name) ?? {}, 0);
    // `Arn` and `DomainArn` must come out the same, though their recipe draws.
    const twin = isArn(outline, name) && Object.keys(recipes).find((other) => recipes[other] === recipe);
    recipes[name] = twin && isOwn(outline, name, /Arn$/i) ? `{${twin}}` : recipe;
  }
  return recipes;
}
