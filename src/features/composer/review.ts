import type { Caller } from '../../model/service.ts';
import type { Plan } from '../../plan/offline/plan.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import type { ConsoleBackend } from '../console/backend.ts';
import { planDraft, type Draft } from '../console/draft-plan.ts';
import { problemsBeyondPlan, type Problem } from './problems.ts';

export interface DraftReview {
  /** Absent where the draft cannot be planned, and where problems would make a mild verdict untrue. */
  readonly plan?: Plan;
  readonly problems: readonly Problem[];
}

function plannerProblem(said: string): Problem {
  const [prefix = '', line, column] = /^template(?::(\d+):(\d+))?: /.exec(said) ?? [];
  return {
    message: said.slice(prefix.length).replace(/Pass --parameters \S+=VALUE/, 'Give it one under Parameters'),
    position: line === undefined ? undefined : { line: Number(line), column: Number(column) },
  };
}

/** The plan of what is being typed, and the problems to show at their lines. Nothing is stored. */
export async function reviewDraft(
  backend: ConsoleBackend,
  draft: Draft,
  caller: Caller,
): Promise<DraftReview> {
  const { plan, problem } = await planDraft(backend, draft, caller);
  if (!plan) return { problems: [plannerProblem(problem)] };
  const changed = new Set(plan.changes.map(({ logicalId }) => logicalId));
  const catalog = await catalogFor(backend, caller, new Set(plan.changes.map(({ type }) => type)));
  const problems = problemsBeyondPlan(catalog, draft.template, changed);
  const isReassuring = plan.verdict === 'safe' || plan.verdict === 'no-changes';
  return isReassuring && problems.length > 0 ? { problems } : { plan, problems };
}
