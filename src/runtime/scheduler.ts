/** Sees to it that work which has been committed gets driven: by this server alone, or by one of a cluster. */
export interface Scheduler {
  /** Takes up every operation and job that the rows show as unfinished. */
  resume(): Promise<void>;
  /** To be called when commits may have been lost, or kept without a word. */
  recover(): void;
  /** To be called after committing a change to a stack's operation. */
  drive(stackId: string): void;
  /** To be called after committing a message. */
  notify(stackId: string): void;
  /** Makes describes wait, briefly, for work that will answer one of the stack's steps. It must not reject. */
  expect(stackId: string, work: Promise<unknown>): void;
  /** Waits, briefly, until the stack has no work that is ready to run. */
  rested(stackId: string): Promise<void>;
  readonly jobs: {
    /** To be called after committing a job's row, or a notice for it. No other change wakes it in a cluster. */
    wake(id: string): void;
    /** Waits, briefly, until neither the job nor a stack that it awaits has work that is ready to run. */
    rested(id: string): Promise<void>;
  };
  /** Lets the calls under way end, and leaves every operation and job to be resumed. */
  stop(): Promise<void>;
}

export const LONGEST_WAIT_FOR_REST_MS = 2000;
