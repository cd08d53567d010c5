import { EVERYTHING, PendingChanges, type ChangeFeed, type Changes } from '../../model/change-feed.ts';
import type { Write } from '../../model/store.ts';
import type { Summons, WorkListener } from '../../model/work.ts';
import type { Database } from './database.ts';
import type { Session } from './session.ts';

/** Commits this close together make one notice. */
const GATHER_MS = 100;
/** PostgreSQL's limit. */
const LONGEST_PAYLOAD = 7999;

interface Item {
  readonly changes?: Changes;
  readonly summons?: Summons;
  readonly endedStackId?: string;
}

/**
 * What servers tell each other through NOTIFY. It is sent after a commit, not with it: a transaction that
 * notifies holds a lock on the whole database until it is synced, so commits could not share syncs.
 */
export class News implements ChangeFeed {
  workListener?: WorkListener;
  private readonly changeListeners = new Set<(changes: Changes) => void>();
  private readonly pending = new PendingChanges();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly session: Session,
  ) {
    database.recoveryListeners.push(() => void this.flush());
    session.listeners.push({
      heard: (payload) => this.hear(JSON.parse(payload) as Item),
      rejoined: () => {
        this.hear({ changes: EVERYTHING });
        this.workListener?.mayHaveMissedNews();
      },
    });
  }

  subscribe(listener: (changes: Changes) => void): () => void {
    this.changeListeners.add(listener);
    return () => this.changeListeners.delete(listener);
  }

  noteCommit(writes: readonly Write[]): void {
    this.pending.addWrites(writes);
    this.timer ??= setTimeout(() => void this.flush(), GATHER_MS).unref();
  }

  async tell(item: Item): Promise<void> {
    await this.database.query('SELECT pg_notify($1, $2)', [this.session.channel, JSON.stringify(item)]);
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.pending.isEmpty) return;
    const changes = this.pending.take();
    const fits = Buffer.byteLength(JSON.stringify({ changes })) <= LONGEST_PAYLOAD;
    // The database may be away for this server alone, and the others then do not know that they missed something.
    await this.tell({ changes: fits ? changes : EVERYTHING }).catch(() => this.pending.add(changes));
  }

  private hear({ changes, summons, endedStackId }: Item): void {
    if (changes) for (const listener of this.changeListeners) listener(changes);
    if (summons) this.workListener?.summoned(summons);
    if (endedStackId !== undefined) this.workListener?.stackEnded(endedStackId);
  }
}
