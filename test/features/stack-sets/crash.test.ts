import { describe, expect, test } from 'vitest';
import { parametersOf } from '../../support/simulate.ts';
import {
  A,
  B,
  expectOneOwnerEach,
  FIRST,
  group,
  holding,
  SECOND,
  withSet,
} from '../../support/stack-sets.ts';

class Killed extends Error {}

/** A set whose server dies after its `cutAt`th commit. From then on nothing reaches the store or the cloud. */
function mortal(pace) {
  const fate = { commits: 0, cutAt: Infinity, isDead: false };
  const checkAlive = () => {
    if (fate.isDead) throw new Killed();
  };
  const intercept = ({ store, cloud, onFault, ...parts }) => {
    const commit = async (writes) => {
      checkAlive();
      await store.commit(writes);
      if (writes.length > 0 && ++fate.commits === fate.cutAt) fate.isDead = true;
      checkAlive();
    };
    const guarded = (action) => async (request) => {
      checkAlive();
      return cloud.provider[action](request);
    };
    const calls = Object.fromEntries(
      ['create', 'update', 'delete'].map((action) => [action, guarded(action)]),
    );
    return {
      ...parts,
      store: new Proxy(store, { get: (_, name) => (name === 'commit' ? commit : store[name].bind(store)) }),
      cloud: { ...cloud, provider: { ...cloud.provider, ...calls } },
      onFault: (id, error) => error instanceof Killed || onFault(id, error),
    };
  };
  const set = withSet({ pace, intercept });
  const act = async (action, cutAt) => {
    Object.assign(fate, { commits: 0, cutAt });
    await action(set).catch((error) => expect(error).toBeInstanceOf(Killed));
    if (!fate.isDead) return;
    await set.world.backend.runtime.stop();
    fate.isDead = false;
    await set.world.restart();
    await set.world.settle();
  };
  return { set, fate, act };
}

async function outcomeOf(set) {
  const { store } = set.world;
  await expectOneOwnerEach(store, await set.world.cloud.inventory());
  expect(await store.find('jobs', { unfinished: 'yes' })).toEqual([]);
  const statuses = async (table) => (await store.find(table, {})).map(({ status }) => status).toSorted();
  const tables = ['stackSets', 'setOperations', 'setTasks', 'stackInstances', 'stacks'];
  return { settings: await set.settings(), statuses: await Promise.all(tables.map(statuses)) };
}

const WHERE = {
  Accounts: [A, B],
  Regions: [FIRST, SECOND],
  OperationPreferences: { MaxConcurrentCount: 2, ConcurrencyMode: 'SOFT_FAILURE_TOLERANCE' },
};
const running =
  (name, input = {}) =>
  (set) =>
    set.run(name, input);
const empty = (set) => set.create();
const deploy = running('CreateStackInstances', WHERE);
const full = (set) => empty(set).then(() => deploy(set));
const failing = (set) =>
  empty(set).then(() => set.world.failWhen(({ request }) => request.place.account === B));
const howdy = { Parameters: parametersOf({ Text: 'howdy' }) };
const resource = (accounts, others?) => (set) => set.world.deploy(holding([group(accounts)], others));

const STORIES = [
  ['a create', empty, deploy, 4],
  ['a create that fails', failing, deploy, 1],
  ['an update', full, running('UpdateStackSet', { UsePreviousTemplate: true, ...howdy }), 4],
  ['a delete', full, running('DeleteStackInstances', { ...WHERE, RetainStacks: false }), 0],
  ['a drift detection', full, running('DetectStackSetDrift'), 4],
  ['the create of the resource', async () => undefined, resource([A, B]), 2],
  ['the update of the resource', resource([A]), resource([B], howdy), 1],
  ['the delete of the resource', resource([A]), (set) => set.world.destroy(), 0],
];

describe.each([0, 100])('at pace %i', (pace) => {
  test.each(STORIES)(
    '%s ends the same after whichever commit it is cut',
    async (_, prepare, action, places) => {
      const play = async (cutAt) => {
        const { set, fate, act } = mortal(pace);
        await prepare(set);
        await act(action, cutAt);
        const outcome = await outcomeOf(set);
        await set.world.close();
        return { outcome, commits: fate.commits };
      };
      const uncut = await play(Infinity);
      expect(Object.keys(uncut.outcome.settings)).toHaveLength(places);
      expect(uncut.commits).toBeGreaterThan(10);
      for (let cutAt = 1; cutAt <= uncut.commits; cutAt++)
        expect((await play(cutAt)).outcome, `cut after commit ${cutAt}`).toEqual(uncut.outcome);
    },
  );
});
