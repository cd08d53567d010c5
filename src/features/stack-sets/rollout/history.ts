import type { SetOperation } from '../../../model/stack-set.ts';
import { remove, type Write } from '../../../model/store.ts';
import type { Backend } from '../../backend.ts';

const OPERATIONS_ALWAYS_KEPT = 100;
const KEPT_FOR_MS = 90 * 24 * 3_600_000;
const TASKS_REMOVED_AT_ONCE = 1000;

/** Definitions follow each other, so one that the next operation has left is used by nothing later. */
async function lastWrites({ store }: Backend, oldest: SetOperation, next: SetOperation): Promise<Write[]> {
  const selection = await store.get('setSelections', oldest.id);
  const isLeft = oldest.definitionId !== next.definitionId;
  const definition = isLeft ? await store.get('setDefinitions', oldest.definitionId) : undefined;
  return [
    remove('setOperations', oldest),
    ...(selection ? [remove('setSelections', selection)] : []),
    ...(definition ? [remove('setDefinitions', definition)] : []),
  ];
}

/** One batch that forgets a set's oldest operation, or nothing if that is still kept. The set must be idle. */
export async function forgettingWrites(backend: Backend, setId: string): Promise<Write[]> {
  const { store, clock } = backend;
  const [oldest, next] = (await store.page('setOperations', { setId }, { limit: 2 })).rows;
  if (!next || oldest?.endedAt === undefined || clock.now() - oldest.endedAt < KEPT_FOR_MS) return [];
  if ((await store.count('setOperations', { setId })) <= OPERATIONS_ALWAYS_KEPT) return [];
  const tasks = await store.page('setTasks', { operation: oldest.id }, { limit: TASKS_REMOVED_AT_ONCE });
  if (tasks.rows.length === 0) return lastWrites(backend, oldest, next);
  return tasks.rows.map((task) => remove('setTasks', task));
}
