import type { ResourceLocation, ResourceMapping } from '@aws-sdk/client-cloudformation';
import type { Instance } from '../../model/instance.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { didYouMean } from '../../template/diagnostic.ts';
import { invalid } from '../requests/refusals.ts';
import type { Participant } from './participants.ts';

function pathOf({ stack }: Participant, participants: readonly Participant[]): string[] {
  const parent = participants.find((each) => each.stack.id === stack.parentId);
  const holder = [...(parent?.instances.values() ?? [])].find(
    ({ identity }) => identity?.identifier === stack.id,
  );
  return parent && holder ? [...pathOf(parent, participants), holder.logicalId] : [];
}

/** With the words that `formwork plan` prints where it does not know a stack's name. */
function namesOf(participant: Participant, participants: readonly Participant[]): (string | undefined)[] {
  const { id, name, alias } = participant.stack;
  const path = pathOf(participant, participants);
  return [id, name, alias, path.length === 0 ? '<stack name>' : `<the stack behind ${path.join('/')}>`];
}

function participantAt(
  participants: readonly Participant[],
  { StackName = '' }: Partial<ResourceLocation>,
): Participant {
  const [found, second] = participants.filter((each) => namesOf(each, participants).includes(StackName));
  if (second)
    throw invalid(
      `In ResourceMappings, ${StackName} could be ${found?.stack.name} or ${second.stack.name}. Name it.`,
    );
  if (!found)
    throw invalid(`ResourceMappings names the stack ${StackName}, which is not in StackDefinitions.`);
  return found;
}

function memberOf<T>(members: ReadonlyMap<string, T>, logicalId: string, where: string): T {
  const found = members.get(logicalId);
  if (found !== undefined) return found;
  const hint = didYouMean(logicalId, members.keys()) ?? '';
  throw invalid(`ResourceMappings names ${logicalId}, which is not in ${where}. ${hint}`.trim());
}

/** For each resource of a new template that a mapping names, the instance that it stands for. */
export function readMappings(
  participants: readonly Participant[],
  mappings: readonly ResourceMapping[],
): Map<Sketch, Instance> {
  const mapped = new Map<Sketch, Instance>();
  const sources = new Set<Instance>();
  for (const { Source, Destination } of mappings) {
    const [from, to] = [
      participantAt(participants, Source ?? {}),
      participantAt(participants, Destination ?? {}),
    ];
    const instance = memberOf(
      from.instances,
      Source?.LogicalResourceId ?? '',
      `the stack ${from.stack.name}`,
    );
    const newId = Destination?.LogicalResourceId ?? '';
    const sketch = memberOf(to.after.blueprint.resources, newId, `the new template of ${to.stack.name}`);
    if (sources.has(instance))
      throw invalid(
        `${from.stack.name}/${instance.logicalId} is mapped more than once. A resource can go to one place only.`,
      );
    if (mapped.has(sketch)) throw invalid(`More than one resource is mapped to ${to.stack.name}/${newId}.`);
    sources.add(instance);
    mapped.set(sketch, instance);
  }
  return mapped;
}
