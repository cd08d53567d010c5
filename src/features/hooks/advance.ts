import { afterCall } from '../../engine/hooks/results.ts';
import type { HookInvocation, HookResult } from '../../model/hook.ts';
import { revised } from '../../model/row.ts';
import type { Backend } from '../backend.ts';
import { callHook } from './call.ts';

/** For hooks that no engine drives: makes the calls that are due. Gives the results that changed, not yet stored. */
export async function advanceResults(
  backend: Backend,
  invocations: readonly HookInvocation[],
  mask: (text: string) => string,
): Promise<HookResult[]> {
  const { clock } = backend;
  const due = invocations.filter(({ result: { call } }) => call && call.dueAt <= clock.now());
  return Promise.all(
    due.map(async (invocation) => {
      const outcome = await callHook(backend, invocation);
      return revised(invocation.result, afterCall(invocation.result, outcome, clock.now(), mask));
    }),
  );
}

/** Undefined once every hook has ended. */
export function nextCallAt(results: readonly HookResult[]): number | undefined {
  const times = results.flatMap(({ call }) => call?.dueAt ?? []);
  return times.length === 0 ? undefined : Math.min(...times);
}
