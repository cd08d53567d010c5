import { newResult } from '../../engine/hooks/results.ts';
import { hooksFor } from '../../engine/hooks/targeting.ts';
import type { ChangeSet } from '../../model/change-set.ts';
import { PLAN_HOOK, type ActiveHook, type HookResult, type HookTarget } from '../../model/hook.ts';
import { jobId, newJob } from '../../model/job.ts';
import type { Stack } from '../../model/stack.ts';
import { put, type Write } from '../../model/store.ts';
import { momentOf, type Backend } from '../backend.ts';
import type { Found } from '../change-sets/find.ts';
import { startJob, whenJobRested } from '../jobs.ts';
import { activeHooks } from './active.ts';

const JOB = 'change-set-hooks';

/**
 * The results, not stored yet, of the hooks that must judge a new change set. Those of its nested stacks are
 * judged too, and a refusal of any fails the root's.
 */
async function openHearing(
  backend: Backend,
  hooks: readonly ActiveHook[],
  root: Stack,
  changeSets: readonly ChangeSet[],
): Promise<HookResult[]> {
  const results: HookResult[] = [];
  for (const { id, nested, revisionId, settings } of changeSets) {
    const stack = nested ? await backend.store.get('stacks', nested.stackId) : root;
    const target: HookTarget = {
      type: 'CHANGE_SET',
      action: 'CREATE',
      name: 'CHANGE_SET',
      logicalId: id,
      stackId: nested?.stackId ?? root.id,
      changeSetId: id,
      revisionId: nested?.isRemoval ? undefined : revisionId,
      previousRevisionId: stack?.stable?.revisionId,
    };
    const home = nested
      ? { name: nested.stackName, rootId: root.rootId ?? root.id, settings }
      : { ...root, settings };
    // The plan of the root takes in the whole tree.
    const competent = hooks.filter(({ originalName }) => !nested || originalName !== PLAN_HOOK);
    const about = { place: root.place, target, askedBy: nested?.rootId ?? id };
    for (const hook of hooksFor(competent, target, home))
      results.push(newResult(hook, about, momentOf(backend)));
  }
  return results;
}

/** Commits a new change set with the rows that go with it, and sets its hooks going. */
export async function storeAndJudge(
  backend: Backend,
  stack: Stack,
  changeSet: ChangeSet,
  alongside: readonly Write[],
): Promise<void> {
  const { store } = backend;
  const hooks = changeSet.failure === undefined ? await activeHooks(store, stack.place) : undefined;
  const nested = alongside.flatMap(({ table, row }) => (table === 'changeSets' ? [row as ChangeSet] : []));
  const results = hooks ? await openHearing(backend, hooks, stack, [changeSet, ...nested]) : [];
  if (results.length === 0) return store.commit([...alongside, put('changeSets', changeSet)]);
  const awaitedHooks = hooks?.filter(({ arn }) => results.some(({ hook }) => hook.arn === arn));
  await startJob(backend, newJob(JOB, changeSet.id), [
    ...alongside,
    put('changeSets', { ...changeSet, awaitedHooks }),
    ...results.map((result) => put('hookResults', result)),
  ]);
}

/** The change set once the hooks that are ready have run, where describes wait for that. */
export async function whenJudged(backend: Backend, found: Found): Promise<Found> {
  const { id, awaitedHooks } = found.changeSet;
  if (!awaitedHooks) return found;
  await whenJobRested(backend, jobId(JOB, id));
  return { ...found, changeSet: (await backend.store.get('changeSets', id)) ?? found.changeSet };
}
