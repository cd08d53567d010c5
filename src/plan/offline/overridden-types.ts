import type { PlanInputs } from './inputs.ts';
import type { Plan } from './plan.ts';
import { severityOf, verdictOf } from './verdict.ts';

/**
 * A deployment uses the registry's default versions, whatever a folder holds. So where the two differ,
 * the plan is no milder than the one that the registry gives.
 */
export async function allowingForRegistry(
  plan: Plan,
  inputs: PlanInputs,
  planOf: (inputs: PlanInputs) => Promise<Plan>,
): Promise<Plan> {
  const { before, after } = inputs;
  if (!after.types?.overridden) return plan;
  const { names, registered: types } = after.types.overridden;
  const difference = `The folder and the registry differ on ${names.join(', ')}.`;
  const note = `${difference} What is in the folder is taken to be the default version by the time you deploy.`;
  const noted = { ...plan, assumptions: [...plan.assumptions, note] };

  // A template that fits only the folder's version is refused by the server, which harms nothing.
  const asRegistered = await planOf({
    ...inputs,
    before: before && { ...before, types },
    after: { ...after, types },
  }).catch(() => undefined);
  const risk = asRegistered ? verdictOf({ ...asRegistered, failures: [] }) : 'no-changes';
  if (severityOf(risk) <= severityOf(plan.verdict)) return noted;
  const message = `${difference} With the registry's default version this update is ${risk}. Plan without --types to see why.`;
  return { ...noted, verdict: risk, unknowns: [...plan.unknowns, { risk, message }] };
}
