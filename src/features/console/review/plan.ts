import type { ChangeSet } from '../../../model/change-set.ts';
import type { Stack } from '../../../model/stack.ts';
import type { PlanInputs, TemplateSource } from '../../../plan/offline/inputs.ts';
import type { Plan } from '../../../plan/offline/plan.ts';
import type { TemplateText } from '../../../model/revision.ts';
import { reviewedChild } from '../../nested/reviewed.ts';
import { currentInstances } from '../../stacks/deployed.ts';
import type { ConsoleBackend } from '../backend.ts';
import { tryPlan } from '../draft-plan.ts';
import { inputsAgainst, parametersOf, sourceInCloud } from '../plan-sources.ts';
import { Reconciliation } from './reconcile.ts';
import type { Part } from './recorded.ts';

const UNPINNED =
  'This change set was made without its nested stacks. Their templates are shown as they are now, and are read again when it is executed.';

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

/** The templates that executing the change set deploys. Those that it does not hold are noted in `assumptions`. */
function reviewedSource(
  backend: ConsoleBackend,
  stack: Stack,
  { id, name, text }: { id: string; name: string; text: Pick<TemplateText, 'original' | 'processed'> },
  assumptions: Set<string>,
): TemplateSource {
  const shownName = text.processed === undefined ? name : `processed ${name}`;
  const inCloud = sourceInCloud(backend, stack.place, shownName, text.processed ?? text.original);
  return {
    ...inCloud,
    async child(reference) {
      const reviewed = await reviewedChild(backend, id, reference.logicalId);
      if (reviewed) {
        const child = { id: reviewed.changeSetId, name: reference.logicalId, text: reviewed.source };
        return reviewedSource(backend, stack, child, assumptions);
      }
      assumptions.add(UNPINNED);
      return inCloud.child(reference);
    },
  };
}

/** A change set keeps what its SSM parameter types held when it was made, whatever they hold by now. */
async function withPinnedValues(
  backend: ConsoleBackend,
  inputs: PlanInputs,
  parts: readonly Part[],
): Promise<PlanInputs> {
  const pinned = new Map<string, string>();
  for (const { changeSet } of parts.filter((part) => !part.changeSet.nested?.isRemoval)) {
    const { parameters } = await backend.revisions.revision(changeSet.revisionId);
    for (const { value, resolvedValue } of parameters)
      if (resolvedValue !== undefined) pinned.set(value, resolvedValue);
  }
  return { ...inputs, storedParameter: async (name) => pinned.get(name) ?? inputs.storedParameter?.(name) };
}

/** What executing a change set would do to the stack as it stands. */
export async function planChangeSet(
  backend: ConsoleBackend,
  stack: Stack,
  { id, revisionId }: ChangeSet,
  parts: readonly Part[],
): Promise<Plan> {
  const { revisions, store, catalog } = backend;
  const assumptions = new Set<string>();
  const after = {
    source: reviewedSource(
      backend,
      stack,
      { id, name: 'template', text: await revisions.text(revisionId) },
      assumptions,
    ),
    parameters: parametersOf(await revisions.revision(revisionId), 'compared').parameters,
  };
  const inputs = await inputsAgainst(backend, stack.place, stack, after, 'compared');
  const outcome = await tryPlan(backend, await withPinnedValues(backend, inputs, parts));
  const plan = outcome.plan ?? unplannable(outcome.problem);
  const reconciliation = new Reconciliation(
    { ...plan, assumptions: [...plan.assumptions, ...assumptions] },
    catalog,
  );
  for (const part of parts) {
    const changed = await store.get('stacks', part.changeSet.nested?.stackId ?? stack.id);
    const deployed = changed ? await currentInstances(backend, changed) : new Map();
    reconciliation.add({ ...part, deployed, policy: changed?.policy });
  }
  return reconciliation.result();
}
