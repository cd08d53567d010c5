import type { CloudItem, CloudScan, CloudStore, CloudWrite } from '../model/cloud-store.ts';
import { Conflict } from '../model/conflict.ts';
import type { Json } from '../template/json.ts';
import type { Log } from './log.ts';
import type { SqlValue } from './sqlite-driver.ts';

const GET = 'SELECT key, version, value FROM cloudItems WHERE space = ? AND key = ?';
const GET_BYTES = 'SELECT bytes FROM cloudItems WHERE space = ? AND key = ?';

// Were the limit a bare parameter, SQLite would compile the statement again for each call.
const SCAN = `SELECT key, version, value FROM cloudItems
  WHERE space = ? AND key >= ? AND key < ? AND key IS NOT ? ORDER BY key LIMIT ? + 0`;
const SPACES = 'SELECT DISTINCT space FROM cloudItems WHERE space >= ? AND space < ? ORDER BY space';
const INSERT = 'INSERT INTO cloudItems (space, key, version, value, bytes) VALUES (?, ?, 1, ?, ?)';
const UPSERT = `${INSERT} ON CONFLICT (space, key)
  DO UPDATE SET version = version + 1, value = excluded.value, bytes = excluded.bytes`;
const UPDATE_AT_VERSION = `UPDATE cloudItems SET version = version + 1, value = ?3, bytes = ?4
  WHERE space = ?1 AND key = ?2 AND version = ?5`;
const DELETE = 'DELETE FROM cloudItems WHERE space = ? AND key = ?';
const DELETE_AT_VERSION = `${DELETE} AND version = ?`;

const LAST_CHARACTER = '\u{10FFFF}';

const REMEMBERED_CHARACTERS = 2_000_000;

function pathOf(space: string, key: string): string {
  return `${space}\0${key}`;
}

function itemOf(row: Record<string, SqlValue>): CloudItem {
  return { key: String(row.key), version: Number(row.version), value: JSON.parse(String(row.value)) as Json };
}

export class SqliteCloudStore implements CloudStore {
  /** The items written last, by space and key. A resource is mostly changed or deleted soon after it is made. */
  private readonly recent = new Map<string, CloudItem>();
  private recentCharacters = 0;

  constructor(private readonly log: Log) {
    log.whenRowsVanish(() => this.forget());
  }

  async get(space: string, key: string): Promise<CloudItem | undefined> {
    const remembered = this.recent.get(pathOf(space, key));
    if (remembered) return remembered;
    const row = this.log.statement(GET).get(space, key);
    return row && itemOf(row);
  }

  async bytes(space: string, key: string): Promise<Uint8Array | undefined> {
    const row = this.log.statement(GET_BYTES).get(space, key);
    // The driver turns empty content into NULL.
    return row && (row.bytes instanceof Uint8Array ? row.bytes : new Uint8Array());
  }

  async scan(space: string, { prefix = '', after, limit }: CloudScan): Promise<CloudItem[]> {
    const resumes = after !== undefined && Buffer.compare(Buffer.from(after), Buffer.from(prefix)) > 0;
    const from = resumes ? after : prefix;
    return this.log
      .statement(SCAN)
      .all(space, from, prefix + LAST_CHARACTER, after ?? null, limit)
      .map(itemOf);
  }

  async spaces(prefix: string): Promise<string[]> {
    const rows = this.log.statement(SPACES).all(prefix, prefix + LAST_CHARACTER);
    return rows.map(({ space }) => String(space));
  }

  async commit(writes: readonly CloudWrite[]): Promise<void> {
    const texts = writes.map(({ value }) => (value === undefined ? undefined : JSON.stringify(value)));
    this.log.write(() => writes.forEach((write, at) => this.apply(write, texts[at])), writes.length);
    writes.forEach((write, at) => this.remember(write, texts[at]?.length ?? 0));
  }

  private apply({ space, key, expectedVersion, bytes }: CloudWrite, text: string | undefined): void {
    const run = (sql: string, ...values: SqlValue[]): boolean =>
      this.log.statement(sql).run(space, key, ...values).changes > 0;
    if (expectedVersion === undefined) {
      if (text === undefined) run(DELETE);
      else run(UPSERT, text, bytes ?? null);
      return;
    }
    let holds: boolean;
    if (expectedVersion === 0) {
      holds =
        text === undefined ? !this.log.statement(GET).get(space, key) : run(INSERT, text, bytes ?? null);
    } else {
      holds =
        text === undefined
          ? run(DELETE_AT_VERSION, expectedVersion)
          : run(UPDATE_AT_VERSION, text, bytes ?? null, expectedVersion);
    }
    if (!holds) throw new Conflict(`${key} in ${space} has changed`);
  }

  private remember({ space, key, expectedVersion, value }: CloudWrite, characters: number): void {
    const path = pathOf(space, key);
    this.recent.delete(path);
    if (value === undefined || expectedVersion === undefined) return;
    this.recentCharacters += characters;
    if (this.recentCharacters > REMEMBERED_CHARACTERS) this.forget();
    else this.recent.set(path, { key, version: expectedVersion + 1, value });
  }

  private forget(): void {
    this.recent.clear();
    this.recentCharacters = 0;
  }
}
