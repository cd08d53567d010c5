import { setTimeout as pause } from 'node:timers/promises';
import type { ShiftEnd, WorkId } from '../../model/work.ts';
import { Driver } from '../driver.ts';
import { halt } from '../halt.ts';
import { JobDriver } from '../jobs/job-driver.ts';
import { readLastOperation } from '../records.ts';
import type { RuntimePorts } from '../runtime.ts';
import { LONGEST_WAIT_FOR_REST_MS, type Scheduler } from '../scheduler.ts';
import { Relay, type RelayPorts } from './relay.ts';
import { WorkShift, type DriverHooks } from './shift.ts';

const FIRST_LOOK_MS = 10;
const LONGEST_BETWEEN_LOOKS_MS = 100;
/** How long a server that cannot reach the store keeps its shifts. The others may well be able to. */
const LONGEST_CUT_OFF_MS = 5000;

export interface ClusterPorts extends RuntimePorts, RelayPorts {
  isStoreAway(): boolean;
}

/** Runs the same drivers as a lone server does, for the shifts that the dispatcher gives this one. */
export class Cluster implements Scheduler {
  readonly relay: Relay;
  readonly jobs: Scheduler['jobs'] = {
    // The commit has summoned a driver by itself.
    wake: () => undefined,
    rested: (id) => this.answered(`job:${id}`),
  };
  private readonly shifts = new Map<WorkId, WorkShift<Driver | JobDriver>>();
  private cancelHandOver?: () => void;

  constructor(private readonly ports: ClusterPorts) {
    this.relay = new Relay(ports);
    ports.board.listen({
      summoned: ({ workId, number }) => this.shifts.get(workId)?.hear(number),
      stackEnded: (stackId) => this.stackEnded(stackId),
      mayHaveMissedNews: () => this.recover(),
    });
  }

  async resume(): Promise<void> {
    await this.ports.dispatcher.start((workId, signal) => this.work(workId, signal));
    await this.relay.start();
  }

  recover(): void {
    for (const shift of this.shifts.values()) shift.hear();
    const { clock } = this.ports;
    this.cancelHandOver?.();
    this.cancelHandOver = clock.at(clock.now() + LONGEST_CUT_OFF_MS, () => {
      if (this.ports.isStoreAway()) for (const shift of this.shifts.values()) shift.handOver();
    });
  }

  /** The commit has summoned a driver by itself. */
  drive(): void {}

  notify(): void {}

  expect(stackId: string, work: Promise<unknown>): void {
    for (const { driver } of this.shifts.values())
      if (driver instanceof Driver && driver.drives(stackId)) driver.expect(work);
  }

  async rested(stackId: string): Promise<void> {
    const stack = await this.ports.store.get('stacks', stackId);
    if (stack?.rootId !== undefined) await this.answered(`stack:${stack.rootId}`);
    await this.answered(`stack:${stackId}`);
  }

  async stop(): Promise<void> {
    await this.relay.stop();
    await this.ports.dispatcher.stop();
    this.cancelHandOver?.();
  }

  private async answered(workId: WorkId): Promise<void> {
    const giveUpAt = performance.now() + LONGEST_WAIT_FOR_REST_MS;
    let waitMs = FIRST_LOOK_MS;
    while (performance.now() + waitMs < giveUpAt && (await this.ports.board.isAwaitingAnswer(workId))) {
      await pause(waitMs);
      waitMs = Math.min(waitMs * 1.5, LONGEST_BETWEEN_LOOKS_MS);
    }
  }

  private async work(workId: WorkId, signal: AbortSignal): Promise<ShiftEnd> {
    const { board, clock } = this.ports;
    const isStack = workId.startsWith('stack:');
    const id = workId.slice(workId.indexOf(':') + 1);
    const shift = new WorkShift(board, clock, (hooks) =>
      isStack ? this.stackDriver(id, hooks) : this.jobDriver(id, hooks),
    );
    // The dispatcher may have given up on an earlier shift of this very server.
    this.shifts.get(workId)?.handOver();
    this.shifts.set(workId, shift);
    signal.addEventListener('abort', () => shift.handOver());
    if (signal.aborted) shift.handOver();
    try {
      return await shift.work(await board.take(workId), async (bug) => {
        if (isStack) await halt(this.ports, id, bug);
        else this.ports.onFault(id, bug);
      });
    } finally {
      if (this.shifts.get(workId) === shift) this.shifts.delete(workId);
    }
  }

  private stackDriver(stackId: string, hooks: DriverHooks): Driver {
    return new Driver(stackId, { ...this.ports, onRest: (until) => hooks.onRest(until) }, () =>
      hooks.onFinished(),
    );
  }

  private jobDriver(id: string, hooks: DriverHooks): JobDriver {
    const { store, clock, advanceJob: advance } = this.ports;
    const watch = async (driver: JobDriver, stackId: string): Promise<void> => {
      driver.awaitedStacks.add(stackId);
      // It may have ended since the handler looked.
      const last = await readLastOperation(store, stackId);
      if (!last || last.operation.phase === 'done') driver.stackEnded(stackId);
    };
    return new JobDriver(id, { store, clock, advance, watch, onRest: (until) => hooks.onRest(until) }, () =>
      hooks.onFinished(),
    );
  }

  private stackEnded(stackId: string): void {
    for (const { driver } of this.shifts.values())
      if (driver instanceof JobDriver && driver.awaitedStacks.has(stackId)) driver.stackEnded(stackId);
  }
}
