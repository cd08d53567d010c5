import type { Writable } from 'node:stream';
import { EVERYTHING, PendingChanges, type ChangeFeed, type Changes } from '../../model/change-feed.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { WireReply } from '../exchange.ts';

const MOST_WATCHERS = 256;
/** Keeps proxies from closing a quiet stream, and lets the browser tell a quiet one from a dead one. */
const HEARTBEAT_MS = 15_000;

function isIn({ account, region }: Caller, stackId: string): boolean {
  return stackId.includes(`:${region}:${account}:`);
}

/**
 * Pushes notices of change to browsers, a line of JSON each. The first says that everything has changed, and so
 * a browser that connects again has missed nothing.
 */
export class Watchers {
  private count = 0;

  constructor(private readonly feed: ChangeFeed) {}

  replyTo(caller: Caller): WireReply {
    if (this.count >= MOST_WATCHERS)
      throw new ApiError('ServiceUnavailable', 'Too many consoles are open. Close one.', 503);
    const headers = {
      'content-type': 'application/x-ndjson',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    };
    return { status: 200, headers, stream: (out) => this.push(caller, out) };
  }

  /** A reader that falls behind is sent nothing until it has caught up, and then one notice for it all. */
  private push(caller: Caller, out: Writable): () => void {
    const pending = new PendingChanges();
    const flush = (): void => {
      if (!pending.isEmpty && !out.writableNeedDrain) out.write(`${JSON.stringify(pending.take())}\n`);
    };
    const gather = (changes: Changes): void => {
      pending.add({ ...changes, stackIds: changes.stackIds.filter((stackId) => isIn(caller, stackId)) });
      flush();
    };
    const beat = (): void => {
      if (Date.now() >= (caller.grant?.expiresAt ?? Infinity)) out.destroy();
      else if (!out.writableNeedDrain) out.write('\n');
    };
    const unsubscribe = this.feed.subscribe(gather);
    const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
    this.count++;
    out.on('drain', flush);
    gather(EVERYTHING);
    return () => {
      this.count--;
      clearInterval(heartbeat);
      unsubscribe();
    };
  }
}
