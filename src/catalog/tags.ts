import { isJsonList, isJsonObject, isScalar, own, type Json, type JsonObject } from '../template/json.ts';
import type { Tagging } from './facts.ts';

/**
 * A resource's tags by key: whole items in the list form, which may hold more than a key and a value, and values
 * in the map form. Absent for a type without tags, and for a form that is not understood, which is left as it is.
 */
export function tagEntriesOf(
  properties: JsonObject,
  tagging: Tagging | undefined,
): Map<string, Json> | undefined {
  if (!tagging) return undefined;
  const tags = own(properties, tagging.property);
  if (tags === undefined) return new Map();
  if (tagging.form === 'map') return isJsonObject(tags) ? new Map(Object.entries(tags)) : undefined;
  if (!isJsonList(tags)) return undefined;
  const entries = new Map<string, Json>();
  for (const item of tags) {
    if (!isJsonObject(item) || !isScalar(item.Key)) return undefined;
    entries.set(String(item.Key), item);
  }
  return entries;
}

export function tagEntryOf({ form }: Tagging, key: string, value: string): Json {
  return form === 'map' ? value : { Key: key, Value: value };
}

export function withTagEntries(
  properties: JsonObject,
  { property, form }: Tagging,
  entries: ReadonlyMap<string, Json>,
): JsonObject {
  return { ...properties, [property]: form === 'map' ? Object.fromEntries(entries) : [...entries.values()] };
}
