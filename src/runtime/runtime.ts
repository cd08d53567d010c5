import { StorageFailure } from '../model/conflict.ts';
import { Driver, STORAGE_RETRY_MS, type DriverPorts } from './driver.ts';
import { halt } from './halt.ts';
import type { JobHandler } from './jobs/advance.ts';
import { Jobs } from './jobs/jobs.ts';
import { LONGEST_WAIT_FOR_REST_MS, type Scheduler } from './scheduler.ts';

export interface RuntimePorts extends DriverPorts {
  readonly advanceJob: JobHandler;
  /** Told of a bug of ours that has stopped a stack's operation, or a job. */
  onFault(stackId: string, error: unknown): void;
}

/** A lone server's scheduler. It keeps one driver on each stack that has work. */
export class Runtime implements Scheduler {
  private readonly drivers = new Map<string, { readonly driver: Driver; readonly ended: Promise<void> }>();
  private isStopped = false;
  private cancelRecovery?: () => void;

  readonly jobs: Jobs;

  constructor(private readonly ports: RuntimePorts) {
    this.jobs = new Jobs({
      store: ports.store,
      clock: ports.clock,
      advance: ports.advanceJob,
      stackRested: (stackId) => this.rested(stackId),
      onFault: (jobId, error) => ports.onFault(jobId, error),
    });
  }

  async resume(): Promise<void> {
    this.isStopped = false;
    for (const { stackId, nested } of await this.ports.store.find('operations', { unfinished: 'yes' })) {
      if (!nested) this.drive(stackId);
    }
    await this.jobs.resume();
  }

  /** What drivers hold is then ahead of the rows, and an ended operation may not be. */
  recover(): void {
    for (const { driver } of this.drivers.values()) driver.reload();
    const { clock } = this.ports;
    this.cancelRecovery ??= clock.at(clock.now() + STORAGE_RETRY_MS, () => {
      this.cancelRecovery = undefined;
      this.resume().catch((error: unknown) => {
        if (error instanceof StorageFailure) this.recover();
        else this.ports.onFault('every stack', error);
      });
    });
  }

  drive(stackId: string): void {
    const running = this.drivers.get(stackId);
    if (running) return running.driver.reload();
    if (this.isStopped) return;
    const driver = new Driver(stackId, this.ports, () => {
      this.drivers.delete(stackId);
      this.jobs.stackEnded(stackId);
    });
    const ended = driver.drive().catch((error: unknown) => halt(this.ports, stackId, error));
    this.drivers.set(stackId, { driver, ended });
  }

  notify(stackId: string): void {
    this.driverOf(stackId)?.checkMail(stackId);
  }

  expect(stackId: string, work: Promise<unknown>): void {
    this.driverOf(stackId)?.expect(work);
  }

  async rested(stackId: string): Promise<void> {
    const driver = this.driverOf(stackId);
    if (!driver) return;
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise((resolve) => (timer = setTimeout(resolve, LONGEST_WAIT_FOR_REST_MS)));
    await Promise.race([driver.rested(), patience]);
    clearTimeout(timer);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.cancelRecovery?.();
    this.cancelRecovery = undefined;
    const running = [...this.drivers.values()];
    for (const { driver } of running) driver.stop();
    await Promise.all([this.jobs.stop(), ...running.map(({ ended }) => ended)]);
  }

  private driverOf(stackId: string): Driver | undefined {
    const running =
      this.drivers.get(stackId) ?? [...this.drivers.values()].find(({ driver }) => driver.drives(stackId));
    return running?.driver;
  }
}
