import type { Tagging } from '../../catalog/facts.ts';
import { tagEntriesOf, tagEntryOf, withTagEntries } from '../../catalog/tags.ts';
import type { Owner } from '../../model/provider.ts';
import { isJsonObject, type Json, type JsonObject } from '../../template/json.ts';
import { omit, textOf } from './resource.ts';

/** A tag as most of AWS's APIs write it. */
export interface WireTag {
  readonly Key?: string;
  readonly Value?: string;
}

type Entries = Map<string, Json>;

function withEntries(properties: JsonObject, tagging: Tagging, entries: Entries): JsonObject {
  return entries.size === 0
    ? omit(properties, [tagging.property])
    : withTagEntries(properties, tagging, entries);
}

export function isSystemTag(key: string): boolean {
  return key.startsWith('aws:');
}

export interface TagSources {
  readonly owner?: Owner;
  /** The resource's properties as they are now. */
  readonly live?: JsonObject;
  /** The properties that were declared before, and the keys that the stack gave then. */
  readonly previous?: JsonObject;
  readonly stackTagKeys?: readonly string[];
}

/** Adds to the declared tags those of the stack, the system tags, and the ones that were set from outside. */
export function mergeTags(
  properties: JsonObject,
  tagging: Tagging | undefined,
  sources: TagSources,
): JsonObject {
  const { owner, live, previous, stackTagKeys } = sources;
  const entries = tagEntriesOf(properties, tagging);
  if (!tagging || !entries) return properties;
  const declared = entries.size;
  const add = (key: string, value: string): void => {
    if (!entries.has(key)) entries.set(key, tagEntryOf(tagging, key, value));
  };
  for (const { key, value } of owner?.tags ?? []) add(key, value);
  if (owner && tagging.systemTags) {
    add('aws:cloudformation:stack-name', owner.stackName);
    add('aws:cloudformation:stack-id', owner.stackId);
    add('aws:cloudformation:logical-id', owner.logicalId);
  }
  if (live) {
    const declaredBefore = previous && tagEntriesOf(previous, tagging);
    for (const [key, entry] of tagEntriesOf(live, tagging) ?? []) {
      const dropped = declaredBefore?.has(key) || (owner && stackTagKeys?.includes(key));
      if (!entries.has(key) && (!dropped || isSystemTag(key))) entries.set(key, entry);
    }
  }
  return entries.size === declared ? properties : withEntries(properties, tagging, entries);
}

export function tagsIn(properties: JsonObject, tagging: Tagging | undefined): Required<WireTag>[] {
  const entries = tagEntriesOf(properties, tagging);
  return [...(entries ?? [])].map(([Key, entry]) => ({
    Key,
    Value: textOf(isJsonObject(entry) ? entry : { Value: entry }, 'Value') ?? '',
  }));
}

export function editTags(
  properties: JsonObject,
  tagging: Tagging | undefined,
  { add = [], remove = [] }: { add?: readonly WireTag[]; remove?: readonly string[] },
): JsonObject {
  if (!tagging) return properties;
  const entries = tagEntriesOf(properties, tagging) ?? new Map<string, Json>();
  for (const key of remove) if (!isSystemTag(key)) entries.delete(key);
  for (const { Key, Value = '' } of add) if (Key) entries.set(Key, tagEntryOf(tagging, Key, Value));
  return withEntries(properties, tagging, entries);
}
