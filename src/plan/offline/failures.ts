import type { Refusal, TypeFacts } from '../../catalog/facts.ts';
import { validateProperties } from '../../catalog/schema/validate.ts';
import { own } from '../../template/json.ts';
import { isPrivateType } from '../../template/modules/uses.ts';
import { sameValue } from '../../template/value.ts';
import { keepsName } from '../replacement.ts';
import { REFACTOR } from './advice.ts';
import { isSecretAt } from './causes.ts';
import { findCollisions, findTwins } from './collisions.ts';
import { shown } from './difference.ts';
import { locationOf } from './locations.ts';
import type { PlanFailure } from './plan.ts';
import type { Renames } from './renames.ts';
import type { ResourceState } from './resource-state.ts';
import type { StackState } from './state.ts';
import { holdsData, type Step } from './steps.ts';
import { editBetween, isOpaque } from './transition.ts';

type Finding = Omit<PlanFailure, 'logicalId' | 'location'>;

export function failureOf(resource: ResourceState, finding: Finding, property?: string): PlanFailure {
  const path = property === undefined ? [] : ['Properties', property];
  return { logicalId: resource.id, ...finding, location: locationOf(resource, ...path) };
}

/** Such as `TableName orders`. */
function nameOf(resource: ResourceState, property: string): string {
  const name = isSecretAt(resource, property) ? undefined : shown(own(resource.properties, property));
  return name === undefined ? property : `${property} ${name}`;
}

function typeChange({ resource, leaving, certain }: Step): PlanFailure[] {
  if (!leaving || leaving.definition.type === resource.definition.type) return [];
  return [
    failureOf(resource, {
      code: 'type-change',
      certain: certain && leaving.exists === true,
      message: `A logical id cannot change its type, here from ${leaving.definition.type}.`,
      advice: ['Give the new resource a logical id of its own. The old one is then removed.'],
    }),
  ];
}

function customName({ resource, certain }: Step, previous: ResourceState, facts: TypeFacts): PlanFailure[] {
  // A made-up name that is not known cannot have been copied into the template on purpose.
  const keeps = keepsName(
    facts,
    editBetween(previous, resource),
    previous.presence.incarnation?.undeclaredName,
  );
  if (keeps === 'no' || !facts.naming) return [];
  const { property } = facts.naming;
  const stays = keeps === 'yes' ? 'stays the same' : 'may stay the same';
  const finding: Finding = {
    code: 'custom-name',
    certain: certain && keeps === 'yes',
    message: `Its replacement is made while it still exists, and ${nameOf(resource, property)} ${stays}.`,
    advice: [`Change ${property} in the same update${facts.naming.generate ? ', or leave it out' : ''}.`],
  };
  return [failureOf(resource, finding, property)];
}

function refused(
  resource: ResourceState,
  refusals: readonly Refusal[],
  isSure: boolean,
  advice: string,
): PlanFailure[] {
  return refusals.map(({ property, message, certain }) => {
    const sides = [resource, resource.previous ?? resource];
    const isSecret = property !== undefined && sides.some((side) => isSecretAt(side, property));
    const told = isSecret ? `The service refuses the new ${property}.` : message;
    return failureOf(
      resource,
      { code: 'service-rule', certain: certain && isSure, message: told, advice: [advice] },
      property,
    );
  });
}

function refusedInPlace(step: Step, previous: ResourceState, facts: TypeFacts): PlanFailure[] {
  const { resource, action, certain } = step;
  const edited = resource.transition?.change.properties ?? [];
  if (edited.length === 0 || resource.transition?.isReplaced === 'yes') return [];
  const refusals = facts.refuseUpdate(editBetween(previous, resource));
  // A replacement would get round the refusal, unless the refused edit is itself all that might bring one about.
  const staysInPlace = edited.every(
    ({ name, effect }) => effect !== 'may-replace' || refusals.some(({ property }) => property === name),
  );
  const isThere =
    resource.exists === true && previous.exists === true && resource.stack.unexpanded.length === 0;
  const move = holdsData(previous) ? ' and move the data' : '';
  const advice = `Undo this edit, make it in steps that the service allows, or add a new resource${move}.`;
  return refused(resource, refusals, action === 'modify' ? certain : isThere && staysInPlace, advice);
}

/**
 * An AWS type's schema is only a copy of what the service checks, so what breaks it may fail and need not.
 * A private type's is the very one that the registry enforces.
 */
function schemaViolations({ resource, certain: isSure }: Step, facts: TypeFacts): PlanFailure[] {
  const { properties, transition } = resource;
  const isEnforced = isPrivateType(facts.type);
  const certain = isSure && isEnforced;
  // A new version of the schema is held against the whole model, at the first edit of any property.
  const isCheckedAnew = isEnforced && (transition?.change.properties.length ?? 0) > 0;
  const previous = isCheckedAnew ? undefined : resource.previous;
  if (isOpaque(resource) || resource.stack.unexpanded.length > 0) return [];
  const violations = validateProperties(facts, properties);
  const known = violations.length > 0 && previous ? validateProperties(facts, previous.properties) : [];
  return violations
    .filter(
      ({ path, discreetMessage }) =>
        !known.some((old) => sameValue(old.path, path) && old.discreetMessage === discreetMessage),
    )
    .map(({ path: [property], discreetMessage }) => {
      const message = `Its properties do not fit the type's schema: ${discreetMessage}`;
      const finding: Finding = { code: 'service-rule', certain, message, advice: [] };
      return failureOf(resource, finding, property === undefined ? undefined : String(property));
    });
}

function failuresOfStep(step: Step): PlanFailure[] {
  const { action, resource, certain } = step;
  const { facts, previous, properties } = resource;
  const retyped = typeChange(step);
  if (retyped.length > 0 || !facts || action === 'remove') return retyped;
  const failures = previous ? refusedInPlace(step, previous, facts) : [];
  if (action === 'replace' && previous && !facts.deletesFirst) {
    const advice =
      'Change this property in the same update, or remove the resource in one update and add it in the next.';
    const refusals = facts.refuseReplacement(editBetween(previous, resource));
    failures.push(...customName(step, previous, facts), ...refused(resource, refusals, certain, advice));
  }
  // Execution stops at the first of these, and never asks the service to create anything.
  if (action !== 'modify' && !failures.some((failure) => failure.certain))
    failures.push(...refused(resource, facts.refuseCreate(properties), certain, 'Correct the property.'));
  return [...failures, ...schemaViolations(step, facts)];
}

/** What CloudFormation and the services will refuse. */
export function foreseeFailures(root: StackState, steps: readonly Step[], { pairs }: Renames): PlanFailure[] {
  const collisions = findCollisions(root, steps).map(({ step: { resource }, holder, answer }) => {
    const property = resource.facts?.naming?.property ?? '';
    const isRename = pairs.get(holder) === resource;
    const finding: Finding = {
      code: 'name-collision',
      certain: answer === 'yes',
      message: `${nameOf(resource, property)} is taken by ${holder.id}, which still exists at that point.`,
      advice: [isRename ? REFACTOR : `Choose another ${property}, or free this one in an earlier update.`],
    };
    return failureOf(resource, finding, property);
  });
  const twins = findTwins(root, steps).map(({ step: { resource }, holder }) =>
    failureOf(resource, {
      code: 'name-collision',
      certain: false,
      message: `It has the same identifier as the old ${holder.id}. The service may refuse it, or cleanup may delete what it wrote.`,
      advice: ['Remove the old one in one update, and add the new one in the next.'],
    }),
  );
  return [...steps.flatMap(failuresOfStep), ...collisions, ...twins];
}
