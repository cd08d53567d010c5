import type { HookProgressEvent, ProgressEvent } from '@aws-sdk/client-cloudcontrol';
import type { CloudWrite } from '../../../model/cloud-store.ts';
import type { ControlRuling } from '../../../model/hook.ts';
import type { FailureCode } from '../../../model/provider.ts';
import type { Json } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import type { Surroundings } from '../resources.ts';
import { itemsOf, spaceOf } from '../scan.ts';

/** AWS forgets a request after a week. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
/** Each new request clears away this many old ones at most, which is more than enough to keep up. */
const PRUNED_AT_ONCE = 2;

/** A finished create, update or delete. */
export interface RequestRecord {
  readonly token: string;
  /** A digest of what was asked, which tells a repeat from another use of the same client token. */
  readonly fingerprint: string;
  readonly operation: 'CREATE' | 'UPDATE' | 'DELETE';
  readonly type: string;
  readonly identifier?: string;
  readonly time: number;
  readonly model?: string;
  readonly failure?: { readonly code?: FailureCode; readonly message: string };
  /** Present if hooks judged it. */
  readonly hooks?: ControlRuling['events'];
}

export function eventOf({
  token,
  operation,
  type,
  identifier,
  time,
  model,
  failure,
  hooks,
}: RequestRecord): ProgressEvent {
  return {
    TypeName: type,
    Identifier: identifier,
    RequestToken: token,
    HooksRequestToken: hooks && token,
    Operation: operation,
    OperationStatus: failure ? 'FAILED' : 'SUCCESS',
    EventTime: new Date(time),
    ResourceModel: model,
    StatusMessage: failure?.message,
    ErrorCode: failure?.code,
  };
}

export function hookEventsOf({ hooks, operation }: RequestRecord): HookProgressEvent[] | undefined {
  return hooks?.map(({ hook, mode, status, reason, invokedAt }) => ({
    HookTypeName: hook.name,
    HookTypeVersionId: hook.versionId,
    HookTypeArn: hook.arn,
    InvocationPoint: `${operation}_PRE_PROVISION`,
    HookStatus: status,
    HookEventTime: new Date(invokedAt),
    HookStatusMessage: reason,
    FailureMode: mode,
  }));
}

export function timeKeyOf({ time, token }: RequestRecord): string {
  return `${String(time).padStart(15, '0')} ${token}`;
}

/** The requests of one place: records by token, and an index of them by time. */
export class RequestLog {
  private readonly byToken: string;
  private readonly byTime: string;

  constructor(
    private readonly surroundings: Surroundings,
    place: Place,
  ) {
    this.byToken = spaceOf('requests', place);
    this.byTime = spaceOf('requests-by-time', place);
  }

  async get(token: string): Promise<RequestRecord | undefined> {
    const item = await this.surroundings.store.get(this.byToken, token);
    return item?.value as unknown as RequestRecord | undefined;
  }

  /** Oldest first. */
  async *list(after?: string): AsyncGenerator<RequestRecord> {
    for await (const { value } of itemsOf(this.surroundings.store, this.byTime, { after })) {
      const record = await this.get(value as string);
      if (record) yield record;
    }
  }

  async add(record: RequestRecord): Promise<void> {
    const { store } = this.surroundings;
    const writes: CloudWrite[] = [
      { space: this.byToken, key: record.token, expectedVersion: 0, value: record as unknown as Json },
      { space: this.byTime, key: timeKeyOf(record), value: record.token },
    ];
    for (const { key, value } of await store.scan(this.byTime, { limit: PRUNED_AT_ONCE })) {
      if (Number.parseInt(key, 10) + KEPT_MS > record.time) break;
      writes.push({ space: this.byTime, key }, { space: this.byToken, key: value as string });
    }
    await store.commit(writes);
  }
}
