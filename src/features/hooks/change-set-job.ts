import { refusalBy } from '../../engine/hooks/results.ts';
import { revised } from '../../model/row.ts';
import { put } from '../../model/store.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import { withoutSecrets } from '../../template/masking.ts';
import type { Backend } from '../backend.ts';
import { advanceResults, nextCallAt } from './advance.ts';

/** Calls the hooks that a change set awaits, and then completes or fails it. */
export async function advanceChangeSetHooks(backend: Backend, advance: Advance): Promise<Next> {
  const { store, revisions } = backend;
  const changeSet = await store.get('changeSets', advance.job.subjectId);
  const hooks = changeSet?.awaitedHooks;
  if (!changeSet || !hooks) return advance.finish();
  const results = await store.find('hookResults', { askedBy: changeSet.id });
  const at = nextCallAt(results);
  if (at === undefined) {
    const ended = revised(changeSet, { awaitedHooks: undefined, failure: refusalBy(results) });
    return advance.finish([put('changeSets', ended)]);
  }
  if (at > backend.clock.now()) return { at };

  const invocations = results.flatMap((result) =>
    hooks.filter(({ arn }) => arn === result.hook.arn).map((hook) => ({ hook, result })),
  );
  const revisionIds = new Set(results.flatMap(({ target }) => target.revisionId ?? []));
  const judged = await Promise.all([...revisionIds].map((id) => revisions.revision(id)));
  const parameters = judged.flatMap((revision) => revision.parameters);
  await store.synced();
  const calls = advanceResults(backend, invocations, (text) => withoutSecrets(text, parameters));
  const changed = await advance.unlessStopped(calls);
  await advance.commit(changed.map((result) => put('hookResults', result)));
  return { again: true };
}
