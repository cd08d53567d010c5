import type { Tagging } from '../../catalog/facts.ts';
import { tagEntriesOf } from '../../catalog/tags.ts';
import type { Tag } from '../../model/provider.ts';
import type { Json, JsonObject } from '../../template/json.ts';

function withEntries(
  properties: JsonObject,
  { property, form }: Tagging,
  entries: [string, Json][],
): JsonObject {
  const tags = form === 'map' ? Object.fromEntries(entries) : entries.map(([, item]) => item);
  return { ...properties, [property]: tags };
}

export function tagKeysOf(properties: JsonObject, tagging: Tagging | undefined): string[] {
  return [...(tagEntriesOf(properties, tagging)?.keys() ?? [])];
}

/** The resource's own tags win over the stack's. */
export function withStackTags(
  properties: JsonObject,
  tagging: Tagging | undefined,
  stackTags: readonly Tag[],
): JsonObject {
  const entries = tagEntriesOf(properties, tagging);
  if (!tagging || !entries) return properties;
  for (const { key, value } of stackTags) {
    if (!entries.has(key)) entries.set(key, tagging.form === 'map' ? value : { Key: key, Value: value });
  }
  return entries.size === 0 ? properties : withEntries(properties, tagging, [...entries]);
}

export function withOnlyTags(
  properties: JsonObject,
  tagging: Tagging | undefined,
  keep: (key: string) => boolean,
): JsonObject {
  const entries = tagEntriesOf(properties, tagging);
  if (!tagging || !entries?.size) return properties;
  return withEntries(
    properties,
    tagging,
    [...entries].filter(([key]) => keep(key)),
  );
}
