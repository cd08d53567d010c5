import type { Plan, PlanChange } from '../../plan/offline/plan.ts';

function lossIn({ logicalId, type, action, certain }: PlanChange): string {
  const verb = { add: 'added', modify: 'modified', replace: 'replaced', remove: 'removed' }[action];
  return `${logicalId} (${type}) ${certain ? 'will' : 'may'} be ${verb}, which can destroy data.`;
}

/** Why a commit must not be deployed unasked. A stack that does not exist yet has nothing to lose. */
export function objectionsTo(plan: Plan, isNewStack: boolean): string[] {
  const failures = plan.failures
    .filter(({ certain }) => certain)
    .map(({ logicalId, message }) => `${logicalId} will fail: ${message}`);
  if (isNewStack) return failures;
  return [
    ...failures,
    ...plan.changes.filter(({ risk }) => risk === 'destructive').map(lossIn),
    ...plan.unknowns.map(({ message }) => `Not all of it can be foreseen: ${message}`),
  ];
}
