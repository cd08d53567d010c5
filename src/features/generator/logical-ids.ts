import type { TypeFacts } from '../../catalog/facts.ts';
import type { LiveResource } from '../../model/provider.ts';
import { tagsIn } from '../../providers/simulated/tags.ts';

const LONGEST_STEM = 60;
/** What CloudFormation makes up: the stack's name, the logical id, and a random ending. */
const GENERATED_NAME = /^.+[-_]([A-Za-z\d]+)[-_](?=[a-z]*[\dA-Z])[A-Za-z\d]{12,13}(?:\.fifo)?$/;

function inPascalCase(text: string): string {
  const words =
    text
      .normalize('NFKD')
      .replaceAll(/\p{M}/gu, '')
      .match(/[A-Za-z\d]+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

/** The id that it had in a stack, or else its name and its kind: `OrdersQueue`. */
export function suggestLogicalId(facts: TypeFacts, { properties }: Pick<LiveResource, 'properties'>): string {
  const tags = new Map(tagsIn(properties, facts.tagging).map(({ Key, Value }) => [Key, Value]));
  const former = inPascalCase(tags.get('aws:cloudformation:logical-id') ?? '');
  if (former !== '') return former;
  const given = facts.naming && properties[facts.naming.property];
  const name = tags.get('Name') ?? (typeof given === 'string' && !given.startsWith('arn:') ? given : '');
  const stem = inPascalCase(GENERATED_NAME.exec(name)?.[1] ?? name).slice(0, LONGEST_STEM);
  const kind = facts.type.slice(facts.type.lastIndexOf(':') + 1);
  if (stem.toLowerCase().includes(kind.toLowerCase())) return stem;
  return /^\d/.test(stem) ? kind + stem : stem + kind;
}

/** Adds a number where that is needed, and notes the result as taken. */
export function takeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}${number}`;
  taken.add(name);
  return name;
}
