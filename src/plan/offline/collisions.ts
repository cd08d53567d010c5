import type { Answer } from '../../catalog/facts.ts';
import { all } from '../../catalog/rules.ts';
import { isScalar, own } from '../../template/json.ts';
import type { Value } from '../../template/value.ts';
import { grouped } from '../grouped.ts';
import { shareName, withName } from '../replacement.ts';
import { fingerprint } from './gaps.ts';
import type { ResourceState } from './resource-state.ts';
import { allResources, type StackState } from './state.ts';
import type { Step } from './steps.ts';
import { Symbolic } from './symbolic.ts';

export interface Collision {
  readonly step: Step;
  /** The resource that has the name already. */
  readonly holder: ResourceState;
  readonly answer: Answer;
}

function uniqueName(resource: ResourceState): Value | undefined {
  const naming = resource.facts?.naming;
  // The sketch is asked first, which spares evaluating the many resources that have no name.
  const isNamed = naming?.unique && own(resource.sketch.properties, naming.property) !== undefined;
  return isNamed ? own(resource.properties, naming.property) : undefined;
}

function keyOf({ definition }: ResourceState, name: Value | undefined): string {
  if (name === undefined) return '';
  return `${definition.type} ${isScalar(name) ? String(name).toLowerCase() : fingerprint(name)}`;
}

function nameKey(resource: ResourceState): string {
  return keyOf(resource, uniqueName(resource));
}

/** A deployed resource holds its name whether or not the template gives it. */
function heldKey(resource: ResourceState): string {
  return keyOf(resource, resource.presence.incarnation?.undeclaredName ?? uniqueName(resource));
}

/** A name built on an id that is yet to be drawn cannot be one that is in use already. */
function isBrandNew(name: Value | undefined): boolean {
  return name instanceof Symbolic && name.isFresh;
}

/** A name is free in time only if its holder gives it up before cleanup, and even then the order may be wrong. */
function isStillHeld(holder: ResourceState, successor: ResourceState | undefined): Answer {
  if (holder.exists !== true) return 'maybe';
  if (!successor?.transition || heldKey(successor) === heldKey(holder)) return 'yes';
  return successor.transition.isReplaced === 'yes' && !successor.facts?.deletesFirst ? 'yes' : 'maybe';
}

/** The steps that ask for a name which another resource has: one that is removed goes only in cleanup. */
export function findCollisions(root: StackState, steps: readonly Step[]): Collision[] {
  const naming = steps.filter(({ action, resource }) => {
    if (action === 'remove' || nameKey(resource) === '') return false;
    return (
      !resource.previous ||
      resource.transition?.isReplaced !== 'no' ||
      nameKey(resource) !== nameKey(resource.previous)
    );
  });
  if (naming.length === 0) return [];
  const types = new Set(
    naming.flatMap(({ resource }) => (isBrandNew(uniqueName(resource)) ? [] : resource.definition.type)),
  );
  const holders = grouped(
    allResources(root.previous).filter(({ definition }) => types.has(definition.type)),
    heldKey,
  );
  const successors = new Map(allResources(root).map((resource) => [resource.previous, resource]));
  const claimed = new Map<string, Step[]>();
  return naming.flatMap((step) => {
    const { resource, certain } = step;
    const key = nameKey(resource);
    const earlier = claimed.get(key) ?? [];
    claimed.set(key, [...earlier, step]);
    const rivals = [
      ...(holders.get(key) ?? []).map((holder) => ({
        holder,
        holds: isStillHeld(holder, successors.get(holder)),
      })),
      ...earlier.map((other) => ({
        holder: other.resource,
        holds: (other.certain ? 'yes' : 'maybe') as Answer,
      })),
    ];
    const collisions = rivals
      .filter(({ holder }) => holder.id !== resource.id)
      .map(({ holder, holds }) => {
        const { facts, properties } = resource;
        const held = facts && withName(facts, holder.properties, holder.presence.incarnation?.undeclaredName);
        const shares = held ? shareName(facts, held, properties) : 'no';
        return { step, holder, answer: all(shares, holds, certain ? 'yes' : 'maybe') };
      });
    return (
      collisions.find(({ answer }) => answer === 'yes') ??
      collisions.find(({ answer }) => answer === 'maybe') ??
      []
    );
  });
}

function identifierKey({ definition, presence }: ResourceState): string {
  return `${definition.type} ${fingerprint(presence.incarnation?.identifier)}`;
}

/**
 * A type without a name may still be identified by its properties, as a route is by its table and destination.
 * Whether a second one is refused or overwrites the first is up to the service.
 */
export function findTwins(root: StackState, steps: readonly Step[]): Collision[] {
  const making = steps.filter(({ action, resource: { facts, presence, transition } }) => {
    const isMade = action === 'add' || (transition?.isReplaced === 'yes' && !facts?.deletesFirst);
    return isMade && presence.incarnation !== undefined && !facts?.naming?.unique;
  });
  const types = new Set(making.map(({ resource }) => resource.definition.type));
  const candidates = allResources(root.previous).filter(({ definition }) => types.has(definition.type));
  const holders = grouped(candidates, identifierKey);
  if (holders.size === 0) return [];
  return making.flatMap((step) => {
    const [holder] = holders.get(identifierKey(step.resource)) ?? [];
    return holder ? { step, holder, answer: 'maybe' as const } : [];
  });
}
