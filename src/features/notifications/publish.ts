import assert from 'node:assert';
import { remove } from '../../model/store.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import { readLastOperation } from '../../runtime/records.ts';
import type { Backend } from '../backend.ts';
import { SUBJECT } from './message.ts';

const NOTICES_IN_ONE_ADVANCE = 100;
const RETRY_DELAYS_MS = [1000, 5000, 30_000, 120_000, 600_000];

/** Tries again later, or gives up what is waiting. The stack is never told either way. */
async function fail({ store, clock, report }: Backend, advance: Advance, problem: string): Promise<Next> {
  const { id, subjectId, state } = advance.job;
  const [stackId, topicArn] = subjectId.split(' ');
  const failures = Number(state?.failures ?? 0);
  const delay = RETRY_DELAYS_MS[failures];
  const dropped = delay === undefined ? await store.find('notices', { jobId: id }) : [];
  const outcome = delay === undefined ? `${dropped.length} are dropped` : 'They will be tried again';
  report?.('notification-failure', `Events of ${stackId} did not reach ${topicArn}. ${outcome}. ${problem}`);
  if (delay === undefined) {
    const removals = dropped.map((notice) => remove('notices', notice));
    await advance.commit(removals, { state: undefined });
  } else {
    await advance.commit([], { state: { failures: failures + 1 }, dueAt: clock.now() + delay });
  }
  return { again: true };
}

/** Publishes one stack's events to one topic, in order. A notice is removed only after the topic has taken it. */
export async function publishNotices(backend: Backend, advance: Advance): Promise<Next> {
  const { store, functions } = backend;
  const [stackId = '', topicArn = ''] = advance.job.subjectId.split(' ');
  // It is read first, since an operation's last notices are committed with its end.
  const last = await readLastOperation(store, stackId);
  const { rows } = await store.page('notices', { jobId: advance.job.id }, { limit: NOTICES_IN_ONE_ADVANCE });
  if (rows.length === 0)
    return !last || last.operation.phase === 'done' ? advance.finish() : { stacks: [stackId] };
  assert(last && functions?.publish !== undefined, 'only a stack on an outside cloud has notices');
  await store.synced();
  for (const notice of rows) {
    advance.signal.throwIfAborted();
    const publishing = functions.publish(last.stack.place, topicArn, SUBJECT, notice.message);
    const failure = await advance.unlessStopped(publishing);
    if (failure) return fail(backend, advance, failure.error);
    // Its own version guards it. Through the job's, a new operation would have it published twice.
    await store.commit([remove('notices', notice)]);
    if (advance.job.state) await advance.commit([], { state: undefined });
  }
  return { again: true };
}
