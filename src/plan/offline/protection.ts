import { STACK_TYPE } from '../../model/stack.ts';
import type { JsonObject } from '../../template/json.ts';
import type { ResourceAttribute } from '../../template/template.ts';
import { disposalOf, type Departure } from '../disposal.ts';
import { policyGuarding } from '../stack-policy.ts';
import type { PlanInputs, PlanTools } from './inputs.ts';
import { locationOf } from './locations.ts';
import { checkKeys, settleRoot, withPlanning } from './make-plan.ts';
import type { SourceLocation } from './plan.ts';
import type { ResourceState } from './resource-state.ts';
import { allResources, allStacks, type StackState } from './state.ts';
import { holdsData, isSealed } from './steps.ts';

export interface Exposure {
  readonly attribute: ResourceAttribute;
  /** Whether it is written, but with a value under which the data is lost. */
  readonly isWritten: boolean;
  readonly suggestion: 'Retain' | 'Snapshot';
}

export interface DataStore {
  readonly logicalId: string;
  readonly type: string;
  readonly exposures: readonly Exposure[];
  readonly location: SourceLocation;
}

export interface Protection {
  readonly dataStores: readonly DataStore[];
  readonly stackPolicy: JsonObject;
  /** By the nested stack's logical id. A policy does not reach into a nested stack, so each needs its own. */
  readonly nestedStackPolicies: Readonly<Record<string, JsonObject>>;
  /** What could not be looked into. */
  readonly unseen: readonly string[];
}

const POLICIES: readonly (readonly [ResourceAttribute, Departure])[] = [
  ['DeletionPolicy', 'removed'],
  ['UpdateReplacePolicy', 'replaced'],
];

function exposuresOf(resource: ResourceState): Exposure[] {
  const { facts, attributes, properties } = resource;
  if (!facts) return [];
  const suggestion = facts.takesSnapshots && !facts.skipsSnapshot?.(properties) ? 'Snapshot' : 'Retain';
  return POLICIES.flatMap(([attribute, departure]) => {
    const isWritten = attributes[attribute] !== undefined;
    return isWritten && disposalOf(facts, resource, departure) !== 'Delete'
      ? []
      : { attribute, isWritten, suggestion };
  });
}

function needsGuard(resource: ResourceState): boolean {
  if (resource.definition.type !== STACK_TYPE) return holdsData(resource);
  return isSealed(resource) || allResources(resource.child).some(needsGuard);
}

function policyFor({ resources }: StackState): JsonObject {
  const guarded = [...resources.values()].filter(needsGuard);
  return policyGuarding(guarded.map(({ definition }) => definition.logicalId));
}

function protectionIn(root: StackState): Protection {
  const resources = allResources(root);
  const guardedChildren = resources.flatMap((resource) =>
    resource.child && needsGuard(resource) ? [[resource.id, policyFor(resource.child)] as const] : [],
  );
  return {
    dataStores: resources.filter(holdsData).map((resource) => ({
      logicalId: resource.id,
      type: resource.definition.type,
      exposures: exposuresOf(resource),
      location: locationOf(resource),
    })),
    stackPolicy: policyFor(root),
    nestedStackPolicies: Object.fromEntries(guardedChildren),
    unseen: [
      ...allStacks(root).flatMap(({ unexpanded }) => unexpanded),
      ...resources.filter(isSealed).map(({ id }) => `the nested stack ${id}`),
      ...resources
        .filter(({ facts }) => !facts)
        .map(({ id, definition }) => `${id}, of the unknown type ${definition.type}`),
    ],
  };
}

/** A template's data stores, how each could be lost, and the stack policy that guards them. */
export function protectionOf(inputs: PlanInputs, tools: PlanTools): Promise<Protection> {
  return withPlanning(inputs, tools, async (planning) => {
    const root = await settleRoot(planning, inputs.after, false);
    checkKeys([inputs.after], root);
    return protectionIn(root);
  });
}
