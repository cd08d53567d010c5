import type { Message } from '../../model/message.ts';
import type { Notice } from '../../model/notice.ts';
import type { Operation } from '../../model/operation.ts';
import { LOOKUPS, type Store, type Write } from '../../model/store.ts';
import type { WorkId } from '../../model/work.ts';

function rootOperationsIn(writes: readonly Write[]): Operation[] {
  return writes
    .filter(({ table, remove }) => table === 'operations' && !remove)
    .map(({ row }) => row as Operation)
    .filter(({ nested }) => !nested);
}

/** The stacks and jobs to which a batch gives work, but for the one on whose behalf it is written. */
export function workGivenBy(writes: readonly Write[], own: WorkId | undefined): WorkId[] {
  const stacks = rootOperationsIn(writes)
    .filter((operation) => LOOKUPS.operations.unfinished(operation) !== undefined)
    .map(({ stackId }): WorkId => `stack:${stackId}`);
  const jobs = writes
    .filter(({ table, remove }) => table === 'jobs' && !remove)
    .map(({ row }): WorkId => `job:${row.id}`);
  const publishers = writes
    .filter(({ table, remove }) => table === 'notices' && !remove)
    .map(({ row }): WorkId => `job:${(row as Notice).jobId}`);
  return [...stacks, ...jobs, ...publishers].filter((workId) => workId !== own);
}

async function driverOf(store: Store, stackId: string): Promise<WorkId> {
  const stack = await store.get('stacks', stackId);
  if (stack?.parentId === undefined || !stack.lastOperation) return `stack:${stackId}`;
  const operation = await store.get('operations', stack.lastOperation.id);
  return operation?.nested ? driverOf(store, stack.parentId) : `stack:${stackId}`;
}

/** The stacks whose drivers must read the messages in a batch. */
export function readersOf(store: Store, writes: readonly Write[]): Promise<WorkId[]> {
  const posted = writes.filter(({ table, remove }) => table === 'messages' && !remove);
  return Promise.all(posted.map(({ row }) => driverOf(store, (row as Message).stackId)));
}

export function stacksEndedBy(writes: readonly Write[]): string[] {
  return rootOperationsIn(writes)
    .filter(({ phase }) => phase === 'done')
    .map(({ stackId }) => stackId);
}
