import { grouped } from '../grouped.ts';
import { fingerprint } from './gaps.ts';
import type { ResourceState } from './resource-state.ts';
import type { Step } from './steps.ts';
import type { Gap } from './symbolic.ts';

export interface Renames {
  /** From the old resource to the new one. */
  readonly pairs: ReadonlyMap<ResourceState, ResourceState>;
  /** The old resources that have a likeness among the new ones, whether or not it can be told which. */
  readonly suspects: ReadonlySet<ResourceState>;
  /** The types of the new resources that are not known to be an old one renamed. */
  readonly addedTypes: ReadonlySet<string>;
}

/** Equal for resources that are alike, once a reference to a renamed resource is read under its former id. */
function signer(formerIds: ReadonlyMap<string, string>): (resource: ResourceState) => string {
  const numbers = new Map<string, number>();
  const names = new Map<Gap, number>();
  const nameOf = (gap: Gap): string | number => {
    const { expression, owner = '', meaning } = gap;
    if (expression === undefined) return JSON.stringify([formerIds.get(owner) ?? owner, meaning]);
    if (!names.has(gap)) {
      const text = fingerprint(expression, nameOf);
      if (!numbers.has(text)) numbers.set(text, numbers.size);
      names.set(gap, numbers.get(text) ?? 0);
    }
    return names.get(gap) ?? 0;
  };
  return ({ definition, properties }) => `${definition.type} ${fingerprint(properties, nameOf)}`;
}

function isSameLeaf(one: ResourceState, other: ResourceState): boolean {
  return one.definition.logicalId === other.definition.logicalId;
}

/**
 * A rename is a removal and an addition of the same type with the same properties, which is what a stack refactor
 * can move. Where several are alike, only a logical id that stays the same in another stack tells them apart.
 */
export function findRenames(steps: readonly Step[]): Renames {
  const those = (action: Step['action']): ResourceState[] =>
    steps.filter((step) => step.action === action && !step.resource.previous).map(({ resource }) => resource);
  const [added, removed] = [those('add'), those('remove')];
  const pairs = new Map<ResourceState, ResourceState>();
  const suspects = new Set<ResourceState>();
  if (added.length === 0 || removed.length === 0) return { pairs, suspects, addedTypes: new Set() };

  const formerIds = new Map<string, string>();
  const sign = signer(formerIds);
  const removedAlike = grouped(removed, sign);
  const addedAlike = grouped(added, signer(new Map()));
  for (const rivals of addedAlike.values()) {
    for (const resource of rivals) {
      const alike = removedAlike.get(sign(resource)) ?? [];
      for (const old of alike) suspects.add(old);
      const isPlain = alike.length === 1 && rivals.length === 1;
      const [old, second] = alike.filter(
        (each) => !pairs.has(each) && (isPlain || isSameLeaf(each, resource)),
      );
      if (!old || second) continue;
      pairs.set(old, resource);
      formerIds.set(resource.id, old.id);
    }
  }
  const unpaired = added.filter(({ id }) => !formerIds.has(id));
  return { pairs, suspects, addedTypes: new Set(unpaired.map(({ definition }) => definition.type)) };
}
