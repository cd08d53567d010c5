import type { Loss } from '../../model/hook.ts';
import { childIdOf, isHeld } from '../../model/instance.ts';
import { disposalOf } from '../../plan/disposal.ts';
import { FATES } from '../../plan/offline/changes.ts';
import type { Plan, PlanChange } from '../../plan/offline/plan.ts';
import { severityOf } from '../../plan/offline/verdict.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import type { Backend } from '../backend.ts';

const VERBS = { add: 'added', modify: 'modified', replace: 'replaced', remove: 'removed' };
const FATE_WORDS = {
  lost: 'is lost',
  snapshot: 'survives only as a snapshot',
  retained: 'leaves the stack',
  unaffected: 'is at risk',
};

export interface Danger {
  /** From the root stack, as in `Child/Db`. Empty where it is the whole stack that cannot be seen into. */
  readonly path: string;
  readonly message: string;
}

function describe(change: Pick<PlanChange, 'type' | 'action' | 'certain' | 'data' | 'causes'>): string {
  const { type, action, certain, data, causes } = change;
  const what = `This ${type} ${certain ? 'would' : 'may'} be ${VERBS[action]}, and its data ${FATE_WORDS[data]}.`;
  return causes[0] ? `${what} ${causes[0].message}.` : what;
}

function isGrave({ risk }: Pick<PlanChange, 'risk'>): boolean {
  return severityOf(risk) >= severityOf('destructive');
}

export function dangersIn({ changes, unknowns }: Plan, prefix: string): Danger[] {
  return [
    ...changes
      .filter(isGrave)
      .map((change) => ({ path: prefix + change.logicalId, message: describe(change) })),
    ...unknowns.filter(isGrave).map(({ logicalId, message }) => ({
      path: logicalId === undefined ? prefix.slice(0, -1) : prefix + logicalId,
      message,
    })),
  ];
}

/** What deleting a nested stack takes with it, by what it holds and not by its template. */
async function lossesWithin(backend: Backend, stackId: string): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const instance of (await backend.store.find('instances', { stackId })).filter(isHeld)) {
    const { logicalId, type, declared, identity, place, role } = instance;
    if (!identity) continue;
    const facts = (await catalogFor(backend, place, [type]))(type);
    const childId = childIdOf(instance);
    const holdsData = role === 'current' && facts?.holdsData(declared.properties);
    if (!facts || (childId === undefined && !holdsData)) continue;
    const disposal = disposalOf(facts, declared, 'removed');
    if (disposal !== 'Retain') losses.push({ action: 'remove', logicalId, type, disposal, childId });
  }
  return losses;
}

export async function dangersOfLosses(
  backend: Backend,
  losses: readonly Loss[],
  prefix: string,
): Promise<Danger[]> {
  const dangers: Danger[] = [];
  for (const { action, logicalId, type, disposal, childId } of losses) {
    const path = prefix + logicalId;
    if (childId === undefined) {
      dangers.push({
        path,
        message: describe({ type, action, certain: true, data: FATES[disposal], causes: [] }),
      });
    } else {
      dangers.push(...(await dangersOfLosses(backend, await lossesWithin(backend, childId), `${path}/`)));
    }
  }
  return dangers;
}
