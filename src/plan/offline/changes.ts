import type { Disposal } from '../disposal.ts';
import { adviceOn } from './advice.ts';
import { causesOf, conditionChain } from './causes.ts';
import { locationOf } from './locations.ts';
import type { PlanCause, PlanChange, Verdict } from './plan.ts';
import type { Renames } from './renames.ts';
import { allStacks, type StackState } from './state.ts';
import { holdsData, interruptionOf, type Step } from './steps.ts';
import { mayComeOrGo } from './transition.ts';

export const FATES = { Delete: 'lost', Snapshot: 'snapshot', Retain: 'retained' } as const satisfies Record<
  Disposal,
  PlanChange['data']
>;

function riskOf(step: Step, { suspects }: Renames): Verdict {
  const { action, leaving, disposal } = step;
  if (!leaving) return action === 'add' || interruptionOf(step) === 'none' ? 'safe' : 'disruptive';
  // After a rename the old data is kept, but whatever used it is pointed at a new, empty resource.
  const isLetGo = action === 'remove' && disposal === 'Retain' && !suspects.has(leaving);
  return holdsData(leaving) && !isLetGo ? 'destructive' : 'disruptive';
}

/** Why a resource comes or goes. `after` is the proposed side of its stack, if the stack stays. */
function presenceCauses(
  { action, resource }: Step,
  after: StackState | undefined,
  { pairs }: Renames,
): PlanCause[] {
  const { logicalId } = resource.definition;
  if (action === 'modify' || (action === 'replace' && !mayComeOrGo(resource))) return [];
  const [was, is] = [after?.previous, after].map((side) => side?.scope.template.resources.get(logicalId));
  if (after && was && is) {
    const condition = is.condition ?? was.condition;
    if (condition === undefined) return [];
    const message =
      was.condition === is.condition ? `It depends on the condition ${condition}` : 'Its Condition is edited';
    return [{ message, because: conditionChain(after, condition) }];
  }
  if (action !== 'remove') return [];
  const successor = pairs.get(resource);
  if (successor)
    return [{ message: `It is renamed to ${successor.id}`, location: locationOf(successor), because: [] }];
  return [{ message: after ? 'It is no longer in the template' : 'Its stack is removed', because: [] }];
}

export function changesOf(root: StackState, steps: readonly Step[], renames: Renames): PlanChange[] {
  const proposed = new Map<StackState | undefined, StackState>();
  for (const stack of allStacks(root)) proposed.set(stack, stack).set(stack.previous, stack);
  return steps.map((step) => {
    const { action, certain, resource, leaving, disposal } = step;
    return {
      logicalId: resource.id,
      type: resource.definition.type,
      action,
      certain,
      ...(action === 'modify' && { interruption: interruptionOf(step) }),
      data: leaving && disposal && holdsData(leaving) ? FATES[disposal] : 'unaffected',
      risk: riskOf(step, renames),
      causes: [...presenceCauses(step, proposed.get(resource.stack), renames), ...causesOf(resource)],
      advice: adviceOn(step, renames),
      location: locationOf(resource),
    };
  });
}
