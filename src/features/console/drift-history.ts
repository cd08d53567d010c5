import type { Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';
import { DETECTIONS_KEPT } from '../drift/detect.ts';
import { requireStack } from '../stacks/find.ts';
import { requireText } from './input.ts';

/** Checks in a row that found the same status. */
export interface DriftSpell {
  /** Of its first check. */
  readonly id: string;
  readonly status: string;
  readonly firstAt: number;
  readonly lastAt: number;
  readonly checks: number;
}

/** How a stack's drift status has changed, newest first, over the checks that are kept: scheduled or asked for. */
export async function describeDriftHistory(
  backend: Backend,
  input: { readonly stack: string },
  caller: Caller,
): Promise<{ spells: DriftSpell[] }> {
  const { id: stackId } = await requireStack(backend, caller, requireText(input.stack, 'stack'));
  const request = { limit: DETECTIONS_KEPT, newestFirst: true };
  const { rows } = await backend.store.page('driftDetections', { stackId }, request);
  const spells: DriftSpell[] = [];
  for (const { id, at, stackStatus: status } of rows) {
    const later = spells.at(-1)?.status === status ? spells.pop() : undefined;
    spells.push({ id, status, firstAt: at, lastAt: later?.lastAt ?? at, checks: (later?.checks ?? 0) + 1 });
  }
  return { spells };
}
