import type { Event } from '../model/event.ts';

/** An event's position rests on this, so it can never be lowered. */
export const CHUNK_SIZE = 100;

type Value = string | number | null;

/** One field of every event. Events repeat each other, so it holds each value once. */
interface Column {
  readonly values: readonly Value[];
  /** Each event's position in `values`. Absent where they all have the same value, or no two do. */
  readonly at?: readonly number[];
}

interface Columns {
  readonly count: number;
  readonly columns: Readonly<Record<string, Column>>;
}

/** As format 1 wrote it. A row gives the position of each field's value, or -1. */
interface Rows {
  readonly fields: readonly string[];
  readonly values: readonly Value[];
  readonly rows: readonly (readonly number[])[];
}

type Chunk = Columns | Rows;

function columnOf(events: readonly Event[], field: keyof Event): Column | undefined {
  const all = events.map((event) => (event[field] ?? null) as Value);
  const [first = null] = all;
  if (all.every((value) => value === first)) return first === null ? undefined : { values: [first] };
  if (field === 'id') return { values: all };
  const values: Value[] = [];
  const positions = new Map<Value, number>();
  const at = all.map((value) => {
    let position = positions.get(value);
    if (position === undefined) positions.set(value, (position = values.push(value) - 1));
    return position;
  });
  return values.length === all.length ? { values } : { values, at };
}

function fieldsOf(events: readonly Event[]): Set<keyof Event> {
  const fields = new Set<string>();
  let previous: readonly string[] = [];
  for (const event of events) {
    const names = Object.keys(event);
    if (names.some((name, at) => name !== previous[at])) for (const name of names) fields.add(name);
    previous = names;
  }
  fields.delete('stackId');
  return fields as Set<keyof Event>;
}

function pack(events: readonly Event[]): Chunk {
  const columns: Record<string, Column> = {};
  for (const field of fieldsOf(events)) {
    const column = columnOf(events, field);
    if (column) columns[field] = column;
  }
  return { count: events.length, columns };
}

/** One stack's events, as the bodies of the rows that hold them. */
export function chunksOf(events: readonly Event[]): string[] {
  const bodies: string[] = [];
  for (let from = 0; from < events.length; from += CHUNK_SIZE)
    bodies.push(JSON.stringify(pack(events.slice(from, from + CHUNK_SIZE))));
  return bodies;
}

function asColumns({ fields, values, rows }: Rows): Columns {
  const columns = fields.map((field, index) => [field, { values, at: rows.map((row) => row[index]) }]);
  return { count: rows.length, columns: Object.fromEntries(columns) as Columns['columns'] };
}

export function unpack(stackId: string, body: string): Event[] {
  const chunk = JSON.parse(body) as Chunk;
  const { count, columns } = 'rows' in chunk ? asColumns(chunk) : chunk;
  const entries = Object.entries(columns);
  return Array.from({ length: count }, (_, index) => {
    const event: Record<string, Value | undefined> = { stackId };
    for (const [field, { values, at }] of entries)
      event[field] = values[at?.[index] ?? Math.min(index, values.length - 1)] ?? undefined;
    return event as unknown as Event;
  });
}
