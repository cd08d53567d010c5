import type { Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';

export interface SessionView {
  readonly account: string;
  /** Present where the server has access keys. */
  readonly keyName?: string;
  readonly canWrite: boolean;
  readonly isSimulated: boolean;
  /** Present where drift is checked on a schedule. */
  readonly driftEveryMs?: number;
}

export async function describeSession(
  { cloud, driftSchedule }: Backend,
  _input: object,
  { account, grant }: Caller,
): Promise<SessionView> {
  return {
    account,
    keyName: grant?.name,
    canWrite: grant?.access !== 'read',
    isSimulated: cloud.embedded,
    driftEveryMs: driftSchedule?.everyMs,
  };
}
