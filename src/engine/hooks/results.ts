import assert from 'node:assert';
import type { ActiveHook, HookCall, HookOutcome, HookResult } from '../../model/hook.ts';
import { listed } from '../../template/diagnostic.ts';
import type { Moment } from '../begin.ts';

/** These three are AWS's limits. */
const MOST_RETRIES = 3;
const MOST_TIMES_IN_PROGRESS = 3;
const LONGEST_REASON = 4096;
const FIRST_RETRY_MS = 100;
const LONGEST_DELAY_SECONDS = 300;

export function modeOf({ settings }: ActiveHook): HookResult['mode'] {
  return settings.FailureMode === 'WARN' ? 'WARN' : 'FAIL';
}

export function newResult(
  hook: ActiveHook,
  about: Pick<HookResult, 'place' | 'target' | 'askedBy'>,
  { now, entropy }: Moment,
): HookResult {
  const { settings: _, handles: __, ...identity } = hook;
  return {
    id: entropy.uuid(),
    version: 1,
    ...about,
    hook: identity,
    mode: modeOf(hook),
    invokedAt: now,
    status: 'HOOK_IN_PROGRESS',
    call: { token: entropy.uuid(), invocation: 1, errors: 0, dueAt: now },
  };
}

export function callOf({ call, id }: HookResult): HookCall {
  assert(call, `the hook result ${id} has ended`);
  return call;
}

/** What changes in a result when a call ends. `mask` takes the secrets out of whatever the hook has said. */
export function afterCall(
  result: HookResult,
  outcome: HookOutcome,
  now: number,
  mask: (text: string) => string,
): Partial<HookResult> {
  const call = callOf(result);
  const shown = (text: string | undefined): string | undefined => text && mask(text).slice(0, LONGEST_REASON);
  const failed = (reason: string): Partial<HookResult> => ({
    status: 'HOOK_FAILED',
    reason: shown(reason),
    call: undefined,
  });
  const next = { ...call, invocation: call.invocation + 1 };

  if (outcome.kind === 'error') {
    if (outcome.isFinal || call.errors === MOST_RETRIES) return failed(outcome.reason);
    return { call: { ...next, errors: call.errors + 1, dueAt: now + FIRST_RETRY_MS * 2 ** call.errors } };
  }
  if (outcome.kind === 'in-progress') {
    if (call.invocation - call.errors === MOST_TIMES_IN_PROGRESS)
      return failed(`The hook answered IN_PROGRESS ${MOST_TIMES_IN_PROGRESS} times, and gave no result.`);
    const dueAt = now + Math.min(outcome.delaySeconds, LONGEST_DELAY_SECONDS) * 1000;
    return { call: { ...next, dueAt, callbackContext: outcome.callbackContext } };
  }
  return {
    status: outcome.kind === 'passed' ? 'HOOK_COMPLETE_SUCCEEDED' : 'HOOK_COMPLETE_FAILED',
    reason: shown(outcome.reason),
    annotations: outcome.annotations?.map((each) => ({
      ...each,
      name: shown(each.name) ?? '',
      message: shown(each.message),
      remediation: shown(each.remediation),
      link: shown(each.link),
    })),
    call: undefined,
  };
}

/** Whether a result stops its target. A hook that could not run does so as one that objects does. */
function stops({ mode, status }: HookResult): boolean {
  return mode === 'FAIL' && (status === 'HOOK_COMPLETE_FAILED' || status === 'HOOK_FAILED');
}

/** The status reason for results that stop their target; undefined if none does. */
export function refusalBy(results: readonly HookResult[]): string | undefined {
  const names = new Set(results.filter(stops).map(({ hook }) => hook.name));
  return names.size === 0 ? undefined : `The following hook(s) failed: ${listed(names)}`;
}
