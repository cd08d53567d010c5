import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { placeKey } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { stackDriftInformation } from '../drift/results.ts';
import { invalid } from '../requests/refusals.ts';
import { findStack } from '../stacks/find.ts';
import { requireTexts } from './input.ts';
import { waitingIn, type Waiting } from './waiting.ts';

/** Small enough that other requests are answered between pages. */
const PAGE_SIZE = 500;
const MOST_STACKS_SURVEYED = 10_000;

export interface StackRow {
  readonly id: string;
  readonly name: string;
  readonly parentId?: string;
  readonly description?: string;
  readonly status: string;
  readonly changedAt: number;
  readonly drift: string;
  readonly driftCheckedAt?: number;
  readonly isProtected: boolean;
  readonly hasPolicy: boolean;
  readonly waiting?: Waiting;
}

export interface StackListRequest {
  /** Only these, whether or not they are deleted. */
  readonly ids?: readonly string[];
  readonly withDeleted?: boolean;
  readonly after?: number;
}

export async function rowOf(backend: Backend, stack: Stack): Promise<StackRow> {
  const { id, name, parentId, status, revisionId } = stack;
  const drift = await stackDriftInformation(backend, stack);
  const revision = revisionId === undefined ? undefined : await backend.revisions.revision(revisionId);
  return {
    id,
    name,
    parentId,
    description: revision?.description,
    status,
    changedAt: stack.deletedAt ?? stack.updatedAt ?? stack.createdAt,
    drift: drift.StackDriftStatus ?? 'NOT_CHECKED',
    driftCheckedAt: drift.LastCheckTimestamp?.getTime(),
    isProtected: stack.terminationProtection,
    hasPolicy: stack.policy !== undefined,
    waiting: await waitingIn(backend, stack),
  };
}

export async function listStackRows(
  backend: Backend,
  { ids, withDeleted, after }: StackListRequest,
  caller: Caller,
): Promise<{ rows: StackRow[]; next?: number }> {
  const rowsOf = (stacks: readonly (Stack | undefined)[]): Promise<StackRow[]> =>
    Promise.all(stacks.filter((stack) => stack !== undefined).map((stack) => rowOf(backend, stack)));
  if (ids !== undefined) {
    const wanted = requireTexts(ids, 'ids');
    if (wanted.length > PAGE_SIZE) throw invalid(`Ask for at most ${PAGE_SIZE} stacks at once.`);
    return { rows: await rowsOf(await Promise.all(wanted.map((id) => findStack(backend, caller, id)))) };
  }
  if (after !== undefined && !Number.isSafeInteger(after)) throw invalid('after must be a whole number.');
  const filter = withDeleted ? { place: placeKey(caller) } : { livePlace: placeKey(caller) };
  const page = await backend.store.page('stacks', filter, { limit: PAGE_SIZE, newestFirst: true, after });
  return { rows: await rowsOf(page.rows), next: page.next };
}

/** The accounts and regions in which the newest stacks live. */
export async function listPlaces({ store }: Backend): Promise<{ places: (Place & { stacks: number })[] }> {
  const { rows } = await store.page('stacks', {}, { limit: MOST_STACKS_SURVEYED, newestFirst: true });
  const keys = new Map(rows.map(({ place }) => [placeKey(place), place]));
  const places = [];
  for (const [livePlace, { account, region }] of keys)
    places.push({ account, region, stacks: await store.count('stacks', { livePlace }) });
  return { places: places.filter(({ stacks }) => stacks > 0) };
}
