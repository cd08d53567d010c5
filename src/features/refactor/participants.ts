import type { CreateStackRefactorInput, StackDefinition } from '@aws-sdk/client-cloudformation';
import type { Instance } from '../../model/instance.ts';
import type { Deployment } from '../../model/revision.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { listed } from '../../template/diagnostic.ts';
import type { Json } from '../../template/json.ts';
import type { Template } from '../../template/template.ts';
import { sameValue } from '../../template/value.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { findStack } from '../stacks/find.ts';
import { newStack } from '../stacks/new-stack.ts';
import { checkStackQuota } from '../stacks/quota.ts';
import { checkUpdatable, isHalfDone } from '../stacks/updatable.ts';
import type { Prepared } from '../templates/prepare.ts';
import { prepareAfter } from './prepare-after.ts';

/** A stack as a refactor finds it. One that the refactor would make has no deployment. */
export interface Existing {
  readonly stack: Stack;
  readonly before?: Deployment;
  readonly instances: ReadonlyMap<string, Instance>;
}

export interface Participant extends Existing {
  readonly after: Prepared;
}

function checkRefactorable(stack: Stack): void {
  if (stack.policy !== undefined)
    throw invalid(
      `Stack ${stack.name} has a stack policy, and a refactor does not support stacks that have one.`,
    );
  if (isHalfDone(stack))
    throw invalid(`Stack:${stack.id} is in ${stack.status} state and can not be updated.`);
  if (stack.status !== 'REVIEW_IN_PROGRESS' || stack.parentId !== undefined) checkUpdatable(stack);
}

async function readExisting(backend: Backend, stack: Stack): Promise<Existing> {
  checkRefactorable(stack);
  if ((await backend.store.count('stackInstances', { stackId: stack.id })) > 0)
    throw invalid(`Stack ${stack.name} belongs to a stack set, and cannot be refactored.`);
  const before =
    stack.revisionId === undefined ? undefined : await backend.revisions.deployment(stack.revisionId);
  return { stack, before, instances: await currentInstances(backend, stack) };
}

async function stackFor(backend: Backend, caller: Caller, name: string, mayCreate: boolean): Promise<Stack> {
  const found = await findStack(backend, caller, name);
  if (found && (mayCreate || found.status !== 'REVIEW_IN_PROGRESS')) return found;
  if (!mayCreate || name.startsWith('arn:'))
    throw invalid(
      `Stack [${name}] does not exist. To have the refactor create a stack, set EnableStackCreation.`,
    );
  const stack = newStack(backend, caller, name);
  await checkStackQuota(backend, stack);
  return stack;
}

const SECTIONS: Record<string, (template: Template) => Iterable<[string, Json]>> = {
  // A description is no part of what a parameter does.
  Parameters: ({ parameters }) =>
    [...parameters].map(([name, each]) => [name, JSON.stringify({ ...each, description: undefined })]),
  Conditions: ({ conditions }) => conditions,
  Mappings: ({ mappings }) => Object.entries(mappings),
};

/** A parameter, condition or mapping may follow a resource to another stack, but none may be new or edited. */
function checkSectionsKept({ stack, before, after }: Participant, all: readonly Existing[]): void {
  for (const [section, entriesOf] of Object.entries(SECTIONS)) {
    const entriesIn = (deployment: Deployment | undefined): Map<string, Json> =>
      new Map(deployment ? entriesOf(deployment.blueprint.scope.template) : []);
    const own = entriesIn(before);
    const everyones = all.map((each) => entriesIn(each.before));
    const isKept = (name: string, value: Json): boolean => {
      const origins = own.has(name) ? [own] : everyones;
      return origins.some((each) => sameValue(each.get(name), value));
    };
    const edited = [...entriesIn(after)]
      .filter(([name, value]) => !isKept(name, value))
      .map(([name]) => name);
    if (edited.length === 0) continue;
    throw invalid(
      `A refactor cannot add or change ${section}, and the template of ${stack.name} does: ${listed(edited)}. Update the stack first.`,
    );
  }
}

/** The stacks that are named and, with the templates that they have, those in which they are nested. */
export async function readParticipants(
  backend: Backend,
  input: CreateStackRefactorInput,
  caller: Caller,
): Promise<Participant[]> {
  const found = new Map<string, { existing: Existing; definition?: StackDefinition }>();
  for (const definition of input.StackDefinitions ?? []) {
    const stack = await stackFor(
      backend,
      caller,
      definition.StackName ?? '',
      input.EnableStackCreation === true,
    );
    if (found.has(stack.name)) throw invalid(`Stack ${stack.name} is defined more than once.`);
    found.set(stack.name, { existing: await readExisting(backend, stack), definition });
  }
  // The loop also reaches the entries that it adds.
  for (const { existing } of found.values()) {
    const { parentId } = existing.stack;
    const parent = parentId === undefined ? undefined : await backend.store.get('stacks', parentId);
    if (parent && parent.status !== 'DELETE_COMPLETE' && !found.has(parent.name))
      found.set(parent.name, { existing: await readExisting(backend, parent) });
  }
  const all = [...found.values()].map(({ existing }) => existing);
  const participants: Participant[] = [];
  for (const { existing, definition } of found.values()) {
    const participant = { ...existing, after: await prepareAfter(backend, existing, definition, all) };
    checkSectionsKept(participant, all);
    participants.push(participant);
  }
  return participants;
}
