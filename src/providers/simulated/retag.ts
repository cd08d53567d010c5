import type { Tagging } from '../../catalog/facts.ts';
import type { UpdateRequest } from '../../model/provider.ts';
import type { JsonObject } from '../../template/json.ts';
import { omit, type Resource } from './resource.ts';
import { editTags, mergeTags, tagsIn } from './tags.ts';

/** A resource's properties with the tags of another owner. All else stays, drift included. */
export function retagged(
  { properties: live, stackTagKeys = [] }: Resource,
  tagging: Tagging | undefined,
  { properties: declared, owner }: UpdateRequest,
): JsonObject {
  if (!tagging) return live;
  const ownKeys = new Set(tagsIn(declared, tagging).map(({ Key }) => Key));
  const ofOwner = tagsIn(mergeTags(omit(live, [tagging.property]), tagging, { owner }), tagging);
  return editTags(live, tagging, {
    remove: stackTagKeys.filter((key) => !ownKeys.has(key)),
    add: ofOwner.filter(({ Key }) => !ownKeys.has(Key)),
  });
}
