import type { MemberAccount } from '../../../model/organization.ts';
import { ApiError } from '../../../model/service.ts';
import type { SetTask } from '../../../model/stack-set.ts';
import { askGate, roleProblem } from './admission.ts';
import { deploy, withdraw, type Gated } from './deploy.ts';
import { adopt, detectDrift } from './inspect.ts';
import { cancellation, failure, success } from './outcomes.ts';
import type { Outcome, Rollout } from './rollout.ts';

const suspendedAccounts = new WeakMap<readonly MemberAccount[], ReadonlySet<string>>();

/** The description never changes while a server runs, so it is searched once and not for each instance. */
function isSuspended(accounts: readonly MemberAccount[] | undefined, account: string): boolean {
  if (!accounts) return false;
  const known =
    suspendedAccounts.get(accounts) ?? new Set(accounts.filter((each) => each.suspended).map(({ id }) => id));
  suspendedAccounts.set(accounts, known);
  return known.has(account);
}

/** A refusal by the stack's own operations fails the task, in their words. */
async function unlessRefused(
  { backend, operation }: Rollout,
  work: Promise<Outcome | undefined>,
): Promise<Outcome | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return failure(operation, error.message, backend.clock.now());
  }
}

/** Nothing, if a stack's operation was begun, since that has recorded the task already. */
async function attempt(rollout: Rollout, task: SetTask): Promise<Outcome | undefined> {
  const { backend, operation, advance } = rollout;
  // Letting go of a stack needs nothing of its account, so it is the way out where that cannot be reached.
  if (operation.retainStacks) return success(operation);
  if (isSuspended(backend.organization?.accounts, task.place.account))
    return cancellation(
      operation,
      `Account ${task.place.account} is suspended.`,
      'SKIPPED_SUSPENDED_ACCOUNT',
    );
  if (operation.kind === 'delete' && (await rollout.instanceOf(task)).stackId === undefined)
    return success(operation);
  const problem = await roleProblem(backend, operation, task.place);
  if (problem !== undefined) return failure(operation, problem, backend.clock.now());
  if (operation.kind === 'import') return unlessRefused(rollout, adopt(rollout, task));
  if (operation.kind === 'detect-drift') return unlessRefused(rollout, detectDrift(rollout, task));

  const gate = await askGate(backend, task.place, advance);
  const gated: Gated = { gate };
  const outcome =
    gate.status === 'FAILED'
      ? failure(operation, `The account gate failed: ${gate.reason}`, backend.clock.now())
      : await unlessRefused(rollout, (operation.kind === 'delete' ? withdraw : deploy)(rollout, task, gated));
  return outcome && { ...outcome, task: { ...outcome.task, ...gated } };
}

/** Takes a pending task as far as it goes without waiting. Returns the stack that it then waits for, if any. */
export async function startTask(rollout: Rollout, task: SetTask): Promise<string | undefined> {
  const outcome = await attempt(rollout, task);
  if (outcome) await rollout.record(task, outcome);
  const started = await rollout.backend.store.get('setTasks', task.id);
  return started?.status === 'RUNNING' ? started.stackId : undefined;
}
