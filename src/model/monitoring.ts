import type { StackDriftStatus } from '@aws-sdk/client-cloudformation';
import type { JsonObject } from '../template/json.ts';
import type { Row } from './row.ts';

/** What happens in the background, where no request can be told of it. */
export type Incident = 'drift-check' | 'drift-change' | 'webhook-failure' | 'notification-failure';

/** Counts an incident, and logs its message if it has one. */
export type Reporter = (incident: Incident, message?: string) => void;

export interface DeliveryFailure {
  /** Safe to log. */
  readonly problem: string;
  readonly mayPass: boolean;
}

export type Webhook = (payload: JsonObject, signal: AbortSignal) => Promise<DeliveryFailure | undefined>;

export interface DriftSchedule {
  readonly everyMs: number;
  readonly webhook?: Webhook;
}

/** What the schedule last found in a stack, under the stack's id. A check by hand does not move it, and so hides no change. */
export interface DriftWatch extends Row {
  readonly status: StackDriftStatus;
}
