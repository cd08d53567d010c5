import { newJob } from '../../model/job.ts';
import { revised } from '../../model/row.ts';
import { ApiError } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { put, remove } from '../../model/store.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import type { Backend } from '../backend.ts';
import { announcementOf } from './announce.ts';
import { detectStackDrift } from './detect.ts';

/** Where stacks would be due more often than this, several are checked together. */
const SHORTEST_GAP_MS = 1000;
const MOST_STACKS_TOGETHER = 20;
/** So many take long to count, so that is done only at the start of each round. */
const MANY_STACKS = 2000;

/** Makes sure of the schedule's job. It keeps its place and its time across restarts, unless the period is new. */
export async function startDriftSchedule({ store, runtime }: Backend, everyMs: number): Promise<void> {
  const fresh = newJob('drift-schedule', 'all', { state: { everyMs } });
  const job = await store.get('jobs', fresh.id);
  if (job?.state?.everyMs !== everyMs)
    await store.commit([
      put('jobs', job ? revised(job, { state: { ...job.state, everyMs }, dueAt: undefined }) : fresh),
    ]);
  runtime.jobs.wake(fresh.id);
}

/** The id of the detection, unless the stack is in no state to be checked. */
async function detect(backend: Backend, stack: Stack): Promise<string | undefined> {
  try {
    const caller = { ...stack.place, accessKeyId: '' };
    return (await detectStackDrift(backend, { StackName: stack.id }, caller)).StackDriftDetectionId;
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  }
}

async function check(backend: Backend, advance: Advance, stack: Stack): Promise<void> {
  const { store, runtime, report } = backend;
  const watch = await store.get('driftWatches', stack.id);
  if (stack.status === 'DELETE_COMPLETE') return watch && advance.commit([remove('driftWatches', watch)]);
  const detectionId = await detect(backend, stack);
  const detection = detectionId === undefined ? undefined : await store.get('driftDetections', detectionId);
  // An update that began during the check would be taken for drift.
  const isUndisturbed = (await store.get('stacks', stack.id))?.lastOperation?.id === stack.lastOperation?.id;
  if (!detection || !isUndisturbed) return;
  report?.('drift-check');
  const [before, status] = [watch?.status ?? 'NOT_CHECKED', detection.stackStatus];
  if (status === before) return;
  const noted = put('driftWatches', { id: stack.id, version: (watch?.version ?? 0) + 1, status });
  if (before === 'NOT_CHECKED' && status === 'IN_SYNC') return advance.commit([noted]);
  const job = backend.driftSchedule?.webhook && (await announcementOf(backend, stack, detection, before));
  await advance.commit(job ? [noted, put('jobs', job)] : [noted]);
  report?.('drift-change', `The drift status of ${stack.id} went from ${before} to ${status}.`);
  if (job) runtime.jobs.wake(job.id);
}

/** Checks the next stacks in the order of their creation, and then waits for their share of the period. */
export async function advanceDriftSchedule(backend: Backend, advance: Advance): Promise<Next> {
  const { store, clock, driftSchedule } = backend;
  if (!driftSchedule) return advance.finish();
  const { everyMs } = driftSchedule;
  const { state, dueAt = -Infinity } = advance.job;
  const startedAt = clock.now();
  const after = typeof state?.after === 'number' ? state.after : undefined;
  const counted = after === undefined ? 0 : Number(state?.count ?? 0);
  const count = counted >= MANY_STACKS ? counted : await store.count('stacks', {});
  const gapMs = everyMs / Math.max(count, 1);
  const limit = Math.min(Math.ceil(SHORTEST_GAP_MS / gapMs), MOST_STACKS_TOGETHER);
  const { rows, next = null } = await store.page('stacks', {}, { limit, after });
  for (const stack of rows) {
    advance.signal.throwIfAborted();
    await check(backend, advance, stack);
  }
  const shareMs = Math.ceil(gapMs * Math.max(rows.length, 1));
  // Time that was lost, as to a server that was down, is not made up for.
  const from = startedAt - dueAt < Math.min(shareMs, SHORTEST_GAP_MS) ? dueAt : startedAt;
  await advance.commit([], { state: { everyMs, after: next, count }, dueAt: from + shareMs });
  return {};
}
