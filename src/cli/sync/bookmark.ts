import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { connect, type Connection } from '../../store/sqlite-driver.ts';
import type { Contents } from './commit-files.ts';

const FORMAT = 1;

/** A change set that sync has made, or is about to. Its name is saved before it exists. */
export interface Proposal {
  readonly commit: string;
  readonly name: string;
  readonly id?: string;
  readonly stackId?: string;
  readonly ownsStack: boolean;
  /** Why it waits for approval. Empty if it does not. */
  readonly objections: readonly string[];
  readonly contents: Contents;
}

/** The last commit that sync is done with. */
export interface Settled {
  readonly commit: string;
  readonly result: 'deployed' | 'failed' | 'passed-over';
  /** The files that were deployed. The stack is as they say for as long as it has this stamp. */
  readonly match?: { readonly stackId: string; readonly contents: Contents; readonly stamp?: string };
  readonly reasons?: readonly string[];
}

export interface Position {
  readonly settled?: Settled;
  readonly proposal?: Proposal;
}

/** Where a sync has got to. SQLite makes each save whole, and its lock ends with the process however that ends. */
export class Bookmark {
  private constructor(private readonly connection: Connection) {}

  /** Undefined if another sync has the folder. */
  static open(folder: string): Bookmark | undefined {
    const file = join(folder, 'position.db');
    let connection: Connection | undefined;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      connection = connect(file);
      connection.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
      if (Number(connection.prepare('PRAGMA user_version').get()?.user_version) > FORMAT)
        throw new Error('it was written by a newer Formwork');
      connection.exec(`CREATE TABLE IF NOT EXISTS position (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
        PRAGMA user_version = ${FORMAT}; COMMIT`);
      return new Bookmark(connection);
    } catch (error) {
      connection?.close();
      const { message } = error as Error;
      if (message.includes('locked')) return undefined;
      throw new Error(`${file} cannot be opened: ${message}. Remove it to start again from the last commit.`);
    }
  }

  get position(): Position {
    const row = this.connection.prepare('SELECT body FROM position').get();
    return row ? (JSON.parse(String(row.body)) as Position) : {};
  }

  save(position: Position): void {
    this.connection.prepare('REPLACE INTO position VALUES (1, ?)').run(JSON.stringify(position));
  }

  close(): void {
    // A connection, and so its lock, would last until its statements are collected.
    this.connection.exec('PRAGMA locking_mode = NORMAL; SELECT 1 FROM position');
    this.connection.close();
  }
}
