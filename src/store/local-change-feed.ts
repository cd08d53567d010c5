import { EVERYTHING, PendingChanges, type ChangeFeed, type Changes } from '../model/change-feed.ts';
import type { Write } from '../model/store.ts';
import type { Log } from './log.ts';
import type { SqliteStore } from './sqlite-store.ts';

/** Commits this close together make one notice. */
const GATHER_MS = 100;

/** The feed of a store that has one writer. While nobody listens, it is not told of commits at all. */
export class LocalChangeFeed implements ChangeFeed {
  private readonly listeners = new Set<(changes: Changes) => void>();
  private readonly pending = new PendingChanges();
  private isScheduled = false;

  constructor(
    private readonly store: SqliteStore,
    log: Log,
  ) {
    log.whenRowsVanish(() => {
      if (this.listeners.size === 0) return;
      this.pending.add(EVERYTHING);
      this.schedule();
    });
  }

  subscribe(listener: (changes: Changes) => void): () => void {
    this.listeners.add(listener);
    this.store.onCommit = (writes) => this.note(writes);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.store.onCommit = undefined;
    };
  }

  private note(writes: readonly Write[]): void {
    this.pending.addWrites(writes);
    this.schedule();
  }

  private schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setTimeout(() => void this.announce(), GATHER_MS).unref();
  }

  private async announce(): Promise<void> {
    this.isScheduled = false;
    const changes = this.pending.take();
    try {
      await this.store.synced();
    } catch {
      // The writes were undone, which is told as a change to everything.
      return;
    }
    for (const listener of this.listeners) listener(changes);
  }
}
