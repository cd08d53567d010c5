import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import { validateProperties } from '../../catalog/schema/validate.ts';
import { findingOf, type Finding } from '../../model/finding.ts';
import type { Instance } from '../../model/instance.ts';
import type { Deployment } from '../../model/revision.ts';
import type { Stack } from '../../model/stack.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { customNameOf } from '../../plan/replacement.ts';
import { checkResourcePolicies } from '../../plan/resource-policies.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { isSecret, MASK } from '../../template/evaluation.ts';
import { own } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { findNamesake, holderOf } from '../import/existing.ts';
import { inBatches } from '../requests/batches.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import { knowingTypesOf } from '../templates/private-types.ts';
import { warningsOn } from './warnings.ts';

const MOST_FINDINGS = 100;

export interface ValidationOptions {
  /** By logical id, the resources that are imported. Their names are meant to be taken. */
  readonly adopt?: Readonly<Record<string, string>>;
  /** A change set's forecast. Giving it turns on the checks that only warn. */
  readonly changes?: readonly ResourceChange[];
}

type Surroundings = Pick<Backend, 'store' | 'cloud' | 'catalog'>;

function readsSecret(
  { blueprint }: Deployment,
  { reads }: Sketch,
  property: string | number | undefined,
): boolean {
  return reads.some(
    ({ target, read }) => target.name === property && isSecret(read, blueprint.scope.template),
  );
}

/** A fault that the resource is already deployed with is not this deployment's. */
function invalidParts(
  { catalog }: Surroundings,
  deployment: Deployment,
  sketch: Sketch,
  current?: Instance,
): Finding[] {
  const { definition } = sketch;
  const facts = factsOf(catalog, definition.type);
  const violations = livesInCloud(definition.type) ? validateProperties(facts, sketch.properties) : [];
  const problems = checkResourcePolicies(definition.type, sketch.attributes);
  if (violations.length + problems.length === 0) return [];
  const old = current && [
    ...validateProperties(facts, current.declared.properties),
    ...checkResourcePolicies(definition.type, current.declared.attributes),
  ];
  const isNew = ({ message }: { message: string }): boolean => !old?.some((each) => each.message === message);
  return [
    ...violations.filter(isNew).map(({ path, message, discreetMessage }) => {
      const reason = readsSecret(deployment, sketch, path[0]) ? discreetMessage : message;
      return findingOf('property', definition, ['Properties', ...path], reason);
    }),
    ...problems.filter(isNew).map(({ path, message }) => findingOf('property', definition, path, message)),
  ];
}

async function isInSameTree({ store }: Surroundings, stack: Stack, stackId: string): Promise<boolean> {
  const other = await store.get('stacks', stackId);
  return (other?.rootId ?? stackId) === (stack.rootId ?? stack.id);
}

async function takenName(
  surroundings: Surroundings,
  stack: Stack,
  deployment: Deployment,
  sketch: Sketch,
): Promise<Finding[]> {
  const { definition } = sketch;
  const { type } = definition;
  const namesake = await findNamesake(surroundings, stack.place, sketch);
  if (!namesake) return [];
  // The same operation may free a name that its own stacks hold. Only running it can tell.
  const holder = await holderOf(surroundings, { ...namesake, place: stack.place, type });
  if (holder && (await isInSameTree(surroundings, stack, holder.stackId))) return [];
  const facts = factsOf(surroundings.catalog, type);
  const property = facts.naming?.property ?? '';
  const name = readsSecret(deployment, sketch, property) ? MASK : customNameOf(facts, sketch.properties);
  const reason = `Resource of type '${type}' with identifier '${name}' already exists.`;
  return [findingOf('name', definition, ['Properties', property], reason)];
}

function asksForNewName(
  { catalog }: Surroundings,
  { definition: { type }, properties }: Sketch,
  current?: Instance,
): boolean {
  const facts = factsOf(catalog, type);
  const name = customNameOf(facts, properties);
  return (
    name !== undefined &&
    livesInCloud(type) &&
    name !== (current && customNameOf(facts, current.declared.properties))
  );
}

/**
 * Validation before deployment: what is sure to fail, found before any resource is touched. A value that
 * reads another resource is not judged. `deployed` has the stack's current instances, by logical id.
 */
export async function validateDeployment(
  ports: Surroundings,
  stack: Stack,
  deployment: Deployment,
  deployed: ReadonlyMap<string, Instance>,
  { adopt = {}, changes }: ValidationOptions = {},
): Promise<Finding[]> {
  const surroundings = deployment.revision.types ? await knowingTypesOf(ports, deployment.revision) : ports;
  const invalid: Finding[] = [];
  const named: Sketch[] = [];
  for (const [logicalId, sketch] of deployment.blueprint.resources) {
    const current = deployed.get(logicalId);
    const faults = invalidParts(surroundings, deployment, sketch, current);
    if (faults.length > 0) invalid.push(...faults);
    else if (own(adopt, logicalId) === undefined && asksForNewName(surroundings, sketch, current))
      named.push(sketch);
  }
  const taken = await inBatches(named, (sketch) => takenName(surroundings, stack, deployment, sketch));
  const warnings = changes ? await warningsOn(surroundings, stack, deployed, changes) : [];
  return [...invalid, ...taken.flat(), ...warnings].slice(0, MOST_FINDINGS);
}
