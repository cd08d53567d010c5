import { QUERIES } from '../../src/api/console/queries.ts';
import { transformOffline } from '../../src/features/transforms/offline.ts';
import { CALLER, simulate } from '../support/simulate.ts';
import { byHand } from './by-hand.ts';

export function world(options?) {
  const simulation = simulate(options);
  const query = (name, input, caller = CALLER) => {
    const { backend } = simulation;
    const planTools = {
      catalog: backend.catalog,
      transform: (request) => transformOffline(request, async () => backend.serverless),
    };
    return QUERIES[name]({ ...backend, planTools }, input, caller);
  };
  const review = async (document, input = {}) =>
    query('review', { id: (await simulation.changeSet(document, input)).ChangeSetId });
  return { ...simulation, hand: byHand(simulation), query, review };
}
