import type { AssumeRoleWithWebIdentityRequest, Credentials as RoleKeys } from '@aws-sdk/client-sts';
import type { Clock } from '../../model/clock.ts';
import { CallError, failureOf, type Aws } from './aws.ts';
import { clientSettings } from './client-settings.ts';

export interface Credentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
  readonly expiration?: Date;
}

export type CredentialSource = () => Promise<Credentials>;

/** How calls reach the cloud. Without an endpoint, it is AWS. */
interface Route {
  readonly endpoint?: string;
  readonly requestHandler?: object;
}

const REFRESH_MARGIN_MS = 5 * 60_000;
/** A profile with one of these gets its keys from AWS itself, or from a metadata service. */
const REMOTE_SETTINGS = ['credential_source', 'sso_session', 'sso_start_url', 'login_session'];

/** Asks once for everyone who is waiting, and again shortly before the keys expire or after a failure. */
export function refreshed(clock: Clock, fetch: CredentialSource): CredentialSource {
  let held: Credentials | undefined;
  let fetching: Promise<Credentials> | undefined;
  return async () => {
    const expiry = held?.expiration?.getTime() ?? Infinity;
    if (held && expiry - clock.now() > REFRESH_MARGIN_MS) return held;
    fetching ??= fetch().finally(() => (fetching = undefined));
    // The SDK writes on the object that it is given.
    held = { ...(await fetching) };
    return held;
  };
}

async function refuseRemoteProfile(): Promise<void> {
  const { getProfileName, parseKnownFiles } = await import('@smithy/core/config');
  const profiles = new Map(Object.entries(await parseKnownFiles({ ignoreCache: true })));
  const chain = new Set([getProfileName({})]);
  for (const name of chain) {
    const profile = profiles.get(name) ?? {};
    const remote = REMOTE_SETTINGS.find((setting) => profile[setting] !== undefined);
    if (remote) throw new Error(`The profile ${name} has ${remote}, which needs a call to another host`);
    if (profile.source_profile !== undefined) chain.add(profile.source_profile);
  }
}

function credentialsOf(keys: RoleKeys | undefined, roleArn: string | undefined): Credentials {
  if (!keys?.AccessKeyId || !keys.SecretAccessKey)
    throw new CallError('AccessDenied', `STS gave no keys for the role ${roleArn}.`);
  return {
    accessKeyId: keys.AccessKeyId,
    secretAccessKey: keys.SecretAccessKey,
    sessionToken: keys.SessionToken,
    expiration: keys.Expiration,
  };
}

/** Left without a region, the SDK would ask the metadata service for one. */
async function ownRegion(): Promise<string> {
  const { getProfileName, parseKnownFiles } = await import('@smithy/core/config');
  const profile = (await parseKnownFiles({ ignoreCache: true }))[getProfileName({})];
  return process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || profile?.region || 'us-east-1';
}

/** What keeps the calls for a profile's role at this cloud. */
async function chainOptions({ endpoint, requestHandler }: Route): Promise<object> {
  const clientConfig = {
    ...clientSettings('sts', await ownRegion(), endpoint),
    maxAttempts: 3,
    requestHandler,
  };
  // The SDK does not pass `clientConfig` on for a profile's web identity, and would send the token elsewhere.
  async function roleAssumerWithWebIdentity(input: AssumeRoleWithWebIdentityRequest): Promise<Credentials> {
    const { STS } = await import('@aws-sdk/client-sts');
    const client = new STS(clientConfig);
    const reply = await client.assumeRoleWithWebIdentity(input).finally(() => client.destroy());
    return credentialsOf(reply.Credentials, input.RoleArn);
  }
  return { ignoreCache: true, clientConfig, roleAssumerWithWebIdentity };
}

async function profileCredentials(route: Route): Promise<Credentials> {
  const { fromIni } = await import('@aws-sdk/credential-provider-ini');
  return fromIni(await chainOptions(route))();
}

/** The environment and then the profile, but none of the standard chain's sources that call another host. */
async function credentialsAtUrl(route: Route): Promise<Credentials> {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = process.env;
  if (accessKeyId && secretAccessKey)
    return { accessKeyId, secretAccessKey, sessionToken: process.env.AWS_SESSION_TOKEN || undefined };
  await refuseRemoteProfile();
  return profileCredentials(route);
}

async function standardCredentials(route: Route): Promise<Credentials> {
  // The chain would pass over a named profile that is mistyped or broken, and act as the machine's own role.
  if (process.env.AWS_PROFILE) return profileCredentials(route);
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node');
  return defaultProvider(await chainOptions(route))();
}

/** The server's own keys. */
export async function ownCredentials(route: Route): Promise<Credentials> {
  try {
    return await (route.endpoint === undefined ? standardCredentials(route) : credentialsAtUrl(route));
  } catch (error) {
    const cause = (error as Error).message.replace(/\.$/, '');
    const advice = 'Start it with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or with AWS_PROFILE.';
    throw new CallError('AccessDenied', `The server has no credentials for its cloud: ${cause}. ${advice}`);
  }
}

export async function assumeRole(aws: Aws, RoleArn: string): Promise<Credentials> {
  const { Credentials: keys } = await aws
    .sts('AssumeRole', { RoleArn, RoleSessionName: 'Formwork' })
    .catch((error: unknown) => {
      // Passed on as it is, a role that is not found would read as a resource that is gone.
      throw new CallError(
        'AccessDenied',
        `The role ${RoleArn} could not be assumed: ${failureOf(error).message}`,
      );
    });
  return credentialsOf(keys, RoleArn);
}
