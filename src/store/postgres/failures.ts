import { Conflict, StorageFailure } from '../../model/conflict.ts';
import { LeaseLost } from '../../model/work.ts';

/** Our own SQLSTATEs, raised by `expect_rows`. */
export const VERSION_CHANGED = 'FW409';
export const LEASE_LOST = 'FW410';

const UNIQUE_VIOLATION = '23505';
/** Deadlocks and the like, after which the same transaction may well succeed. */
const ROLLED_BACK = /^40/;
/** Connections, read-only standbys, log-ins, missing databases, resources, shutdowns and the disk. */
const UNAVAILABLE = /^(?:08|25|28|3D|53|55|57|58)/;

export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  // A name with several addresses fails with an error that has no message.
  return (message || code || String(error)).replace(/\.$/, '');
}

export function isDeadlock(error: unknown): boolean {
  return ROLLED_BACK.test((error as { code?: string }).code ?? '');
}

/** What the layers above make of an error from the driver. A statement that is wrong stays a bug of ours. */
export function failureOf(error: unknown, address: string): unknown {
  if (error instanceof StorageFailure) return error;
  const { severity, code = '' } = error as { severity?: string; code?: string };
  const reason = reasonOf(error);
  if (code === LEASE_LOST) return new LeaseLost('Another server has taken this work over.');
  if (code === VERSION_CHANGED || code === UNIQUE_VIOLATION || isDeadlock(error)) return new Conflict(reason);
  if (severity !== undefined && !UNAVAILABLE.test(code)) return error;
  const message = `PostgreSQL at ${address} is not available: ${reason}. Nothing that was acknowledged is lost. Try again.`;
  return new StorageFailure(message, { cause: error });
}
