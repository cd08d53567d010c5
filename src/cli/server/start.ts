import { randomUUID } from 'node:crypto';
import type { Keyring } from '../../api/access/keyring.ts';
import { cloudFormationService } from '../../api/cloudformation.ts';
import { Endpoints } from '../../api/endpoints.ts';
import { requestListener } from '../../api/http.ts';
import { Admission } from '../../api/operating/admission.ts';
import { detailsOf, loggerFor, type Logger } from '../../api/operating/logger.ts';
import { Metrics } from '../../api/operating/metrics.ts';
import { ownEndpoint } from '../../api/own/endpoint.ts';
import { awsCatalog } from '../../catalog/catalog.ts';
import type { Backend } from '../../features/backend.ts';
import type { CloudStore } from '../../model/cloud-store.ts';
import type { Storage } from '../../model/storage.ts';
import { FunctionRunner } from '../../providers/functions/runner.ts';
import { createSimulatedCloud } from '../../providers/simulated/cloud.ts';
import type { Scheduler } from '../../runtime/scheduler.ts';
import { systemClock as clock, systemEntropy as entropy } from '../../runtime/system.ts';
import { assemble, type Parts } from './assemble.ts';
import { claimStore } from './cloud-record.ts';
import { estatePartsFor, startEstate } from './estate.ts';
import { openFooting } from './footing.ts';
import { listen, type Listeners } from './listeners.ts';
import { checkOptions, cloudNameIn, type ServerOptions } from './options.ts';
import type { Outside } from './outside.ts';
import { knowingPrivateTypes } from './private-cloud-control.ts';
import { announce, withdraw } from './running-server.ts';

export type { ServerOptions };

export interface Server {
  /** The value for `AWS_ENDPOINT_URL`. */
  readonly url: string;
  /**
   * Stops serving, once the requests under way are answered. Unfinished operations resume when a server next
   * opens the same store.
   */
  close(): Promise<void>;
}

/** Less than the ten seconds after which Docker kills what it has asked to stop. */
const LONGEST_DRAIN_MS = 8000;

async function keyringFrom(file: string): Promise<Keyring> {
  const [{ Keyring }, { readKeysFile }] = await Promise.all([
    import('../../api/access/keyring.ts'),
    import('../../api/access/keys-file.ts'),
  ]);
  return new Keyring(readKeysFile(file), clock);
}

function watchStorage(storage: Storage, runtime: Scheduler, log: Logger): void {
  storage.onLoss((error) => {
    log('error', 'storage-failure', error.message);
    runtime.recover();
  });
  storage.onRecovery(() => log('info', 'storage-recovery', 'The store can be written again.'));
}

/** Refuses a store that was made for another cloud. Gives nothing for the simulated one. */
async function claimCloud(
  options: ServerOptions,
  store: CloudStore,
  folder: string | undefined,
  log: Logger,
): Promise<Outside | undefined> {
  const cloud = cloudNameIn(options);
  const where = folder === undefined ? 'The database' : `The data folder ${folder}`;
  const record = options.memory ? { cloud } : await claimStore(store, where, cloud);
  if (cloud === 'simulated') return undefined;
  const { openOutside } = await import('./outside.ts');
  return openOutside(options, store, record, (line) => log('warn', 'cloud', line));
}

function reportersTo(metrics: Metrics, log: Logger): Pick<Parts, 'report' | 'onFault'> {
  return {
    report(incident, message) {
      metrics.incidents[incident]++;
      if (message !== undefined) log('warn', incident, message);
    },
    onFault(stackId, error) {
      metrics.faults++;
      log('error', 'fault', `Stopped work on ${stackId}: ${detailsOf(error)}`, { stackId });
    },
  };
}

