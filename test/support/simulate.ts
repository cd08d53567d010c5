import { cloudFormationService } from '../../src/api/cloudformation.ts';
import { s3Endpoint } from '../../src/api/s3/endpoint.ts';
import { awsCatalog } from '../../src/catalog/catalog.ts';
import { assemble } from '../../src/cli/server/assemble.ts';
import { brokenInvariants } from '../../src/engine/invariants.ts';
import { createSimulatedCloud } from '../../src/providers/simulated/cloud.ts';
import { openMemoryLog } from '../../src/store/open.ts';
import { SqliteCloudStore } from '../../src/store/sqlite-cloud-store.ts';
import { SqliteStore } from '../../src/store/sqlite-store.ts';
import { ManualClock, seededEntropy } from './seeded.ts';

export const CALLER = { account: '123456789012', region: 'us-east-1', accessKeyId: 'test' };
const CAPABILITIES = ['CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'];

/** Longer waits than this are for signals or monitoring, which a test ends itself. */
const LONGEST_PROVIDER_WAIT_MS = 500;

export function bodyOf(template) {
  return typeof template === 'string' ? template : JSON.stringify(template);
}

export function parametersOf(values) {
  return Object.entries(values).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }));
}

/** A store that checks the invariants of every stack that a commit touches. */
function checkedStore(log, faults) {
  const store = new SqliteStore(log);
  const commit = store.commit.bind(store);
  store.commit = async (writes) => {
    const stackIds = new Set(
      writes
        .filter(({ table }) => table === 'operations' || table === 'instances')
        .map(({ row }) => row.stackId),
    );
    // The reads are started in the same tick as the commit, so they see exactly its result.
    const committed = commit(writes);
    const states = [...stackIds].map((id) =>
      Promise.all([store.get('stacks', id), store.find('instances', { stackId: id })]),
    );
    await committed;
    for (const [stack, instances] of await Promise.all(states)) {
      faults.push(...brokenInvariants(stack, instances).map((broken) => new Error(broken)));
    }
  };
  return store;
}

/** The cloud's provider, with a record of its calls and a way to make one fail. */
function faultyProvider(provider, calls, sabotage) {
  const wrap = (action) => async (request) => {
    const call = { action, logicalId: request.owner?.logicalId, request };
    if (request.state !== undefined) return provider[action](request);
    // A call that is repeated after a restart is the same call, and gets the same answer.
    const earlier = calls.find((each) => each.request.token === request.token);
    if (earlier) return earlier.failure ?? provider[action](request);
    calls.push(call);
    const failure = sabotage.find((rule) => rule.times > 0 && rule.matches(call));
    if (!failure) return provider[action](request);
    failure.times--;
    return (call.failure = {
      status: 'failed',
      code: 'GeneralServiceException',
      message: 'Injected failure',
    });
  };
  return { ...provider, create: wrap('create'), update: wrap('update'), delete: wrap('delete') };
}

/**
 * The real engine, store and simulated cloud, on a seeded clock and without HTTP. Any bug in the engine
 * and any broken invariant fails the next `settle`. `parts` overrides what `assemble` is given, and
 * `intercept` can wrap it, afresh at each start.
 */
