import type { Row } from './row.ts';

/** A stack event that has yet to reach one of its stack's topics. */
export interface Notice extends Row {
  /** The job that publishes it. Each stack has one for each topic. */
  readonly jobId: string;
  readonly message: string;
}
