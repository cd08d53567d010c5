import type { NameRecord } from '../record.ts';
import { matchWhole } from '../../template/pattern.ts';
import { arnRecipe } from './arn.ts';
import { isOwn, type Outline } from './outline.ts';
import { pathsOf, schemaAt, type Schema } from './schema.ts';

const NAME = /Name$/;
const ID = /(?:Id|Identifier)$/;
const PARENT = /(?:Id|Identifier|Arn|ARN|Name)$/;

/** The properties that between them fix the resource's identity, or none if the service draws a part of it. */
function keyOf(outline: Outline, fixed: readonly string[]): string[] {
  const { identifiedBy, writable, schema } = outline;
  const additional = (schema.additionalIdentifiers ?? []).map((pointers) => pathsOf(pointers));
  const isWritable = (names: readonly string[]): boolean => names.every((name) => writable.includes(name));
  const declared = [identifiedBy, ...additional].find(isWritable);
  if (declared) return [...declared];
  const arn = arnRecipe(outline);
  // The service spec gives some types the ARN of a namesake, such as a managed policy's to an inline one.
  const hasArn = [...outline.attributes.keys()].some((name) => isOwn(outline, name, /Arn$/i));
  if (!hasArn || !outline.arnTemplate || arn.includes('<uuid>')) return [];
  const inArn = [...arn.matchAll(/\{([\w.]+)/g)].map(([, name = '']) => name);
  return isWritable(inArn) && inArn.every((name) => fixed.includes(name)) ? inArn : [];
}

function isFreeText(outline: Outline, name: string): boolean {
  const schema = schemaAt(outline.schema, [name]);
  return schema?.type === 'string' && !schema.enum;
}

function namePropertyOf(
  outline: Outline,
  key: readonly string[],
  fixed: readonly string[],
): string | undefined {
  const { schema, identifiedBy, writable } = outline;
  const candidates = key.filter((name) => isFreeText(outline, name));
  const isOptional = (name: string): boolean => !schema.required?.includes(name);
  return (
    outline.customName ??
    candidates.find((name) => isOwn(outline, name, NAME)) ??
    candidates.find((name) => isOwn(outline, name, ID) && !name.startsWith('Resource')) ??
    candidates.find((name) => identifiedBy.length === 1 && isOptional(name) && NAME.test(name)) ??
    writable.find((name) => fixed.includes(name) && isOwn(outline, name, NAME) && isFreeText(outline, name))
  );
}

/** The first style of generated name that the property's pattern accepts. */
function styleOf({ pattern, maxLength }: Schema): Partial<NameRecord> {
  const styles = ['-', '_', ''].flatMap((separator) =>
    [false, true].map((lowerCase) => ({ separator, lowerCase })),
  );
  const style = styles.find(({ separator, lowerCase }) => {
    const sample = ['My', 'Stack', 'Thing1', 'aB3'].join(separator);
    return !pattern || matchWhole(pattern, lowerCase ? sample.toLowerCase() : sample) === 'yes';
  });
  const bound = /^[^()|{]*\{\d+,(\d+)\}[^()|{]*$/.exec(pattern ?? '')?.[1];
  const limit = Math.min(maxLength ?? Infinity, Number(bound ?? Infinity));
  return {
    ...(limit < Infinity && { maxLength: limit }),
    ...(style?.lowerCase && { lowerCase: true }),
    ...(style && style.separator !== '-' && { separator: style.separator }),
  };
}

/** `fixed` are the properties that cannot change without a replacement. */
export function inferName(outline: Outline, fixed: readonly string[]): NameRecord | undefined {
  const { schema, identifiedBy, writable } = outline;
  const key = keyOf(outline, fixed);
  const property = namePropertyOf(outline, key, fixed);
  if (!property) return undefined;
  const isListed = outline.customName !== undefined;
  const unique = isListed || key.includes(property);
  const scopes = new Set([...key, ...identifiedBy.filter((name) => writable.includes(name))]);
  if (!isListed && !identifiedBy.includes(property)) {
    // An ARN's template may leave out a parent. Too wide a scope only misses a clash; too narrow invents one.
    for (const name of schema.required ?? []) if (fixed.includes(name) && PARENT.test(name)) scopes.add(name);
  }
  scopes.delete(property);
  const generated = !schema.required?.includes(property);
  if (!unique && !(generated && outline.attributes.has(property))) return undefined;
  return {
    property,
    unique,
    within: unique ? [...scopes] : [],
    generated,
    ...(generated && styleOf(schemaAt(schema, [property]) ?? {})),
  };
}
