import { connect } from '../client/connect.ts';
import type { ClientOptions } from '../client/options.ts';
import { requireStack } from '../client/stacks.ts';
import { EXIT, shownTime, Terminal, type FormatOptions } from '../output/terminal.ts';
import { EventFeed, FROM_LAST_OPERATION, FROM_THE_START, type TreeEvent } from './event-feed.ts';
import { eventLine, follow, isBusy } from './progress.ts';
import { failureLines, failuresOf } from './root-cause.ts';

export interface EventsOptions extends ClientOptions, FormatOptions {
  readonly follow?: boolean;
  readonly all?: boolean;
}

export async function events(name: string, options: EventsOptions): Promise<number> {
  const client = await connect(options);
  const terminal = new Terminal(options);
  const stack = await requireStack(client, name);
  const { StackId: stackId = '' } = stack;
  const show = (batch: readonly TreeEvent[]): void => {
    if (options.format === 'json')
      process.stdout.write(batch.map((event) => `${JSON.stringify(event)}\n`).join(''));
    else terminal.say(batch.map((event) => eventLine(event, terminal.palette, shownTime(event.time))));
  };
  const feed = new EventFeed(client, stackId, options.all ? FROM_THE_START : FROM_LAST_OPERATION);
  let ending = { stack, events: [] as readonly TreeEvent[] };
  if (options.follow) {
    ending = await follow(client, stackId, feed, show);
  } else {
    ending.events = await feed.next(true);
    show(ending.events);
  }

  const hasFailed = !isBusy(ending.stack) && /ROLLBACK|FAILED/.test(ending.stack.StackStatus ?? '');
  // Among the events of many operations, the first failure is not the last one's cause.
  if (hasFailed && !options.all && options.format === 'text') {
    terminal.say(['', ...failureLines(await failuresOf(client, ending), terminal.palette)]);
  }
  return hasFailed && options.follow ? EXIT.failed : EXIT.done;
}
