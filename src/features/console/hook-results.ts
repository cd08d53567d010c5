import type { HookAnnotation, HookTargetType } from '../../model/hook.ts';
import type { Caller } from '../../model/service.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { asItStands } from '../hooks/results.ts';
import { requireText } from './input.ts';

const MOST_RESULTS = 1000;

export interface HookRow {
  readonly id: string;
  readonly hook: string;
  readonly mode: 'FAIL' | 'WARN';
  readonly targetType: HookTargetType;
  readonly logicalId: string;
  readonly action: string;
  readonly status: string;
  readonly reason?: string;
  readonly at: number;
  readonly annotations: readonly HookAnnotation[];
}

/** What hooks have said of a stack and its resources, or of a change set. Newest first. */
export async function listHookRows(
  backend: Backend,
  input: { readonly target: string },
  caller: Caller,
): Promise<{ rows: HookRow[] }> {
  const filter = { listedTarget: requireText(input.target, 'target') };
  const page = await backend.store.page('hookResults', filter, { limit: MOST_RESULTS, newestFirst: true });
  const rows: HookRow[] = [];
  for (const stored of page.rows.filter(({ place }) => placeKey(place) === placeKey(caller))) {
    const {
      id,
      hook,
      mode,
      target,
      status,
      reason,
      invokedAt: at,
      annotations = [],
    } = await asItStands(backend, stored);
    const { type: targetType, logicalId, action } = target;
    rows.push({ id, hook: hook.name, mode, targetType, logicalId, action, status, reason, at, annotations });
  }
  return { rows };
}
