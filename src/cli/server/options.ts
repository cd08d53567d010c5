import { isLoopback } from '../../api/guards.ts';
import { checkClusterOptions, type ClusterOptions } from '../cluster/options.ts';

export interface ServerOptions extends ClusterOptions {
  /** Default `127.0.0.1`. Any but a loopback address needs `accessKeys`. */
  readonly host?: string;
  /** Default 4566; 0 picks a free one. */
  readonly port?: number;
  /** Default: the platform's folder for user data. */
  readonly dataDir?: string;
  /** Keep nothing on disk. */
  readonly memory?: boolean;
  /** Where resources live: `simulated`, the default, `aws`, or the URL of what answers for AWS. */
  readonly cloud?: string;
  /** On an outside cloud, send every type through Cloud Control. Default false. */
  readonly cloudControlOnly?: boolean;
  /** Milliseconds that each simulated resource operation takes. Default 0. */
  readonly pace?: number;
  /** Stacks in one account and region. Default 2,000. */
  readonly stackQuota?: number;
  /** Run the Lambda code behind custom resources and macros, with this process's rights. Default false. */
  readonly runFunctions?: boolean;
  /** The path of a JSON list of `{name, accessKeyId, secretAccessKey, access, roles?}`. Turns on signature checks. */
  readonly accessKeys?: string;
  /** The path of a YAML or JSON description of an organisation, for service-managed stack sets. */
  readonly organization?: string;
  /** Check every stack for drift once in this time, such as `30m`, `6h` or `1d`. Default: never. */
  readonly driftEvery?: string;
  /** A URL to post to when such a check finds that a stack's drift status has changed. */
  readonly driftWebhook?: string;
  /** The paths of a certificate chain and its private key, in PEM. With both, HTTPS is served. */
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  /** Where others reach the server, for the URLs of wait handles. Default: where it listens. */
  readonly publicUrl?: string;
  /** Receives internal errors, failed functions' output, and hints for which AWS's texts leave no room. Default: none. */
  readonly log?: (line: string) => void;
  /** With `json`, each line given to `log` is one JSON object. Default `text`. */
  readonly logFormat?: 'text' | 'json';
  /** Log a line for every request. Default false. */
  readonly logRequests?: boolean;
}

export function isOnLoopback(url: string): boolean {
  return URL.canParse(url) && isLoopback(new URL(url).hostname);
}

/** The cloud's name in one spelling, so that two of them can be compared. */
export function cloudNameIn({ cloud = 'simulated' }: ServerOptions): string {
  if (cloud === 'simulated' || cloud === 'aws') return cloud;
  if (/^https?:\/\/[^/?#@\s]+\/?$/i.test(cloud) && URL.canParse(cloud)) return new URL(cloud).origin;
  throw new Error('--cloud must be simulated, aws, or a scheme and a host, such as http://127.0.0.1:5000.');
}

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function millisecondsIn(driftEvery: string): number {
  const parts = /^(?:\d{1,6}[smhd])+$/.test(driftEvery) ? [...driftEvery.matchAll(/(\d+)(\D)/g)] : [];
  const total = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  if (total > 0) return total;
  throw new Error('--drift-every must be a time of a second or more, such as 90s, 30m, 1h30m or 1d.');
}

function checkDriftSchedule({ driftEvery, driftWebhook }: ServerOptions): void {
  if (driftEvery !== undefined) millisecondsIn(driftEvery);
  if (driftWebhook === undefined) return;
  if (driftEvery === undefined) throw new Error('--drift-webhook needs --drift-every.');
  if (!/^https?:\/\//i.test(driftWebhook) || !URL.canParse(driftWebhook))
    throw new Error('--drift-webhook must be an http or https URL.');
}

function checkCloud(options: ServerOptions): void {
  const { cloudControlOnly, accessKeys, runFunctions, pace } = options;
  const cloud = cloudNameIn(options);
  if (cloud === 'simulated') {
    if (cloudControlOnly) throw new Error('--cloud-control-only needs --cloud aws or --cloud URL.');
    return;
  }
  if (!isOnLoopback(cloud) && accessKeys === undefined) {
    throw new Error(
      `--cloud ${cloud} needs --access-keys. Without them, anyone who can reach this server could act with its credentials.`,
    );
  }
  if (options.organization !== undefined)
    throw new Error(
      '--organization is for the simulated cloud. On an outside cloud a server has one account.',
    );
  if (runFunctions)
    throw new Error('--run-functions is for the simulated cloud. An outside cloud runs its own functions.');
  if (pace)
    throw new Error('--pace is for the simulated cloud. An outside cloud takes the time that it takes.');
}

/** Refuses options that contradict each other or would leave the server open. It touches nothing. */
export function checkOptions(options: ServerOptions): void {
  const { host, memory, dataDir, accessKeys, tlsCert, tlsKey, publicUrl } = options;
  checkCloud(options);
  checkClusterOptions(options);
  checkDriftSchedule(options);
  if (memory && dataDir !== undefined)
    throw new Error('--memory keeps nothing on disk, so it cannot have a --data-dir.');
  if (host !== undefined && !isLoopback(host) && accessKeys === undefined) {
    throw new Error(
      `Listening on ${host} needs --access-keys. Without them signatures are not checked, so the host must be loopback.`,
    );
  }
  if ((tlsCert === undefined) !== (tlsKey === undefined))
    throw new Error('HTTPS needs both --tls-cert and --tls-key.');
  if (publicUrl !== undefined && !/^https?:\/\/[^/?#@\s]+\/?$/.test(publicUrl))
    throw new Error('--public-url must be a scheme and a host, such as https://formwork.example:4566.');
}
