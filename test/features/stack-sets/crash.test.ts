import { describe, expect, test } from 'vitest';
import { mortal } from '../../support/mortal.ts';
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
  test.each(STORIES)('%s ends the same wherever it is cut', async (_, prepare, action, places) => {
    const play = async (cutAt) => {
      const { world, fate, act } = mortal(pace);
      const set = withSet({}, world);
      await prepare(set);
      await act(() => action(set), cutAt);
      const outcome = await outcomeOf(set);
      await set.world.close();
      return { outcome, points: fate.points };
    };
    const uncut = await play(Infinity);
    expect(Object.keys(uncut.outcome.settings)).toHaveLength(places);
    expect(uncut.points.length).toBeGreaterThan(10);
    for (let cutAt = 1; cutAt <= uncut.points.length; cutAt++)
      expect((await play(cutAt)).outcome, `cut at point ${cutAt}, ${uncut.points[cutAt - 1]}`).toEqual(
        uncut.outcome,
      );
  });
});
