import type { Tagging } from '../../catalog/facts.ts';
import { tagEntriesOf, tagEntryOf, withTagEntries } from '../../catalog/tags.ts';
import type { Tag } from '../../model/provider.ts';
import type { JsonObject } from '../../template/json.ts';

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
    if (!entries.has(key)) entries.set(key, tagEntryOf(tagging, key, value));
  }
  return entries.size === 0 ? properties : withTagEntries(properties, tagging, entries);
}

export function withOnlyTags(
  properties: JsonObject,
  tagging: Tagging | undefined,
  keep: (key: string) => boolean,
): JsonObject {
  const entries = tagEntriesOf(properties, tagging);
  if (!tagging || !entries?.size) return properties;
  const kept = new Map([...entries].filter(([key]) => keep(key)));
  return withTagEntries(properties, tagging, kept);
}
