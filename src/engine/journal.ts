import type { Event } from '../model/event.ts';
import { put, remove, type Rows, type Table, type Write } from '../model/store.ts';
import { merged } from '../template/json.ts';
import type { AnswerTo, Call, RequestOf, Topic } from './questions.ts';

interface Timer {
  readonly time: number;
  fire(): void;
}

/** Collects what the engine decides in one turn: rows to write, calls to make, and times to wake at. */
export class Journal {
  /** By table, then by id. */
  private writes = new Map<Table, Map<string, Write>>();
  private events: Write[] = [];
  private calls: Call[] = [];
  private answers: (() => void)[] = [];
  private timers: Timer[] = [];

  constructor(public now: number) {}

  get hasWrites(): boolean {
    return this.events.length > 0 || [...this.writes.values()].some(({ size }) => size > 0);
  }

  get hasAnswers(): boolean {
    return this.answers.length > 0;
  }

  get nextTimer(): number | undefined {
    return this.timers.length === 0 ? undefined : Math.min(...this.timers.map(({ time }) => time));
  }

  /** Whether this turn has changed a row, so that a copy read before it is stale. */
  hasWritten(table: Table, id: string): boolean {
    return this.writesTo(table).has(id);
  }

  insert<T extends Table>(table: T, fields: Omit<Rows[T], 'version'>): Rows[T] {
    const row = merged(fields, { version: 1 }) as Rows[T];
    this.writesTo(table).set(row.id, put(table, row));
    return row;
  }

  /** Several changes to one row in one turn make one write. */
  update<T extends Table>(table: T, row: Rows[T], changes: Partial<Rows[T]>): Rows[T] {
    const writes = this.writesTo(table);
    const changed: Rows[T] & { version: number } = merged(row, changes);
    changed.version = writes.get(row.id)?.row.version ?? row.version + 1;
    writes.set(row.id, put(table, changed));
    return changed;
  }

  remove<T extends Table>(table: T, row: Rows[T]): void {
    const writes = this.writesTo(table);
    const unwritten = writes.get(row.id)?.row;
    const version = unwritten ? unwritten.version - 1 : row.version;
    if (version === 0) writes.delete(row.id);
    else writes.set(row.id, remove(table, { ...row, version }));
  }

  /** Takes a write that was decided elsewhere, version and all. */
  write(write: Write): void {
    if (write.table === 'events') this.events.push(write);
    else this.writesTo(write.table).set(write.row.id, write);
  }

  report(event: Event): void {
    this.events.push(put('events', event));
  }

  /** The call is made only once this turn's writes are committed. */
  ask<T extends Topic>(topic: T, request: RequestOf<T>, then: (answer: AnswerTo<T>) => void): void {
    const call: Call<T> = { topic, request, deliver: (answer) => void this.answers.push(() => then(answer)) };
    this.calls.push(call as unknown as Call);
  }

  /** Timers live in memory. Whatever must survive a restart keeps its time in a row, and sets one again. */
  at(time: number, fire: () => void): void {
    this.timers.push({ time, fire });
  }

  /** Acts on the answers that have come and the timers that are due. */
  beginTurn(now: number): void {
    this.now = now;
    const due = this.timers.filter(({ time }) => time <= now);
    this.timers = this.timers.filter(({ time }) => time > now);
    for (const act of this.answers.splice(0)) act();
    for (const timer of due) timer.fire();
  }

  endTurn(): { writes: Write[]; calls: Call[] } {
    const rows: Write[] = [];
    for (const writes of this.writes.values()) for (const write of writes.values()) rows.push(write);
    const decided = { writes: rows.concat(this.events), calls: this.calls };
    this.writes = new Map();
    this.events = [];
    this.calls = [];
    return decided;
  }

  private writesTo(table: Table): Map<string, Write> {
    let writes = this.writes.get(table);
    if (!writes) this.writes.set(table, (writes = new Map<string, Write>()));
    return writes;
  }
}
