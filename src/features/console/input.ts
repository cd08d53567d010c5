import { invalid } from '../requests/refusals.ts';

/** A query's input comes from the wire, whatever its type says. */
export function requireText(value: unknown, name: string): string {
  if (typeof value !== 'string') throw invalid(`${name} must be a string.`);
  return value;
}

export function optionalText(value: unknown, name: string): string | undefined {
  return value === undefined ? undefined : requireText(value, name);
}

export function requireTexts(value: unknown, name: string): string[] {
  if (!Array.isArray(value)) throw invalid(`${name} must be a list of strings.`);
  return value.map((item) => requireText(item, `Each of ${name}`));
}

export function requireTextMap(value: unknown, name: string): Map<string, string> {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalid(`${name} must be an object.`);
  return new Map(Object.entries(value).map(([key, item]) => [key, requireText(item, `${name}.${key}`)]));
}
