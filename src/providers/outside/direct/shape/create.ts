import assert from 'node:assert';
import type { CreateRequest, Failed, Made, Pending, Progress } from '../../../../model/provider.ts';
import type { JsonObject } from '../../../../template/json.ts';
import { CallError, failureCode, failureOf, isCloudError } from '../../aws.ts';
import { isInDoubt } from '../../back-off.ts';
import { CONSISTENCY_BOUNDS, identityOf, isMissing, look, type Attempt } from './attempt.ts';
import { converge } from './converge.ts';
import type { Creation } from './definition.ts';
import { hasRoomForMark, isMarked, MARK, wantedTags, withMark } from './tags.ts';

const MOST_LOST_CALLS = 2;
/** Two searches must fit into the ten minutes that a create may take. */
const LONG_SEARCH_MS = 4 * 60_000;

/** What this process knows about creates under way. A crash forgets it, which is how a crash is noticed. */
export class Creates {
  /** The tokens of those, and of tracked updates, that have certainly done nothing yet. */
  readonly untried = new Set<string>();
  /** The names being taken now. Many creates overwrite, so two must not both find one name free. */
  readonly names = new Set<string>();
}

class TagsNotYetKnown extends CallError {
  constructor(id: string) {
    super('ResourceConflict', `${id} exists, but its tags cannot be read to tell who made it.`);
  }
}

/** A name is taken by something so new that its mark may not show yet. */
class NotYetMarked extends CallError {}

function taken({ facts }: Attempt, id: string): CallError {
  return new CallError(
    'AlreadyExists',
    `Resource of type '${facts.type}' with identifier '${id}' already exists.`,
  );
}

/** The resource that an earlier attempt made, if any. It fails where a stranger's has the name. */
async function findOurs(
  attempt: Attempt,
  creation: Creation<JsonObject>,
  mayHaveMade: boolean,
): Promise<string | undefined> {
  const { definition } = attempt;
  const { recovery } = definition;
  if (recovery.by === 'repeat') return undefined;
  if (recovery.by === 'search') return mayHaveMade ? recovery.find(creation) : undefined;
  const id = await recovery.id(creation);
  if (id === undefined) return undefined;
  const target = { ...attempt.scope, id, declared: creation.properties };
  const found = await look(definition, target);
  if (!found) return undefined;
  const reading = recovery.by === 'name-and-tag' ? definition.tags?.read({ ...target, found }) : undefined;
  const tags = await reading?.catch((error: unknown) => {
    throw isMissing(definition, error) ? new TagsNotYetKnown(id) : error;
  });
  const isLikeOurs = recovery.by === 'name' && (recovery.resembles?.(creation, found) ?? true);
  if (tags ? tags.get(MARK) === creation.token : mayHaveMade && isLikeOurs) return id;
  const refusal = taken(attempt, id);
  const isNew = found.createdAt !== undefined && attempt.now() - found.createdAt < CONSISTENCY_BOUNDS.briefly;
  throw isNew && !tags?.has(MARK) ? new NotYetMarked(refusal.failure, refusal.message) : refusal;
}

/** A search found nothing, but the call may have been sent. To send another too soon could make a second resource. */
function outwaitSearch(
  attempt: Attempt,
  { token }: Creation<JsonObject>,
  { untried }: Creates,
): Pending | Failed {
  const {
    memory,
    definition: { recovery },
  } = attempt;
  memory.soughtSince ??= attempt.now();
  const isSafeToRepeat = recovery.by === 'search' && recovery.sendsToken;
  const bound = attempt.timing.mayLag ? LONG_SEARCH_MS : CONSISTENCY_BOUNDS.briefly;
  if (!isSafeToRepeat && attempt.now() - memory.soughtSince < bound)
    return attempt.pause('an earlier call may have made it');
  const { lostCalls = [] } = memory;
  if (lostCalls.length >= MOST_LOST_CALLS)
    return { status: 'failed', code: 'GeneralServiceException', message: lostCalls.at(-1) ?? '' };
  memory.soughtSince = undefined;
  untried.add(token);
  return attempt.record();
}

