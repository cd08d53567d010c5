import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Engine } from '../engine/engine.ts';
import type { Call } from '../engine/questions.ts';
import type { RunRecords, Tools } from '../engine/run.ts';
import type { Clock } from '../model/clock.ts';
import { Conflict, StorageFailure } from '../model/conflict.ts';
import type { Store } from '../model/store.ts';
import { answer, type Answerer } from './answers.ts';
import { readLastOperation, readRecords } from './records.ts';
import type { Revisions } from './revisions.ts';

/** How long a driver may keep the thread before requests get a turn. */
const TIME_SLICE_MS = 2;
export const STORAGE_RETRY_MS = 1000;

export interface DriverPorts {
  readonly store: Store;
  readonly revisions: Revisions;
  readonly answerer: Answerer;
  readonly clock: Clock;
  readonly tools: Tools;
  /** Whether what a call rests on must be on disk before it is made. */
  readonly syncBeforeCalls: boolean;
  /** Told when nothing is left but to wait, until a time or for a message. */
  readonly onRest?: (until: number | undefined) => void;
}

/** Drives one stack's operations: commits what the engine decides, then makes its calls. */
export class Driver {
  private readonly callsUnderWay = new Set<Promise<void>>();
  private restWatchers: (() => void)[] = [];
  private wakeUp?: () => void;
  private errands = 0;
  private isResting = false;
  private isStale = false;
  private readonly mailFor = new Set<string>();
  private engine?: Engine;
  private isStopping = false;
  private callError?: { readonly cause: unknown };
  private sliceStartedAt = 0;

  constructor(
    private readonly stackId: string,
    private readonly ports: DriverPorts,
    /** Called in the same tick in which the driver finds nothing left to do. */
    private readonly onFinished: () => void,
  ) {}

  /** Resolves when the stack has no unfinished operation. Rejects only for a bug of ours. */
  async drive(): Promise<void> {
    try {
      // The request that began the operation is answered first.
      await yieldToOthers();
      while (!this.isStopping) {
        this.isStale = false;
        const hadWork = await this.attempt();
        if (!hadWork && !this.isStale) break;
      }
    } finally {
      this.onFinished();
      this.rest();
    }
  }

  /** Someone else has written to the operation's rows, so what is in memory must be read again. */
  reload(): void {
    this.isStale = true;
    this.wake();
  }

  /** Whether a nested stack's operation is under way here. */
  drives(stackId: string): boolean {
    return this.engine?.drives(stackId) ?? false;
  }

  checkMail(stackId: string): void {
    this.mailFor.add(stackId);
    this.wake();
  }

  /** Counts work on this machine, such as a running function, as ready work: the driver is not at rest until it ends. */
  expect(work: Promise<unknown>): void {
    this.errands++;
    void work.finally(() => {
      this.errands--;
      this.wake();
    });
  }

  stop(): void {
    this.isStopping = true;
    this.wake();
  }

  /** Resolves once no work is ready to run: the operation has ended, or waits for a signal or a timer. */
  rested(): Promise<void> {
    return this.isResting ? Promise.resolve() : new Promise((resolve) => this.restWatchers.push(resolve));
  }

  /** Whatever goes wrong with the store, the way on is the same as after a crash: start again from the rows. */
  private async attempt(): Promise<boolean> {
    try {
      const records = await this.load();
      if (records) await this.carryOn(new Engine(records, this.ports.tools, this.ports.clock.now()));
      return records !== undefined;
    } catch (error) {
      if (error instanceof StorageFailure) await this.sleep(this.ports.clock.now() + STORAGE_RETRY_MS);
      else if (error instanceof Conflict) await yieldToOthers();
      else throw error;
      return true;
    } finally {
      await Promise.all(this.callsUnderWay);
      this.callError = undefined;
    }
  }

  private async load(): Promise<RunRecords | undefined> {
    const last = await readLastOperation(this.ports.store, this.stackId);
    // A nested operation is its root's to drive, and a refactor's is its job's.
    if (!last || last.operation.phase === 'done' || last.operation.nested || last.operation.refactorId)
      return undefined;
    return readRecords(this.ports, last.stack, last.operation);
  }

  private async readMail(engine: Engine): Promise<void> {
    const stackIds = new Set([...engine.unread, ...this.mailFor]);
    this.mailFor.clear();
    for (const stackId of stackIds)
      engine.receive(stackId, await this.ports.store.find('messages', { stackId }));
  }

  private async carryOn(engine: Engine): Promise<void> {
    const { store, clock, syncBeforeCalls } = this.ports;
    this.engine = engine;
    this.sliceStartedAt = performance.now();
    while (!this.isStale && !this.isStopping) {
      if (this.callError) throw this.callError.cause;
      await this.readMail(engine);
      const turn = engine.turn(clock.now());
      await store.commit(turn.writes);
      if (turn.isFinished) return;
      if (syncBeforeCalls && turn.calls.length > 0) await store.synced();
      await this.gather(turn.calls.map((call) => this.start(call)));
      const hasNews =
        engine.hasAnswers || this.mailFor.size > 0 || this.isStale || this.isStopping || this.callError;
      if (!turn.hasMore && !hasNews) await this.sleep(turn.wakeAt);
      else await this.shareThread();
    }
  }

  private start(call: Call): Promise<void> {
    if (call.topic === 'hook') {
      // A cancel or a shutdown must not wait for it. Its result stays open, so the next driver asks again.
      this.expect(
        answer(this.ports.answerer, call).catch((cause: unknown) => void (this.callError ??= { cause })),
      );
      return Promise.resolve();
    }
    const underWay = answer(this.ports.answerer, call)
      .catch((cause: unknown) => void (this.callError ??= { cause }))
      .finally(() => {
        this.callsUnderWay.delete(underWay);
        this.wake();
      });
    this.callsUnderWay.add(underWay);
    return underWay;
  }

  /** An embedded cloud answers at once, so its answers are best taken together, in one turn. */
  private async gather(calls: readonly Promise<void>[]): Promise<void> {
    if (!this.ports.syncBeforeCalls) await Promise.all(calls);
  }

  private async shareThread(): Promise<void> {
    if (performance.now() - this.sliceStartedAt < TIME_SLICE_MS) return;
    await yieldToOthers();
    this.sliceStartedAt = performance.now();
  }

  private async sleep(until: number | undefined): Promise<void> {
    const woken = new Promise<void>((resolve) => (this.wakeUp = resolve));
    const cancelTimer = until === undefined ? undefined : this.ports.clock.at(until, () => this.wake());
    if (this.callsUnderWay.size + this.errands === 0) {
      this.rest();
      this.ports.onRest?.(until);
    }
    await woken;
    cancelTimer?.();
    this.sliceStartedAt = performance.now();
  }

  private wake(): void {
    if (!this.wakeUp) return;
    this.isResting = false;
    this.wakeUp();
    this.wakeUp = undefined;
  }

  private rest(): void {
    this.isResting = true;
    for (const watcher of this.restWatchers.splice(0)) watcher();
  }
}
