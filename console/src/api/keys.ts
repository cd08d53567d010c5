import type { Place } from '../../../src/template/place.ts';
import { Client, textInXml } from './client.ts';
import type { AccessKey } from './signing.ts';

export const DEFAULT_PLACE: Place = { account: '123456789012', region: 'us-east-1' };
const STORED_AS = 'formwork.key';
/** Half the life of a session. */
const RENEW_AFTER_MS = 1_800_000;

/** The key is kept for as long as the tab is open. */
export function storedKey(): AccessKey | undefined {
  const text = sessionStorage.getItem(STORED_AS);
  return text === null ? undefined : (JSON.parse(text) as AccessKey);
}

export function storeKey(key: AccessKey | undefined): void {
  if (key) sessionStorage.setItem(STORED_AS, JSON.stringify(key));
  else sessionStorage.removeItem(STORED_AS);
}

async function assumeRole(place: Place, key: AccessKey): Promise<AccessKey> {
  const form = new URLSearchParams({
    Action: 'AssumeRole',
    RoleArn: `arn:aws:iam::${place.account}:role/console`,
    RoleSessionName: 'console',
  });
  const response = await new Client(place, async () => key).send({
    path: '/',
    service: 'sts',
    body: form.toString(),
  });
  const xml = await response.text();
  return {
    accessKeyId: textInXml(xml, 'AccessKeyId') ?? '',
    secretAccessKey: textInXml(xml, 'SecretAccessKey') ?? '',
    sessionToken: textInXml(xml, 'SessionToken'),
  };
}

/** A key belongs to its `home` account, and reaches any other through a session. */
export function clientFor(place: Place, key: AccessKey | undefined, home: string): Client {
  if (!key) return new Client(place);
  if (place.account === home) return new Client(place, async () => key);
  let session: { key: AccessKey; at: number } | undefined;
  return new Client(place, async () => {
    if (!session || Date.now() - session.at > RENEW_AFTER_MS)
      session = { key: await assumeRole(place, key), at: Date.now() };
    return session.key;
  });
}
