import { ApiError } from '../../model/service.ts';
import { isSameSecret } from './digests.ts';

export const MOST_SKEW_MS = 15 * 60_000;
export const LONGEST_PRESIGNING_SECONDS = 7 * 24 * 3600;

/** What is left to check once a request's head has passed. */
export interface BodyCheck {
  /** False where the signature itself cannot be checked without the body. */
  readonly isSenderKnown: boolean;
  checkBody(body: Buffer): void;
}

/** A request's claim to come from the holder of a secret. */
export interface Proof {
  readonly accessKeyId: string;
  readonly sessionToken: string | undefined;
  /** Throws an `ApiError` unless the head is signed with `secret`, and in time. */
  check(secret: string, now: number): BodyCheck;
}

export const ANY_BODY: BodyCheck = { isSenderKnown: true, checkBody: () => undefined };

function mismatch(): ApiError {
  const message =
    'The request signature we calculated does not match the signature you provided. Check your secret access key and signing method.';
  return new ApiError('SignatureDoesNotMatch', message, 403);
}

export function checkSignature(given: string | undefined, expected: string): void {
  if (!isSameSecret(given ?? '', expected)) throw mismatch();
}

export function incompleteSignature(problem: string): ApiError {
  return new ApiError('IncompleteSignature', problem);
}

export function expired(): ApiError {
  return new ApiError('AccessDenied', 'Request has expired', 403);
}
