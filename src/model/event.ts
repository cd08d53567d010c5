import type { HookStatus, ResourceStatus, StackStatus } from '@aws-sdk/client-cloudformation';
import type { Row } from './row.ts';

/** A change of status, written in the same transaction as the change. */
export interface Event extends Row {
  readonly stackId: string;
  readonly operationId?: string;
  readonly token?: string;
  /** The name of the access key that caused it, where the server has keys. */
  readonly keyName?: string;
  readonly at: number;
  readonly logicalId: string;
  readonly physicalId: string;
  readonly type: string;
  readonly status: ResourceStatus | StackStatus;
  readonly reason?: string;
  /** JSON text, with secrets masked. */
  readonly properties?: string;
  /** These are set where it reports on a hook. `status` is then what the hook holds up. */
  readonly hookResultId?: string;
  readonly hookType?: string;
  readonly hookMode?: 'FAIL' | 'WARN';
  readonly hookStatus?: HookStatus;
  readonly hookReason?: string;
}
