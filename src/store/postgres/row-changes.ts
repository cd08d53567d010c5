import type { Event } from '../../model/event.ts';
import type { Row } from '../../model/row.ts';
import { LOOKUPS, type Table, type Write } from '../../model/store.ts';
import { grouped } from '../../plan/grouped.ts';
import { chunksOf } from '../event-packing.ts';
import type { Change } from './database.ts';
import { indexable } from './text.ts';

/** The rows as one array for each column, so that one statement serves any number of them. */
function columnsOf(
  table: Table,
  rows: readonly Row[],
): { names: string[]; source: string; values: unknown[] } {
  const lookups = Object.entries(LOOKUPS[table]) as [string, (row: Row) => string | undefined][];
  const names = ['id', 'version', 'body', ...lookups.map(([name]) => name)];
  const arrays = names.map((name, at) => `$${at + 1}::${name === 'version' ? 'integer' : 'text'}[]`);
  const valuesOf = (lookup: (row: Row) => string | undefined): (string | null)[] =>
    rows.map(lookup).map((value) => (value === undefined ? null : indexable(value)));
  return {
    names,
    source: `unnest(${arrays.join(', ')}) AS given (${names.join(', ')})`,
    values: [
      valuesOf(({ id }) => id),
      rows.map(({ version }) => version),
      rows.map((row) => JSON.stringify(row)),
      ...lookups.map(([, lookup]) => valuesOf(lookup)),
    ],
  };
}

function removal(table: Table, rows: readonly Row[]): Change {
  return {
    sql: `DELETE FROM ${table} stored USING unnest($1::text[], $2::integer[]) AS given (id, version)
      WHERE stored.id = given.id AND stored.version = given.version RETURNING 1`,
    values: [rows.map(({ id }) => indexable(id)), rows.map(({ version }) => version)],
    expected: rows.length,
  };
}

function update(table: Table, rows: readonly Row[]): Change {
  const { names, source, values } = columnsOf(table, rows);
  const assignments = names.slice(1).map((name) => `${name} = given.${name}`);
  return {
    sql: `UPDATE ${table} stored SET ${assignments.join(', ')} FROM ${source}
      WHERE stored.id = given.id AND stored.version = given.version - 1 RETURNING 1`,
    values,
    expected: rows.length,
  };
}

function insertion(table: Table, rows: readonly Row[]): Change {
  const { names, source, values } = columnsOf(table, rows);
  return { sql: `INSERT INTO ${table} (${names.join(', ')}) SELECT * FROM ${source} RETURNING 1`, values };
}

function eventInsertion(events: readonly Event[]): Change {
  const chunks = [...grouped(events, ({ stackId }) => stackId)].flatMap(([stackId, own]) =>
    chunksOf(own).map((body) => ({ stackId, body })),
  );
  return {
    sql: 'INSERT INTO events (stackId, body) SELECT * FROM unnest($1::text[], $2::text[]) RETURNING 1',
    values: [chunks.map(({ stackId }) => indexable(stackId)), chunks.map(({ body }) => body)],
  };
}

/**
 * Tables come in one order, so that batches seldom deadlock. Within each, a unique name is given up before it
 * is taken. Events come last: they are numbered while their operation's row is locked, and so in order.
 */
export function changesFor(writes: readonly Write[]): Change[] {
  const byTable = grouped(writes, ({ table }) => table);
  const events = byTable.get('events')?.map(({ row }) => row as Event);
  byTable.delete('events');
  const changes: Change[] = [];
  for (const table of [...byTable.keys()].sort()) {
    const kinds = grouped(byTable.get(table) ?? [], ({ row, remove }) => {
      if (remove) return removal;
      return row.version === 1 ? insertion : update;
    });
    for (const changeOf of [removal, update, insertion]) {
      const rows = kinds.get(changeOf)?.map(({ row }) => row);
      if (rows) changes.push(changeOf(table, rows));
    }
  }
  return events ? [...changes, eventInsertion(events)] : changes;
}
