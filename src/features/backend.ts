import type { Catalog } from '../catalog/facts.ts';
import type { Moment } from '../engine/begin.ts';
import type { Clock } from '../model/clock.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Entropy } from '../model/entropy.ts';
import type { Functions } from '../model/functions.ts';
import type { DriftSchedule, Reporter } from '../model/monitoring.ts';
import type { Organization } from '../model/organization.ts';
import type { ServerlessTranslator } from '../model/serverless.ts';
import type { Store } from '../model/store.ts';
import type { Validator } from '../model/validator.ts';
import type { Revisions } from '../runtime/revisions.ts';
import type { Scheduler } from '../runtime/scheduler.ts';

/** What every use case works with. */
export interface Backend {
  readonly store: Store;
  readonly cloud: Cloud;
  readonly catalog: Catalog;
  readonly clock: Clock;
  readonly entropy: Entropy;
  readonly revisions: Revisions;
  readonly runtime: Scheduler;
  readonly serverless: ServerlessTranslator;
  readonly validator: Validator;
  /** Present only where the user has allowed templates to run code. */
  readonly functions?: Functions;
  readonly stackQuota: number;
  readonly organization?: Organization;
  readonly driftSchedule?: DriftSchedule;
  readonly report?: Reporter;
  /** Where users reach this server. */
  readonly serverUrl?: () => string;
  /** Whether a describe waits for work that is ready to run. It does where that work takes no time. */
  readonly describesWait: boolean;
}

export function momentOf({ clock, entropy }: Backend): Moment {
  return { now: clock.now(), entropy };
}
