import type { ChangeSet } from '../../../model/change-set.ts';
import type { Revision } from '../../../model/revision.ts';
import type { Stack } from '../../../model/stack.ts';
import { sameTags } from '../../../plan/classify.ts';
import type { Plan } from '../../../plan/offline/plan.ts';
import { reviewedSource, withPinnedValues } from '../../plans/reviewed.ts';
import { inputsAgainst, parametersOf } from '../../plans/sources.ts';
import { currentInstances } from '../../stacks/deployed.ts';
import type { ConsoleBackend } from '../backend.ts';
import { tryPlan } from '../draft-plan.ts';
import { Reconciliation } from './reconcile.ts';
import type { Part } from './recorded.ts';

function unplannable(problem: string): Plan {
  const message = `This change set could not be planned, so it may do anything. ${problem}`;
  const unknowns = [{ risk: 'destructive', message } as const];
  return {
    formatVersion: 1,
    verdict: 'destructive',
    changes: [],
    failures: [],
    renames: [],
    outputs: [],
    unknowns,
    assumptions: [],
  };
}

/** A stack whose update failed may have the tags of either revision on its resources. */
async function retags({ revisions }: ConsoleBackend, stack: Stack, proposed: Revision): Promise<boolean> {
  for (const id of new Set([stack.revisionId, stack.stable?.revisionId])) {
    if (id !== undefined && !sameTags((await revisions.revision(id)).tags, proposed.tags)) return true;
  }
  return false;
}

/** What executing a change set would do to the stack as it stands. */
export async function planChangeSet(
  backend: ConsoleBackend,
  stack: Stack,
  changeSet: ChangeSet,
  parts: readonly Part[],
): Promise<Plan> {
  const { revisions, store, catalog } = backend;
  const assumptions = new Set<string>();
  const { revisionId } = changeSet;
  const target = {
    ...(await revisions.text(revisionId)),
    name: 'template',
    place: stack.place,
    existing: stack,
  };
  const proposed = await revisions.revision(revisionId);
  const after = {
    source: await reviewedSource(backend, changeSet, target, assumptions),
    parameters: parametersOf(proposed, 'compared').parameters,
  };
  const inputs = {
    ...(await inputsAgainst(backend, stack.place, stack, after, 'compared')),
    isRetagged: await retags(backend, stack, proposed),
  };
  const revisionIds = parts.flatMap((part) =>
    part.changeSet.nested?.isRemoval ? [] : part.changeSet.revisionId,
  );
  const outcome = await tryPlan(backend, await withPinnedValues(backend, inputs, revisionIds));
  const plan = outcome.plan ?? unplannable(outcome.problem);
  const reconciliation = new Reconciliation(
    { ...plan, assumptions: [...plan.assumptions, ...assumptions] },
    parts,
    catalog,
  );
  for (const part of parts) {
    const changed = await store.get('stacks', part.changeSet.nested?.stackId ?? stack.id);
    const deployed = changed ? await currentInstances(backend, changed) : new Map();
    reconciliation.add({ ...part, deployed, policy: changed?.policy });
  }
  return reconciliation.result();
}
