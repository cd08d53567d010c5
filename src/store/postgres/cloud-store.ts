import type { CloudItem, CloudScan, CloudStore, CloudWrite } from '../../model/cloud-store.ts';
import type { Json } from '../../template/json.ts';
import type { Change, Database, Result } from './database.ts';
import { digestOf, withNul, withoutNul } from './text.ts';

const LAST_CHARACTER = '\u{10FFFF}';

/** The index holds only the beginning of each space and key, so each condition is put both ways. */
const SCAN = `SELECT key, version, value FROM cloudItems
  WHERE left(space, 200) = left($1, 200) AND space = $1
    AND left(key, 400) BETWEEN left($2, 400) AND left($3, 400) AND key >= $2 AND key < $3
    AND key IS DISTINCT FROM $4
  ORDER BY left(key, 400), key LIMIT $5`;
/** It hops through the index from one space to the next. Only spaces too long for the index are read whole. */
const SPACES = `WITH RECURSIVE hops (start) AS (
    SELECT min(left(space, 200)) FROM cloudItems WHERE left(space, 200) >= left($1, 200)
    UNION ALL SELECT (SELECT min(left(space, 200)) FROM cloudItems WHERE left(space, 200) > start)
      FROM hops WHERE start <= left($2, 200)
  ), found (space) AS (
    SELECT start FROM hops WHERE length(start) < 200
    UNION SELECT space FROM hops, cloudItems WHERE length(start) = 200 AND left(space, 200) = start
  )
  SELECT space FROM found WHERE space >= $1 AND space < $2 ORDER BY space`;

/** Bytes come back as hexadecimal text, and a large object's would be longer than any string can be. */
const PIECE_BYTES = 2 ** 22;
const PIECES = `SELECT substring(bytes FROM start FOR ${PIECE_BYTES}) AS piece
  FROM cloudItems, generate_series(1, greatest(length(bytes), 1), ${PIECE_BYTES}) AS start WHERE path = $1`;

/** An array would travel as text too, so the bytes of all the writes go end to end, and are cut apart here. */
const GIVEN = `(SELECT *, substring($8::bytea FROM start FOR size) AS bytes
  FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[], $5::text[], $6::integer[], $7::integer[])
    AS listed (path, version, space, key, value, start, size)) AS given`;
const INSERT = `INSERT INTO cloudItems AS stored (path, space, key, version, value, bytes)
  SELECT path, space, key, 1, value, bytes FROM ${GIVEN}`;
const IS_GIVEN = 'stored.path = given.path';
const AT_VERSION = `${IS_GIVEN} AND stored.version = given.version`;

const KINDS = {
  insert: { sql: `${INSERT} RETURNING 1` },
  overwrite: {
    sql: `${INSERT} ON CONFLICT (path)
      DO UPDATE SET version = stored.version + 1, value = excluded.value, bytes = excluded.bytes RETURNING 1`,
  },
  update: {
    sql: `UPDATE cloudItems stored SET version = stored.version + 1, value = given.value, bytes = given.bytes
      FROM ${GIVEN} WHERE ${AT_VERSION} RETURNING 1`,
    touches: 1,
  },
  discard: { sql: `DELETE FROM cloudItems stored USING ${GIVEN} WHERE ${IS_GIVEN} RETURNING 1` },
  remove: { sql: `DELETE FROM cloudItems stored USING ${GIVEN} WHERE ${AT_VERSION} RETURNING 1`, touches: 1 },
  requireAbsent: { sql: `SELECT 1 FROM cloudItems stored, ${GIVEN} WHERE ${IS_GIVEN}`, touches: 0 },
} satisfies Record<string, Kind>;

interface Kind {
  readonly sql: string;
  /** How many rows it must touch for each write, where that matters. */
  readonly touches?: number;
}

export function pathOf(space: string, key: string): string {
  return digestOf(JSON.stringify([space, key]));
}

function kindOf({ expectedVersion, value }: CloudWrite): Kind {
  if (expectedVersion === undefined) return value === undefined ? KINDS.discard : KINDS.overwrite;
  if (expectedVersion === 0) return value === undefined ? KINDS.requireAbsent : KINDS.insert;
  return value === undefined ? KINDS.remove : KINDS.update;
}

function changeOf({ sql, touches }: Kind, writes: readonly CloudWrite[]): Change {
  const starts = [1];
  for (const { bytes } of writes) starts.push((starts.at(-1) ?? 1) + (bytes?.length ?? 0));
  const values = [
    writes.map(({ space, key }) => pathOf(space, key)),
    writes.map(({ expectedVersion }) => expectedVersion),
    writes.map(({ space }) => withoutNul(space)),
    writes.map(({ key }) => withoutNul(key)),
    writes.map(({ value }) => JSON.stringify(value)),
    starts.slice(0, -1),
    writes.map(({ bytes }) => bytes?.length),
    Buffer.concat(writes.flatMap(({ bytes }) => (bytes ? [bytes] : []))),
  ];
  if (touches === undefined) return { sql, values };
  return { sql, values, expected: touches * writes.length };
}

/** Neighbours of one kind make one change. */
function changesFor(writes: readonly CloudWrite[]): Change[] {
  const runs: { kind: Kind; writes: CloudWrite[] }[] = [];
  for (const write of writes) {
    const kind = kindOf(write);
    const last = runs.at(-1);
    if (last?.kind === kind) last.writes.push(write);
    else runs.push({ kind, writes: [write] });
  }
  return runs.map((run) => changeOf(run.kind, run.writes));
}

function itemOf({ key, version, value }: Result): CloudItem {
  return {
    key: withNul(key as string),
    version: Number(version),
    value: JSON.parse(value as string) as Json,
  };
}

export class PostgresCloudStore implements CloudStore {
  constructor(
    private readonly database: Database,
    private readonly apply: (changes: readonly Change[]) => Promise<unknown>,
  ) {}

  async get(space: string, key: string): Promise<CloudItem | undefined> {
    const sql = 'SELECT key, version, value FROM cloudItems WHERE path = $1';
    return (await this.database.query(sql, [pathOf(space, key)])).map(itemOf)[0];
  }

  async bytes(space: string, key: string): Promise<Uint8Array | undefined> {
    const found = await this.database.query(PIECES, [pathOf(space, key)]);
    if (found.length === 0) return undefined;
    return Buffer.concat(found.map(({ piece }) => (piece as Buffer | null) ?? new Uint8Array()));
  }

  async scan(space: string, { prefix = '', after, limit }: CloudScan): Promise<CloudItem[]> {
    const resumes = after !== undefined && Buffer.compare(Buffer.from(after), Buffer.from(prefix)) > 0;
    const bounds = [space, resumes ? after : prefix, prefix + LAST_CHARACTER].map(withoutNul);
    const passed = after === undefined ? null : withoutNul(after);
    return (await this.database.query(SCAN, [...bounds, passed, limit])).map(itemOf);
  }

  async spaces(prefix: string): Promise<string[]> {
    const found = await this.database.query(SPACES, [prefix, prefix + LAST_CHARACTER].map(withoutNul));
    return found.map(({ space }) => withNul(space as string));
  }

  async commit(writes: readonly CloudWrite[]): Promise<void> {
    if (writes.length > 0) await this.apply(changesFor(writes));
  }
}
