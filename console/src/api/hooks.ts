import { createContext, use, useEffect, useEffectEvent, useState } from 'react';
import type { SessionView } from '../../../src/features/console/session.ts';
import { EVERYTHING, PendingChanges, type Changes } from '../../../src/model/change-feed.ts';
import type { Client } from './client.ts';
import type { Live } from './live.ts';

export interface Server {
  readonly client: Client;
  readonly live: Live;
  readonly session: SessionView;
}

export const ServerContext = createContext<Server | undefined>(undefined);

export function useServer(): Server {
  const server = use(ServerContext);
  if (!server) throw new Error('A view was rendered outside the shell.');
  return server;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface Loaded<T> {
  /** The last answer for the present key. It stays while a newer one is read, or cannot be. */
  readonly data?: T;
  readonly error?: string;
}

/** The last answer, and what has changed since. A read may use it to ask for less. */
export interface Since<T> {
  readonly data: T;
  readonly changes: Changes;
}

export type Concern<T> = (changes: Changes, data: T) => boolean;

/** Reads of one key: one at a time, and never more than half of the time. */
function follow<T>(
  live: Live,
  read: (since?: Since<T>) => Promise<T>,
  concerns: Concern<T> | undefined,
  show: (loaded: Loaded<T>) => void,
): () => void {
  const pending = new PendingChanges();
  let [isCurrent, isReading] = [true, false];
  let loaded: Loaded<T> = {};
  const catchUp = async (): Promise<void> => {
    if (isReading) return;
    isReading = true;
    while (isCurrent && !pending.isEmpty) {
      const [changes, { data, error }] = [pending.take(), loaded];
      const since =
        data === undefined || error !== undefined || changes.everything ? undefined : { data, changes };
      if (since && !concerns?.(changes, since.data)) continue;
      const startedAt = performance.now();
      loaded = await read(since).then(
        (answer) => ({ data: answer }),
        (failure: unknown) => ({ data, error: messageOf(failure) }),
      );
      if (isCurrent) show(loaded);
      await new Promise((resolve) => setTimeout(resolve, performance.now() - startedAt));
    }
    isReading = false;
  };
  const note = (changes: Changes): void => {
    pending.add(changes);
    void catchUp();
  };
  const unsubscribe = concerns && live.subscribe(note);
  note(EVERYTHING);
  return () => {
    isCurrent = false;
    unsubscribe?.();
  };
}

/** Reads from the server, and again whenever `key` changes or a notice of change `concerns` the last answer. */
export function useQuery<T>(
  key: string,
  read: (client: Client, since?: Since<T>) => Promise<T>,
  concerns?: Concern<T>,
): Loaded<T> {
  const { client, live } = useServer();
  const [state, setState] = useState<Loaded<T> & { key?: string }>({});
  const readNow = useEffectEvent((since?: Since<T>) => read(client, since));
  const matters = useEffectEvent((changes: Changes, data: T) => concerns?.(changes, data) ?? false);
  const isLive = concerns !== undefined;
  useEffect(
    () => follow<T>(live, readNow, isLive ? matters : undefined, (loaded) => setState({ ...loaded, key })),
    [live, key, isLive],
  );
  return state.key === key ? state : {};
}

export function anyOf(...stackIds: string[]): (changes: Changes) => boolean {
  return (changes) => changes.stackIds.some((id) => stackIds.includes(id));
}

export interface ActionState {
  readonly isBusy: boolean;
  /** The server's words, if it refused the last run. */
  readonly error?: string;
  readonly run: (work: (client: Client) => Promise<unknown>) => void;
}

/** Runs what a button asks for. A refusal leaves the view as it was. */
export function useAction(): ActionState {
  const { client } = useServer();
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const run: ActionState['run'] = (work) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work(client).then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error: messageOf(error) }),
    );
  };
  return { ...state, run };
}
