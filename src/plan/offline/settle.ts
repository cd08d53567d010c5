import { STACK_TYPE } from '../../model/stack.ts';
import type { Blueprint, Sketch } from '../../template/blueprint.ts';
import { Budget } from '../../template/budget.ts';
import { refuse } from '../../template/diagnostic.ts';
import { evaluateOutput } from '../../template/evaluate-resource.ts';
import { Evaluation } from '../../template/evaluation.ts';
import { own } from '../../template/json.ts';
import type { OutsideRequest } from '../../template/outside.ts';
import { unknownResource, type Surroundings } from '../../template/scope.ts';
import type { Value } from '../../template/value.ts';
import { noteEditedParameter } from './edited-stores.ts';
import { expand, type PseudoValues } from './expand.ts';
import type { Origin } from './incarnation.ts';
import { explained } from './inputs.ts';
import { childCall, childReader, pseudoValuesOf } from './nested.ts';
import { editedGap, storedGap, type Arguments } from './parameters.ts';
import { existenceOf, isTainted, ResourceState } from './resource-state.ts';
import type { Planning, StackState, Transition } from './state.ts';
import { presenceOf, transitionOf } from './transition.ts';
import { readsOf, writtenAt } from './written.ts';

/** Over both sides. AWS lets one operation touch 2,500. */
const MOST_RESOURCES = 20_000;

function outsideValue(planning: Planning, request: OutsideRequest): Value {
  if (request.kind === 'parameter' && request.version === undefined) return storedGap(planning, request.name);
  const known = request.kind === 'export' ? planning.inputs.exports?.get(request.name) : undefined;
  return known ?? planning.gaps.value(request.key, { isFilled: true });
}

/** A root stack reads the values that it can name before it changes anything. All others are read along the way. */
function editedValue(
  planning: Planning,
  call: Arguments,
  blueprint: Blueprint,
  request: OutsideRequest,
): Value | undefined {
  if (!call.isProposed || request.kind !== 'parameter' || request.version !== undefined) return undefined;
  const isReadFirst = !call.isNested && blueprint.outside.some(({ key }) => key === request.key);
  return isReadFirst ? undefined : editedGap(planning, request.name);
}

function checkType({ definition: { logicalId, type } }: Sketch, { previous, unexpanded }: StackState): void {
  const path = ['Resources', logicalId, 'Type'];
  const message = `Template format error: Unrecognized resource types: [${type}]`;
  if (unexpanded.length > 0) return;
  if (type.startsWith('AWS::Serverless::'))
    refuse('unknown-type', message, path, 'It needs `Transform: AWS::Serverless-2016-10-31`.');
  // A type that is deployed exists, even if it is newer than the catalogue. Others may be in a private registry.
  const wasInUse = [...(previous?.scope.template.resources.values() ?? [])].some(
    (each) => each.type === type,
  );
  if (previous && !wasInUse && (type.startsWith('AWS::') || type.split('::').length < 3))
    refuse('unknown-type', message, path, 'Check its spelling: type names are case-sensitive.');
}

/** A local path and the URL that it was uploaded to always differ. The templates themselves are compared. */
function withoutUrl(transition: Transition | undefined): Transition | undefined {
  if (!transition) return undefined;
  const { attributes } = transition.change;
  const properties = transition.change.properties.filter(({ name }) => name !== 'TemplateURL');
  return properties.length + attributes.length > 0
    ? { ...transition, change: { properties, attributes } }
    : undefined;
}

async function settleChild(
  planning: Planning,
  resource: ResourceState,
  origin: Origin,
  isProposed: boolean,
): Promise<void> {
  const call = await childCall(resource, isProposed);
  const stackOrigin: Origin = resource.previous ? { ...origin, era: 'old' } : origin;
  const pseudo = pseudoValuesOf(stackOrigin, (call?.previous ?? call)?.source.deployed);
  resource.child = call && (await settle(planning, call, pseudo, resource));
  if (resource.child) resource.stack.children.push(resource.child);
  const isRepackaged = call && !call.source.deployed && call.previous?.source.deployed;
  if (isRepackaged) resource.transition = withoutUrl(resource.transition);
  resource.presence = { read: childReader(resource, origin, pseudo) };
}

