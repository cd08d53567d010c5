import type { Event } from '../model/event.ts';
import type { Page, PageRequest } from '../model/store.ts';
import { pack, unpack, type Chunk } from './event-packing.ts';
import type { Log } from './log.ts';

const CHUNK_SIZE = 100;

const INSERT = 'INSERT INTO events (stackId, body) VALUES (?, ?)';
const AFTER = 'SELECT seq, body FROM events WHERE stackId = ? AND seq >= ? ORDER BY seq LIMIT 1';
const BEFORE = 'SELECT seq, body FROM events WHERE stackId = ? AND seq <= ? ORDER BY seq DESC LIMIT 1';

/** A stack's events, stored many to a row. They are most of what is written, and are only ever listed. */
export class EventChunks {
  private readonly unwritten = new Map<string, Event[]>();

  constructor(private readonly log: Log) {}

  get isFlushed(): boolean {
    return this.unwritten.size === 0;
  }

  append(event: Event): void {
    const events = this.unwritten.get(event.stackId);
    if (events) events.push(event);
    else this.unwritten.set(event.stackId, [event]);
  }

  /** To be called within a write. */
  flush(): void {
    for (const [stackId, events] of this.unwritten) {
      for (let from = 0; from < events.length; from += CHUNK_SIZE) {
        this.log.statement(INSERT).run(stackId, JSON.stringify(pack(events.slice(from, from + CHUNK_SIZE))));
      }
    }
    this.forget();
  }

  forget(): void {
    this.unwritten.clear();
  }

  page(stackId: string, { limit, newestFirst = false, after }: PageRequest): Page<Event> {
    const rows: Event[] = [];
    let last: number | undefined;
    for (const [position, event] of this.walk(stackId, newestFirst, after)) {
      if (rows.length === limit) return { rows, next: last };
      rows.push(event);
      last = position;
    }
    return { rows };
  }

  /** Each event with its position, which is made of its chunk's number and its place in the chunk. */
  private *walk(stackId: string, newestFirst: boolean, after?: number): Generator<[number, Event]> {
    const direction = newestFirst ? -1 : 1;
    const start = after ?? (newestFirst ? Number.MAX_SAFE_INTEGER : 0);
    const statement = this.log.statement(newestFirst ? BEFORE : AFTER);
    let found = statement.get(stackId, Math.floor(start / CHUNK_SIZE));
    while (found) {
      const seq = Number(found.seq);
      const events = unpack(stackId, JSON.parse(String(found.body)) as Chunk);
      const placed = events.map((event, at): [number, Event] => [seq * CHUNK_SIZE + at, event]);
      if (newestFirst) placed.reverse();
      yield* placed.filter(([position]) => (position - start) * direction > 0);
      found = statement.get(stackId, seq + direction);
    }
  }
}
