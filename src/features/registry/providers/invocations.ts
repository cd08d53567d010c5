import { typeArnOf, type TypeVersion } from '../../../model/registry.ts';
import { lookUp } from '../../../providers/secure-references/look-up.ts';
import { Secrets } from '../../../providers/secure-references/secrets.ts';
import type { Backend } from '../../backend.ts';
import { runHandler } from '../run-handler.ts';
import { broken, progressIn, requestOf, type HandlerCall, type ProgressEvent } from './contract.ts';

export type ProviderPorts = Pick<Backend, 'store' | 'cloud' | 'clock' | 'entropy' | 'functions'>;

/** How long a step waits for its handler before the rest of its stack gets a turn. */
const PATIENCE_MS = 2000;
const READ_TIMEOUT_SECONDS = 30;

/** Undefined if the server stopped under the handler, which must then be invoked again. */
export async function invokeHandler(
  ports: ProviderPorts,
  version: TypeVersion,
  call: HandlerCall,
): Promise<ProgressEvent | undefined> {
  const { place, token, action } = call;
  const type = await ports.store.get('types', typeArnOf(place, 'RESOURCE', version.name));
  const configuration = type?.configuration;
  const secrets = new Secrets((reference) => lookUp(ports.cloud, place, reference, token));
  const problem = await secrets.read(configuration?.value ?? {});
  if (problem !== undefined)
    return { status: 'FAILED', errorCode: 'InvalidTypeConfiguration', message: problem };
  const request = requestOf(version, call, secrets.reveal(configuration?.value ?? null));
  const timeout = action === 'READ' || action === 'LIST' ? READ_TIMEOUT_SECONDS : undefined;
  const invocation = await runHandler(ports, place, version, request, timeout);
  if ('error' in invocation)
    return invocation.cause === 'interrupted' ? undefined : broken(secrets.redact(invocation.error));
  const event = progressIn(invocation.result);
  return { ...event, message: event.message && secrets.redact(event.message) };
}

/** The handlers that are running here, by their steps' tokens. After a restart, one is invoked again with the same token. */
export class Invocations {
  private readonly running = new Map<string, Promise<ProgressEvent | undefined>>();

  constructor(private readonly ports: ProviderPorts) {}

  has(token: string): boolean {
    return this.running.has(token);
  }

  /** Starts the handler unless it is running. Undefined if it has not answered yet. */
  async poll(version: TypeVersion, call: HandlerCall): Promise<ProgressEvent | undefined> {
    const { clock } = this.ports;
    const invocation = this.running.get(call.token) ?? invokeHandler(this.ports, version, call);
    this.running.set(call.token, invocation);
    let cancel = (): void => undefined;
    const patience = new Promise<'running'>((resolve) => {
      cancel = clock.at(clock.now() + PATIENCE_MS, () => resolve('running'));
    });
    let outcome: ProgressEvent | 'running' | undefined;
    try {
      outcome = await Promise.race([invocation, patience]);
    } finally {
      cancel();
      // One that was rejected goes too, or the step would meet the same outage each time it is asked again.
      if (outcome !== 'running') this.running.delete(call.token);
    }
    return outcome === 'running' ? undefined : outcome;
  }
}
