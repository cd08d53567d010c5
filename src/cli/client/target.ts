import { LOCAL_SERVER, type ClientOptions } from './options.ts';

type Settings = Readonly<Record<string, string | undefined>>;

/** What the user's shell and AWS config files say. */
export interface Surroundings {
  readonly env: Settings;
  readonly profiles: ReadonlyMap<string, Settings>;
}

export interface Keys {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
}

export interface ServerTarget {
  readonly kind: 'server';
  readonly endpoint: string;
  /** The endpoint that is configured for all services, if it is neither the server nor AWS. */
  readonly otherEndpoint?: string;
  readonly region: string;
  readonly keys: Keys;
}

/** Where requests go, and as whom. */
export type Target =
  | ServerTarget
  | { readonly kind: 'aws'; readonly endpoint?: string; readonly region: string; readonly profile?: string };

const DUMMY_KEYS: Keys = { accessKeyId: 'test', secretAccessKey: 'test' };
const AWS_HOST = /(?:^|\.)(?:amazonaws\.[a-z]+(?:\.cn)?|amazonwebservices\.com\.cn|aws)\.?$/;

function checkedUrl(text: string): string {
  if (URL.canParse(text) && /^https?:\/\//i.test(text)) return text.replace(/\/+$/, '');
  throw new Error(`The endpoint "${text}" is not a URL. Write it like ${LOCAL_SERVER}.`);
}

function profileFor(options: ClientOptions, { env, profiles }: Surroundings): Settings {
  const name = options.profile ?? (env.AWS_PROFILE || 'default');
  const profile = profiles.get(name);
  if (profile || name === 'default') return profile ?? {};
  const known = profiles.size > 0 ? `They have ${[...profiles.keys()].join(', ')}.` : 'They have none.';
  throw new Error(`There is no profile "${name}" in your AWS config files. ${known}`);
}

function keysFrom(accessKeyId?: string, secretAccessKey?: string, sessionToken?: string): Keys | undefined {
  if (!accessKeyId || !secretAccessKey) return undefined;
  return { accessKeyId, secretAccessKey, sessionToken: sessionToken || undefined };
}

/** Only keys that are written down: roles, single sign-on and instance metadata would all mean asking AWS. */
function writtenKeys(options: ClientOptions, env: Settings, profile: Settings): Keys {
  const fromEnv = keysFrom(env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN);
  if (fromEnv && options.profile === undefined) return fromEnv;
  const { aws_access_key_id, aws_secret_access_key, aws_session_token } = profile;
  return keysFrom(aws_access_key_id, aws_secret_access_key, aws_session_token) ?? DUMMY_KEYS;
}

function otherEndpointIn(text: string | undefined, server: string): string | undefined {
  if (!text || !URL.canParse(text)) return undefined;
  const { origin, hostname } = new URL(text);
  return origin === new URL(server).origin || !hostname || AWS_HOST.test(hostname) ? undefined : origin;
}

export function chooseTarget(options: ClientOptions, surroundings: Surroundings): Target {
  const { env } = surroundings;
  const profile = profileFor(options, surroundings);
  const region = options.region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || profile.region);
  if (region !== undefined && !/^[a-z][a-z0-9-]*[a-z0-9]$/.test(region)) {
    throw new Error(`"${region}" is not the name of a region. Write it like us-east-1.`);
  }

  if (options.aws) {
    if (!region) throw new Error('--aws needs a region. Give --region, or set AWS_REGION.');
    const endpoint = options.endpointUrl === undefined ? undefined : checkedUrl(options.endpointUrl);
    return { kind: 'aws', endpoint, region, profile: options.profile };
  }

  const configured = env.AWS_ENDPOINT_URL_CLOUDFORMATION || env.AWS_ENDPOINT_URL || profile.endpoint_url;
  const endpoint = checkedUrl(options.endpointUrl ?? configured ?? LOCAL_SERVER);
  if (AWS_HOST.test(new URL(endpoint).hostname)) {
    throw new Error(`${endpoint} is AWS itself. If you mean to reach it, add --aws.`);
  }
  return {
    kind: 'server',
    endpoint,
    otherEndpoint: otherEndpointIn(env.AWS_ENDPOINT_URL || profile.endpoint_url, endpoint),
    region: region ?? 'us-east-1',
    keys: writtenKeys(options, env, profile),
  };
}
