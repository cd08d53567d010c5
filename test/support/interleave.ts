import { AsyncLocalStorage } from 'node:async_hooks';
import { ApiError } from '../../src/model/service.ts';
import { simulate } from './simulate.ts';

/** Holds what is to be done before each of the present request's calls to the store. */
const interruption = new AsyncLocalStorage();

function interruptible(store) {
  const wrap =
    (name) =>
    async (...args) => {
      await interruption.getStore()?.();
      return store[name](...args);
    };
  return Object.fromEntries(
    ['get', 'find', 'page', 'count', 'commit', 'synced'].map((name) => [name, wrap(name)]),
  );
}

/** A refusal's wording may depend on the moment. Any other error is a bug. */
function answerTo(request) {
  return request.then(
    () => 'accepted',
    (error) => {
      if (error instanceof ApiError) return 'refused';
      throw error;
    },
  );
}

async function stateOf(world) {
  await world.settle();
  const { store } = world;
  const statusesIn = async (table) => (await store.find(table, {})).map(({ status }) => status).sort();
  const stacks = [];
  for (const { id, name, status, terminationProtection } of await store.find('stacks', {})) {
    const held = (await store.find('instances', { stackId: id })).filter(({ role }) => role === 'current');
    const stem = name.replace(/-[\da-f-]{36}$/, '');
    stacks.push(
      [stem, status, terminationProtection, ...held.map(({ logicalId }) => logicalId).sort()].join(),
    );
  }
  const types = (await store.find('types', {})).map((each) => [each.defaultVersionId, each.deprecated]);
  return {
    stacks: stacks.sort(),
    values: Object.values(await world.inventory())
      .map(({ Value }) => JSON.stringify(Value) ?? '')
      .sort((one, other) => one.localeCompare(other)),
    exports: (await store.find('exports', {})).map(({ name, stackName, importers }) => [
      name,
      stackName,
      importers,
    ]),
    sets: await statusesIn('stackSets'),
    setOperations: await statusesIn('setOperations'),
    stackInstances: await statusesIn('stackInstances'),
    types,
    versions: (await store.find('typeVersions', {})).map((each) => [each.versionId, each.deprecated]),
    jobs: await store.count('jobs', {}),
  };
}

/**
 * With one SQLite writer, little can come between a request's reads and its commit. With several servers
 * anything can. `prepare` sets a world up and returns two requests. This gives the outcomes of making them in
 * turn, and those of making one, whole, before each of the other's calls to the store.
 */
export async function outcomesOf(prepare) {
  const [inTurn, interleaved] = [new Set(), new Set()];

  /** Returns whether the first request made as many as `at` calls. */
  async function run(order, settles, at) {
    const world = simulate({ intercept: (parts) => ({ ...parts, store: interruptible(parts.store) }) });
    const requests = await prepare(world);
    await world.restart();
    const answers = [];
    const ask = async (which) => void (answers[which] = await answerTo(requests[which]()));
    const askAndWait = (which) => ask(which).then(() => settles && world.settle());
    let calls = 0;
    const intrude = async () => {
      if (answers.every((each) => each === undefined) && calls++ === at)
        await interruption.run(undefined, () => askAndWait(order[1]));
    };
    await interruption.run(intrude, () => ask(order[0]));
    const wasInterrupted = answers[order[1]] !== undefined;
    if (!wasInterrupted) await Promise.resolve(settles && world.settle()).then(() => ask(order[1]));
    (wasInterrupted ? interleaved : inTurn).add(JSON.stringify({ answers, ...(await stateOf(world)) }));
    return wasInterrupted;
  }

  for (const order of [
    [0, 1],
    [1, 0],
  ]) {
    for (const settles of [false, true]) {
      let at = 0;
      while (await run(order, settles, at)) at++;
    }
  }
  return { inTurn: [...inTurn], interleaved: [...interleaved] };
}
