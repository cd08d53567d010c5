import { useEffect, useState, type ReactElement } from 'react';
import { Redirect, useLocation } from 'wouter';
import type { SessionView } from '../../../src/features/console/session.ts';
import { messageOf } from '../api/hooks.ts';
import { clientFor, DEFAULT_PLACE, storedKey, storeKey } from '../api/keys.ts';
import type { AccessKey } from '../api/signing.ts';
import { Awaiting } from '../ui/Notice.tsx';
import { lastPlace, placeAddress, placeIn } from './addresses.ts';
import { Shell } from './Shell.tsx';
import { SignIn } from './SignIn.tsx';

const NEEDS_KEY = document.querySelector<HTMLMetaElement>('meta[name=needs-key]')?.content === 'true';

interface Entry {
  readonly key?: AccessKey;
  readonly session?: SessionView;
  readonly error?: string;
}

async function enterWith(key: AccessKey | undefined): Promise<Entry> {
  try {
    const session = await clientFor(DEFAULT_PLACE, key, DEFAULT_PLACE.account).query('session', {});
    storeKey(key);
    return { key, session };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** Finds out who is asking and where, before any view is shown. */
export function App(): ReactElement {
  const [path] = useLocation();
  const [entry, setEntry] = useState<Entry | undefined>(NEEDS_KEY && !storedKey() ? {} : undefined);
  const enter = (key: AccessKey | undefined): void => void enterWith(key).then(setEntry);
  useEffect(() => {
    if (!entry) enter(NEEDS_KEY ? storedKey() : undefined);
  }, [entry]);

  if (entry && !entry.session && NEEDS_KEY) return <SignIn error={entry.error} onSubmit={enter} />;
  if (!entry?.session) {
    return (
      <main className="page">
        <Awaiting loaded={entry ?? {}} />
      </main>
    );
  }
  const { key, session } = entry;
  const place = placeIn(path);
  if (!place) {
    const last = lastPlace() ?? DEFAULT_PLACE;
    const first = session.isSimulated ? last : { ...last, account: session.account };
    return <Redirect to={`${placeAddress(first)}/stacks`} replace />;
  }
  const signOut = (): void => {
    storeKey(undefined);
    setEntry({});
  };
  return (
    <Shell key={placeAddress(place)} place={place} accessKey={key} session={session} onSignOut={signOut} />
  );
}
