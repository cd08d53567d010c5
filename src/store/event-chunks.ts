import type { Event } from '../model/event.ts';
import type { Page, PageRequest } from '../model/store.ts';
import { chunksOf } from './event-packing.ts';
import { pageOfEvents } from './event-paging.ts';
import type { Log } from './log.ts';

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
      for (const body of chunksOf(events)) this.log.statement(INSERT).run(stackId, body);
    }
    this.forget();
  }

  forget(): void {
    this.unwritten.clear();
  }

  page(stackId: string, request: PageRequest): Promise<Page<Event>> {
    return pageOfEvents(stackId, request, async (from, newestFirst) => {
      const found = this.log.statement(newestFirst ? BEFORE : AFTER).all(stackId, from);
      return found.map(({ seq, body }) => ({ seq: Number(seq), body: String(body) }));
    });
  }
}
