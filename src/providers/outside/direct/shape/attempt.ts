import type { Identity, TypeFacts } from '../../../../catalog/facts.ts';
import type { Failed, Pending } from '../../../../model/provider.ts';
import type { Json, JsonObject } from '../../../../template/json.ts';
import { CallError, errorName, failureOf, isCloudError } from '../../aws.ts';
import type { Definition, Found, Patience, Scope, Target } from './definition.ts';
import { jsonOf } from './values.ts';

const MINUTE = 60_000;
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 15_000;
/** How long a service may take to learn of something new. */
export const CONSISTENCY_BOUNDS = {
  briefly: MINUTE / 2,
  usually: 2 * MINUTE,
  slowly: 20 * MINUTE,
  hourly: 65 * MINUTE,
};

/** What a step remembers between calls. It is stored, so it holds no property's value. */
interface Memory {
  since: number;
  pauses: number;
  /** How many stages are done. */
  stage: number;
  id?: string;
  claimed?: boolean;
  /** When an error that should pass was first seen. */
  troubledSince?: number;
  /** When a create that may have been sent was first not found. */
  soughtSince?: number;
  /** How each call failed that may all the same have made something. */
  lostCalls?: string[];
  /** Set once an update's notes are on record. */
  notes?: JsonObject;
  /** How the step fails, once it is on record that its call was refused. */
  refusal?: Failed;
}

export function isMissing({ missing }: Definition, error: unknown): boolean {
  return isCloudError(error) && missing.includes(errorName(error));
}

/** What the service shows, even of a resource that has ended. */
export async function sight(definition: Definition, target: Target<JsonObject>): Promise<Found | undefined> {
  try {
    return await definition.describe(target);
  } catch (error) {
    if (isMissing(definition, error)) return undefined;
    throw error;
  }
}

export async function look(definition: Definition, target: Target<JsonObject>): Promise<Found | undefined> {
  const found = await sight(definition, target);
  return found?.ended === undefined ? found : undefined;
}

export function notFound(type: string, id: string): CallError {
  return new CallError('NotFound', `Resource of type '${type}' with identifier '${id}' was not found.`);
}

export function identityOf(id: string, found: Found | undefined): Identity {
  return { identifier: id, physicalId: found?.physicalId ?? id, attributes: jsonOf(found?.attributes ?? {}) };
}

export function failure(definition: Definition, error: unknown): Failed {
  return isMissing(definition, error) ? failureOf(error, 'NotFound') : failureOf(error);
}

export interface Timing {
  now(): number;
  /** Set for AWS itself, where EC2's guide allows minutes for a new resource to show. An emulator shows it at once. */
  readonly mayLag?: boolean;
}

/** One call about a create, an update or a delete, which takes up where the call before left off. */
export class Attempt {
  readonly memory: Memory;
  /** The latest look at the resource. */
  found: Found | undefined;

  constructor(
    readonly definition: Definition,
    readonly facts: TypeFacts,
    readonly scope: Scope,
    readonly timing: Timing,
    /** The tokens of the steps whose call has certainly had no effect yet. A crash forgets them. */
    readonly unsent: Set<string>,
    state: Json | undefined,
  ) {
    this.memory = { since: timing.now(), pauses: 0, stage: 0, ...(state as Partial<Memory> | undefined) };
  }

  now(): number {
    return this.timing.now();
  }

  /** Asks to be called again at once, when the memory is on record. */
  record(): Pending {
    return { status: 'pending', state: jsonOf({ ...this.memory }), askAgainAt: this.now() };
  }

  pause(waitingFor: string): Pending | Failed {
    const minutes = this.definition.timeoutMinutes ?? 10;
    if (this.now() - this.memory.since > minutes * MINUTE) {
      const message = `The ${this.facts.type} did not settle within ${minutes} minutes: ${waitingFor}.`;
      return { status: 'failed', code: 'NotStabilized', message };
    }
    const length = Math.min(FIRST_PAUSE * 2 ** this.memory.pauses++, LONGEST_PAUSE);
    return { ...this.record(), askAgainAt: this.now() + length };
  }

  advance(): void {
    this.memory.stage++;
    this.memory.pauses = 0;
    this.memory.troubledSince = undefined;
  }

  /** Waits out an error that should pass, and fails with any other. */
  afterError(error: unknown, isExpected: boolean | Patience = false): Pending | Failed {
    const failed = failure(this.definition, error);
    const passes = isExpected || (isCloudError(error) && this.definition.passes?.(error));
    if (!passes) return failed;
    this.memory.troubledSince ??= this.now();
    const bound = CONSISTENCY_BOUNDS[passes === true ? 'usually' : passes];
    return this.now() - this.memory.troubledSince > bound ? failed : this.pause(failed.message);
  }
}
