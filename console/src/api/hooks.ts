import { createContext, use, useEffect, useEffectEvent, useState } from 'react';
import type { SessionView } from '../../../src/features/console/session.ts';
import type { Changes } from '../../../src/model/change-feed.ts';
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

/**
 * Reads from the server, and again whenever `key` changes or a notice of change `concerns` the last answer.
 * One read is under way at a time.
 */
export function useQuery<T>(
  key: string,
  read: (client: Client) => Promise<T>,
  concerns?: (changes: Changes, data: T) => boolean,
): Loaded<T> {
  const { client, live } = useServer();
  const [state, setState] = useState<Loaded<T> & { key?: string }>({});
  const readNow = useEffectEvent(() => read(client));
  const matters = useEffectEvent((changes: Changes, data: T | undefined) => {
    if (!concerns) return false;
    return data === undefined || changes.everything === true || concerns(changes, data);
  });

  useEffect(() => {
    let [isCurrent, isReading, isStale] = [true, false, false];
    let data: T | undefined;
    const refresh = async (): Promise<void> => {
      isStale = true;
      if (isReading) return;
      isReading = true;
      while (isStale && isCurrent) {
        isStale = false;
        let error: string | undefined;
        try {
          data = await readNow();
        } catch (failure) {
          error = messageOf(failure);
        }
        if (isCurrent) setState({ key, data, error });
      }
      isReading = false;
    };
    void refresh();
    const unsubscribe = live.subscribe((changes) => {
      // The read under way may bring an answer that the notice concerns.
      if (matters(changes, isReading ? undefined : data)) void refresh();
    });
    return () => {
      isCurrent = false;
      unsubscribe();
    };
  }, [client, live, key]);
  return state.key === key ? state : {};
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
