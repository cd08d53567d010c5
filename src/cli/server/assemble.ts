import { awsCatalog } from '../../catalog/catalog.ts';
import type { Backend } from '../../features/backend.ts';
import { advanceJob } from '../../features/jobs.ts';
import { prepareChild } from '../../features/nested/prepare-child.ts';
import { withOutbox } from '../../features/notifications/outbox.ts';
import { withStackSets } from '../../features/stack-sets/provider.ts';
import type { Clock } from '../../model/clock.ts';
import type { Cloud } from '../../model/cloud.ts';
import type { Entropy } from '../../model/entropy.ts';
import type { Functions } from '../../model/functions.ts';
import { HOOK_TIME_LIMIT_MS } from '../../model/hook.ts';
import type { Store } from '../../model/store.ts';
import type { Validator } from '../../model/validator.ts';
import { serverlessTranslator } from '../../providers/serverless/translator.ts';
import { threadedValidator } from '../../providers/validator/validator.ts';
import { answererFor } from '../../runtime/answers.ts';
import { Revisions } from '../../runtime/revisions.ts';
import { Runtime, type RuntimePorts } from '../../runtime/runtime.ts';
import type { Scheduler } from '../../runtime/scheduler.ts';
import { providerFor, withRegistryResources } from './providers.ts';

export interface Parts extends Pick<Backend, 'organization' | 'driftSchedule' | 'report'> {
  readonly store: Store;
  readonly cloud: Cloud;
  readonly clock: Clock;
  readonly entropy: Entropy;
  readonly functions?: Functions;
  /** Given where several backends share one, since it takes seconds to start. */
  readonly validator?: Validator;
  readonly stackQuota: number;
  readonly describesWait: boolean;
  /** Where this server answers. It is known only once it listens. */
  readonly serverUrl: () => string;
  /** Why nothing in the cloud could reach that address, if that is so. */
  readonly unreachable?: string;
  /** Given in a cluster. */
  readonly schedule?: (ports: RuntimePorts) => Scheduler;
  readonly onFault: (stackId: string, error: unknown) => void;
}

/** Wires the engine to a store and a cloud. Tests hand in their own clock and entropy. */
export function assemble(parts: Parts): Backend {
  const { clock, entropy, functions, stackQuota, describesWait } = parts;
  const cloud = withRegistryResources(parts);
  // The simulated cloud's topics have no subscribers to deliver to.
  const store = cloud.embedded ? parts.store : withOutbox(parts.store, (jobId) => runtime.jobs.wake(jobId));
  const catalog = awsCatalog;
  const resources = providerFor(parts, {
    notify: (stackId) => runtime.notify(stackId),
    expect: (stackId, work) => (describesWait ? runtime.expect(stackId, work) : undefined),
  });
  const provider = withStackSets(resources, () => backend);
  const revisions = new Revisions(store);
  const { schedule = (ports) => new Runtime(ports) } = parts;
  const runtime: Scheduler = schedule({
    store,
    revisions,
    clock,
    tools: { catalog, entropy },
    answerer: answererFor({ store, cloud, revisions }, provider, {
      prepareChild: (request) => prepareChild(backend, request),
      hook: async (invocation) =>
        (await import('../../features/hooks/call.ts')).callHook(backend, invocation),
    }),
    syncBeforeCalls: !cloud.embedded,
    advanceJob: (advance) => advanceJob(backend, advance),
    onFault: parts.onFault,
  });
  const serverless = serverlessTranslator();
  const backend: Backend = {
    store,
    cloud,
    catalog,
    clock,
    entropy,
    revisions,
    runtime,
    serverless,
    validator: parts.validator ?? threadedValidator(HOOK_TIME_LIMIT_MS),
    functions,
    stackQuota,
    describesWait,
    serverUrl: parts.serverUrl,
    organization: parts.organization,
    driftSchedule: parts.driftSchedule,
    report: parts.report,
  };
  return backend;
}
