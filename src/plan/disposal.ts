import type { TypeFacts } from '../catalog/facts.ts';
import type { ResourceValues } from '../template/evaluate-resource.ts';

export type Departure = 'removed' | 'replaced' | 'create-rolled-back';
export type Disposal = 'Delete' | 'Retain' | 'Snapshot';

/** What becomes of a physical resource once its stack no longer needs it. */
export function disposalOf(facts: TypeFacts, resource: ResourceValues, departure: Departure): Disposal {
  const { DeletionPolicy, UpdateReplacePolicy = 'Delete' } = resource.attributes;
  // On replacement AWS ignores DeletionPolicy, even Retain.
  const policy =
    departure === 'replaced'
      ? UpdateReplacePolicy
      : (DeletionPolicy ?? facts.defaultDeletionPolicy(resource.properties));
  if (policy === 'RetainExceptOnCreate') return departure === 'create-rolled-back' ? 'Delete' : 'Retain';
  if (policy === 'Snapshot')
    return facts.takesSnapshots && !facts.skipsSnapshot?.(resource.properties) ? 'Snapshot' : 'Delete';
  return policy === 'Retain' ? 'Retain' : 'Delete';
}

const SAFEST_FIRST: readonly Disposal[] = ['Retain', 'Snapshot', 'Delete'];

export function safer(one: Disposal, other: Disposal): Disposal {
  return SAFEST_FIRST.indexOf(one) <= SAFEST_FIRST.indexOf(other) ? one : other;
}

export function riskiest(...candidates: (Disposal | undefined)[]): Disposal | undefined {
  return SAFEST_FIRST.findLast((each) => candidates.includes(each));
}
