import { expect } from 'vitest';
import { simulate } from './simulate.ts';

class Killed extends Error {}

/**
 * A simulation that can be killed at any point: after a commit, and before and after a provider's call. From
 * then on nothing that its engine does reaches the store or the cloud.
 */
export function mortal(pace) {
  const fate = { points: [], cutAt: Infinity, isDead: false };
  const checkAlive = () => {
    if (fate.isDead) throw new Killed();
  };
  const pass = (point) => {
    checkAlive();
    fate.isDead = fate.points.push(point) === fate.cutAt;
    checkAlive();
  };
  const intercept = (parts) => {
    const { store, cloud, onFault } = parts;
    const commit = async (writes) => {
      checkAlive();
      await store.commit(writes);
      if (writes.length > 0) pass('after a commit');
    };
    const guarded = (action) => async (request) => {
      pass(`before ${action} ${request.owner?.logicalId}`);
      const outcome = await cloud.provider[action](request);
      pass(`after ${action} ${request.owner?.logicalId}`);
      return outcome;
    };
    const calls = Object.fromEntries(
      ['create', 'update', 'delete'].map((action) => [action, guarded(action)]),
    );
    return {
      ...parts,
      store: new Proxy(store, { get: (_, name) => (name === 'commit' ? commit : store[name].bind(store)) }),
      cloud: { ...cloud, provider: { ...cloud.provider, ...calls } },
      onFault: (stackId, error) => error instanceof Killed || onFault(stackId, error),
    };
  };
  const world = simulate({ pace, intercept });

  const act = async (action, cutAt) => {
    Object.assign(fate, { points: [], cutAt });
    await action(world).catch((error) => expect(error).toBeInstanceOf(Killed));
    if (!fate.isDead) return;
    await world.backend.runtime.stop();
    fate.isDead = false;
    await world.restart();
    await world.settle();
  };
  return { world, fate, act };
}
