import type { TypeFacts } from '../../../catalog/facts.ts';
import { textAt } from '../../../catalog/schema/text.ts';
import type { Failed, Progress } from '../../../model/provider.ts';
import type { TypeVersion } from '../../../model/registry.ts';
import { retryOnConflict } from '../../../model/conflict.ts';
import { put, remove } from '../../../model/store.ts';
import { memberAt, type Json, type JsonObject } from '../../../template/json.ts';
import { failureOf, identityIn, type HandlerCall, type ProgressEvent } from './contract.ts';
import { Invocations, type ProviderPorts } from './invocations.ts';

/** A version of a private type, with its facts. */
export interface Served {
  readonly version: TypeVersion;
  readonly facts: TypeFacts;
}

/** What is kept between the invocations of one step. */
type StepState = {
  readonly versionArn: string;
  readonly deadline: number;
  readonly retries: number;
  readonly callbackContext: Json;
  /** What the handler has said of the resource so far. */
  readonly model: JsonObject;
};

const DEFAULT_TIMEOUT_MINUTES = 120;
const RETRIED = ['Throttling', 'NetworkFailure', 'ServiceInternalError'];
const MOST_RETRIES = 3;
const RETRY_DELAY_MS = 1000;

export function versionArnIn(state: Json | undefined): string | undefined {
  return textAt(state, 'versionArn');
}

/** Takes a create, update or delete through as many invocations as its handler asks for. */
export class HandlerSteps {
  private readonly invocations: Invocations;

  constructor(private readonly ports: ProviderPorts) {
    this.invocations = new Invocations(ports);
  }

  /** When it is done, the result is the resource's model. */
  async advance(served: Served, call: HandlerCall, kept: Json | undefined): Promise<Progress<JsonObject>> {
    const state = (kept as StepState | undefined) ?? this.firstState(served, call);
    const event = await this.nextEvent(served, call, state);
    const progress = this.progressAfter(served, call, state, event);
    if (progress.status !== 'pending') await this.forget(call.token);
    return progress;
  }

  private firstState({ version }: Served, { action }: HandlerCall): StepState {
    const minutes = memberAt(version.schema, 'handlers', action.toLowerCase(), 'timeoutInMinutes');
    const deadline = this.ports.clock.now() + Number(minutes ?? DEFAULT_TIMEOUT_MINUTES) * 60_000;
    return { versionArn: version.id, deadline, retries: 0, callbackContext: null, model: {} };
  }

  /** The outcome that `RecordHandlerProgress` was given, if it was given one. */
  private async recorded(token: string): Promise<ProgressEvent | undefined> {
    const row = await this.ports.store.get('handlerProgress', token);
    return row?.status === 'SUCCESS' || row?.status === 'FAILED' ? { ...row, status: row.status } : undefined;
  }

  private async nextEvent(
    { version }: Served,
    call: HandlerCall,
    state: StepState,
  ): Promise<ProgressEvent | undefined> {
    const { store, clock } = this.ports;
    const { token, place, properties } = call;
    if (!this.invocations.has(token)) {
      const recorded = await this.recorded(token);
      if (recorded) return recorded;
      if (clock.now() >= state.deadline)
        return { status: 'FAILED', errorCode: 'NotStabilized', message: 'Exceeded attempts to wait' };
      if (!(await store.get('handlerProgress', token)))
        await store.commit([put('handlerProgress', { id: token, version: 1, place, status: 'IN_PROGRESS' })]);
    }
    const { callbackContext, model } = state;
    const event = await this.invocations.poll(version, {
      ...call,
      callbackContext,
      properties: { ...properties, ...model },
    });
    return event?.status === 'IN_PROGRESS' ? ((await this.recorded(token)) ?? event) : event;
  }

  private progressAfter(
    { facts }: Served,
    call: HandlerCall,
    state: StepState,
    event: ProgressEvent | undefined,
  ): Progress<JsonObject> {
    const now = this.ports.clock.now();
    if (!event) return { status: 'pending', state, askAgainAt: now };
    const model = { ...state.model, ...event.resourceModel };
    if (event.status === 'SUCCESS') return { status: 'done', result: { ...call.properties, ...model } };
    if (event.status === 'IN_PROGRESS') {
      const askAgainAt = Math.min(now + (event.callbackDelaySeconds ?? 0) * 1000, state.deadline);
      return {
        status: 'pending',
        state: { ...state, model, callbackContext: event.callbackContext ?? null },
        askAgainAt,
      };
    }
    if (RETRIED.includes(event.errorCode ?? '') && state.retries < MOST_RETRIES) {
      const askAgainAt = now + RETRY_DELAY_MS * 2 ** state.retries;
      return { status: 'pending', state: { ...state, retries: state.retries + 1 }, askAgainAt };
    }
    const failure: Failed = failureOf(event);
    // Only what the handler said that it was making is cleared away. A failure's model may name another's resource.
    const isLeft = call.action === 'CREATE' && failure.code !== 'AlreadyExists';
    return { ...failure, leftBehind: isLeft ? identityIn(facts, state.model) : undefined };
  }

  private forget(token: string): Promise<void> {
    const { store } = this.ports;
    return retryOnConflict(async () => {
      const row = await store.get('handlerProgress', token);
      if (row) await store.commit([remove('handlerProgress', row)]);
    });
  }
}
