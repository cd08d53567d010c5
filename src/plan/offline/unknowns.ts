import { isStoredType } from '../../template/parameter-types.ts';
import { Unknown } from '../../template/value.ts';
import { readersOfEditedStores } from './edited-stores.ts';
import { locationIn, locationOf } from './locations.ts';
import { missingTypes } from './missing-types.ts';
import { isGivenTheSame } from './nested.ts';
import type { PlanUnknown } from './plan.ts';
import { stackSetEditsIn } from './stack-sets.ts';
import { allResources, allStacks, type Planning, type StackState } from './state.ts';
import { holdsData, isSealed, type Step } from './steps.ts';
import { unsettledIn } from './unsettled.ts';

/** What could not be expanded, but for the modules, which `missingTypes` reports. */
function macrosOf(stack: StackState | undefined): readonly string[] {
  return stack ? stack.unexpanded.slice(0, stack.unexpanded.length - stack.missingModules.length) : [];
}

function unexpandedIn(stack: StackState): PlanUnknown[] {
  const { previous, parent } = stack;
  const names = [...new Set([...macrosOf(stack), ...macrosOf(previous)])];
  if (names.length === 0 || isGivenTheSame(stack)) return [];
  const isUnread = previous?.resources.size === 0;
  const mayLoseData =
    isUnread ||
    allResources(previous).some((resource) => holdsData(resource) || !resource.facts || isSealed(resource));
  return [
    {
      logicalId: parent?.id,
      risk: mayLoseData ? 'destructive' : 'disruptive',
      message: `What ${names.join(' and ')} will make cannot be known offline, so anything in ${stack.source.name} may change. Create a change set to see.`,
      location: locationIn(stack, ['Transform']),
    },
  ];
}

function sealedIn({ action, resource, leaving, disposal }: Step): PlanUnknown[] {
  const isEdited = action === 'modify' && isSealed(resource) && resource.transition?.change.properties.length;
  const isDeleted =
    leaving && disposal !== 'Retain' && (isSealed(leaving) || leaving.child?.unexpanded.length);
  if (!isEdited && !isDeleted) return [];
  return [
    {
      logicalId: resource.id,
      risk: 'destructive',
      message: `What is in ${resource.id} cannot be seen, so data in it may be lost. Plan the templates before they are packaged, with a local path in TemplateURL.`,
      location: locationOf(resource, 'Properties', 'TemplateURL'),
    },
  ];
}

/** Types that stand for a set of resources which no template here shows. */
const BUNDLE =
  /::MODULE$|^AWS::CloudFormation::StackSet$|^AWS::ServiceCatalog::CloudFormationProvisionedProduct$/;

function bundledIn({ resource, leaving, disposal }: Step): PlanUnknown[] {
  if (!leaving || disposal === 'Retain' || !BUNDLE.test(leaving.definition.type)) return [];
  const message = `What ${leaving.id} has made cannot be seen, so data in it may be lost.`;
  return [{ logicalId: resource.id, risk: 'destructive', message, location: locationOf(resource) }];
}

/** The parts of an update that cannot be seen into. None of them is taken to be safe. */
export function unknownsOf(planning: Planning, root: StackState, steps: readonly Step[]): PlanUnknown[] {
  return [
    ...allStacks(root).flatMap(unsettledIn),
    ...allStacks(root).flatMap(unexpandedIn),
    ...missingTypes(root, steps),
    ...steps.flatMap(sealedIn),
    ...steps.flatMap(bundledIn),
    ...allResources(root).flatMap((resource) => stackSetEditsIn(planning, resource)),
    ...readersOfEditedStores(planning, root, steps),
  ];
}

/** What is taken for granted wherever something unknown is written the same on both sides. */
export function assumptionsOf({ inputs, assumptions }: Planning, root: StackState): string[] {
  const found = new Set(assumptions);
  if (inputs.isRegionAssumed && allStacks(root).some(({ source }) => /AWS::Region|GetAZs/.test(source.text)))
    found.add(`The region is taken to be ${inputs.region}. Name another with --region.`);
  for (const stack of allStacks(root).filter(isGivenTheSameMacros)) {
    found.add(`What ${macrosOf(stack).join(' and ')} made last time is taken to be made again.`);
  }
  for (const resource of allResources(root).filter(({ previous }) => previous)) {
    const { parameters, template } = resource.stack.scope;
    if ((isSealed(resource) && !resource.transition) || resource.child?.source.deployed)
      found.add(`The template behind the URL of ${resource.id} is taken to be unchanged.`);
    const readsStored = resource.sketch.reads.some(({ read }) => {
      if (read.kind === 'outside') return read.request.kind !== 'export';
      if (read.kind !== 'parameter') return false;
      return (
        isStoredType(template.parameters.get(read.name)?.type ?? '') &&
        parameters.get(read.name) instanceof Unknown
      );
    });
    // A name that is made of another resource's value is not among the reads.
    if (
      readsStored ||
      /resolve:ssm:|GetStackOutput/.test(JSON.stringify(resource.definition.properties ?? null))
    )
      found.add(
        'Values from Parameter Store and other stacks are taken to be unchanged where their names are.',
      );
  }
  return [...found];
}

function isGivenTheSameMacros(stack: StackState): boolean {
  return macrosOf(stack).length > 0 && isGivenTheSame(stack);
}
