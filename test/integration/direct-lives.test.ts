import { expect, test } from 'vitest';
import { awsCatalog } from '../../src/catalog/catalog.ts';
import { compareWithLive } from '../../src/plan/drift/compare.ts';
import { COMPUTE_LIVES } from '../providers/direct/compute-lives.ts';
import { DATA_LIVES } from '../providers/direct/data-lives.ts';
import { HERE } from '../providers/simulation.ts';
import { motoServer } from '../support/moto.ts';
import { outsideCloud } from '../support/outside.ts';

const moto = motoServer();
let tokens = 0;

function bench() {
  const { cloud, clock } = outsideCloud({ endpoint: moto.url });

  async function settle(method, name, fields) {
    const request = { place: HERE, type: `AWS::${name}`, token: `token-${++tokens}`, ...fields };
    let progress = await cloud.provider[method](request);
    while (progress.status === 'pending') {
      clock.moveTo(progress.askAgainAt);
      progress = await cloud.provider[method]({ ...request, state: progress.state });
    }
    if (progress.status === 'failed') throw new Error(progress.message);
    return progress.result;
  }

  return {
    make: async (name, properties) => (await settle('create', name, { properties })).physicalId,

    async live(name, ...versions) {
      const { identifier } = await settle('create', name, { properties: versions[0] });
      let live;
      for (const [at, properties] of versions.entries()) {
        if (at > 0) await settle('update', name, { identifier, properties, previous: versions[at - 1] });
        live = (await settle('read', name, { identifier, declared: properties })).properties;
        const drift = compareWithLive(awsCatalog(`AWS::${name}`)!, { properties, stackTags: [] }, live);
        expect(drift.differences).toEqual([]);
      }
      await settle('delete', name, { identifier, properties: versions.at(-1) });
      await expect(settle('read', name, { identifier })).rejects.toThrow(/not found|does not exist/);
      return live;
    },
  };
}

test.each(Object.entries({ ...COMPUTE_LIVES, ...DATA_LIVES }))(
  '%s: set, reset and deleted without drift',
  async (_name, life) => {
    const [live, expected] = await life(bench());
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, live[name]]))).toEqual(expected);
  },
);
