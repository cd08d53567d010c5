import type { ProgressEvent } from '@aws-sdk/client-cloudcontrol';
import type { Failed, FailureCode, Pending } from '../../../model/provider.ts';
import type { Json } from '../../../template/json.ts';
import { errorName, failureOf, type Aws } from '../aws.ts';
import { isInDoubt, isTransient } from '../back-off.ts';
import type { Edit } from './patch.ts';

/** What a step keeps between calls. */
export type Tracking = {
  readonly startedAt: number;
  readonly requestToken?: string;
  /** An update's patch. It is fixed before it is sent, because a token may be repeated only with the same request. */
  readonly edits?: readonly Edit[];
  readonly tags?: Json;
  /** How many times in a row the cloud has not told us what we asked. */
  readonly misses?: number;
};

export interface Ended {
  readonly status: 'ended';
  readonly event: ProgressEvent;
  readonly tracking: Tracking;
}

const SHORTEST_POLL_MS = 250;
const LONGEST_POLL_MS = 15_000;
const MOST_MISSES = 10;
/** Longer than any handler may run, and as long as a client token lasts. */
const LONGEST_REQUEST_MS = 36 * 3_600_000;

const CODES = new Map<string, FailureCode>([
  ['AccessDenied', 'AccessDenied'],
  ['AlreadyExists', 'AlreadyExists'],
  ['InternalFailure', 'InternalFailure'],
  ['InvalidCredentials', 'AccessDenied'],
  ['InvalidRequest', 'InvalidRequest'],
  ['NotFound', 'NotFound'],
  ['NotStabilized', 'NotStabilized'],
  ['NotUpdatable', 'NotUpdatable'],
  ['ResourceConflict', 'ResourceConflict'],
  ['ServiceLimitExceeded', 'ServiceLimitExceeded'],
  ['ServiceTimeout', 'NotStabilized'],
  ['Throttling', 'Throttling'],
  ['UnauthorizedTaggingOperation', 'AccessDenied'],
]);

export function failureIn({ ErrorCode, StatusMessage, OperationStatus }: ProgressEvent): Failed {
  const message = StatusMessage ?? `Cloud Control's request ended as ${ErrorCode ?? OperationStatus}.`;
  return { status: 'failed', code: CODES.get(ErrorCode ?? '') ?? 'GeneralServiceException', message };
}

/** Most resources are ready in a moment, so the pause begins short and grows with the time spent. */
function later(tracking: Tracking, now: number, advised = 0): Pending {
  const pause = Math.max((now - tracking.startedAt) / 4, advised - now, SHORTEST_POLL_MS);
  return { status: 'pending', state: tracking, askAgainAt: now + Math.min(pause, LONGEST_POLL_MS) };
}

/** One more try, or nothing once there have been enough. */
export function afterMiss(tracking: Tracking, now: number): Pending | undefined {
  const misses = (tracking.misses ?? 0) + 1;
  if (misses > MOST_MISSES) return undefined;
  const pause = Math.min(SHORTEST_POLL_MS * 2 ** misses, LONGEST_POLL_MS);
  return { status: 'pending', state: { ...tracking, misses }, askAgainAt: now + pause };
}

/** A server error leaves it open, like a lost connection, and throttling afterwards does not settle it. */
function mayHaveStarted(error: unknown, { misses = 0 }: Tracking): boolean {
  // A page that is no reply says that Cloud Control is absent.
  if (!isTransient(error) || errorName(error) === 'UnreadableReply') return false;
  return isInDoubt(error) || misses > 0;
}

/** Starts a request, or asks how the one that was started is doing. */
export async function follow(
  aws: Aws,
  now: () => number,
  tracking: Tracking,
  start: () => Promise<{ ProgressEvent?: ProgressEvent }>,
): Promise<Ended | Pending | Failed> {
  const { requestToken: RequestToken } = tracking;
  let event: ProgressEvent;
  try {
    const answer = RequestToken ? aws.cloudcontrol('GetResourceRequestStatus', { RequestToken }) : start();
    event = (await answer).ProgressEvent ?? {};
  } catch (error) {
    // To give up on a request that may be running would leave its resource without a record.
    const mayBeRunning = RequestToken ? isTransient(error) : mayHaveStarted(error, tracking);
    // A resource takes one request at a time.
    const isQueued = ['ConcurrentOperationException', 'ResourceConflictException'].includes(errorName(error));
    return (mayBeRunning || isQueued ? afterMiss(tracking, now()) : undefined) ?? failureOf(error);
  }
  const known = { ...tracking, requestToken: event.RequestToken ?? RequestToken ?? '' };
  const isRunning = ['PENDING', 'IN_PROGRESS', 'CANCEL_IN_PROGRESS'].includes(event.OperationStatus ?? '');
  if (!isRunning) return { status: 'ended', event, tracking: known };
  if (now() - tracking.startedAt < LONGEST_REQUEST_MS)
    return later({ ...known, misses: 0 }, now(), event.RetryAfter?.getTime());
  const message = `Cloud Control's request ${known.requestToken} has not ended in 36 hours.`;
  return { status: 'failed', code: 'NotStabilized', message };
}
