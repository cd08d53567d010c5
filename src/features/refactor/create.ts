import type { CreateStackRefactorInput, CreateStackRefactorOutput } from '@aws-sdk/client-cloudformation';
import type { Refactor, RefactoredStack } from '../../model/refactor.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { put, type Write } from '../../model/store.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import { TemplateError } from '../../template/diagnostic.ts';
import { own } from '../../template/json.ts';
import { withoutSecrets } from '../../template/masking.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { exportWrites } from './export-locks.ts';
import { readMappings } from './mappings.ts';
import { Matching } from './matching.ts';
import { movesOf } from './moves.ts';
import { readParticipants, type Participant } from './participants.ts';
import { Resolution, type ResolvedStack } from './resolution.ts';

const MOST_STACKS = 5;

type Content = Omit<Refactor, 'id' | 'version' | 'place' | 'description'> & {
  readonly writes: readonly Write[];
};

function checkRequest({ StackDefinitions: definitions = [] }: CreateStackRefactorInput): void {
  if (definitions.length === 0 || definitions.length > MOST_STACKS)
    throw invalid(
      `A stack refactor takes 1 to ${MOST_STACKS} StackDefinitions, and not ${definitions.length}.`,
    );
  for (const { StackName, TemplateBody, TemplateURL } of definitions) {
    if (!StackName) throw invalid('Each of the StackDefinitions needs a StackName.');
    if ((TemplateBody === undefined) === (TemplateURL === undefined))
      throw invalid(`The definition of ${StackName} needs exactly one of TemplateBody and TemplateURL.`);
  }
}

function outcomeOf({
  participant: { stack, before, after },
  outputs,
  outside,
}: ResolvedStack): RefactoredStack {
  const basis = stack.lastOperation?.id;
  return {
    stackId: stack.id,
    name: stack.name,
    isNew: !before,
    basis,
    revisionId: after.revision.id,
    outputs,
    outside,
  };
}

/** The revision was prepared with every stack's outside values, and keeps only its own. */
function revisionWrites({ participant: { after }, outside }: ResolvedStack): Write[] {
  const read = Object.entries(outside).filter(([key]) => own(after.revision.outside, key) !== undefined);
  return [
    put('revisions', { ...after.revision, outside: Object.fromEntries(read) }),
    put('templates', after.text),
  ];
}

async function work(
  backend: Backend,
  participants: readonly Participant[],
  input: CreateStackRefactorInput,
): Promise<Content> {
  const mapped = readMappings(participants, input.ResourceMappings ?? []);
  const resolved = await new Resolution(backend, participants, new Matching(participants, mapped)).resolve();
  const { placements, actions } = movesOf(backend, resolved, new Set(mapped.values()));
  if (actions.length === 0) throw invalid('The templates move no resource, so there is nothing to refactor.');
  const transitions = resolved.map((each) => ({ stack: each.participant.stack, after: outcomeOf(each) }));
  await exportWrites(backend.store, transitions);
  const stacks = transitions.map(({ after }) => after);
  return {
    stackIds: stacks.map(({ stackId }) => stackId),
    stacks,
    placements,
    actions,
    writes: resolved.flatMap(revisionWrites),
  };
}

async function contentOf(
  backend: Backend,
  input: CreateStackRefactorInput,
  caller: Caller,
): Promise<Content> {
  let participants: readonly Participant[] = [];
  try {
    participants = await readParticipants(backend, input, caller);
    const types = participants.flatMap(({ instances }) => [...instances.values()].map(({ type }) => type));
    const catalog = await catalogFor(backend, caller, types);
    return await work({ ...backend, catalog }, participants, input);
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof TemplateError)) throw error;
    const failure = withoutSecrets(
      error.message,
      participants.flatMap(({ after }) => after.revision.parameters),
    );
    const stackIds = participants.filter(({ before }) => before).map(({ stack }) => stack.id);
    return { failure, stackIds, stacks: [], placements: [], actions: [], writes: [] };
  }
}

/** Changes no stack. What is wrong with the templates fails the refactor, and not the call. */
export async function createStackRefactor(
  backend: Backend,
  input: CreateStackRefactorInput,
  caller: Caller,
): Promise<CreateStackRefactorOutput> {
  checkRequest(input);
  const { writes, ...content } = await contentOf(backend, input, caller);
  const place = { account: caller.account, region: caller.region };
  const refactor = {
    id: backend.entropy.uuid(),
    version: 1,
    place,
    description: input.Description,
    ...content,
  };
  await backend.store.commit([put('refactors', refactor), ...writes]);
  return { StackRefactorId: refactor.id };
}
