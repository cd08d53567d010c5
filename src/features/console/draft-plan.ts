import type { Caller } from '../../model/service.ts';
import type { PlanInputs } from '../../plan/offline/inputs.ts';
import { makePlan } from '../../plan/offline/make-plan.ts';
import type { Plan } from '../../plan/offline/plan.ts';
import { QUOTAS } from '../../template/limits.ts';
import { inputsAgainst, sourceInCloud } from '../plans/sources.ts';
import { invalid } from '../requests/refusals.ts';
import { findStack } from '../stacks/find.ts';
import type { ConsoleBackend } from './backend.ts';
import { optionalText, requireText, requireTextMap } from './input.ts';

export interface Draft {
  readonly template: string;
  /** A name or an id. Without one, or if no stack has it, the plan is for a new stack. */
  readonly stack?: string;
  /** Those that are left out keep their deployed values. */
  readonly parameters?: Readonly<Record<string, string>>;
}

/** A plan, or why there can be none, as `template:LINE:COLUMN: message` where the template is at fault. */
export type PlanOutcome =
  | { readonly plan: Plan; readonly problem?: undefined }
  | { readonly plan?: undefined; readonly problem: string };

export async function tryPlan({ planTools }: ConsoleBackend, inputs: PlanInputs): Promise<PlanOutcome> {
  try {
    return { plan: await makePlan(inputs, planTools) };
  } catch (error) {
    // The planner reports input that it cannot use as a plain error. Any other kind is a bug.
    if (!(error instanceof Error) || error.constructor !== Error) throw error;
    return { problem: error.message };
  }
}

/** Plans a template that has not been submitted. Nothing is stored. */
export async function planDraft(backend: ConsoleBackend, draft: Draft, caller: Caller): Promise<PlanOutcome> {
  const text = requireText(draft.template, 'template');
  if (Buffer.byteLength(text) > QUOTAS.storedBytes)
    throw invalid(`Template may not exceed ${QUOTAS.storedBytes} bytes in size.`);
  const name = optionalText(draft.stack, 'stack');
  const stack = name ? await findStack(backend, caller, name) : undefined;
  const after = {
    source: await sourceInCloud(backend, { name: 'template', text, place: caller, existing: stack }),
    parameters: requireTextMap(draft.parameters ?? {}, 'parameters'),
  };
  return tryPlan(backend, await inputsAgainst(backend, caller, stack, after, 'withheld'));
}
