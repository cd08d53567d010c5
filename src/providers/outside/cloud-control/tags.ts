import type { TypeFacts } from '../../../catalog/facts.ts';
import { tagEntriesOf, withTagEntries } from '../../../catalog/tags.ts';
import type { Tag, UpdateRequest } from '../../../model/provider.ts';
import type { Json, JsonObject } from '../../../template/json.ts';
import { sameValue } from '../../../template/value.ts';

/** By key. In the list form a value is the whole item, which may hold more than a key and a value. */
type Entries = Map<string, Json>;

function withEntries({ tagging }: TypeFacts, properties: JsonObject, entries: Entries): JsonObject {
  return tagging && entries.size > 0 ? withTagEntries(properties, tagging, entries) : properties;
}

function entryFor({ type, tagging }: TypeFacts, { key, value }: Tag): Json {
  if (tagging?.form === 'map') return value;
  const isGroup = type === 'AWS::AutoScaling::AutoScalingGroup';
  return { Key: key, Value: value, ...(isGroup && { PropagateAtLaunch: true }) };
}

/** The resource's own tags win over the stack's. */
export function withStackTags(
  facts: TypeFacts,
  properties: JsonObject,
  tags: readonly Tag[] = [],
): JsonObject {
  const entries = tagEntriesOf(properties, facts.tagging);
  if (!entries) return properties;
  for (const tag of tags) if (!entries.has(tag.key)) entries.set(tag.key, entryFor(facts, tag));
  return withEntries(facts, properties, entries);
}

/** Both sides of an update with the stack's tags, and on the new side those that were set from outside. */
export function taggedVersions(
  facts: TypeFacts,
  request: Pick<UpdateRequest, 'previous' | 'properties' | 'previousTags' | 'owner'>,
  live: JsonObject,
): { previous: JsonObject; desired: JsonObject } {
  const previous = withStackTags(facts, request.previous, request.previousTags ?? request.owner?.tags);
  const desired = withStackTags(facts, request.properties, request.owner?.tags);
  const [before, after, shown] = [previous, desired, live].map((each) => tagEntriesOf(each, facts.tagging));
  if (!before || !after || !shown) return { previous, desired };
  if (sameValue(Object.fromEntries(before), Object.fromEntries(after)))
    return { previous: withEntries(facts, previous, after), desired };
  for (const [key, entry] of shown) if (!before.has(key) && !after.has(key)) after.set(key, entry);
  return { previous, desired: withEntries(facts, desired, after) };
}
