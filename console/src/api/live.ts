import { EVERYTHING, type Changes } from '../../../src/model/change-feed.ts';
import { ROOT, type Client } from './client.ts';

export type Connection = 'connecting' | 'live' | 'lost';

/** Three of the server's heartbeats. */
const LONGEST_SILENCE_MS = 45_000;
const RETRY_MS = { first: 250, longest: 5000 };

/** The server's notices of change. A new connection begins with a notice that everything has changed. */
export class Live {
  private readonly listeners = new Set<(changes: Changes) => void>();

  constructor(private readonly client: Client) {}

  subscribe(listener: (changes: Changes) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Has every view read again, after a change of which the server gives no notice. */
  refresh(): void {
    this.announce(EVERYTHING);
  }

  /** Stays connected until `stop` is aborted. */
  async run(stop: AbortSignal, report: (connection: Connection) => void): Promise<void> {
    let delay = RETRY_MS.first;
    const onOpen = (): void => {
      delay = RETRY_MS.first;
      report('live');
    };
    while (!stop.aborted) {
      await this.read(stop, onOpen).catch(() => undefined);
      if (stop.aborted) return;
      report('lost');
      await new Promise((resolve) => setTimeout(resolve, delay));
      delay = Math.min(delay * 2, RETRY_MS.longest);
    }
  }

  private async read(stop: AbortSignal, onOpen: () => void): Promise<void> {
    const silence = new AbortController();
    const signal = AbortSignal.any([stop, silence.signal]);
    const { body } = await this.client.send({ path: `${ROOT}/console/changes`, signal });
    if (!body) return;
    onOpen();
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = '';
    for (;;) {
      const timer = setTimeout(() => silence.abort(), LONGEST_SILENCE_MS);
      const { done, value } = await reader.read().finally(() => clearTimeout(timer));
      if (done) return;
      const lines = (unfinished + value).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines.filter(Boolean)) this.announce(JSON.parse(line) as Changes);
    }
  }

  private announce(changes: Changes): void {
    for (const listener of this.listeners) listener(changes);
  }
}
