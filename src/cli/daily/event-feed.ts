import type { StackEvent } from '@aws-sdk/client-cloudformation';
import { STACK_TYPE } from '../../model/stack.ts';
import type { Client } from '../client/connect.ts';
import { hookNewsIn, type HookNews } from './hook-events.ts';

/** An event as the commands report it. This is a public format. */
export interface TreeEvent {
  readonly time: Date;
  /** A nested stack's resource is `Child/Db`. The stack itself has its name. */
  readonly logicalId: string;
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly physicalId?: string;
  readonly stackId: string;
  /** Present where it reports on a hook. */
  readonly hook?: HookNews;
}

/** Says, going back in time, where the events that are wanted end. */
type Boundary = (event: StackEvent, newer: StackEvent | undefined) => boolean;

export function isOwnEvent({ physicalId, stackId }: TreeEvent): boolean {
  return physicalId === stackId;
}

export const FROM_LAST_OPERATION: Boundary = (_event, newer) =>
  newer !== undefined &&
  newer.PhysicalResourceId === newer.StackId &&
  /^(?:CREATE|UPDATE|DELETE|IMPORT)_IN_PROGRESS$/.test(newer.ResourceStatus ?? '') &&
  newer.ResourceStatusReason === 'User Initiated';

export const FROM_THE_START: Boundary = () => false;

/** Hands out the events of a stack and its nested stacks, each once, oldest first. */
export class EventFeed {
  private readonly children = new Map<string, EventFeed>();
  /** Whether it may have more to say. */
  isBusy = true;
  private startedAt?: Date;

  constructor(
    private readonly client: Client,
    private readonly stackId: string,
    private boundary: Boundary,
    private readonly path?: string,
  ) {}

  /** A feed of what happens from now on. */
  static async fromNow(client: Client, stackId: string): Promise<EventFeed> {
    const { StackEvents: [latest] = [] } = await client.cloudFormation.describeStackEvents({
      StackName: stackId,
    });
    return new EventFeed(client, stackId, ({ EventId }) => EventId === latest?.EventId);
  }

  /** A nested stack that is at rest is not asked again until its parent mentions it, or `isLast` is set. */
  async next(isLast: boolean): Promise<TreeEvent[]> {
    const own = await this.fetch();
    for (const event of own) this.notice(event);
    const queues = new Map<string, TreeEvent[]>();
    for (const [childId, child] of this.children) {
      if (child.isBusy || isLast) queues.set(childId, await child.next(isLast));
    }
    const merged = interleaved(own, queues);
    // What a nested stack says of itself, its parent says too, but for what its hooks say.
    return this.path === undefined ? merged : merged.filter((event) => !isOwnEvent(event) || event.hook);
  }

  /** A nested stack goes by its place in its parent, not by the name that was made up for it. */
  private pathOf({ LogicalResourceId = '', PhysicalResourceId }: StackEvent): string {
    if (this.path === undefined) return LogicalResourceId;
    return PhysicalResourceId === this.stackId ? this.path : `${this.path}/${LogicalResourceId}`;
  }

  private notice(event: TreeEvent): void {
    const { type, physicalId, logicalId, time, status } = event;
    if (isOwnEvent(event)) {
      this.isBusy = status.endsWith('_IN_PROGRESS');
    } else if (type === STACK_TYPE && physicalId?.startsWith('arn:')) {
      const isOlder: Boundary = ({ Timestamp = time }) => Timestamp < (this.startedAt ?? time);
      const child =
        this.children.get(physicalId) ?? new EventFeed(this.client, physicalId, isOlder, logicalId);
      this.children.set(physicalId, child);
      child.isBusy = true;
    }
    this.startedAt ??= time;
  }

  private async fetch(): Promise<TreeEvent[]> {
    const found: StackEvent[] = [];
    let token: string | undefined;
    do {
      const page = await this.client.cloudFormation.describeStackEvents({
        StackName: this.stackId,
        NextToken: token,
      });
      token = page.NextToken;
      for (const event of page.StackEvents ?? []) {
        if (this.boundary(event, found.at(-1))) {
          token = undefined;
          break;
        }
        found.push(event);
      }
    } while (token);
    const [latest] = found;
    if (latest) this.boundary = ({ EventId }) => EventId === latest.EventId;
    return found.toReversed().map((event) => ({
      time: event.Timestamp ?? new Date(0),
      logicalId: this.pathOf(event),
      type: event.ResourceType ?? '',
      status: event.ResourceStatus ?? '',
      reason: event.ResourceStatusReason,
      physicalId: event.PhysicalResourceId || undefined,
      stackId: this.stackId,
      hook: hookNewsIn(event),
    }));
  }
}

/** By time. A simulated cloud does much in one millisecond, and then a child's events go before the end that they led to. */
function interleaved(own: readonly TreeEvent[], queues: ReadonlyMap<string, TreeEvent[]>): TreeEvent[] {
  const takeWhile = (isDue: (event: TreeEvent, childId: string) => boolean): TreeEvent[] =>
    [...queues]
      .flatMap(([childId, queue]) => {
        const end = queue.findIndex((event) => !isDue(event, childId));
        return queue.splice(0, end < 0 ? queue.length : end);
      })
      .toSorted((left, right) => left.time.getTime() - right.time.getTime());
  const merged = own.flatMap((event) => {
    const ends = (childId: string): boolean =>
      !event.status.endsWith('_IN_PROGRESS') && (isOwnEvent(event) || event.physicalId === childId);
    return [
      ...takeWhile(({ time }, childId) => time < event.time || (time <= event.time && ends(childId))),
      event,
    ];
  });
  return [...merged, ...takeWhile(() => true)];
}
