import type { ResourceChange, ResourceChangeDetail } from '@aws-sdk/client-cloudformation';
import { STACK_TYPE } from '../../../model/stack.ts';
import type { PlanChange } from '../../../plan/offline/plan.ts';
import type { Part } from './recorded.ts';

/** Whether it is listed because a resource changes: one that it reads, or one whose value its stack is passed. */
function isEcho({ ChangeSource = 'DirectModification', Evaluation }: ResourceChangeDetail): boolean {
  return (
    ChangeSource.startsWith('Resource') || (ChangeSource === 'ParameterReference' && Evaluation === 'Dynamic')
  );
}

/**
 * The details of a change that the plan does not account for. AWS lists whatever reads a resource that changes,
 * and of those the planner knows better, unless it `isBlind` to what becomes of that resource.
 */
export function surprisesIn(
  { Details = [], ResourceType }: ResourceChange,
  planned: PlanChange | undefined,
  isBlind: boolean,
): ResourceChangeDetail[] {
  const echoes = Details.filter(isEcho);
  return Details.filter(({ Target = {}, ChangeSource }) => {
    const { Attribute, Name = '', Drift } = Target;
    if (Drift || ChangeSource === 'Automatic' || ChangeSource === 'NoModification') return false;
    // The planner looks into a nested stack, and explains its change by what is in there.
    if (ResourceType === STACK_TYPE && Name === 'TemplateURL') return !planned;
    if (ResourceType === STACK_TYPE && Name === 'Parameters' && planned) return isBlind;
    if (echoes.some((echo) => echo.Target?.Attribute === Attribute && (echo.Target?.Name ?? '') === Name))
      return isBlind;
    return (
      !planned ||
      (Attribute === 'Properties' && !planned.causes.some(({ message }) => message.includes(Name)))
    );
  });
}

/** Whether a detail leaves alone both the resource's service and the values that others read from it. */
export function isMild({ Target }: ResourceChangeDetail): boolean {
  return Target?.Attribute !== 'Properties' || Target.Name === 'Tags';
}

/** Whether the change set alters values without the planner knowing, which then cannot follow them to their readers. */
export function blindsPlanner(
  { prefix, changeSet }: Part,
  planned: ReadonlyMap<string, PlanChange>,
): boolean {
  const remakes = Object.values(changeSet.reversal?.repairs ?? {}).some(({ live }) => !live);
  return (
    remakes ||
    changeSet.forecast.changesWithValues.some((change) => {
      const expected = planned.get(prefix + (change.LogicalResourceId ?? ''));
      if (change.Action === 'Add') return expected?.action !== 'add';
      return change.Action === 'Modify' && !surprisesIn(change, expected, false).every(isMild);
    })
  );
}
