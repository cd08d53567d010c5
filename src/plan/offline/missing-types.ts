import { isModuleType, isPrivateType } from '../../template/modules/uses.ts';
import { locationIn, locationOf } from './locations.ts';
import type { PlanUnknown } from './plan.ts';
import type { ResourceState } from './resource-state.ts';
import { allResources, allStacks, type StackState } from './state.ts';
import { outputChanges, type Step } from './steps.ts';

const WAY_OUT = 'Name its folder with --types.';

/** Even a template that has not changed gets whatever the module's default version is by then. */
function missingModulesIn(stack: StackState): PlanUnknown[] {
  const { previous, parent, missingModules } = stack;
  return [...new Set([...missingModules, ...(previous?.missingModules ?? [])])].map((type) => ({
    logicalId: parent?.id,
    risk: previous ? 'destructive' : 'disruptive',
    message: `The module ${type} was not given, so what it makes, replaces or deletes cannot be known. ${WAY_OUT}`,
    location: locationIn(stack, ['Resources']),
  }));
}

function lacksSchema({ facts, definition: { type } }: ResourceState): boolean {
  return !facts && isPrivateType(type) && !isModuleType(type);
}

function mayLoseData({ resource, leaving, disposal }: Step): boolean {
  return leaving ? disposal !== 'Retain' : (resource.transition?.change.properties.length ?? 0) > 0;
}

function missingSchemas(root: StackState, steps: readonly Step[]): PlanUnknown[] {
  const gone = steps.flatMap(({ leaving }) => leaving ?? []);
  const lacking = new Map(
    [...gone, ...allResources(root)].filter(lacksSchema).map((each) => [each.id, each]),
  );
  if (lacking.size === 0 || steps.length + outputChanges(root).length === 0) return [];
  const endangered = new Set(steps.filter(mayLoseData).map(({ resource }) => resource.id));
  return [...lacking.values()].map((resource) => ({
    logicalId: resource.id,
    risk: endangered.has(resource.id) ? 'destructive' : 'disruptive',
    message: `The schema of ${resource.definition.type} was not given, so what happens to ${resource.id} cannot be judged. ${WAY_OUT}`,
    location: locationOf(resource),
  }));
}

/** The modules and private types that a plan has no definition of. With any of them it is never safe. */
export function missingTypes(root: StackState, steps: readonly Step[]): PlanUnknown[] {
  return [...allStacks(root).flatMap(missingModulesIn), ...missingSchemas(root, steps)];
}
