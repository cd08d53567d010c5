import type { ChangeFeed } from '../model/change-feed.ts';
import type { CloudStore } from '../model/cloud-store.ts';
import type { Storage } from '../model/storage.ts';
import { LocalChangeFeed } from './local-change-feed.ts';
import type { Log } from './log.ts';
import { SqliteCloudStore } from './sqlite-cloud-store.ts';
import { SqliteStore } from './sqlite-store.ts';

export class SqliteStorage implements Storage {
  readonly store: SqliteStore;
  readonly cloudStore: CloudStore;
  private feed?: ChangeFeed;

  constructor(readonly log: Log) {
    this.store = new SqliteStore(log);
    this.cloudStore = new SqliteCloudStore(log);
  }

  failure(): Error | undefined {
    return this.log.failure;
  }

  failureCount(): number {
    return this.log.lostGroups;
  }

  durably<T>(work: () => Promise<T>): Promise<T> {
    return this.log.durably(work);
  }

  changeFeed(): ChangeFeed {
    return (this.feed ??= new LocalChangeFeed(this.store, this.log));
  }

  onLoss(listener: (error: Error) => void): void {
    this.log.onLoss(listener);
  }

  onRecovery(listener: () => void): void {
    this.log.onRecovery(listener);
  }

  async close(): Promise<void> {
    this.log.close();
  }
}