/** Serves CloudFormation's API on an embedded simulated cloud, or on an outside one. */
export async function startServer(options: ServerOptions = {}): Promise<Server> {
  checkOptions(options);
  const { pace = 0, stackQuota = 2000, logFormat = 'text', logRequests = false } = options;
  const log = loggerFor(logFormat, options.log);
  const keyring = options.accessKeys === undefined ? undefined : await keyringFrom(options.accessKeys);
  const estate = await estatePartsFor(options);
  const { storage, embedded, schedule, obstacleToWork } = await openFooting(options, log);
  const folder = embedded?.folder;
  const [admission, metrics] = [new Admission(), new Metrics()];
  let listeners: Listeners;

  const { store, cloudStore } = storage;
  const outside = await claimCloud(options, cloudStore, folder, log).catch(async (error: unknown) => {
    await storage.close();
    throw error;
  });
  const simulated = createSimulatedCloud({
    store: cloudStore,
    catalog: awsCatalog,
    clock,
    entropy,
    paceMs: pace,
    controlGate: async (request) =>
      (await import('../../features/hooks/cloud-control.ts')).judgeControlRequest(backend, request),
  });
  const publicUrl = options.publicUrl?.replace(/\/$/, '');
  // Functions speak plain HTTP, so they get the local address. But a cluster's URLs must outlive any one server.
  const serverUrl = (): string => {
    if (schedule && publicUrl !== undefined) return publicUrl;
    return options.runFunctions ? listeners.localUrl : (publicUrl ?? listeners.url);
  };
  const runnerPorts = {
    cloud: simulated,
    clock,
    entropy,
    serverUrl: () => listeners.localUrl,
    sessionFor: keyring && ((account: string) => keyring.sessionForFunction(account)),
    log: (line: string) => log('warn', 'function', line),
  };
  const functions = options.runFunctions ? new FunctionRunner(runnerPorts) : undefined;
  const backend: Backend = assemble({
    store,
    schedule,
    cloud: outside?.cloud ?? simulated,
    clock,
    entropy,
    stackQuota,
    describesWait: pace === 0 && !outside,
    functions: outside?.cloud.functions ?? functions,
    unreachable: outside?.unreachable,
    serverUrl,
    ...estate,
    ...reportersTo(metrics, log),
  });
  const { runtime } = backend;
  watchStorage(storage, runtime, log);

  const reset = async (): Promise<void> => {
    await runtime.stop();
    await functions?.reset();
    embedded?.log.empty();
    await runtime.resume();
    await startEstate(backend, log);
  };
  const token = randomUUID();
  const backup =
    folder === undefined ? undefined : { token, copyTo: (file: string) => embedded?.log.copyTo(file) };
  const controls = { obstacleToWork, backup, reset: options.memory ? reset : undefined };
  const listener = requestListener({
    endpoints: new Endpoints(
      cloudFormationService(backend),
      outside ? undefined : knowingPrivateTypes(simulated, backend),
      keyring,
    ),
    accounts: outside?.accounts,
    own: ownEndpoint(backend, { storage, admission, metrics, ...controls }, async () =>
      (await import('./console.ts')).openConsole(backend, storage.changeFeed(), keyring !== undefined),
    ),
    keyring,
    admission,
    metrics,
    durably: (work) => storage.durably(work),
    log,
    logsRequests: logRequests,
  });
  try {
    listeners = await listen(options, listener);
  } catch (error) {
    await runtime.stop();
    await storage.close();
    throw error;
  }
  try {
    if (folder !== undefined) announce(folder, { url: listeners.localUrl, token });
  } catch (error) {
    log('warn', 'storage-failure', `Backups need a restart: ${(error as Error).message}`);
  }
  const shutDown = async (): Promise<void> => {
    // Work stops first, or a function would find the server gone and fail its resource for that.
    const stopped = runtime.stop().then(() => functions?.close());
    await listeners.close(admission.close(LONGEST_DRAIN_MS));
    await stopped;
    outside?.cloud.close();
    await backend.serverless.close();
    await backend.validator.close();
    if (folder !== undefined) withdraw(folder);
    await storage.close();
  };
  try {
    await runtime.resume();
    await startEstate(backend, log);
  } catch (error) {
    await shutDown();
    throw error;
  }
  let closing: Promise<void> | undefined;
  return { url: listeners.url, close: () => (closing ??= shutDown()) };
}
