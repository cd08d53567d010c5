import type { Tag as WireTag } from '@aws-sdk/client-cloudformation';
import type { Tag } from '../../model/provider.ts';
import { invalid } from './refusals.ts';

export function tagsOf(given: readonly WireTag[]): Tag[] {
  const tags = given.map(({ Key = '', Value = '' }) => ({ key: Key, value: Value }));
  const reserved = tags.find(({ key }) => key.toLowerCase().startsWith('aws:'));
  if (reserved)
    throw invalid(`aws: prefixed tag key names are not allowed for external use. Rename ${reserved.key}.`);
  const repeated = tags.find(({ key }, at) => tags.findIndex((tag) => tag.key === key) !== at);
  if (repeated) throw invalid(`Duplicate tag keys are not allowed: ${repeated.key}`);
  return tags;
}

export function wireTags(tags: readonly Tag[]): WireTag[] {
  return tags.map(({ key, value }) => ({ Key: key, Value: value }));
}
