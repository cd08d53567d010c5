import { memberOf } from '../../catalog/rules.ts';
import { didYouMean, refuse } from '../../template/diagnostic.ts';
import { partitionOf } from '../../template/place.ts';
import { isObject, sameValue, Unknown, type Value } from '../../template/value.ts';
import type { PseudoValues } from './expand.ts';
import { DRAWN, gapOf, inDoubt, type Origin, type Reader } from './incarnation.ts';
import type { DeployedStack, TemplateSource } from './inputs.ts';
import { argumentsOf, keptSource, withOwnValues } from './kept-template.ts';
import type { Arguments } from './parameters.ts';
import type { ResourceState } from './resource-state.ts';
import type { StackState } from './state.ts';
import { isGap, Symbolic, textOf, type Part } from './symbolic.ts';

const MOST_LEVELS = 20;
/** Stands for a gap in a URL, which is then never taken for a path. */
const UNKNOWN_IN_URL = '://';

function partsOf(text: Value): readonly Part[] {
  return text instanceof Symbolic ? text.parts : [text as string];
}

export function pseudoValuesOf(
  origin: Origin,
  known: Partial<Pick<DeployedStack, 'stackName' | 'stackId'>> = {},
): PseudoValues {
  const { account, region } = origin;
  const name = known.stackName ?? gapOf(origin, 'stack name', { ...DRAWN, isUnique: origin.owner !== '' });
  const front = `arn:${partitionOf(region)}:cloudformation:${region}:`;
  const uuid = gapOf(origin, 'stack id', DRAWN).parts;
  return new Map<string, Value>([
    ['AWS::AccountId', account],
    ['AWS::StackName', name],
    [
      'AWS::StackId',
      known.stackId ?? textOf([front, ...partsOf(account), ':stack/', ...partsOf(name), '/', ...uuid]),
    ],
    ['AWS::NotificationARNs', origin.gaps.value('notification topics')],
  ]);
}

function urlOf({ properties: { TemplateURL: url } }: ResourceState): string {
  if (url instanceof Symbolic) return url.parts.map((part) => (isGap(part) ? UNKNOWN_IN_URL : part)).join('');
  return typeof url === 'string' ? url : '';
}

function checkDepth(resource: ResourceState, source: TemplateSource): void {
  let levels = 0;
  for (let stack: StackState | undefined = resource.stack; stack; stack = stack.parent?.stack) levels++;
  if (levels <= MOST_LEVELS) return;
  const path = ['Resources', resource.definition.logicalId, 'Properties', 'TemplateURL'];
  refuse(
    'too-deep',
    `Stacks are nested more than ${MOST_LEVELS} deep.`,
    path,
    `Does ${source.name} nest itself?`,
  );
}

async function sourceOf(resource: ResourceState): Promise<TemplateSource | undefined> {
  const { definition, attributes, properties, stack, previous } = resource;
  const assetPath = memberOf(attributes.Metadata, 'aws:asset:path');
  const found = await stack.source.child({
    logicalId: definition.logicalId,
    url: urlOf(resource),
    assetPath: typeof assetPath === 'string' ? assetPath : undefined,
  });
  // A deployed template finds its children by their logical ids, whatever has become of their URLs.
  if (!previous || (found && !found.deployed)) return found;
  const keepsUrl = sameValue(previous.properties.TemplateURL, properties.TemplateURL);
  return keepsUrl ? keptSource(resource) : undefined;
}

/** How a nested stack is to be evaluated. Undefined where its template, or what it is passed, is out of reach. */
export async function childCall(
  resource: ResourceState,
  isProposed: boolean,
): Promise<Arguments | undefined> {
  const { Parameters: passed = {} } = resource.properties;
  const { previous } = resource;
  const source = await sourceOf(resource);
  if (!source || !isObject(passed) || (previous && !previous.child)) return undefined;
  checkDepth(resource, source);
  const given = await argumentsOf(resource, previous?.child?.source ?? source);
  return {
    source,
    given: isProposed ? given : withOwnValues(given, resource, source),
    isNested: true,
    isProposed,
    previous: previous?.child,
    types: resource.stack.types,
  };
}

function outputOf(
  { definition, stack }: ResourceState,
  child: StackState,
  attribute: string,
): Value | undefined {
  const name = attribute.replace(/^Outputs\./, '');
  const value = child.outputs.get(name)?.value;
  const mayBeUnread = [...stack.scope.conditions.values()].some((truth) => truth instanceof Unknown);
  if (value !== undefined || mayBeUnread) return value;
  const message = `Output '${name}' not found in the stack ${definition.logicalId} (${child.source.name})`;
  return refuse(
    'unknown-attribute',
    message,
    ['Resources', definition.logicalId],
    didYouMean(name, child.outputs.keys()),
  );
}

/** Whether the two sides of a stack were written alike and are given the same values. */
export function isGivenTheSame({ document, scope, previous }: StackState): boolean {
  if (!previous || !sameValue(document, previous.document)) return false;
  return [...scope.parameters].every(([name, value]) =>
    sameValue(value, previous.scope.parameters.get(name)),
  );
}

export function childReader(resource: ResourceState, origin: Origin, pseudo: PseudoValues): Reader {
  const { child, previous, transition } = resource;
  return (attribute) => {
    if (attribute === undefined) return previous?.presence.read() ?? pseudo.get('AWS::StackId') ?? '';
    const output = child?.unexpanded.length === 0 ? outputOf(resource, child, attribute) : undefined;
    if (output !== undefined) return output;
    if (!previous) return gapOf(origin, attribute);
    const isSame = child ? isGivenTheSame(child) : !transition?.change.properties.length;
    return isSame ? previous.presence.read(attribute) : inDoubt(origin, attribute);
  };
}
