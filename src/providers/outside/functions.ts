import { jsonIn } from '../../catalog/schema/text.ts';
import { waitUntil, type Clock } from '../../model/clock.ts';
import type { FailedInvocation, Functions } from '../../model/functions.ts';
import { memberAt } from '../../template/json.ts';
import { errorName, failureOf, httpStatus } from './aws.ts';
import { isInDoubt } from './back-off.ts';
import type { Connection } from './connection.ts';

/** Lambda's errors for a function that it is still setting up, or waking after weeks without a call. */
const NOT_READY = ['ResourceNotReadyException', 'ResourceConflictException', 'SnapStartNotReadyException'];
const READINESS_PAUSE_MS = 5000;
const LONGEST_READYING_MS = 5 * 60_000;

async function onceReady<Answer>(clock: Clock, invoke: () => Promise<Answer>): Promise<Answer> {
  const deadline = clock.now() + LONGEST_READYING_MS;
  for (;;) {
    try {
      return await invoke();
    } catch (error) {
      if (!NOT_READY.includes(errorName(error)) || clock.now() >= deadline) throw error;
    }
    await waitUntil(clock, clock.now() + READINESS_PAUSE_MS);
  }
}

function mayHaveRun(error: unknown): boolean {
  // Lambda gives the status 502, and names the reason, where it could not set a function up. A gateway names none.
  const failedToSetUp = httpStatus(error) === 502 && errorName(error).endsWith('Exception');
  return isInDoubt(error) && !failedToSetUp;
}

/** The cloud runs the code. It may not bear running twice, so only a call that surely did not start it is repeated. */
export function outsideFunctions(connection: Connection, clock: Clock): Functions {
  const failure = (error: unknown): FailedInvocation => {
    const { code, message } = failureOf(error);
    if (connection.isClosed) return { error: message, cause: 'interrupted' };
    if (mayHaveRun(error)) return { error: message };
    const isOutOfReach = code === 'NotFound' || code === 'AccessDenied';
    return { error: message, cause: 'not-started', isOutOfReach };
  };
  return {
    async invoke(place, FunctionName, event) {
      try {
        const input = { FunctionName, Payload: JSON.stringify(event) };
        const { FunctionError, Payload } = await onceReady(clock, () =>
          connection.aws(place).lambda('Invoke', input, { once: true }),
        );
        const result = jsonIn(Payload?.transformToString() ?? '') ?? null;
        if (!FunctionError) return { result };
        const message = memberAt(result, 'errorMessage');
        return { error: typeof message === 'string' ? message : FunctionError };
      } catch (error) {
        return failure(error);
      }
    },

    async publish(place, TopicArn, Subject, Message) {
      try {
        await connection.aws(place).sns('Publish', { TopicArn, Subject, Message }, { once: true });
        return undefined;
      } catch (error) {
        return failure(error);
      }
    },
  };
}
