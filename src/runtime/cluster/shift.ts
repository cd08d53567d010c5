import type { Clock } from '../../model/clock.ts';
import type { Lease, ShiftEnd, WorkBoard } from '../../model/work.ts';
import { LONGEST_WAIT_FOR_REST_MS } from '../scheduler.ts';

/** A shorter wait costs less here than reading the rows again would. A longer one is the dispatcher's to keep. */
const LONGEST_NAP_MS = 5000;
/** A job hears of its stacks' ends only during a shift. It reads their rows this often, in case it missed one. */
const LONGEST_WATCH_MS = 20_000;

/** A stack's driver, or a job's. */
export interface Drivable {
  drive(): Promise<void>;
  reload(): void;
  stop(): void;
  readonly awaitedStacks?: ReadonlySet<string>;
}

export interface DriverHooks {
  onFinished(): void;
  onRest(until: number | undefined): void;
}

/** One server's time on one piece of work, under one lease. */
export class WorkShift<D extends Drivable = Drivable> {
  readonly driver: D;
  /** The number of the last summons that the driver has been told of. */
  private heard = 0;
  private lease?: Lease;
  private end?: ShiftEnd;
  private cancelTimers: (() => void)[] = [];

  constructor(
    private readonly board: WorkBoard,
    private readonly clock: Clock,
    driverWith: (hooks: DriverHooks) => D,
  ) {
    this.driver = driverWith({
      onFinished: () => (this.end ??= { isOver: true }),
      onRest: (until) => this.rest(until),
    });
  }

  /**
   * `onBug` runs under the lease too. A server that has lost its work may read rows that another is changing, and
   * what it makes of those must not be written.
   */
  async work(lease: Lease, onBug: (error: unknown) => Promise<void>): Promise<ShiftEnd> {
    this.lease = lease;
    this.heard = Math.max(this.heard, lease.summoned);
    try {
      await this.board.under(
        lease,
        () => this.handOver(),
        () => this.driver.drive().catch(onBug),
      );
    } finally {
      this.clearTimers();
      if (this.end?.isOver) await this.board.remove(lease, this.heard).catch(() => undefined);
    }
    return this.end ?? { isOver: true };
  }

  /** One that comes too late for this shift brings another. */
  hear(summonsNumber = 0): void {
    if (this.end) return;
    this.heard = Math.max(this.heard, summonsNumber);
    this.clearTimers();
    this.driver.reload();
  }

  handOver(): void {
    this.leave({ isOver: false, sleepMs: 0 });
  }

  private leave(end: ShiftEnd): void {
    this.end ??= end;
    this.driver.stop();
  }

  private rest(until: number | undefined): void {
    const { clock } = this;
    const now = clock.now();
    this.clearTimers();
    if (this.driver.awaitedStacks?.size) {
      this.cancelTimers = [
        clock.at(now + LONGEST_WAIT_FOR_REST_MS, () => this.markAnswered()),
        clock.at(now + LONGEST_WATCH_MS, () => this.hear()),
      ];
      return;
    }
    this.markAnswered();
    if (until === undefined) this.leave({ isOver: false });
    else if (until - now > LONGEST_NAP_MS) this.leave({ isOver: false, sleepMs: until - now });
  }

  /** If this is lost, describes wait longer than they need to. */
  private markAnswered(): void {
    if (this.lease) void this.board.markAnswered(this.lease, this.heard).catch(() => undefined);
  }

  private clearTimers(): void {
    for (const cancel of this.cancelTimers.splice(0)) cancel();
  }
}
