import { describeProviderContract } from '../providers/contract.ts';
import { SAMPLES } from '../providers/samples.ts';
import { HERE } from '../providers/simulation.ts';
import { motoServer } from '../support/moto.ts';
import { outsideCloud } from '../support/outside.ts';

const moto = motoServer();

describeProviderContract(
  'the direct providers, on moto',
  async () => {
    await fetch(`${moto.url}/moto-api/reset`, { method: 'POST' });
    const { cloud, clock } = outsideCloud({ endpoint: moto.url });
    return {
      provider: cloud.provider,
      place: HERE,
      recordsFirst: true,
      waitUntil: async (then) => clock.moveTo(then),
    };
  },
  SAMPLES,
);
