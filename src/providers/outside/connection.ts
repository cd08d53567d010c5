import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Clock } from '../../model/clock.ts';
import type { Entropy } from '../../model/entropy.ts';
import type { Place } from '../../template/place.ts';
import { awsOver, CallError, isCloudError, type Aws, type CallOptions } from './aws.ts';
import { Unanswered, withBackOff } from './back-off.ts';
import { clientSettings } from './client-settings.ts';
import { assumeRole, ownCredentials, refreshed, type CredentialSource } from './credentials.ts';
import { Gate } from './gate.ts';
import { SERVICES, type Service } from './services.ts';

export interface ConnectionOptions {
  /** Absent for AWS itself. */
  readonly endpoint?: string;
  readonly clock: Clock;
  readonly entropy: Entropy;
  /** These stand in for the environment's keys and for the network. */
  readonly credentials?: CredentialSource;
  readonly requestHandler?: object;
}

interface Client {
  send(command: object, options: { abortSignal: AbortSignal }): Promise<unknown>;
}

interface Call {
  readonly service: Service;
  readonly operation: string;
  readonly input: object;
  readonly region: string;
  readonly roleArn?: string;
}

type Constructors = Readonly<Record<string, new (argument: object) => object>>;

export const CALLS_AT_ONCE = 8;
const CALL_TIMEOUT_MS = 60_000;
/** A function may run for fifteen minutes. */
const INVOKE_TIMEOUT_MS = 16 * 60_000;
const MOST_KEPT = 1000;

/** Callers choose regions and roles, so what is kept for each needs a bound. */
function kept<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  if (cache.size >= MOST_KEPT) cache.clear();
  cache.set(key, value);
  return value;
}

function explained(error: unknown, { service, operation }: Call, cloud: string): unknown {
  if (isCloudError(error) && error.message.includes('Deserialization error')) {
    const consequence =
      service === 'cloudcontrol'
        ? ' Without Cloud Control, only the direct providers can make resources.'
        : '';
    const message = `${cloud} answered ${service}:${operation} with something that is no reply. It may lack that operation.${consequence}`;
    return Object.assign(error, { name: 'UnreadableReply', message });
  }
  if (isCloudError(error) || !(error instanceof Error)) return error;
  const { code, name, message } = error as NodeJS.ErrnoException;
  if (/^E[A-Z_]+$/.test(code ?? '') || name === 'AbortError' || name === 'TimeoutError')
    return new Unanswered(`${cloud} did not answer ${service}:${operation}: ${message || code}`);
  return new CallError('InvalidRequest', `${service}:${operation} could not be sent: ${message}`);
}

/** Every call to one outside cloud goes through here. */
export class Connection {
  private readonly clients = new Map<string, Client>();
  private readonly gates = new Map<string, Gate>();
  private readonly roles = new Map<string, CredentialSource>();
  /** By access key, since a profile that is read again may have come to name another account. */
  private readonly accounts = new Map<string, Promise<string>>();
  private readonly httpAgent = new HttpAgent({ keepAlive: true });
  private readonly httpsAgent = new HttpsAgent({ keepAlive: true });
  private readonly own: CredentialSource;
  isClosed = false;

  constructor(private readonly options: ConnectionOptions) {
    this.own = refreshed(options.clock, options.credentials ?? (() => ownCredentials(options)));
    // On Node 20 the SDK would print a notice about its future releases into the server's log.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  }

  /** The account of the server's own keys. */
  async account(region: string): Promise<string> {
    const { accessKeyId } = await this.own();
    const ask = async (): Promise<string> => {
      const call = { service: 'sts', operation: 'GetCallerIdentity', input: {}, region } as const;
      const { Account } = (await this.send(call)) as { Account?: string };
      if (Account) return Account;
      throw new CallError('GeneralServiceException', 'sts:GetCallerIdentity named no account.');
    };
    try {
      return await kept(this.accounts, accessKeyId, ask);
    } catch (error) {
      this.accounts.delete(accessKeyId);
      throw error;
    }
  }

  aws(place: Place, roleArn?: string): Aws {
    return awsOver(place, async (service, operation, input, options) => {
      const account = await this.account(place.region);
      if (account !== place.account) {
        const message = `The stack is in account ${place.account}, but the server's credentials are for ${account}. Start the server with credentials for ${place.account}.`;
        throw new CallError('AccessDenied', message);
      }
      if (roleArn !== undefined) await this.keysOf(place, roleArn)();
      const credentials = roleArn === undefined ? this.own : this.keysOf(place, roleArn);
      return this.send({ service, operation, input, region: place.region, roleArn }, credentials, options);
    });
  }

  /** Cuts off the calls under way. Whoever made them must have stopped listening. */
  close(): void {
    this.isClosed = true;
    this.httpAgent.destroy();
    this.httpsAgent.destroy();
  }

  private keysOf(place: Place, roleArn: string): CredentialSource {
    const make = (): CredentialSource =>
      refreshed(this.options.clock, () => assumeRole(this.aws(place), roleArn));
    return kept(this.roles, `${place.region} ${roleArn}`, make);
  }

  private async send(call: Call, credentials = this.own, options?: CallOptions): Promise<unknown> {
    const { service, operation, input, region, roleArn = '' } = call;
    const { endpoint, requestHandler } = this.options;
    const sdk = (await SERVICES[service].load()) as unknown as Constructors;
    const [ServiceClient, Command] = [sdk[SERVICES[service].client], sdk[`${operation}Command`]];
    if (!ServiceClient || !Command) throw new Error(`The SDK has no ${service}:${operation}.`);
    const { accessKeyId } = await credentials();
    const client = kept(this.clients, `${service} ${region} ${roleArn} ${accessKeyId}`, () => {
      const { httpAgent, httpsAgent } = this;
      return new ServiceClient({
        ...clientSettings(service, region, endpoint),
        credentials,
        requestHandler: requestHandler ?? { httpAgent, httpsAgent },
      }) as Client;
    });

    const isInvocation = operation === 'Invoke';
    const attempt = async (): Promise<unknown> => {
      if (this.isClosed) throw new CallError('InternalFailure', 'The server is stopping.');
      const abortSignal = AbortSignal.timeout(isInvocation ? INVOKE_TIMEOUT_MS : CALL_TIMEOUT_MS);
      try {
        return await client.send(new Command(input), { abortSignal });
      } catch (error) {
        throw explained(error, call, endpoint ?? 'AWS');
      }
    };
    // Functions that run for minutes have a gate of their own, or they would hold up Lambda's other calls.
    const gate = kept(this.gates, `${service} ${region} ${isInvocation}`, () => new Gate(CALLS_AT_ONCE));
    const isRead = /^(Describe|Get|List)/.test(operation);
    return withBackOff(this.options, () => gate.pass(attempt), { ...options, isRead });
  }
}
