import type { Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';
import { reviewChangeSet } from '../console/review/review.ts';
import { dangersIn, type Danger } from '../hooks/dangers.ts';
import { invalid } from '../requests/refusals.ts';
import { planToolsOf } from './tools.ts';

/** The data that executing a change set will or may destroy, as the console's review finds it. */
export async function dangersOfChangeSet(backend: Backend, id: string, caller: Caller): Promise<Danger[]> {
  const { plan } = await reviewChangeSet({ ...backend, planTools: planToolsOf(backend) }, { id }, caller);
  if (!plan) throw invalid(`The change set ${id} cannot be executed, so it has no plan.`);
  return dangersIn(plan, '');
}
