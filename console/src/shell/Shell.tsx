import { useEffect, useState, type ReactElement } from 'react';
import { Link, Router, useLocation } from 'wouter';
import type { SessionView } from '../../../src/features/console/session.ts';
import type { Place } from '../../../src/template/place.ts';
import { ServerContext, type Server } from '../api/hooks.ts';
import { clientFor } from '../api/keys.ts';
import { Live, type Connection } from '../api/live.ts';
import type { AccessKey } from '../api/signing.ts';
import { useCurrentInView } from '../ui/current-in-view.ts';
import { Icon } from '../ui/Icon.tsx';
import { placeAddress, rememberPlace } from './addresses.ts';
import logo from './logo.svg';
import { PlaceSwitch } from './PlaceSwitch.tsx';
import { SECTIONS, Views } from './routes.tsx';
import { useTheme } from './theme.ts';

interface ShellProps {
  readonly place: Place;
  readonly accessKey?: AccessKey;
  readonly session: SessionView;
  readonly onSignOut: () => void;
}

const CONNECTIONS = {
  connecting: { tone: 'neutral', words: 'Connecting' },
  live: { tone: 'ok', words: 'Live' },
  lost: { tone: 'warn', words: 'Reconnecting' },
} as const;

/** A browser allows six connections to a server, so a tab that is out of sight gives up its own. */
function useConnection(live: Live): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  useEffect(() => {
    let stop: AbortController | undefined;
    const follow = (): void => {
      stop?.abort();
      if (document.hidden) return;
      stop = new AbortController();
      void live.run(stop.signal, setConnection);
    };
    follow();
    document.addEventListener('visibilitychange', follow);
    return () => {
      stop?.abort();
      document.removeEventListener('visibilitychange', follow);
    };
  }, [live]);
  return connection;
}

function Navigation(): ReactElement {
  const [path] = useLocation();
  const row = useCurrentInView(path);
  return (
    <nav ref={row} aria-label="Sections">
      {SECTIONS.map(({ address, label, covers }) => (
        <Link key={address} href={address} aria-current={covers.test(path) ? 'page' : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function Shell({ place, accessKey, session, onSignOut }: ShellProps): ReactElement {
  const [server] = useState((): Server => {
    const client = clientFor(place, accessKey, session.account);
    return { client, session, live: new Live(client) };
  });
  const { tone, words } = CONNECTIONS[useConnection(server.live)];
  const [theme, nextTheme] = useTheme();
  useEffect(() => rememberPlace(server.client.place), [server]);
  return (
    <ServerContext value={server}>
      <Router base={placeAddress(place)}>
        <header className="top-bar">
          <a className="button skip-link" href="#content">
            Skip to content
          </a>
          <Link className="brand" href="/stacks" aria-label="Formwork">
            <img src={logo} alt="" width={24} height={24} />
            <span className="roomy">Formwork</span>
          </Link>
          <Navigation />
          <div className="tools row push">
            <span className={`connection tone-${tone}`} role="status">
              <Icon name={tone} />
              {words}
            </span>
            <PlaceSwitch />
            <button
              className="button quiet"
              onClick={nextTheme}
              title={`Theme: ${theme}`}
              aria-label={`Theme: ${theme}`}
            >
              <Icon name="theme" />
            </button>
            {session.keyName !== undefined && (
              <button className="button quiet" onClick={onSignOut}>
                Sign out
                <span className="roomy">
                  {session.keyName}
                  {!session.canWrite && ' (read-only)'}
                </span>
              </button>
            )}
          </div>
        </header>
        <main id="content" tabIndex={-1}>
          <Views />
        </main>
      </Router>
    </ServerContext>
  );
}
