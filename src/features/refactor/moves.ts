import type { StackRefactorAction } from '@aws-sdk/client-cloudformation';
import { canBeRefactored } from '../../catalog/unmovable.ts';
import type { Instance } from '../../model/instance.ts';
import type { Tag } from '../../model/provider.ts';
import type { Placement } from '../../model/refactor.ts';
import { STACK_TYPE, type Stack } from '../../model/stack.ts';
import { tagKeysOf } from '../../plan/drift/tags.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { sameValue } from '../../template/value.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { wireTags } from '../requests/tags.ts';
import type { Resolved, ResolvedStack } from './resolution.ts';

export interface Moves {
  readonly placements: Placement[];
  readonly actions: StackRefactorAction[];
}

export function isMove(instance: Instance, to: Pick<Placement, 'stackId' | 'logicalId'>): boolean {
  return instance.stackId !== to.stackId || instance.logicalId !== to.logicalId;
}

function checkMovable({ type, logicalId, stackId }: Instance, destination: Stack): void {
  if (!canBeRefactored(type))
    throw invalid(`${logicalId} cannot be moved or renamed: a stack refactor does not support ${type}.`);
  if (type === STACK_TYPE && stackId !== destination.id)
    throw invalid(
      `Moving the nested stack ${logicalId} to another parent is not supported. Move its resources instead.`,
    );
}

function systemTags({ name, id }: Stack, logicalId: string): Tag[] {
  return [
    { key: 'aws:cloudformation:stack-name', value: name },
    { key: 'aws:cloudformation:logical-id', value: logicalId },
    { key: 'aws:cloudformation:stack-id', value: id },
  ];
}

/** Only AWS itself can set the `aws:` tags of a real resource. The resource's own tags win over its stack's. */
function tagEdits(
  { catalog, cloud }: Backend,
  { type, declared }: Instance,
  { stack, logicalId, tags }: { stack: Stack; logicalId: string; tags: readonly Tag[] },
): { add: Tag[]; remove: string[] } {
  const { tagging } = factsOf(catalog, type);
  const ownKeys = tagKeysOf(declared.properties, tagging);
  const onlyIn = (these: readonly Tag[], those: readonly Tag[]): Tag[] =>
    these.filter(
      ({ key, value }) =>
        !ownKeys.includes(key) && !those.some((tag) => tag.key === key && tag.value === value),
    );
  const system = cloud.embedded && tagging?.systemTags ? systemTags(stack, logicalId) : [];
  return {
    add: [...system, ...onlyIn(tags, declared.stackTags)],
    remove: [...system, ...onlyIn(declared.stackTags, tags)].map(({ key }) => key),
  };
}

function place(
  backend: Backend,
  into: ResolvedStack,
  logicalId: string,
  resolved: Resolved,
  isManual: boolean,
): Moves {
  const { stack, after } = into.participant;
  const { instance, attributes } = resolved;
  const staying = {
    instanceId: instance.id,
    stackId: stack.id,
    logicalId,
    declared: { ...resolved.declared, stackTags: instance.declared.stackTags },
    identity: attributes && instance.identity && { ...instance.identity, attributes },
    needsRetagging: false,
  };
  if (!isMove(instance, staying)) {
    const parts = ['properties', 'maskedProperties', 'attributes', 'dependsOn'] as const;
    const isUntouched =
      !attributes && parts.every((part) => sameValue(instance.declared[part], staying.declared[part]));
    return { placements: isUntouched ? [] : [staying], actions: [] };
  }
  checkMovable(instance, stack);
  // Retagging a stack or a stack set would deploy it. It gets its stack's tags in the next update.
  const keepsTags =
    instance.type.startsWith('AWS::CloudFormation::') || !factsOf(backend.catalog, instance.type).tagging;
  const tags = keepsTags ? instance.declared.stackTags : after.revision.tags;
  const { add, remove } = keepsTags
    ? { add: [], remove: [] }
    : tagEdits(backend, instance, { stack, logicalId, tags });
  const needsRetagging = add.length + remove.length > 0;
  const action: StackRefactorAction = {
    Action: 'MOVE',
    Entity: 'RESOURCE',
    PhysicalResourceId: instance.identity?.physicalId,
    Description: 'No configuration changes detected.',
    Detection: isManual ? 'MANUAL' : 'AUTO',
    TagResources: wireTags(add),
    UntagResources: remove,
    ResourceMapping: {
      Source: { StackName: instance.stackId, LogicalResourceId: instance.logicalId },
      Destination: { StackName: stack.id, LogicalResourceId: logicalId },
    },
  };
  return {
    placements: [{ ...staying, declared: { ...staying.declared, stackTags: tags }, needsRetagging }],
    actions: [action],
  };
}

/** What a refactor writes to instances, and what it tells of that. */
export function movesOf(
  backend: Backend,
  stacks: readonly ResolvedStack[],
  mapped: ReadonlySet<Instance>,
): Moves {
  const creations = stacks
    .filter(({ participant }) => !participant.before)
    .map(({ participant: { stack } }): StackRefactorAction => ({
      Action: 'CREATE',
      Entity: 'STACK',
      PhysicalResourceId: stack.id,
      Description: `Stack ${stack.id} will be created.`,
      Detection: 'MANUAL',
      TagResources: [],
      UntagResources: [],
      ResourceMapping: {
        Source: { StackName: undefined, LogicalResourceId: undefined },
        Destination: { StackName: stack.id, LogicalResourceId: undefined },
      },
    }));
  const moves = stacks.flatMap((into) =>
    [...into.resources].map(([logicalId, resolved]) =>
      place(backend, into, logicalId, resolved, mapped.has(resolved.instance)),
    ),
  );
  return {
    placements: moves.flatMap(({ placements }) => placements),
    actions: [...creations, ...moves.flatMap(({ actions }) => actions)],
  };
}
