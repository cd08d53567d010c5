import type { ChangeFeed } from './change-feed.ts';
import type { CloudStore } from './cloud-store.ts';
import type { Store } from './store.ts';

/** An open database, of either kind, as a server sees it. */
export interface Storage {
  readonly store: Store;
  readonly cloudStore: CloudStore;
  /** Why it takes no writes at present. */
  failure(): Error | undefined;
  /** How often it has failed since it was opened. */
  failureCount(): number;
  /** Runs `work`, then waits until what it read and wrote is on disk. */
  durably<T>(work: () => Promise<T>): Promise<T>;
  changeFeed(): ChangeFeed;
  /** Calls `listener` when it fails. Writes that were not acknowledged may or may not have been kept. */
  onLoss(listener: (error: Error) => void): void;
  onRecovery(listener: () => void): void;
  close(): Promise<void>;
}
