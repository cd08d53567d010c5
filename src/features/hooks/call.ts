import { callOf } from '../../engine/hooks/results.ts';
import {
  GUARD_HOOK,
  HOOK_TIME_LIMIT_MS,
  PLAN_HOOK,
  type HookInvocation,
  type HookOutcome,
} from '../../model/hook.ts';
import type { Backend } from '../backend.ts';
import { callFunctionHook } from './function-hook.ts';

/** For each hook. The others wait here, where their time does not run. */
const MOST_AT_ONCE = 4;

interface Lane {
  running: number;
  readonly waiting: (() => void)[];
}

interface Traffic {
  /** A driver that reads its rows again asks again, and is then given the call that is still under way. */
  readonly underWay: Map<string, Promise<HookOutcome>>;
  readonly lanes: Map<string, Lane>;
}

const trafficOf = new WeakMap<Backend, Traffic>();

async function evaluate(backend: Backend, invocation: HookInvocation): Promise<HookOutcome> {
  const { originalName } = invocation.hook;
  try {
    if (originalName === GUARD_HOOK) {
      const { callGuardHook } = await import('./guard-hook.ts');
      return await callGuardHook(backend, invocation);
    }
    if (originalName === PLAN_HOOK) {
      const { callPlanHook } = await import('./plan-hook.ts');
      return await callPlanHook(backend, invocation);
    }
    return await callFunctionHook(backend, invocation);
  } catch (error) {
    return { kind: 'error', reason: `The hook could not run. ${(error as Error).message}` };
  }
}

function withinTimeLimit(backend: Backend, invocation: HookInvocation): Promise<HookOutcome> {
  const { clock } = backend;
  const reason = `Hook execution timed out after ${HOOK_TIME_LIMIT_MS / 1000} seconds.`;
  return new Promise((resolve) => {
    const cancel = clock.at(clock.now() + HOOK_TIME_LIMIT_MS, () => resolve({ kind: 'error', reason }));
    void evaluate(backend, invocation).then(resolve).finally(cancel);
  });
}

async function inTurn(
  backend: Backend,
  { lanes }: Traffic,
  invocation: HookInvocation,
): Promise<HookOutcome> {
  const { arn } = invocation.hook;
  const lane = lanes.get(arn) ?? { running: 0, waiting: [] };
  lanes.set(arn, lane);
  if (lane.running < MOST_AT_ONCE) lane.running++;
  else await new Promise<void>((resolve) => lane.waiting.push(resolve));
  const outcome = await withinTimeLimit(backend, invocation);
  const next = lane.waiting.shift();
  if (next) next();
  else if (--lane.running === 0) lanes.delete(arn);
  return outcome;
}

/** Makes the call that is due on a result. It never rejects: a hook that cannot run gives an `error`. */
export function callHook(backend: Backend, invocation: HookInvocation): Promise<HookOutcome> {
  const traffic = trafficOf.get(backend) ?? { underWay: new Map(), lanes: new Map() };
  trafficOf.set(backend, traffic);
  const key = `${invocation.result.id}/${callOf(invocation.result).invocation}`;
  const call =
    traffic.underWay.get(key) ??
    inTurn(backend, traffic, invocation).finally(() => traffic.underWay.delete(key));
  traffic.underWay.set(key, call);
  return call;
}
