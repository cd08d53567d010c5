import type { Row } from '../model/row.ts';
import { LOOKUPS, type Page, type PageRequest, type Table } from '../model/store.ts';
import type { Log } from './log.ts';
import type { SqlValue } from './sqlite-driver.ts';

/** The version of a row that is not stored. */
export const NO_VERSION = 0;

export type StoredRow = Record<string, SqlValue>;

function where(filter: object): string {
  const tests = Object.keys(filter).map((column) => `${column} = ?`);
  return tests.join(' AND ') || 'TRUE';
}

function valuesOf(filter: object): string[] {
  return Object.values(filter) as string[];
}

/** One table, which holds each row as JSON beside one column for each of its lookups. */
export class RowTable {
  private readonly lookups: readonly ((row: Row) => string | undefined)[];
  private readonly sql: Record<'get' | 'version' | 'insert' | 'update' | 'updateBody' | 'remove', string>;

  constructor(
    private readonly log: Log,
    private readonly name: Table,
  ) {
    const columns = ['version', 'body', ...Object.keys(LOOKUPS[name])];
    this.lookups = Object.values(LOOKUPS[name]) as typeof this.lookups;
    this.sql = {
      get: `SELECT id, body FROM ${name} WHERE id = ?`,
      version: `SELECT version FROM ${name} WHERE id = ?`,
      insert: `INSERT INTO ${name} (${columns.join(', ')}, id) VALUES (${'?, '.repeat(columns.length)}?)`,
      update: `UPDATE ${name} SET ${columns.join(' = ?, ')} = ? WHERE id = ? AND version = ?`,
      updateBody: `UPDATE ${name} SET version = ?, body = ? WHERE id = ? AND version = ?`,
      remove: `DELETE FROM ${name} WHERE id = ? AND version = ?`,
    };
  }

  get(id: string): Row | undefined {
    const found = this.log.statement(this.sql.get).get(id);
    return found && this.rowOf(found);
  }

  versionOf(id: string): number {
    return Number(this.log.statement(this.sql.version).get(id)?.version ?? NO_VERSION);
  }

  find(filter: object): Row[] {
    const statement = this.log.statement(
      `SELECT id, body FROM ${this.name} WHERE ${where(filter)} ORDER BY seq`,
    );
    return statement.all(...valuesOf(filter)).map((stored) => this.rowOf(stored));
  }

  page(filter: object, request: PageRequest): Page<Row> {
    const { limit, newestFirst, after = newestFirst ? Number.MAX_SAFE_INTEGER : 0 } = request;
    const range = newestFirst ? 'seq < ? ORDER BY seq DESC' : 'seq > ? ORDER BY seq';
    // Were the limit a bare parameter, SQLite would compile the statement again for each call.
    const statement = this.log.statement(
      `SELECT seq, id, body FROM ${this.name} WHERE ${where(filter)} AND ${range} LIMIT ? + 1`,
    );
    const found = statement.all(...valuesOf(filter), after, limit);
    const next = found.length > limit ? Number(found[limit - 1]?.seq) : undefined;
    return { rows: found.slice(0, limit).map((stored) => this.rowOf(stored)), next };
  }

  count(filter: object): number {
    const statement = this.log.statement(`SELECT count(*) AS total FROM ${this.name} WHERE ${where(filter)}`);
    return Number(statement.get(...valuesOf(filter))?.total);
  }

  /** Stores `row`, or with none deletes the id, if what is stored is at `storedVersion`. Returns whether it was. */
  write(id: string, storedVersion: number, row: Row | undefined): boolean {
    const { log, sql } = this;
    if (!row) return log.statement(sql.remove).run(id, storedVersion).changes > 0;
    const values: SqlValue[] = [row.version, JSON.stringify(row)];
    for (const lookup of this.lookups) values.push(lookup(row) ?? null);
    if (storedVersion === NO_VERSION) return log.statement(sql.insert).run(...values, id).changes > 0;
    return log.statement(sql.update).run(...values, id, storedVersion).changes > 0;
  }

  /** An update for a row whose lookups are as stored. SQLite then leaves the indexes alone. */
  writeBody(row: Row, storedVersion: number): void {
    this.log.statement(this.sql.updateBody).run(row.version, JSON.stringify(row), row.id, storedVersion);
  }

  hasSameLookups(one: Row, other: Row): boolean {
    return this.lookups.every((lookup) => lookup(one) === lookup(other));
  }

  protected rowOf({ body }: StoredRow): Row {
    return JSON.parse(body as string) as Row;
  }
}
