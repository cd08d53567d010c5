import type { Event } from '../../model/event.ts';
import { newJob } from '../../model/job.ts';
import { revised } from '../../model/row.ts';
import type { Stack } from '../../model/stack.ts';
import { put, type Rows, type Store, type Table, type Write } from '../../model/store.ts';
import { BoundedCache } from '../../runtime/bounded-cache.ts';
import { readLastOperation } from '../../runtime/records.ts';
import { withCommit } from '../../runtime/with-commit.ts';
import { messageOf } from './message.ts';

const CACHED_REVISIONS = 1000;

/** A row as it will be once the batch is committed. */
async function rowAfter<T extends Table>(
  store: Store,
  writes: readonly Write[],
  table: T,
  id: string,
): Promise<Rows[T] | undefined> {
  const written = writes.find((write) => write.table === table && write.row.id === id);
  return (written?.row as Rows[T] | undefined) ?? store.get(table, id);
}

function eventsByStack(writes: readonly Write[]): Map<string, Event[]> {
  const grouped = new Map<string, Event[]>();
  for (const write of writes) {
    if (write.table !== 'events') continue;
    const event = write.row as Event;
    const events = grouped.get(event.stackId) ?? [];
    events.push(event);
    grouped.set(event.stackId, events);
  }
  return grouped;
}

async function noticeWrites(
  store: Store,
  stack: Stack,
  topicArn: string,
  events: readonly Event[],
): Promise<{ jobId: string; writes: Write[] }> {
  const fresh = newJob('notification', `${stack.id} ${topicArn}`);
  const jobId = fresh.id;
  const notices = events.map((event) =>
    put('notices', { id: `${event.id} ${jobId}`, version: 1, jobId, message: messageOf(event, stack) }),
  );
  const job = await store.get('jobs', jobId);
  if (!job) return { jobId, writes: [put('jobs', fresh), ...notices] };
  // A job ends only between operations. Only then must its row be written, to keep it from ending just now.
  const last = await readLastOperation(store, stack.id);
  const mayEnd = !last || last.operation.phase === 'done';
  return { jobId, writes: mayEnd ? [put('jobs', revised(job, {})), ...notices] : notices };
}

/** A store that adds to each batch a notice of its events for each of their stacks' topics, so that a crash loses none. */
export function withOutbox(store: Store, wake: (jobId: string) => void): Store {
  const topicsByRevision = new BoundedCache<readonly string[]>(CACHED_REVISIONS);
  const topicsOf = async (revisionId: string, writes: readonly Write[]): Promise<readonly string[]> => {
    const cached = topicsByRevision.get(revisionId);
    if (cached) return cached;
    const topics = [
      ...new Set((await rowAfter(store, writes, 'revisions', revisionId))?.stack.notificationArns),
    ];
    topicsByRevision.set(revisionId, topics, 1);
    return topics;
  };

  return withCommit(store, async (writes) => {
    const additions: { jobId: string; writes: Write[] }[] = [];
    for (const [stackId, events] of eventsByStack(writes)) {
      const stack = await rowAfter(store, writes, 'stacks', stackId);
      if (stack?.revisionId === undefined) continue;
      for (const topicArn of await topicsOf(stack.revisionId, writes))
        additions.push(await noticeWrites(store, stack, topicArn, events));
    }
    await store.commit(
      additions.length === 0 ? writes : [...writes, ...additions.flatMap((each) => each.writes)],
    );
    for (const { jobId } of additions) wake(jobId);
  });
}