async function settleResources(
  planning: Planning,
  stack: StackState,
  blueprint: Blueprint,
  isProposed: boolean,
): Promise<void> {
  const { gaps, account, inputs } = planning;
  for (const [logicalId, sketch] of blueprint.resources) {
    if (++planning.resourceCount > MOST_RESOURCES)
      refuse('too-large', `With its nested stacks, the update has more than ${MOST_RESOURCES} resources.`);
    const resource = new ResourceState(planning, stack, sketch);
    if (!resource.facts) checkType(sketch, stack);
    const physicalId = isProposed ? undefined : stack.source.deployed?.physicalIds.get(logicalId);
    const origin: Origin = {
      gaps,
      account,
      region: inputs.region,
      owner: resource.id,
      era: isProposed ? 'new' : 'old',
      physicalId,
    };
    if (resource.previous && !resource.isUntouched)
      resource.transition = transitionOf(resource.previous, resource, inputs.region);
    if (sketch.definition.type === STACK_TYPE) await settleChild(planning, resource, origin, isProposed);
    else resource.presence = presenceOf(resource, origin);
    noteEditedParameter(planning, resource);
    stack.resources.set(logicalId, resource);
  }
  const evaluation = new Evaluation(stack.scope, stack.surroundings, { budget: stack.budget });
  for (const { definition } of blueprint.outputs) {
    const output = evaluateOutput(definition, evaluation);
    if (!output) continue;
    stack.outputs.set(definition.name, {
      ...output,
      value: gaps.normalise(output.value),
      exportName: output.exportName && gaps.normalise(output.exportName),
      exists: existenceOf(definition.condition, stack),
    });
  }
}

/** A child's parameter is as secret as what its parent passes, whether or not the child says `NoEcho`. */
function taintedParametersOf(
  { secrets }: Planning,
  { scope }: Blueprint,
  parent?: ResourceState,
): Set<string> {
  const tainted = new Set<string>();
  for (const { name, noEcho } of scope.template.parameters.values()) {
    const passed = parent?.isTainted ? writtenAt(parent.definition.properties, ['Parameters', name]) : null;
    const isPassedSecret =
      parent && readsOf(parent.stack, passed).some((read) => isTainted(read, parent.stack));
    if (!noEcho && !isPassedSecret) continue;
    tainted.add(name);
    for (const item of [scope.parameters.get(name)].flat()) if (typeof item === 'string') secrets.add(item);
  }
  return tainted;
}

/**
 * Evaluates one side of a stack in dependency order, as execution would. On the proposed side each resource is
 * compared with its earlier self first, since what happens to it decides what its dependants will read.
 */
export async function settle(
  planning: Planning,
  call: Arguments,
  pseudo: PseudoValues,
  parent?: ResourceState,
): Promise<StackState> {
  try {
    const { document, blueprint, unexpanded, missingModules = [] } = await expand(planning, call, pseudo);
    const resources = new Map<string, ResourceState>();
    const surroundings: Surroundings = {
      resource: (reference) =>
        resources.get(reference.logicalId)?.presence.read(reference.attribute) ?? unknownResource(reference),
      outside: (request) =>
        editedValue(planning, call, blueprint, request) ??
        own(call.source.outside ?? {}, request.key) ??
        outsideValue(planning, request),
    };
    const stack: StackState = {
      source: call.source,
      document,
      scope: blueprint.scope,
      surroundings,
      budget: new Budget(),
      unexpanded,
      missingModules,
      types: call.types,
      taintedParameters: taintedParametersOf(planning, blueprint, parent),
      resources,
      outputs: new Map(),
      children: [],
      parent,
      previous: call.previous,
    };
    await settleResources(planning, stack, blueprint, call.isProposed);
    return stack;
  } catch (error) {
    throw explained(error, call.source);
  }
}
