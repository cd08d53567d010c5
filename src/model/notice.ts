import type { Row } from './row.ts';

/** A stack event that has yet to reach one of its stack's topics. */
export interface Notice extends Row {
  readonly stackId: string;
  readonly topicArn: string;
  readonly message: string;
}
