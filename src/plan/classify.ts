import type { RequiresRecreation } from '@aws-sdk/client-cloudformation';
import type { Answer, Edit, Effect, PropertyPath, TypeFacts } from '../catalog/facts.ts';
import { all, any, differ } from '../catalog/rules.ts';
import type { Tag } from '../model/provider.ts';
import type { ResourceValues } from '../template/evaluate-resource.ts';
import { own } from '../template/json.ts';
import { RESOURCE_ATTRIBUTES, type ResourceAttribute } from '../template/template.ts';
import { isList, isObject, sameValue, Unknown, type Value } from '../template/value.ts';

export interface PropertyChange {
  readonly name: string;
  /** What a change set says of it. */
  readonly recreation: RequiresRecreation;
  /** What it really does. */
  readonly effect: Effect;
}

export interface Change {
  readonly properties: readonly PropertyChange[];
  readonly attributes: readonly ResourceAttribute[];
}

const NO_CHANGE: Change = { properties: [], attributes: [] };

function childrenAt(value: Value | undefined, step: string): (Value | undefined)[] {
  if (step !== '*') return [isObject(value) ? own(value, step) : undefined];
  if (isList(value)) return [...value];
  return isObject(value) ? Object.values(value) : [];
}

/** The values at a path. An unknown above it stands for whatever it may hold. */
function valuesAt(value: Value | undefined, path: PropertyPath): Value[] {
  const [step, ...rest] = path;
  if (value === undefined) return [];
  if (step === undefined || value instanceof Unknown) return [value];
  return childrenAt(value, step).flatMap((child) => valuesAt(child, rest));
}

function touches(paths: readonly PropertyPath[], name: string, before?: Value, after?: Value): Answer {
  const answers = paths
    .filter(([first]) => first === name || first === '*')
    .map(([, ...below]) => differ(valuesAt(before, below), valuesAt(after, below)));
  return any(...answers);
}

function recreationOf(facts: TypeFacts, name: string, before?: Value, after?: Value): RequiresRecreation {
  if (touches(facts.replacing, name, before, after) !== 'no') return 'Always';
  return touches(facts.mayReplace, name, before, after) === 'no' ? 'Never' : 'Conditionally';
}

function classifyProperty(facts: TypeFacts, name: string, edit: Edit): PropertyChange {
  const [before, after] = [own(edit.before, name), own(edit.after, name)];
  const recreation = recreationOf(facts, name, before, after);
  const ruled = facts.effectOf(name, edit);
  if (ruled) return { name, recreation, effect: ruled };
  if (recreation !== 'Never') {
    const isSure = all(touches(facts.replacing, name, before, after), differ(before, after)) === 'yes';
    return { name, recreation, effect: isSure ? 'replaces' : 'may-replace' };
  }
  return {
    name,
    recreation,
    effect: touches(facts.interrupting, name, before, after) === 'no' ? 'in-place' : 'may-interrupt',
  };
}

export function editOf(before: ResourceValues, after: ResourceValues, region: string): Edit {
  const updatePolicy = isObject(after.attributes.UpdatePolicy) ? after.attributes.UpdatePolicy : undefined;
  return { before: before.properties, after: after.properties, updatePolicy, region };
}

/**
 * What differs between two versions of a resource, and what each difference does. Declared values are
 * compared, not effective ones, so spelling out a default is a change. Change sets and execution both
 * ask this, which is why they cannot disagree by accident.
 */
export function classifyChange(
  facts: TypeFacts,
  before: ResourceValues,
  after: ResourceValues,
  region: string,
): Change {
  if (sameValue(before.properties, after.properties) && sameValue(before.attributes, after.attributes))
    return NO_CHANGE;
  const edit = editOf(before, after, region);
  const names = new Set([...Object.keys(edit.before), ...Object.keys(edit.after)]);
  return {
    properties: [...names]
      .filter((name) => !sameValue(own(edit.before, name), own(edit.after, name)))
      .map((name) => classifyProperty(facts, name, edit)),
    attributes: RESOURCE_ATTRIBUTES.filter(
      (name) => !sameValue(before.attributes[name], after.attributes[name]),
    ),
  };
}

export function replaces(change: Change): boolean {
  return change.properties.some(({ effect }) => effect === 'replaces');
}

export function sameTags(left: readonly Tag[], right: readonly Tag[]): boolean {
  const isInRight = ({ key, value }: Tag): boolean =>
    right.some((tag) => tag.key === key && tag.value === value);
  return left.length === right.length && left.every(isInRight);
}
