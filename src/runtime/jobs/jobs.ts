import type { Clock } from '../../model/clock.ts';
import type { Store } from '../../model/store.ts';
import { readLastOperation } from '../records.ts';
import { LONGEST_WAIT_FOR_REST_MS } from '../scheduler.ts';
import type { JobHandler } from './advance.ts';
import { JobDriver } from './job-driver.ts';

export interface JobsPorts {
  readonly store: Store;
  readonly clock: Clock;
  readonly advance: JobHandler;
  stackRested(stackId: string): Promise<void>;
  onFault(jobId: string, error: unknown): void;
}

/** Decides which job is woken when. What a job does next is for its handler to say. */
export class Jobs {
  private readonly drivers = new Map<string, { readonly driver: JobDriver; readonly ended: Promise<void> }>();
  /** The drivers that await each stack. */
  private readonly watchers = new Map<string, Set<JobDriver>>();
  private isStopped = false;

  constructor(private readonly ports: JobsPorts) {}

  /** Takes up every job that has a row, and has those under way read their rows again. */
  async resume(): Promise<void> {
    this.isStopped = false;
    for (const { driver } of this.drivers.values()) driver.reload();
    for (const { id } of await this.ports.store.find('jobs', { unfinished: 'yes' })) this.wake(id);
  }

  /** To be called after committing a job, or a change that it must see. */
  wake(id: string): void {
    const running = this.drivers.get(id);
    if (running) return running.driver.wake();
    if (this.isStopped) return;
    const { store, clock, advance } = this.ports;
    const watch = (watcher: JobDriver, stackId: string): Promise<void> => this.watch(watcher, stackId);
    const driver: JobDriver = new JobDriver(id, { store, clock, advance, watch }, () =>
      this.drop(id, driver),
    );
    const ended = driver.drive().catch((error: unknown) => this.ports.onFault(id, error));
    this.drivers.set(id, { driver, ended });
  }

  /** To be called when a stack has no operation left. */
  stackEnded(stackId: string): void {
    const watchers = this.watchers.get(stackId);
    if (!watchers) return;
    this.watchers.delete(stackId);
    for (const driver of watchers) driver.stackEnded(stackId);
  }

  /** Waits, briefly, until neither the job nor a stack that it awaits has work that is ready to run. */
  async rested(id: string): Promise<void> {
    const giveUpAt = performance.now() + LONGEST_WAIT_FOR_REST_MS;
    const driver = this.drivers.get(id)?.driver;
    if (!driver) return;
    const rest = async (): Promise<void> => {
      do {
        await driver.rested();
        for (const stackId of driver.awaitedStacks) await this.ports.stackRested(stackId);
      } while (!driver.isResting && performance.now() < giveUpAt);
    };
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise((resolve) => (timer = setTimeout(resolve, LONGEST_WAIT_FOR_REST_MS)));
    await Promise.race([rest(), patience]);
    clearTimeout(timer);
  }

  /** The ids of the jobs that have work ready to run. */
  busy(): string[] {
    return [...this.drivers].filter(([, { driver }]) => !driver.isResting).map(([id]) => id);
  }

  /** Lets the advances under way end, and leaves every job to be resumed. */
  async stop(): Promise<void> {
    this.isStopped = true;
    const running = [...this.drivers.values()];
    for (const { driver } of running) driver.stop();
    await Promise.all(running.map(({ ended }) => ended));
  }

  private async watch(driver: JobDriver, stackId: string): Promise<void> {
    driver.awaitedStacks.add(stackId);
    this.watchers.set(stackId, (this.watchers.get(stackId) ?? new Set<JobDriver>()).add(driver));
    // It may have ended since the handler looked.
    const last = await readLastOperation(this.ports.store, stackId);
    if (!last || last.operation.phase === 'done') this.stackEnded(stackId);
  }

  private drop(id: string, driver: JobDriver): void {
    this.drivers.delete(id);
    for (const stackId of driver.awaitedStacks) {
      const watchers = this.watchers.get(stackId);
      watchers?.delete(driver);
      if (watchers?.size === 0) this.watchers.delete(stackId);
    }
  }
}
