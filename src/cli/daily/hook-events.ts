import type { StackEvent } from '@aws-sdk/client-cloudformation';

/** This is a public format. */
export interface HookNews {
  readonly name: string;
  readonly mode: string;
  readonly status: string;
  readonly reason?: string;
}

/** How a status reason begins that names hooks, and does not say what they have against it. */
export const REFUSED_BY_HOOKS = 'The following hook(s) failed';

export function hookNewsIn(
  event: Pick<StackEvent, 'HookType' | 'HookFailureMode' | 'HookStatus' | 'HookStatusReason'>,
): HookNews | undefined {
  const {
    HookType: name,
    HookFailureMode: mode = 'FAIL',
    HookStatus: status,
    HookStatusReason: reason,
  } = event;
  return name === undefined || status === undefined ? undefined : { name, mode, status, reason };
}

export function hasFailed({ status }: HookNews): boolean {
  return status.endsWith('_FAILED');
}

export function isRefusal(hook: HookNews | undefined): hook is HookNews {
  return hook !== undefined && hook.mode === 'FAIL' && hasFailed(hook);
}

export function hookSentence(hook: HookNews): string {
  const { name, mode, status, reason = 'No reason was given.' } = hook;
  if (status === 'HOOK_IN_PROGRESS') return `Hook ${name} is running.`;
  if (!hasFailed(hook)) return `Hook ${name} passed.`;
  return `Hook ${name} ${mode === 'WARN' ? 'warns' : 'failed'}: ${reason}`;
}
