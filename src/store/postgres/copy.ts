import type { Client } from 'pg';
import { LOOKUPS } from '../../model/store.ts';
import type { Log } from '../log.ts';
import { UnusableStore } from '../open.ts';
import type { SqlValue } from '../sqlite-driver.ts';
import { pathOf } from './cloud-store.ts';
import type { Database } from './database.ts';
import { indexable, withoutNul } from './text.ts';

const CLOUD = 'cloudItems';
const TABLES = [...Object.keys(LOOKUPS), CLOUD];
const ROWS_PER_STATEMENT = 500;
const BYTES_PER_STATEMENT = 8_000_000;

type StoredRow = Record<string, SqlValue>;

/** The driver ends a text at its first NUL, so text is read as bytes. */
function* rowsOf(log: Log, table: string): Generator<StoredRow> {
  const columns = log.statement(`PRAGMA table_info(${table})`).all();
  const texts = columns.filter(({ type }) => type === 'TEXT').map(({ name }) => String(name));
  const selected = columns.map(({ name, type }) =>
    type === 'TEXT' ? `CAST(${String(name)} || '.' AS BLOB) AS ${String(name)}` : String(name),
  );
  const next = log.statement(
    `SELECT rowid AS position, ${selected.join(', ')} FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT 1`,
  );
  for (let found = next.get(0); found; found = next.get(found.position ?? null)) {
    const { position: _, ...row } = found;
    for (const name of texts) {
      const bytes = row[name];
      // The dot keeps an empty text from being read as NULL.
      if (bytes instanceof Uint8Array) row[name] = Buffer.from(bytes).toString().slice(0, -1);
    }
    yield row;
  }
}

function forPostgres(table: string, row: StoredRow): StoredRow {
  if (table === CLOUD) {
    const [space, key] = [row.space as string, row.key as string];
    return { ...row, path: pathOf(space, key), space: withoutNul(space), key: withoutNul(key) };
  }
  const entries = Object.entries(row).map(([name, value]): [string, SqlValue] => [
    name,
    typeof value === 'string' && name !== 'body' ? indexable(value) : value,
  ]);
  return Object.fromEntries(entries);
}

function sizeOf(row: StoredRow): number {
  return Object.values(row).reduce<number>(
    (size, value) => size + (typeof value === 'number' ? 0 : (value?.length ?? 0)),
    0,
  );
}

async function insert(client: Client, table: string, rows: readonly StoredRow[]): Promise<void> {
  if (!rows[0]) return;
  const values: SqlValue[] = [];
  const tuples = rows.map((row) => Object.values(row).map((value) => `$${values.push(value)}`));
  const list = tuples.map((tuple) => `(${tuple.join(', ')})`).join(', ');
  await client.query(`INSERT INTO ${table} (${Object.keys(rows[0]).join(', ')}) VALUES ${list}`, values);
}

async function countIn(client: Client, table: string): Promise<number> {
  const { rows } = await client.query<{ total: string }>(`SELECT count(*) AS total FROM ${table}`);
  return Number(rows[0]?.total);
}

async function copyTable(log: Log, client: Client, table: string): Promise<number> {
  const rows: StoredRow[] = [];
  let bytes = 0;
  for (const row of rowsOf(log, table)) {
    bytes += sizeOf(row);
    rows.push(forPostgres(table, row));
    if (rows.length < ROWS_PER_STATEMENT && bytes < BYTES_PER_STATEMENT) continue;
    await insert(client, table, rows.splice(0));
    bytes = 0;
  }
  await insert(client, table, rows);
  if (table !== CLOUD)
    await client.query(`SELECT setval(pg_get_serial_sequence('${table}', 'seq'), max(seq)) FROM ${table}`);
  const expected = Number(log.statement(`SELECT count(*) AS total FROM ${table}`).get()?.total);
  const copied = await countIn(client, table);
  if (copied !== expected) throw new Error(`${copied} of the ${expected} rows of ${table} arrived`);
  return copied;
}

async function checkEmpty(client: Client, address: string): Promise<void> {
  // A server that has merely been started has recorded which cloud it was for, and no more.
  await client.query(`DELETE FROM ${CLOUD} WHERE space = 'formwork'`);
  for (const table of TABLES) {
    if ((await countIn(client, table)) === 0) continue;
    throw new UnusableStore(
      `The database at ${address} already holds a store, which was left as it is. Copy into an empty one.`,
    );
  }
}

/** Copies every row, with its place in every listing, in one transaction. Returns how many each table has. */
export async function copyStore(log: Log, database: Database): Promise<Map<string, number>> {
  const client = await database.connect();
  try {
    await client.query('BEGIN');
    await checkEmpty(client, database.address);
    const counts = new Map<string, number>();
    for (const table of TABLES) counts.set(table, await copyTable(log, client, table));
    await client.query(`COMMIT; ANALYZE ${TABLES.join(', ')}`);
    return counts;
  } finally {
    await client.end();
  }
}
