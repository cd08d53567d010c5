import { retryOnConflict } from '../model/conflict.ts';
import { revised } from '../model/row.ts';
import { put } from '../model/store.ts';
import { Driver, STORAGE_RETRY_MS, type DriverPorts } from './driver.ts';
import type { JobHandler } from './jobs/advance.ts';
import { Jobs } from './jobs/jobs.ts';

const LONGEST_WAIT_FOR_REST_MS = 2000;

export interface RuntimePorts extends DriverPorts {
  readonly advanceJob: JobHandler;
  /** Told of a bug of ours that has stopped a stack's operation, or a job. */
  onFault(stackId: string, error: unknown): void;
}

/** Keeps one driver on each stack that has work. */
export class Runtime {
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

  /** Takes up every operation that the rows show as unfinished. */
  async resume(): Promise<void> {
    this.isStopped = false;
    for (const { stackId, nested } of await this.ports.store.find('operations', { unfinished: 'yes' })) {
      if (!nested) this.drive(stackId);
    }
    await this.jobs.resume();
  }

  /** To be called when commits were lost. What drivers hold is then ahead of the rows, and an ended operation may not be. */
  recover(): void {
    for (const { driver } of this.drivers.values()) driver.reload();
    const { clock } = this.ports;
    this.cancelRecovery ??= clock.at(clock.now() + STORAGE_RETRY_MS, () => {
      this.cancelRecovery = undefined;
      this.resume().catch((error: unknown) => this.ports.onFault('every stack', error));
    });
  }

  /** To be called after committing a change to a stack's operation. */
  drive(stackId: string): void {
    const running = this.drivers.get(stackId);
    if (running) return running.driver.reload();
    if (this.isStopped) return;
    const driver = new Driver(stackId, this.ports, () => {
      this.drivers.delete(stackId);
      this.jobs.stackEnded(stackId);
    });
    const ended = driver.drive().catch((error: unknown) => this.halt(stackId, error));
    this.drivers.set(stackId, { driver, ended });
  }

  /** To be called after committing a message. */
  notify(stackId: string): void {
    this.driverOf(stackId)?.checkMail(stackId);
  }

  /** Makes describes wait, briefly, for work that will answer one of the stack's steps. It must not reject. */
  expect(stackId: string, work: Promise<unknown>): void {
    this.driverOf(stackId)?.expect(work);
  }

  /** Waits, briefly, until the stack has no work that is ready to run. */
  async rested(stackId: string): Promise<void> {
    const driver = this.driverOf(stackId);
    if (!driver) return;
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise((resolve) => (timer = setTimeout(resolve, LONGEST_WAIT_FOR_REST_MS)));
    await Promise.race([driver.rested(), patience]);
    clearTimeout(timer);
  }

  /** Lets the calls under way end, and leaves every operation to be resumed. */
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

  /** Our own bug never starts a rollback. The operation stays where it is, and says so. */
  private async halt(stackId: string, error: unknown): Promise<void> {
    const { store } = this.ports;
    this.ports.onFault(stackId, error);
    const statusReason =
      'Formwork stopped this operation because of an internal error; its log has the details. Nothing was rolled back, and a restart resumes it.';
    await retryOnConflict(async () => {
      const stack = await store.get('stacks', stackId);
      if (stack) await store.commit([put('stacks', revised(stack, { statusReason }))]);
    }).catch((failure: unknown) => this.ports.onFault(stackId, failure));
  }
}
