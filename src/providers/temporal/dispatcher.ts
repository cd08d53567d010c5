import { createRequire } from 'node:module';
import type { Client, Connection } from '@temporalio/client';
import type { NativeConnection, Worker } from '@temporalio/worker';
import { StorageFailure } from '../../model/conflict.ts';
import type { Dispatcher, Shift, ShiftEnd, WorkId } from '../../model/work.ts';
import { loadPackages, type Packages } from './packages.ts';

const CALL_TIMEOUT_MS = 5000;
const HEARTBEAT_EVERY_MS = 1000;
const SHIFTS_AT_ONCE = 1000;
const RESTART_AFTER_MS = 1000;

export interface TemporalSettings {
  readonly address: string;
  readonly namespace: string;
  /** Keeps apart the work of clusters that share one Temporal. */
  readonly storeId: string;
  readonly warn: (line: string) => void;
}

let isRuntimeInstalled = false;

/** A process has one of these. Left to itself, it would write a log of its own and answer our signals. */
function installRuntime({ worker: { Runtime, DefaultLogger } }: Packages): void {
  if (isRuntimeInstalled) return;
  isRuntimeInstalled = true;
  const silent = new DefaultLogger('ERROR', () => undefined);
  Runtime.install({ logger: silent, shutdownSignals: [], telemetryOptions: { logging: { filter: 'off' } } });
}

function reasonOf(error: unknown): string {
  const { cause, details, message } = error as { cause?: unknown; details?: string; message?: string };
  return cause === undefined
    ? (details ?? message ?? String(error)).replace(/\.\s*(Resolution note:.*)?$/s, '')
    : reasonOf(cause);
}

/** One workflow for each stack or job that has work, and one activity for each shift. */
export class TemporalDispatcher implements Dispatcher {
  private readonly client: Client;
  private readonly taskQueue: string;
  private readonly stopping = new AbortController();
  private workerConnection?: NativeConnection;
  private worker?: Worker;
  private working?: Promise<void>;

  private constructor(
    private readonly packages: Packages,
    private readonly connection: Connection,
    private readonly settings: TemporalSettings,
  ) {
    this.client = new packages.client.Client({ connection, namespace: settings.namespace });
    this.taskQueue = `formwork-${settings.storeId}`;
  }

  static async connect(settings: TemporalSettings): Promise<TemporalDispatcher> {
    const packages = await loadPackages();
    const channelArgs = { 'grpc.max_reconnect_backoff_ms': 1000, 'grpc.enable_http_proxy': 0 };
    // What fails is sent again by the relay, so the client's own retries would only hide an outage.
    const connection = packages.client.Connection.lazy({
      address: settings.address,
      channelArgs,
      interceptors: [],
    });
    const dispatcher = new TemporalDispatcher(packages, connection, settings);
    try {
      await dispatcher.check();
    } catch (error) {
      await connection.close();
      throw new Error(
        `Temporal at ${settings.address} cannot be used: ${reasonOf(error)}. Check --temporal and --temporal-namespace.`,
        { cause: error },
      );
    }
    return dispatcher;
  }

  async start(shift: Shift): Promise<void> {
    installRuntime(this.packages);
    const { NativeConnection, bundleWorkflowCode, Runtime, Worker } = this.packages.worker;
    const workflowsPath = createRequire(import.meta.url).resolve('#temporal/workflow.js');
    const workflowBundle = await bundleWorkflowCode({ workflowsPath, logger: Runtime.instance().logger });
    const connection = (this.workerConnection = await NativeConnection.connect({
      address: this.settings.address,
    }));
    const create = (): Promise<Worker> =>
      Worker.create({
        connection,
        namespace: this.settings.namespace,
        taskQueue: this.taskQueue,
        workflowBundle,
        activities: { shift: (workId: WorkId) => this.work(shift, workId) },
        maxConcurrentActivityTaskExecutions: SHIFTS_AT_ONCE,
        maxHeartbeatThrottleInterval: 2 * HEARTBEAT_EVERY_MS,
        // A cached workflow is offered first to the server that has it, which may be dead. Ours replay in no time.
        maxCachedWorkflows: 0,
      });
    this.worker = await create();
    this.working = this.keepWorking(create);
  }

  async dispatch(workId: WorkId): Promise<void> {
    const { taskQueue, client } = this;
    const options = {
      workflowId: `${taskQueue}/${workId}`,
      taskQueue,
      args: [workId],
      signal: 'summon',
      signalArgs: [],
    };
    await this.call(() =>
      client.workflow.signalWithStart('formworkWork', { ...options, workflowTaskTimeout: '5 seconds' }),
    );
  }

  async check(): Promise<void> {
    await this.call(() =>
      this.connection.workflowService.describeNamespace({ namespace: this.settings.namespace }),
    );
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    if (this.worker?.getState() === 'RUNNING') this.worker.shutdown();
    await this.working;
    await Promise.all([this.workerConnection?.close(), this.connection.close()]);
  }

  /** A worker gives up on some errors, such as a namespace that is missing for a moment after a restart. */
  private async keepWorking(create: () => Promise<Worker>): Promise<void> {
    while (!this.stopping.signal.aborted) {
      try {
        this.worker ??= await create();
        const running = this.worker.run();
        if (this.stopping.signal.aborted) this.worker.shutdown();
        await running;
      } catch (error) {
        this.settings.warn(`Temporal's worker stopped, and is started again: ${reasonOf(error)}`);
        await new Promise((resolve) => setTimeout(resolve, RESTART_AFTER_MS));
      }
      this.worker = undefined;
    }
  }

  private async work(shift: Shift, workId: WorkId): Promise<ShiftEnd> {
    const context = this.packages.activity.Context.current();
    const heart = setInterval(() => context.heartbeat(), HEARTBEAT_EVERY_MS);
    try {
      return await shift(workId, context.cancellationSignal);
    } finally {
      clearInterval(heart);
    }
  }

  private async call(send: () => Promise<unknown>): Promise<void> {
    try {
      await this.connection.withDeadline(Date.now() + CALL_TIMEOUT_MS, send);
    } catch (error) {
      const message = `Temporal at ${this.settings.address} is not available: ${reasonOf(error)}. No new work can begin, and nothing that was acknowledged is lost. Try again.`;
      throw new StorageFailure(message, { cause: error });
    }
  }
}
