import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Clock } from '../../model/clock.ts';
import { Conflict, MissingRow, StorageFailure } from '../../model/conflict.ts';
import type { Store } from '../../model/store.ts';
import { STORAGE_RETRY_MS } from '../driver.ts';
import { Advance, type JobHandler, type Next } from './advance.ts';

export interface JobDriverPorts {
  readonly store: Store;
  readonly clock: Clock;
  readonly advance: JobHandler;
  /** Arranges for `stackEnded` to be called, at once if the stack has no operation under way. */
  watch(driver: JobDriver, stackId: string): Promise<void>;
  /** Told when nothing is left but to wait. */
  readonly onRest?: (until: number | undefined) => void;
}

/** Advances one job until its row is gone, and sleeps in between. */
export class JobDriver {
  readonly awaitedStacks = new Set<string>();
  isResting = false;
  private endedStacks?: string[];
  private hasNews = false;
  private wakeUp?: () => void;
  private restWatchers: (() => void)[] = [];
  private readonly stopping = new AbortController();

  constructor(
    private readonly id: string,
    private readonly ports: JobDriverPorts,
    /** Called in the same tick in which the driver finds nothing left to do. */
    private readonly onFinished: () => void,
  ) {}

  /** Rejects only for a bug of ours. */
  async drive(): Promise<void> {
    try {
      for (;;) {
        // Requests get a turn between advances, the one that made the job first of all.
        await yieldToOthers();
        if (this.stopping.signal.aborted) return;
        this.hasNews = false;
        const next = await this.attempt();
        if (this.hasNews || next?.again) continue;
        if (!next) return;
        await this.sleep(next.at);
      }
    } catch (error) {
      if (!this.stopping.signal.aborted) throw error;
    } finally {
      this.onFinished();
      this.rest();
    }
  }

  wake(): void {
    this.hasNews = true;
    if (!this.wakeUp) return;
    this.isResting = false;
    this.wakeUp();
    this.wakeUp = undefined;
  }

  /** Wakes it without the knowledge of which stacks have ended. */
  reload(): void {
    this.endedStacks = undefined;
    this.wake();
  }

  stackEnded(stackId: string): void {
    this.awaitedStacks.delete(stackId);
    this.endedStacks?.push(stackId);
    this.wake();
  }

  stop(): void {
    this.stopping.abort();
    this.wake();
  }

  rested(): Promise<void> {
    return this.isResting ? Promise.resolve() : new Promise((resolve) => this.restWatchers.push(resolve));
  }

  /** Nothing, if the job is over. */
  private async attempt(isRepeat = false): Promise<Next | undefined> {
    const { store, clock } = this.ports;
    try {
      const job = await store.get('jobs', this.id);
      if (!job) return undefined;
      if (job.dueAt !== undefined && job.dueAt > clock.now()) return { at: job.dueAt };
      const advance = new Advance(store, job, this.endedStacks, this.stopping.signal);
      this.endedStacks = [];
      const next = await this.ports.advance(advance);
      if (advance.isFinished) return undefined;
      for (const stackId of next.stacks ?? []) await this.ports.watch(this, stackId);
      const dueAt = advance.job.dueAt === job.dueAt ? undefined : advance.job.dueAt;
      return { again: next.again, at: next.at ?? dueAt };
    } catch (error) {
      this.endedStacks = undefined;
      if (error instanceof StorageFailure) return { at: clock.now() + STORAGE_RETRY_MS };
      if (error instanceof Conflict) return { again: true };
      if (error instanceof MissingRow && !isRepeat) return this.attempt(true);
      throw error;
    }
  }

  private async sleep(until: number | undefined): Promise<void> {
    const woken = new Promise<void>((resolve) => (this.wakeUp = resolve));
    const cancelTimer = until === undefined ? undefined : this.ports.clock.at(until, () => this.wake());
    this.rest();
    this.ports.onRest?.(until);
    await woken;
    cancelTimer?.();
  }

  private rest(): void {
    this.isResting = true;
    for (const watcher of this.restWatchers.splice(0)) watcher();
  }
}
