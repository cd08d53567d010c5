import { Conflict, StorageFailure } from '../model/conflict.ts';
import { DAMAGE_ADVICE, damageIn, isDamage } from './damage.ts';
import type { Connection, Statement } from './sqlite-driver.ts';

/** The longest that a write which nobody waits for stays out of the file. */
const IDLE_SYNC_MS = 100;
/** SQLite's log is folded into the file after this long without a write, so that no request waits for that. */
const IDLE_CHECKPOINT_MS = 100;
/** How often a store that could not be written is tried again, and how much it must then take. */
const PROBE_INTERVAL_MS = 250;
const PROBE = 'REPLACE INTO probes VALUES (1, zeroblob(1048576)); DELETE FROM probes';

interface Waiter {
  resolve(): void;
  reject(error: Error): void;
}

/** The writes since the last sync: one open SQLite transaction. */
interface Group {
  readonly waiters: Waiter[];
  readonly timer: NodeJS.Timeout;
}

function failureOf(error: unknown): Error {
  if (error instanceof Conflict || error instanceof StorageFailure) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (message.includes('UNIQUE constraint failed')) return new Conflict(message);
  const advice = isDamage(error)
    ? DAMAGE_ADVICE
    : 'Nothing that was acknowledged is lost. Make room on its disk, and work resumes by itself.';
  return new StorageFailure(`The store could not be written: ${message}. ${advice}`, { cause: error });
}

/**
 * The one writer of a SQLite file. Batches take effect at once and in order, and reach the disk in
 * groups, so many share one sync. Reads see a batch before it is synced: whoever is about to let
 * something leave the process must await `synced` first.
 */
export class Log {
  private readonly statements = new Map<string, Statement>();
  private readonly flushes: (() => void)[] = [];
  private readonly vanishListeners: (() => void)[] = [];
  private group?: Group;
  lostGroups = 0;
  /**
   * Set from a lost group until the file takes writes again. None is let in meanwhile: a call that is under way
   * may rest on what was lost, and reads must not see what would be lost in its turn.
   */
  failure?: Error;
  private probeTimer?: NodeJS.Timeout;
  private checkpointTimer?: NodeJS.Timeout;
  private readonly recoveryListeners: (() => void)[] = [];
  private readonly lossListeners: ((error: Error) => void)[] = [];

  constructor(
    private readonly connection: Connection,
    /** If not, it is checked for damage before it is first written to. */
    private isChecked = true,
  ) {}

  statement(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  /** Applies all of `batch` or, if it throws, none. One that changes a single row needs no savepoint for that. */
  write(batch: () => void, rowCount = Infinity): void {
    if (this.failure) throw this.failure;
    const needsSavepoint = rowCount > 1;
    try {
      this.openGroup();
      if (needsSavepoint) this.statement('SAVEPOINT batch').run();
      batch();
      if (needsSavepoint) this.statement('RELEASE batch').run();
    } catch (error) {
      const failure = failureOf(error);
      if (!(failure instanceof Conflict)) this.loseGroup(failure);
      else if (needsSavepoint) this.connection.exec('ROLLBACK TO batch; RELEASE batch');
      throw failure;
    }
  }

  /** Resolves once every write so far is on disk. */
  synced(): Promise<void> {
    const group = this.group;
    if (!group) return Promise.resolve();
    // Waiting for the end of this turn of the event loop lets other requests join the group.
    if (group.waiters.length === 0) setImmediate(() => this.sync());
    return new Promise((resolve, reject) => group.waiters.push({ resolve, reject }));
  }

  /** Runs `work`, then waits until what it read and wrote is on disk. Rejects if any of that was lost. */
  async durably<T>(work: () => Promise<T>): Promise<T> {
    const lostBefore = this.lostGroups;
    const outcome = work();
    await outcome.catch(() => undefined);
    await this.synced();
    if (this.lostGroups !== lostBefore)
      throw this.failure ?? new StorageFailure('The store could not be written. Try again.');
    return outcome;
  }

  /** Calls `flush` at the end of every group, for writes that were held back. */
  beforeSync(flush: () => void): void {
    this.flushes.push(flush);
  }

  /** Calls `listener` whenever writes that had taken effect are undone because they could not be synced. */
  onLoss(listener: (error: Error) => void): void {
    this.lossListeners.push(listener);
  }

  /** Calls `listener` when rows go other than by a batch, so that it can drop its copies of them. */
  whenRowsVanish(listener: () => void): void {
    this.vanishListeners.push(listener);
  }

  /** Calls `listener` whenever the file takes writes again after a loss. */
  onRecovery(listener: () => void): void {
    this.recoveryListeners.push(listener);
  }

  /** Writes a compact copy, as of now, to a file that is empty or does not exist. Nothing else runs meanwhile. */
  copyTo(file: string): void {
    this.sync();
    this.statement('VACUUM INTO ?').run(file);
  }

  /** Deletes every row of every table. */
  empty(): void {
    const tables = this.statement("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
    this.write(() => {
      for (const listener of this.vanishListeners) listener();
      for (const { name } of tables) this.connection.exec(`DELETE FROM ${String(name)}`);
    });
  }

  close(): void {
    this.sync();
    clearInterval(this.probeTimer);
    clearTimeout(this.checkpointTimer);
    try {
      // The driver for older Nodes keeps the file open until its statements are collected, so the lock is
      // given up by hand. That takes leaving WAL mode, which also folds the log into the one file.
      this.connection.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    } catch (error) {
      // Without room to fold it in, the log stays beside the file, and the next start reads both.
      if (!/disk/.test(String(error))) throw error;
    } finally {
      this.connection.close();
    }
  }

  private check(): void {
    const damage = this.isChecked ? undefined : damageIn(this.connection);
    if (damage !== undefined) throw new Error(`database disk image is malformed (${damage})`);
    this.isChecked = true;
  }

  private openGroup(): void {
    if (this.group) return;
    this.check();
    this.statement('BEGIN').run();
    this.group = { waiters: [], timer: setTimeout(() => this.sync(), IDLE_SYNC_MS) };
  }

  private sync(): void {
    if (!this.group) return;
    try {
      for (const flush of this.flushes) flush();
      this.statement('COMMIT').run();
    } catch (error) {
      this.loseGroup(failureOf(error));
      return;
    }
    for (const waiter of this.endGroup()) waiter.resolve();
    this.checkpointTimer?.refresh();
    this.checkpointTimer ??= setTimeout(() => this.checkpoint(), IDLE_CHECKPOINT_MS).unref();
  }

  private checkpoint(): void {
    if (this.group) return;
    try {
      this.connection.exec('PRAGMA wal_checkpoint');
    } catch {
      // The log is whole without it. If the disk is full, the next write says so.
    }
  }

  private loseGroup(failure: Error): void {
    if (this.connection.isTransaction) this.connection.exec('ROLLBACK');
    this.lostGroups++;
    this.failure = failure;
    if (!isDamage(failure)) this.probeTimer ??= setInterval(() => this.probe(), PROBE_INTERVAL_MS).unref();
    for (const listener of this.vanishListeners) listener();
    for (const waiter of this.endGroup()) waiter.reject(failure);
    for (const listener of this.lossListeners) listener(failure);
  }

  private probe(): void {
    try {
      this.connection.exec(PROBE);
    } catch {
      return;
    }
    clearInterval(this.probeTimer);
    this.probeTimer = undefined;
    this.failure = undefined;
    for (const listener of this.recoveryListeners) listener();
  }

  private endGroup(): Waiter[] {
    const group = this.group;
    this.group = undefined;
    clearTimeout(group?.timer);
    return group?.waiters ?? [];
  }
}