export function simulate({
  seed = 1,
  pace = 0,
  parts = {},
  log = openMemoryLog(),
  intercept = (given) => given,
} = {}) {
  const [clock, entropy] = [new ManualClock(), seededEntropy(seed)];
  const [faults, calls, sabotage] = [[], [], []];
  const store = checkedStore(log, faults);
  const cloudStore = new SqliteCloudStore(log);
  const cloud = createSimulatedCloud({
    store: cloudStore,
    catalog: awsCatalog,
    clock,
    entropy,
    paceMs: pace,
  });
  const boot = () =>
    assemble(
      intercept({
        store,
        cloud: { ...cloud, provider: faultyProvider(cloud.provider, calls, sabotage) },
        clock,
        entropy,
        stackQuota: 2000,
        describesWait: false,
        serverUrl: () => 'http://127.0.0.1:4566',
        onFault: (_stackId, error) => faults.push(error),
        ...parts,
      }),
    );
  let backend = boot();

  /** `api.CreateStack(input)`, and so on. */
  const api = new Proxy(
    {},
    {
      get:
        (_, name) =>
        (input = {}, caller = CALLER) =>
          cloudFormationService(backend)[name](input, caller),
    },
  );

  const rest = async () => {
    const { runtime } = backend;
    let hadJobs;
    do {
      for (const { stackId, nested } of await store.find('operations', { unfinished: 'yes' })) {
        if (!nested) await runtime.rested(stackId);
      }
      hadJobs = runtime.jobs.busy().length > 0;
      for (const id of runtime.jobs.busy()) await runtime.jobs.rested(id);
    } while (hadJobs);
    if (faults.length > 0) throw faults[0];
  };

  /** Runs everything that is ready, and moves the clock past any pace. */
  const settle = async () => {
    await rest();
    while (clock.nextTimer <= clock.now() + Math.max(pace, LONGEST_PROVIDER_WAIT_MS)) {
      clock.moveTo(clock.nextTimer);
      await rest();
    }
  };

  const describe = async (StackName = 'app') => (await api.DescribeStacks({ StackName })).Stacks[0];

  const events = async (StackName = 'app') => {
    const all = [];
    let NextToken;
    do {
      const page = await api.DescribeStackEvents({ StackName, NextToken });
      all.push(...page.StackEvents);
      NextToken = page.NextToken;
    } while (NextToken);
    return all.toReversed();
  };

  const exists = (StackName) => describe(StackName).then(Boolean, () => false);

  return {
    api,
    cloud,
    store,
    clock,
    calls,
    rest,
    settle,
    describe,
    events,

    get backend() {
      return backend;
    },

    /** Creates or updates a stack, called `app` unless `StackName` says otherwise, and describes it afterwards. */
    async deploy(template, input = {}) {
      const request = {
        StackName: 'app',
        TemplateBody: bodyOf(template),
        Capabilities: CAPABILITIES,
        ...input,
      };
      const { StackId } =
        await api[(await exists(request.StackName)) ? 'UpdateStack' : 'CreateStack'](request);
      await settle();
      return describe(StackId);
    },

    async destroy(input = {}) {
      const { StackId } = await describe(input.StackName);
      await api.DeleteStack({ StackName: 'app', ...input });
      await settle();
      return describe(StackId);
    },

    /** Creates a change set and describes it. */
    async changeSet(template, { IncludePropertyValues, ...input } = {}) {
      const { Id } = await api.CreateChangeSet({
        StackName: 'app',
        ChangeSetName: `plan-${entropy.uuid()}`,
        TemplateBody: bodyOf(template),
        Capabilities: CAPABILITIES,
        ...input,
      });
      return api.DescribeChangeSet({ ChangeSetName: Id, IncludePropertyValues });
    },

    async execute({ ChangeSetId, StackId }, input = {}) {
      await api.ExecuteChangeSet({ ChangeSetName: ChangeSetId, ...input });
      await settle();
      return describe(StackId);
    },

    /** Events as `LogicalId STATUS`, oldest first. */
    async history(stackName) {
      return (await events(stackName)).map((event) => `${event.LogicalResourceId} ${event.ResourceStatus}`);
    },

    async physicalIds(StackName = 'app') {
      const { StackResources } = await api.DescribeStackResources({ StackName });
      return Object.fromEntries(
        StackResources.map((each) => [each.LogicalResourceId, each.PhysicalResourceId]),
      );
    },

    /** What the cloud itself holds, by physical id. */
    async inventory() {
      const resources = (await cloud.inventory()).filter(({ managedBy }) => !managedBy);
      return Object.fromEntries(resources.map(({ physicalId, properties }) => [physicalId, properties]));
    },

    /** Calls one of the simulated cloud's services, as a user would from outside. */
    async call(service, operation, input) {
      return (await cloud.service(service))[operation](input, CALLER);
    },

    /** Puts an object in the cloud's S3, and returns its URL. */
    async upload(key, content, bucket = 'templates') {
      const put = (path, body) =>
        s3Endpoint(cloud).answer({
          id: '',
          method: 'PUT',
          path,
          query: new URLSearchParams(),
          headers: {},
          body,
          caller: CALLER,
        });
      await put(`/${bucket}`, Buffer.alloc(0));
      await put(`/${bucket}/${key}`, Buffer.from(Buffer.isBuffer(content) ? content : bodyOf(content)));
      return `https://${bucket}.s3.amazonaws.com/${key}`;
    },

    /** Makes the next `times` calls of this kind on this resource fail. */
    failNext(action, logicalId, times = 1) {
      sabotage.push({ times, matches: (call) => call.action === action && call.logicalId === logicalId });
    },

    failWhen(matches, times = 1) {
      sabotage.push({ times, matches });
    },

    /** Moves the clock on, and runs what falls due on the way. */
    async advance(milliseconds) {
      const until = clock.now() + milliseconds;
      while (clock.now() < until) {
        clock.moveTo(Math.min(clock.nextTimer, until));
        await rest();
      }
      await settle();
    },

    /** Forgets all that is in memory, and resumes from the rows. */
    async restart() {
      await backend.runtime.stop();
      backend = boot();
      await backend.runtime.resume();
    },

    async close() {
      await backend.runtime.stop();
      log.close();
    },
  };
}
