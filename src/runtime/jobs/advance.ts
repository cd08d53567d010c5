import type { Job, JobChanges } from '../../model/job.ts';
import { revised } from '../../model/row.ts';
import { put, remove, type Store, type Write } from '../../model/store.ts';

/** When to advance a job next. It may also be advanced sooner, or after a restart: the rows must decide. */
export interface Next {
  /** More work is ready. */
  readonly again?: boolean;
  readonly at?: number;
  /** Root stacks. The end of each one's operation wakes the job once, however many advances later that is. */
  readonly stacks?: readonly string[];
}

/** One advance of a job. Every batch names the job's version, so a driver that was overtaken cannot write. */
export class Advance {
  isFinished = false;

  constructor(
    private readonly store: Store,
    public job: Job,
    /** The awaited stacks that have ended since the last advance. Absent if that is not known: look at all. */
    readonly endedStacks: readonly string[] | undefined,
    /** Aborted when the server stops. Whatever the advance throws after that is ignored. */
    readonly signal: AbortSignal,
  ) {}

  async commit(writes: readonly Write[], changes: JobChanges = {}): Promise<void> {
    const job = revised(this.job, changes);
    await this.store.commit([put('jobs', job), ...writes]);
    this.job = job;
  }

  /** Waits for a call that may be slow, but not past the server's stop. The call must write nothing. */
  async unlessStopped<T>(call: Promise<T>): Promise<T> {
    const ended = new AbortController();
    const stopped = new Promise<never>((_, reject) => {
      const stop = (): void => reject(new Error('The server is stopping.'));
      if (this.signal.aborted) stop();
      this.signal.addEventListener('abort', stop, { signal: ended.signal });
    });
    try {
      return await Promise.race([call, stopped]);
    } finally {
      ended.abort();
    }
  }

  /** Commits the last batch, which removes the job. */
  async finish(writes: readonly Write[] = []): Promise<Next> {
    await this.store.commit([remove('jobs', this.job), ...writes]);
    this.isFinished = true;
    return {};
  }
}

/** Reads the rows, does a bounded piece of work, and says when to go on. It keeps nothing in memory. */
export type JobHandler = (advance: Advance) => Promise<Next>;
