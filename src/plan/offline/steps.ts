import { differ } from '../../catalog/rules.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { sameValue } from '../../template/value.ts';
import { disposalOf, riskiest, type Disposal } from '../disposal.ts';
import type { PlanChange, PlanOutput } from './plan.ts';
import type { ResourceState } from './resource-state.ts';
import type { StackState } from './state.ts';
import { isOpaque, mayComeOrGo } from './transition.ts';

/** What the update does with one logical id. */
export interface Step {
  readonly action: PlanChange['action'];
  readonly certain: boolean;
  /** The resource as it will be or, for one that is no longer there, as it was. */
  readonly resource: ResourceState;
  /** The physical resource that leaves the stack, if one does. */
  readonly leaving?: ResourceState;
  readonly disposal?: Disposal;
}

export function outputChanges({ outputs, previous }: StackState): PlanOutput[] {
  const names = new Set([...outputs.keys(), ...(previous?.outputs.keys() ?? [])]);
  return [...names].flatMap((name): PlanOutput[] => {
    const [before, after] = [previous?.outputs.get(name), outputs.get(name)];
    if (!before || !after)
      return [{ name, action: after ? 'add' : 'remove', certain: (after ?? before)?.exists === true }];
    const [was, is] = [before, after].map(({ value, exportName, definition }) => [
      value,
      exportName ?? '',
      definition.description ?? '',
    ]);
    const differs = differ(was, is);
    if (differs === 'no' && sameValue(before.exists, after.exists)) return [];
    return [{ name, action: 'modify', certain: differs === 'yes' && after.exists === true }];
  });
}

function removalDisposal(resource: ResourceState): Disposal {
  const { facts, attributes } = resource;
  if (facts) return disposalOf(facts, resource, 'removed');
  return attributes.DeletionPolicy === 'Retain' || attributes.DeletionPolicy === 'RetainExceptOnCreate'
    ? 'Retain'
    : 'Delete';
}

function replacementDisposal({ facts, properties }: ResourceState, { attributes }: ResourceState): Disposal {
  // The old resource has to go before the new one can be made, whatever the policy says.
  if (!facts || facts.deletesFirst) return 'Delete';
  return disposalOf(facts, { properties, attributes }, 'replaced');
}

/** A nested stack that is retained keeps all that is in it. */
function removals(leaving: ResourceState, certain: boolean, isKept = false): Step[] {
  const disposal = isKept ? 'Retain' : removalDisposal(leaving);
  const inner = [...(leaving.child?.resources.values() ?? [])];
  return [
    { action: 'remove', certain: certain && leaving.exists === true, resource: leaving, leaving, disposal },
    ...inner.flatMap((resource) => removals(resource, certain, disposal === 'Retain')),
  ];
}

function stepOfKept(
  resource: ResourceState,
  previous: ResourceState,
  inner: readonly Step[],
): Step | undefined {
  const { transition, exists, child } = resource;
  const isThere = exists === true && previous.exists === true;
  const isReplaced = transition !== undefined && transition.isReplaced !== 'no';
  const replacement = isReplaced ? replacementDisposal(previous, resource) : undefined;
  if (mayComeOrGo(resource) && exists !== true) {
    const removal = removalDisposal(previous);
    const disposal = riskiest(removal, replacement);
    return {
      action: isReplaced ? 'replace' : 'remove',
      certain: false,
      resource,
      leaving: previous,
      disposal,
    };
  }
  if (replacement) {
    const certain = isThere && transition?.isReplaced === 'yes';
    return { action: 'replace', certain, resource, leaving: previous, disposal: replacement };
  }
  const within = [...inner, ...(child ? outputChanges(child) : [])];
  if (transition || within.length > 0) {
    const differs = transition?.differs === 'yes' || within.some(({ certain }) => certain);
    return { action: 'modify', certain: isThere && differs, resource };
  }
  return mayComeOrGo(resource) ? { action: 'add', certain: false, resource } : undefined;
}

function stepsOf(resource: ResourceState): Step[] {
  const { previous, child, stack, definition } = resource;
  const namesake = stack.previous?.resources.get(definition.logicalId);
  if (namesake && !previous) {
    const disposal = replacementDisposal(namesake, resource);
    return [{ action: 'replace', certain: resource.exists === true, resource, leaving: namesake, disposal }];
  }
  const inner = child ? stepsIn(child) : [];
  const step: Step | undefined = previous
    ? stepOfKept(resource, previous, inner)
    : { action: 'add', certain: resource.exists === true, resource };
  return step ? [step, ...inner] : inner;
}

/** In the order of execution: what is made or edited, and then what is removed. */
export function stepsIn(stack: StackState): Step[] {
  const { resources, previous, unexpanded } = stack;
  const gone = [...(previous?.resources ?? [])].filter(([logicalId]) => !resources.has(logicalId));
  const steps = [
    ...[...resources.values()].flatMap(stepsOf),
    ...gone.flatMap(([, resource]) => removals(resource, true)),
  ];
  // A macro may undo any of it.
  const isObscured = unexpanded.length > 0 || (previous?.unexpanded.length ?? 0) > 0;
  return isObscured ? steps.map((step) => ({ ...step, certain: false })) : steps;
}

/** Whether it is a nested stack whose template is out of reach. */
export function isSealed({ definition, child }: ResourceState): boolean {
  return definition.type === STACK_TYPE && !child;
}

export function interruptionOf({ resource }: Step): NonNullable<PlanChange['interruption']> {
  const properties = resource.transition?.change.properties ?? [];
  if (properties.length > 0 && (isOpaque(resource) || isSealed(resource))) return 'unknown';
  return properties.some(({ effect }) => effect !== 'in-place') ? 'some' : 'none';
}

export function holdsData({ facts, properties }: ResourceState): boolean {
  return facts?.holdsData(properties) ?? false;
}
