import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DAMAGE_ADVICE, examine, sizeOf, type Depth } from './damage.ts';
import { Log } from './log.ts';
import { FORMAT_VERSION, migrate } from './migrations.ts';
import { connect, type Connection } from './sqlite-driver.ts';

export const STORE_FILE = 'formwork.db';

/** The data folder cannot be used. The message says why, and what to try. */
export class UnusableStore extends Error {}

export class StoreInUse extends UnusableStore {}

function explain(error: unknown, folder: string): UnusableStore {
  if (error instanceof UnusableStore) return error;
  const cause = error instanceof Error ? error.message : String(error);
  if (cause.includes('locked')) {
    return new StoreInUse(
      `The data folder ${folder} is in use by another Formwork server. Stop that one, or choose another folder with --data-dir.`,
    );
  }
  return new UnusableStore(
    `The data folder ${folder} cannot be opened: ${cause}. Nothing in it was changed. Choose another folder with --data-dir.`,
  );
}

/** A larger store has its pages checked before its first write, so that start-up does not grow with it. */
const LARGEST_CHECKED_AT_START = 32 * 2 ** 20;

function depthFor(file: string): Depth {
  // A migration is a write.
  const canWait =
    sizeOf(file) > LARGEST_CHECKED_AT_START && examine(file, 'outline').format === FORMAT_VERSION;
  return canWait ? 'outline' : 'every-page';
}

function checkUsable(file: string, folder: string, depth: Depth): void {
  const { format, damage } = examine(file, depth);
  if (format > FORMAT_VERSION) {
    throw new UnusableStore(
      `The store in ${folder} has format ${format}, from a newer Formwork; this one reads up to format ${FORMAT_VERSION}. It was left untouched. Upgrade Formwork, or choose another folder with --data-dir.`,
    );
  }
  if (damage !== undefined) {
    throw new UnusableStore(
      `The store ${file} is damaged and cannot be opened: ${damage}. It was left untouched. ${DAMAGE_ADVICE}`,
    );
  }
}

function prepare(connection: Connection): void {
  // The lock is the operating system's, so it ends with the process, however that ends.
  connection.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
  connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY');
  // The log is folded in when the server is idle, or else at 16 MB.
  connection.exec('PRAGMA wal_autocheckpoint = 4000; PRAGMA cache_size = -8000');
  migrate(connection);
}

/** Opens the store in `folder`, making it if need be, and holds it against other servers. */
export function openLog(folder: string): Log {
  let connection: Connection | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const file = join(folder, STORE_FILE);
    createPrivately(file);
    const depth = depthFor(file);
    checkUsable(file, folder, depth);
    connection = connect(file);
    prepare(connection);
    return new Log(connection, depth === 'every-page');
  } catch (error) {
    connection?.close();
    throw explain(error, folder);
  }
}

/** SQLite would let others read the file. An existing one is not opened: closing it would drop our own lock. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

export function openMemoryLog(): Log {
  const connection = connect(':memory:');
  migrate(connection);
  return new Log(connection);
}
