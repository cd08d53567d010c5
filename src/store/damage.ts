import { existsSync, rmSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { connect, type Connection } from './sqlite-driver.ts';

export const DAMAGE_ADVICE =
  'Start from a copy that `formwork backup` made, or from another folder, with --data-dir.';

export function isDamage(error: unknown): boolean {
  return error instanceof Error && /image is malformed|not a database|malformed database/.test(error.message);
}

export interface Examination {
  readonly format: number;
  /** What is wrong with the file, if anything is. */
  readonly damage?: string;
}

/** Reads every page. Returns what is wrong, if anything is. */
export function damageIn(connection: Connection, schema = 'main'): string | undefined {
  const verdict = String(connection.prepare(`PRAGMA ${schema}.quick_check(1)`).all()[0]?.quick_check);
  return verdict === 'ok' ? undefined : verdict.replace(/^\*.*\n/, '');
}

/** `outline` reads only the header and the schema. That finds a file which is cut short, or is not ours. */
export type Depth = 'outline' | 'every-page';

function examineAttached(connection: Connection, depth: Depth): Examination {
  const rowOf = (sql: string): Record<string, unknown> | undefined => connection.prepare(sql).all()[0];
  const format = Number(rowOf('PRAGMA store.user_version')?.user_version);
  if (format < 1 && rowOf('SELECT name FROM store.sqlite_schema'))
    return { format, damage: "it is another program's database" };
  return { format, damage: depth === 'outline' ? undefined : damageIn(connection, 'store') };
}

/** The file is attached, since the driver for older Nodes would keep a closed connection's lock for a while. */
function examineAs(mode: 'ro' | 'rw', file: string, depth: Depth): Examination {
  const connection = connect(':memory:');
  try {
    if (mode === 'rw') connection.exec('PRAGMA locking_mode = EXCLUSIVE');
    connection.prepare('ATTACH ? AS store').run(`${pathToFileURL(file).href}?mode=${mode}`);
    try {
      return examineAttached(connection, depth);
    } finally {
      connection.exec('DETACH store');
    }
  } catch (error) {
    if (!isDamage(error)) throw error;
    return { format: 0, damage: (error as Error).message };
  } finally {
    connection.close();
  }
}

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** Looks at a store as a reader: a writer would fold the log into a damaged file as it closed. */
export function examine(file: string, depth: Depth = 'every-page'): Examination {
  if (sizeOf(file) === 0)
    return { format: 0, damage: sizeOf(`${file}-wal`) > 0 ? 'it is empty, but its log is not' : undefined };
  try {
    const examination = examineAs('ro', file, depth);
    // A reader's index of the log. The server keeps its own in memory.
    rmSync(`${file}-shm`, { force: true });
    return examination;
  } catch (error) {
    // A reader cannot undo a half-written journal, and on a full disk has no room for its index.
    const needsWriter = existsSync(`${file}-journal`) || /disk/.test(String(error));
    if (!needsWriter) throw error;
    return examineAs('rw', file, depth);
  }
}
