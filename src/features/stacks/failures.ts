import { STACK_TYPE } from '../../model/stack.ts';

/** This is a public format. */
export interface Failure {
  /** Absent where no resource is to blame. */
  readonly logicalId?: string;
  readonly type?: string;
  readonly reason: string;
}

export interface Happening {
  readonly stackId: string;
  readonly logicalId: string;
  readonly physicalId?: string;
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
}

/** Cancellations, and stacks that fail because their resources did, only follow from a failure. */
function isCause({ stackId, physicalId, status, type, reason = '' }: Happening): boolean {
  const isEcho = physicalId === stackId || (type === STACK_TYPE && reason.startsWith('Embedded stack '));
  return status.endsWith('_FAILED') && !isEcho && !/^Resource \w+ cancelled/.test(reason);
}

export function unwrapped(reason: string): string {
  return /^Resource handler returned message: "(.*)" \(RequestToken: /s.exec(reason)?.[1] ?? reason;
}

/** Each resource that failed for a reason of its own, in order, so that the first is the root cause. */
export function resourceFailures(events: readonly Happening[]): Failure[] {
  const failures = new Map<string, Failure>();
  for (const event of events) {
    const { logicalId, type, reason = '', physicalId, status } = event;
    const key = `${logicalId} ${physicalId} ${status}`;
    if (isCause(event) && !failures.has(key))
      failures.set(key, { logicalId, type, reason: unwrapped(reason) });
    // A cleanup tries a delete again.
    if (status === 'DELETE_COMPLETE') failures.delete(`${logicalId} ${physicalId} DELETE_FAILED`);
  }
  return [...failures.values()];
}
