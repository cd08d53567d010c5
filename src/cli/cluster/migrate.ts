import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openLog, STORE_FILE, UnusableStore } from '../../store/open.ts';
import { copyStore } from '../../store/postgres/copy.ts';
import { reasonOf } from '../../store/postgres/failures.ts';
import { PostgresStorage } from '../../store/postgres/storage.ts';
import { defaultDataFolder } from '../data-folder.ts';
import { checkDatabaseUrl } from './options.ts';

export interface MigrateOptions {
  readonly dataDir?: string;
  readonly database: string;
}

/** Both stores are held against servers while the copy is made. Returns what to tell the user. */
export async function migrateStore({ dataDir, database: url }: MigrateOptions): Promise<string> {
  checkDatabaseUrl(url);
  const folder = resolve(dataDir ?? defaultDataFolder());
  if (!existsSync(join(folder, STORE_FILE)))
    throw new Error(`There is no store in ${folder}. Name the server's folder with --data-dir.`);
  const source = openLog(folder);
  let target: PostgresStorage | undefined;
  try {
    target = await PostgresStorage.open(url, { isShared: false });
    const counts = await copyStore(source, target.database);
    const total = [...counts.values()].reduce((sum, count) => sum + count);
    return [
      `Copied ${total} rows to ${target.database.address}. Stacks, deleted ones included: ${counts.get('stacks')}.`,
      'Serve them with `formwork serve --database URL`, where unfinished operations resume.',
      `${folder} still holds the old store. Start no server on it: the two would manage the same resources.`,
    ].join('\n');
  } catch (error) {
    throw error instanceof UnusableStore
      ? error
      : new Error(`Nothing was copied: ${reasonOf(error)}.`, { cause: error });
  } finally {
    await target?.close();
    source.close();
  }
}
