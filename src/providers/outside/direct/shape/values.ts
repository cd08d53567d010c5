import { jsonIn } from '../../../../catalog/schema/text.ts';
import type { Json, JsonObject } from '../../../../template/json.ts';
import type { Existing, Reading } from './definition.ts';

/** A policy or a pattern, which a template may give as an object or as text. */
export type Document = JsonObject | string;

export function documentText(document: Document): string;
export function documentText(document: Document | undefined): string | undefined;
export function documentText(document: Document | undefined): string | undefined {
  return typeof document === 'object' ? JSON.stringify(document) : document;
}

export function documentIn(text: string | undefined): Json | undefined {
  return text ? (jsonIn(text) ?? text) : undefined;
}

export function documentOf(document: Document | undefined): Json | undefined {
  return typeof document === 'string' ? documentIn(document) : document;
}

export function arnOf({ found }: Existing<unknown>): string {
  return String(found.attributes?.Arn);
}

export function jsonOf(reading: Reading): JsonObject {
  return JSON.parse(JSON.stringify(reading)) as JsonObject;
}

export function pick<Source extends object, Name extends keyof Source>(
  source: Source,
  names: readonly Name[],
): Pick<Source, Name> {
  const given = names.filter((name) => source[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, source[name]])) as Pick<Source, Name>;
}

export function unlessEmpty<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}

export function batchesOf<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** The items of every page. A page may be empty and still not be the last. */
export async function allPages<Item>(
  fetchPage: (token: string | undefined) => Promise<readonly [Item[] | undefined, string | undefined]>,
): Promise<Item[]> {
  const items: Item[] = [];
  const seen = new Set<string | undefined>();
  let token: string | undefined;
  while (!seen.has(token)) {
    seen.add(token);
    const [page = [], next] = await fetchPage(token);
    items.push(...page);
    token = next || undefined;
  }
  return items;
}

/** A value as the attributes of SQS and SNS want it. */
export function attributeText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