/** The identifier, or what to answer until there is one. */
async function make(
  attempt: Attempt,
  creation: Creation<JsonObject>,
  creates: Creates,
): Promise<string | Pending | Failed> {
  const { definition, memory } = attempt;
  const { untried } = creates;
  const { by } = definition.recovery;
  const wasUntried = untried.delete(creation.token) || !memory.claimed;
  const ours = await findOurs(attempt, creation, !wasUntried);
  if (ours !== undefined) return ours;
  if (by === 'search' && !wasUntried) return outwaitSearch(attempt, creation, creates);
  if ((by === 'name' || by === 'search') && !memory.claimed) {
    memory.claimed = true;
    untried.add(creation.token);
    return attempt.record();
  }
  try {
    const id = await definition.create(creation);
    if (id) return id;
    throw new CallError('GeneralServiceException', 'The service did not say what it made.');
  } catch (error) {
    if (!isCloudError(error)) throw error;
    if (by === 'search' && isInDoubt(error)) {
      memory.lostCalls = [...(memory.lostCalls ?? []), failureOf(error).message];
      return attempt.record();
    }
    // The handle repeats a call whose answer was lost, and the repeat then meets what the first one made.
    const mayBeOurs =
      isInDoubt(error) ||
      (by === 'name-and-tag' && ['AlreadyExists', 'ResourceConflict'].includes(failureCode(error)));
    const made = mayBeOurs ? await findOurs(attempt, creation, true) : undefined;
    if (made !== undefined) return made;
    if (memory.claimed && !mayBeOurs && definition.passes?.(error)) untried.add(creation.token);
    throw error;
  }
}

async function makeAlone(
  attempt: Attempt,
  request: CreateRequest,
  creates: Creates,
): Promise<string | Pending | Failed> {
  const { definition, facts, scope } = attempt;
  const { properties, token, owner, place } = request;
  const wanted = wantedTags(properties, facts.tagging, owner);
  const tags = isMarked(definition) ? withMark(wanted, token) : wanted;
  const creation = { ...scope, properties, token, owner, tags };
  const name = facts.naming?.unique ? properties[facts.naming.property] : undefined;
  if (typeof name !== 'string') return make(attempt, creation, creates);
  const key = JSON.stringify([place, name, facts.naming?.within.map((each) => properties[each])]);
  if (creates.names.has(key)) throw taken(attempt, name);
  creates.names.add(key);
  try {
    return await make(attempt, creation, creates);
  } finally {
    creates.names.delete(key);
  }
}

async function proceed(attempt: Attempt, request: CreateRequest, creates: Creates): Promise<Progress<Made>> {
  const { memory, definition } = attempt;
  try {
    const { properties, token, owner } = request;
    if (memory.id === undefined) {
      const made = await makeAlone(attempt, request, creates);
      if (typeof made !== 'string') return made;
      memory.id = made;
      // The mark will give way to the last tag, and the id must be on record by then.
      if (!hasRoomForMark(wantedTags(properties, attempt.facts.tagging, owner))) return attempt.record();
    }
    const goal = {
      id: memory.id,
      properties,
      previous: {},
      token,
      owner,
      creating: true,
      rollingBack: false,
    };
    return await converge(attempt, goal);
  } catch (error) {
    const isAbsent = error instanceof CallError ? error.failure === 'NotFound' : isMissing(definition, error);
    const isNotYetVisible = memory.id !== undefined && isAbsent;
    if (error instanceof NotYetMarked) return attempt.afterError(error, 'briefly');
    return attempt.afterError(error, isNotYetVisible || error instanceof TagsNotYetKnown);
  }
}

export async function create(
  attempt: Attempt,
  request: CreateRequest,
  creates: Creates,
): Promise<Progress<Made>> {
  assert(attempt.definition.recovery.by !== 'name-and-tag' || attempt.definition.tags);
  const progress = await proceed(attempt, request, creates);
  const { id } = attempt.memory;
  if (id === undefined || progress.status === 'done') return progress;
  const identity = identityOf(id, attempt.found);
  return progress.status === 'failed' ? { ...progress, leftBehind: identity } : { ...progress, identity };
}
