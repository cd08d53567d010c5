import { setTimeout as sleep } from 'node:timers/promises';
import type { Stack } from '@aws-sdk/client-cloudformation';
import { isInProgress } from '../../model/stack.ts';
import type { Client } from '../client/connect.ts';
import { requireStack } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import { paintStatus, type Palette, type Terminal } from '../output/terminal.ts';
import type { EventFeed, TreeEvent } from './event-feed.ts';
import { hasFailed, hookSentence } from './hook-events.ts';

/** Wide enough for every status but the two of a cleanup. */
const STATUS_WIDTH = 'UPDATE_ROLLBACK_IN_PROGRESS'.length;

export interface Ending {
  readonly stack: Stack;
  readonly events: readonly TreeEvent[];
}

/** AWS throttles a client that asks often. */
export function pause({ target }: Client): Promise<void> {
  return sleep(target.kind === 'aws' ? 2000 : 200);
}

export function isBusy({ StackStatus }: Stack): boolean {
  return StackStatus !== undefined && isInProgress(StackStatus);
}

export function eventLine(
  { time, status, logicalId, hook, reason = hook && hookSentence(hook) }: TreeEvent,
  palette: Palette,
  shownTime = time.toISOString().slice(11, 19),
): string {
  const padding = ' '.repeat(Math.max(0, STATUS_WIDTH - status.length));
  const paint = (hook?.status ?? status).endsWith('_FAILED') ? palette.red : palette.dim;
  const explanation = reason ? `  ${paint(plain(reason))}` : '';
  return `${palette.dim(shownTime)}  ${paintStatus(status, palette)}${padding}  ${plain(logicalId)}${explanation}`;
}

/** Reads a feed until the stack is at rest. An operation that was just asked for may not show at once. */
export async function follow(
  client: Client,
  stackId: string,
  feed: EventFeed,
  show: (events: readonly TreeEvent[]) => void,
): Promise<Ending> {
  const events: TreeEvent[] = [];
  for (;;) {
    const stack = await requireStack(client, stackId);
    const fresh = await feed.next(!isBusy(stack));
    show(fresh);
    for (const event of fresh) events.push(event);
    const last = events.findLast(({ physicalId }) => physicalId === stackId);
    const hasEnded = last?.status === stack.StackStatus || stack.StackStatus === 'DELETE_COMPLETE';
    if (!isBusy(stack) && hasEnded) return { stack, events };
    await pause(client);
  }
}

/** Shows the progress of an operation that this command began. */
export async function watch(
  client: Client,
  stack: Stack,
  feed: EventFeed,
  terminal: Terminal,
): Promise<Ending> {
  const leave = (): void => {
    console.error(`\nThe operation goes on. To watch it: formwork events ${stack.StackName} --follow`);
    process.exit(130);
  };
  process.once('SIGINT', leave);
  try {
    return await follow(client, stack.StackId ?? '', feed, (events) => {
      const news = events.filter(({ reason, hook }) =>
        hook ? hasFailed(hook) : reason !== 'Resource creation Initiated',
      );
      terminal.say(news.map((event) => eventLine(event, terminal.palette)));
    });
  } finally {
    process.off('SIGINT', leave);
  }
}
