import type { Tagging } from '../../../../catalog/facts.ts';
import type { Owner } from '../../../../model/provider.ts';
import { isJsonList, isJsonObject, isScalar, type Json, type JsonObject } from '../../../../template/json.ts';
import type { Definition, TagMap } from './definition.ts';

/** The tag that holds the token of the create which made a resource. Reads leave it out. */
export const MARK = 'formwork:create-token';

/** On one resource, in every service here. Reserved tags do not count. */
const MOST_TAGS = 50;

interface WireTag {
  readonly Key?: string;
  readonly Value?: string;
}

export function tagMap(tags: readonly WireTag[] | undefined): TagMap {
  return new Map(tags?.map(({ Key = '', Value = '' }) => [Key, Value]));
}

export function tagList(tags: TagMap): { Key: string; Value: string }[] {
  return [...tags].map(([Key, Value]) => ({ Key, Value }));
}

function isReserved(key: string): boolean {
  return key.toLowerCase().startsWith('aws:');
}

function textOf(value: Json | undefined): string {
  return isScalar(value) ? String(value) : '';
}

export function declaredTags(properties: JsonObject, tagging: Tagging | undefined): TagMap {
  const tags = tagging && properties[tagging.property];
  if (isJsonObject(tags)) return new Map(Object.entries(tags).map(([key, value]) => [key, textOf(value)]));
  const items = isJsonList(tags) ? tags.filter(isJsonObject) : [];
  return new Map(items.map(({ Key, Value }) => [textOf(Key), textOf(Value)]));
}

/** The resource's own tags win over the stack's. */
export function wantedTags(properties: JsonObject, tagging: Tagging | undefined, owner?: Owner): TagMap {
  const ofStack = (owner?.tags ?? []).map(({ key, value }) => [key, value] as const);
  return new Map([...ofStack, ...declaredTags(properties, tagging)].filter(([key]) => !isReserved(key)));
}

export function isMarked({ recovery }: Definition): boolean {
  return recovery.by === 'name-and-tag' || recovery.by === 'search';
}

/** More tags than the limit are left for the service to refuse. */
export function hasRoomForMark(tags: TagMap): boolean {
  return tags.size !== MOST_TAGS;
}

/** The tags of a create. Where there is no room, the mark stands in for the last one until the resource is made. */
export function withMark(wanted: TagMap, token: string): TagMap {
  return new Map([...[...wanted].slice(0, hasRoomForMark(wanted) ? undefined : -1), [MARK, token]]);
}

/** Only keys that were ours are removed: a tag that was set from outside stays. */
export function tagEdits(
  live: TagMap,
  wanted: TagMap,
  formerKeys: readonly string[],
): { add: TagMap; remove: string[] } {
  const remove = [...new Set(formerKeys)].filter(
    (key) => live.has(key) && !wanted.has(key) && !isReserved(key),
  );
  const count = new Set([...live.keys(), ...wanted.keys()].filter((key) => !isReserved(key))).size;
  if (live.has(MARK) && count - remove.length > MOST_TAGS) remove.push(MARK);
  return { add: new Map([...wanted].filter(([key, value]) => live.get(key) !== value)), remove };
}

export function tagsAsProperties(live: TagMap, { property, form }: Tagging): JsonObject {
  const shown = new Map([...live].filter(([key]) => key !== MARK));
  if (shown.size === 0) return {};
  return { [property]: form === 'map' ? Object.fromEntries(shown) : tagList(shown) };
}
