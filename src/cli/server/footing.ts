import { resolve } from 'node:path';
import type { Logger } from '../../api/operating/logger.ts';
import type { Storage } from '../../model/storage.ts';
import type { RuntimePorts } from '../../runtime/runtime.ts';
import type { Scheduler } from '../../runtime/scheduler.ts';
import type { Log } from '../../store/log.ts';
import { openLog, openMemoryLog } from '../../store/open.ts';
import { SqliteStorage } from '../../store/sqlite-storage.ts';
import { defaultDataFolder } from '../data-folder.ts';
import type { ServerOptions } from './options.ts';

/** What a server stands on: where its rows are, and who drives its work. */
export interface Footing {
  readonly storage: Storage;
  /** Set for an embedded store. One in memory has no folder. */
  readonly embedded?: { readonly log: Log; readonly folder?: string };
  /** Set in a cluster. */
  readonly schedule?: (ports: RuntimePorts) => Scheduler;
  /** Why no new work can begin at present, although the store is well. */
  readonly obstacleToWork?: () => Error | undefined;
}

export async function openFooting(options: ServerOptions, logger: Logger): Promise<Footing> {
  if (options.database !== undefined)
    return (await import('../cluster/open.ts')).openDatabase(options.database, options, logger);
  const folder = options.memory ? undefined : resolve(options.dataDir ?? defaultDataFolder());
  const log = folder === undefined ? openMemoryLog() : openLog(folder);
  return { storage: new SqliteStorage(log), embedded: { log, folder } };
}
