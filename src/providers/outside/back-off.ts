import { waitUntil, type Clock } from '../../model/clock.ts';
import type { Entropy } from '../../model/entropy.ts';
import { CallError, errorName, failureCode, httpStatus, type CallOptions } from './aws.ts';

export const MOST_ATTEMPTS = 10;
/** An emulator answers an operation that it lacks with an error page, and a scan would wait out every attempt. */
const MOST_READS_OF_AN_ERROR_PAGE = 4;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;

/** A call that got no answer, so that it may or may not have taken effect. */
export class Unanswered extends CallError {
  constructor(message: string) {
    super('GeneralServiceException', message);
  }
}

/** Whether the same call may succeed later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof Unanswered || failureCode(error) === 'Throttling') return true;
  const status = httpStatus(error) ?? 0;
  // 501 says that the operation does not exist. S3 gives `RequestTimeout` the status 400.
  return (status >= 500 && status !== 501) || errorName(error) === 'RequestTimeout';
}

/** Errors that repeats met after an attempt whose outcome is not known. */
const metByRepeats = new WeakSet<Error>();

/** Whether a call that failed may all the same have taken effect. */
export function isInDoubt(error: unknown): boolean {
  if (error instanceof Error && metByRepeats.has(error)) return true;
  if (error instanceof CallError) return error.failure === 'GeneralServiceException';
  return isTransient(error) && failureCode(error) !== 'Throttling';
}

/** Each pause is drawn from the upper half of a span that doubles, so the attempts last at least ten seconds. */
export async function withBackOff<Answer>(
  { clock, entropy }: { readonly clock: Clock; readonly entropy: Entropy },
  attempt: () => Promise<Answer>,
  { once = false, isRead = false }: CallOptions & { readonly isRead?: boolean } = {},
): Promise<Answer> {
  let mayHaveActed = false;
  for (let made = 1; ; made++) {
    try {
      return await attempt();
    } catch (error) {
      if (mayHaveActed && error instanceof Error) metByRepeats.add(error);
      mayHaveActed = isInDoubt(error);
      const mayRepeat = once ? failureCode(error) === 'Throttling' : isTransient(error);
      const isErrorPage = errorName(error) === 'UnreadableReply' && httpStatus(error) === 500;
      const most = isRead && isErrorPage ? MOST_READS_OF_AN_ERROR_PAGE : MOST_ATTEMPTS;
      if (!mayRepeat || made >= most) throw error;
    }
    const span = Math.min(FIRST_PAUSE_MS * 2 ** (made - 1), LONGEST_PAUSE_MS);
    const wakeAt = clock.now() + (span * (1 + entropy.random())) / 2;
    await waitUntil(clock, wakeAt);
  }
}
