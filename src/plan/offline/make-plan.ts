import { withoutSecrets } from '../../template/masking.ts';
import { changesOf } from './changes.ts';
import { foreseeFailures } from './failures.ts';
import { Gaps } from './gaps.ts';
import { exportFailures, policyFailures } from './guards.ts';
import { explained, type PlanInputs, type PlanTools, type Side } from './inputs.ts';
import { pseudoValuesOf } from './nested.ts';
import { allowingForRegistry } from './overridden-types.ts';
import { refuseStrays } from './parameters.ts';
import type { Plan, PlanFailure, PlanReason } from './plan.ts';
import { findRenames } from './renames.ts';
import { settle } from './settle.ts';
import { allStacks, type Planning, type StackState } from './state.ts';
import { outputChanges, stepsIn, type Step } from './steps.ts';
import { assumptionsOf, unknownsOf } from './unknowns.ts';
import { severityOf, verdictOf } from './verdict.ts';

function masked({ secrets }: Planning, message: string): string {
  return withoutSecrets(
    message,
    [...secrets].map((value) => ({ key: '', value, noEcho: true })),
  );
}

/** Runs `work` with all that the sides of one plan share, and keeps secrets out of any error. */
export async function withPlanning<T>(
  inputs: PlanInputs,
  tools: PlanTools,
  work: (planning: Planning) => Promise<T>,
): Promise<T> {
  const gaps = new Gaps();
  const account = inputs.account ?? gaps.value('account', { isFilled: true, isOneSegment: true });
  const planning: Planning = {
    inputs,
    tools,
    gaps,
    account,
    assumptions: new Set(),
    secrets: new Set(),
    editedParameters: new Map(),
    resourceCount: 0,
  };
  try {
    return await work(planning);
  } catch (error) {
    if (error instanceof Error) error.message = masked(planning, error.message);
    throw error;
  }
}

/** Evaluates a root stack with all that is nested in it. */
export function settleRoot(
  planning: Planning,
  side: Side,
  isProposed: boolean,
  previous?: StackState,
): Promise<StackState> {
  const { gaps, account, inputs } = planning;
  const { source, parameters: given, types } = side;
  const known = (previous ?? side).source.deployed ?? { stackName: inputs.stackName };
  const pseudo = pseudoValuesOf({ gaps, account, region: inputs.region, owner: '', era: 'old' }, known);
  return settle(planning, { source, given, isNested: false, isProposed, previous, types }, pseudo);
}

/** A key that neither side declares is a slip, and the plan would be for values that were not meant. */
export function checkKeys(sides: readonly (Side | undefined)[], root: StackState): void {
  const declared = [root, root.previous].flatMap((stack) => [
    ...(stack?.scope.template.parameters.keys() ?? []),
  ]);
  try {
    refuseStrays(new Set(sides.flatMap((side) => [...(side?.parameters.keys() ?? [])])), new Set(declared));
  } catch (error) {
    throw explained(error, root.source);
  }
}

function deniedSteps(
  { stackPolicy }: PlanInputs,
  root: StackState,
  steps: readonly Step[],
  outputs: Plan['outputs'],
): PlanFailure[] {
  const work = [...steps, ...outputs];
  if (work.length === 0) return [];
  const isSureToRun = work.some(({ certain }) => certain);
  return allStacks(root).flatMap((stack) => {
    const policy = stack === root ? stackPolicy : stack.previous?.source.deployed?.policy;
    return policyFailures(policy, stack, steps, isSureToRun);
  });
}

/** Values are masked where they are read. This catches a secret that a transform has written into a template. */
function withSecretsMasked(planning: Planning, plan: Plan): Plan {
  if (planning.secrets.size === 0) return plan;
  const mask = <T extends PlanReason>(reason: T): T => ({
    ...reason,
    message: masked(planning, reason.message),
  });
  const changes = plan.changes.map((change) => ({
    ...change,
    causes: change.causes.map((cause) => ({ ...mask(cause), because: cause.because.map(mask) })),
  }));
  return { ...plan, changes, failures: plan.failures.map(mask), unknowns: plan.unknowns.map(mask) };
}

async function planWith(planning: Planning, inputs: PlanInputs): Promise<Plan> {
  const before = inputs.before && (await settleRoot(planning, inputs.before, false));
  const root = await settleRoot(planning, inputs.after, true, before);
  checkKeys([inputs.before, inputs.after], root);

  const steps = stepsIn(root);
  const renames = findRenames(steps);
  const outputs = outputChanges(root);
  const unknowns = unknownsOf(planning, root, steps);
  const changes = changesOf(root, steps, renames).sort(
    (left, right) => severityOf(right.risk) - severityOf(left.risk),
  );
  const failures = [
    ...foreseeFailures(root, steps, renames),
    ...deniedSteps(inputs, root, steps, outputs),
    ...exportFailures(root),
  ].sort((left, right) => Number(right.certain) - Number(left.certain));
  return withSecretsMasked(planning, {
    formatVersion: 1,
    verdict: verdictOf({ changes, failures, outputs, unknowns }),
    changes,
    failures,
    renames: [...renames.pairs].map(([old, next]) => ({ from: old.id, to: next.id })),
    outputs,
    unknowns,
    assumptions: assumptionsOf(planning, root),
  });
}

/** What an update will do. Input that cannot be used throws an error that names the file and the line. */
export async function makePlan(inputs: PlanInputs, tools: PlanTools): Promise<Plan> {
  const planOf = (each: PlanInputs): Promise<Plan> =>
    withPlanning(each, tools, (planning) => planWith(planning, each));
  return allowingForRegistry(await planOf(inputs), inputs, planOf);
}
