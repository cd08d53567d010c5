import { isArn, isOwn, type Outline } from './outline.ts';
import { fitsPattern, recipeOfPattern } from './pattern.ts';
import { resolve, type Schema } from './schema.ts';

const PLACE = new Map([
  ['Partition', '<partition>'],
  ['Region', '<region>'],
  ['Account', '<account>'],
  ['AccountId', '<account>'],
]);
const KIND = /(?:Name|Id|Identifier)$/i;
const NAME = /Name$/i;
const ID = /(?:Id|Identifier)$/i;

function find(names: readonly string[], ...wanted: string[]): string | undefined {
  return wanted
    .map((one) => names.find((name) => name.toLowerCase() === one.toLowerCase()))
    .find((name) => name !== undefined);
}

/** The property or attribute that a placeholder stands for. Placeholders are named by IAM, not by the schema. */
function sourceOf(outline: Outline, placeholder: string, isLast: boolean): string | undefined {
  const { writable, attributes, identifiedBy, noun } = outline;
  const names = [...writable, ...attributes.keys()].filter((name) => !isArn(outline, name));
  const exact = find(names, placeholder);
  if (exact) return exact;
  const stem = placeholder.replace(KIND, '');
  if (!isLast && !isOwn(outline, placeholder, KIND)) {
    return find(writable, `${stem}Id`, `${stem}Name`, `${stem}Identifier`, `${stem}Arn`, stem);
  }
  const ownNames = writable.filter((name) => isOwn(outline, name, NAME));
  if (placeholder.includes('Name')) return find(ownNames, `${noun}Name`, 'Name') ?? ownNames[0];
  const ownId = [...attributes.keys()].find((name) => names.includes(name) && isOwn(outline, name, ID));
  return ownId ?? identifiedBy.find((name) => names.includes(name) && isOwn(outline, name, KIND));
}

function hyphenated(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
}

/** The service and the kind of resource, from an ARN's pattern if it spells them out, or else from names. */
function headOf(
  outline: Outline,
  noun: string,
  { pattern = '' }: Schema = {},
): [service: string, kind: string] {
  const fields = recipeOfPattern(pattern)
    .replace(/<[^>]*>/g, '*')
    .split(':');
  const service = /^[a-z][a-z\d-]+$/.exec(fields[2] ?? '')?.[0];
  const kind = /^([a-zA-Z-]+)\//.exec(fields[5] ?? '')?.[1];
  const namespace = outline.schema.typeName.split('::')[1] ?? '';
  return [service ?? namespace.toLowerCase().replace(/v\d$/, ''), kind ?? hyphenated(noun)];
}

function guessTemplate(outline: Outline): string {
  const { attributes, identifiedBy, noun, schema, writable } = outline;
  const [, arn = {}] = [...attributes].find(([name]) => isOwn(outline, name, /Arn$/i)) ?? [];
  const [service, kind] = headOf(outline, noun, resolve(schema, arn));
  const last = identifiedBy.length === 1 ? find(writable, ...identifiedBy) : undefined;
  return `arn:\${Partition}:${service}:\${Region}:\${Account}:${kind}/\${${last ?? `${noun}Id`}}`;
}

/** The recipe of an ARN that names something else, such as a role that the service made. */
export function otherArnRecipe(outline: Outline, name: string, schema: Schema): string {
  const noun = name.replace(/\.?Arns?$/i, '').replace(/^.*\./, '');
  if (noun.endsWith('Role')) return '<global-arn:iam>:role/<mixed:16>';
  if (/Kms(?:Key)?$/i.test(noun)) return '<arn:kms>:key/<uuid>';
  if (noun.endsWith('Secret')) return '<arn:secretsmanager>:secret:<lower:12>-<mixed:6>';
  const [service, kind] = headOf(outline, noun || outline.noun, schema);
  return `<arn:${service}>:${kind}/<uuid>`;
}

/** The recipe of a resource's own ARN. */
export function arnRecipe(outline: Outline): string {
  const template = outline.arnTemplate ?? guessTemplate(outline);
  const used = new Set<string>();
  return template
    .replace(/\$\{([^}]*)\}/g, (whole, placeholder: string, at: number) => {
      const place = PLACE.get(placeholder);
      if (place) return place;
      const source = sourceOf(outline, placeholder, !template.includes('${', at + whole.length));
      if (!source || used.has(source)) return '<uuid>';
      used.add(source);
      return outline.writable.includes(source) ? `{${source}:tail}` : `{${source}}`;
    })
    .replace(/^arn:<partition>:([\w.-]+):<region>:<account>/, '<arn:$1>')
    .replace(/^arn:<partition>:([\w.-]+)::<account>/, '<global-arn:$1>');
}

/** ARNs read off a pattern, with a real partition, region and account in place of whatever it allows there. */
function arnsOfPattern(pattern: string, usual: string): string[] {
  const [, , service = '', , , ...rest] = recipeOfPattern(pattern).split(/:(?!\d+>)/);
  const services = [service, /arn:(?:<partition>:)?([\w.-]+)/.exec(usual)?.[1] ?? ''].filter((name) =>
    /^[\w.-]+$/.test(name),
  );
  const heads = services.flatMap((name) => [
    `<arn:${name}>`,
    `<global-arn:${name}>`,
    `arn:<partition>:${name}:<region>:`,
  ]);
  // Something in it must be drawn, or every resource would have the same ARN.
  const resource = rest.join(':');
  if (!/<(?:uuid|\w+:\d\d)>/.test(resource)) return [];
  const ownPart = /\{[\w:]+\}$/.exec(usual)?.[0];
  const resources = ownPart
    ? [resource.replace(/[^/:<]*(?:<[^>]*>[^/:<]*)+$/, ownPart), resource]
    : [resource];
  return resources.flatMap((end) => heads.map((head) => `${head}:${end}`));
}

/**
 * The usual recipe if it fits the attribute's pattern, or else one that does. Properties that take this ARN tend
 * to have the same pattern, so one that did not fit would fail a valid template.
 */
export function fittedArn(usual: string, pattern: string, expand: (recipe: string) => string): string {
  return (
    [usual, ...arnsOfPattern(pattern, usual)].find((recipe) => fitsPattern(expand(recipe), pattern)) ?? usual
  );
}
