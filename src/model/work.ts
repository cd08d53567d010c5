import { StorageFailure } from './conflict.ts';

/** What one server of a cluster drives at a time: a root stack's operations, or a job. */
export type WorkId = `stack:${string}` | `job:${string}`;

/** A call for a driver to look at some work's rows. It is committed with the change that it is about. */
export interface Summons {
  readonly workId: WorkId;
  /** Later ones have higher numbers. */
  readonly number: number;
}

/** The right to write for some work, until a lease with a higher epoch is taken. */
export interface Lease {
  readonly workId: WorkId;
  readonly epoch: number;
  /** The number of the last summons before it was taken. */
  readonly summoned: number;
}

/** A commit was refused because another server has taken over the work that it belongs to. */
export class LeaseLost extends StorageFailure {}

/** What the servers of a cluster tell each other. None of it is kept, so a listener may miss some. */
export interface WorkListener {
  summoned(summons: Summons): void;
  stackEnded(stackId: string): void;
  mayHaveMissedNews(): void;
}

/** The rows through which servers share work. Who takes it up, and when, is for a `Dispatcher` to say. */
export interface WorkBoard {
  summon(workIds: readonly WorkId[]): Promise<void>;
  /** Some of those that should have reached the dispatcher by now, and have not. */
  overdue(): Promise<Summons[]>;
  /** Tells every server, for the sake of the one that may be driving the work. */
  announce(summons: Summons): Promise<void>;
  markDispatched(summons: Summons): Promise<void>;
  take(workId: WorkId): Promise<Lease>;
  /** Every commit that `work` leads to holds only while the lease does. */
  under<T>(lease: Lease, onLost: () => void, work: () => Promise<T>): Promise<T>;
  /** Records that all is done which the summonses up to this number made ready. */
  markAnswered(lease: Lease, number: number): Promise<void>;
  /** Forgets work that is over, unless it has been summoned since. */
  remove(lease: Lease, number: number): Promise<void>;
  isAwaitingAnswer(workId: WorkId): Promise<boolean>;
  listen(listener: WorkListener): void;
}

/** How a server's time on some work ended. */
export type ShiftEnd =
  | { readonly isOver: true }
  /** With no `sleepMs`, only a summons brings the next shift. */
  | { readonly isOver: false; readonly sleepMs?: number };

/** Drives the work until it is over, has long to wait, or `signal` aborts. */
export type Shift = (workId: WorkId, signal: AbortSignal) => Promise<ShiftEnd>;

/** Decides which server works each shift, keeps the timers between shifts, and notices a server's death. */
export interface Dispatcher {
  /** Begins to take shifts. */
  start(shift: Shift): Promise<void>;
  /** Sees to it that a shift begins after this call. */
  dispatch(workId: WorkId): Promise<void>;
  /** Rejects if it cannot be reached. */
  check(): Promise<void>;
  /** Takes no more shifts, and ends those under way. */
  stop(): Promise<void>;
}
