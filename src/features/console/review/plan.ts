import type { ChangeSet } from '../../../model/change-set.ts';
import type { Stack } from '../../../model/stack.ts';
import type { PlanInputs, TemplateSource } from '../../../plan/offline/inputs.ts';
import type { Plan } from '../../../plan/offline/plan.ts';
import type { TemplateText } from '../../../model/revision.ts';
import { childOf } from '../../hooks/plan-inputs.ts';
import { reviewedChild } from '../../nested/reviewed.ts';
import { currentInstances } from '../../stacks/deployed.ts';
import { outsideNow } from '../../stacks/outside-values.ts';
import type { ConsoleBackend } from '../backend.ts';
import { tryPlan } from '../draft-plan.ts';
import { inputsAgainst, parametersOf, sourceInCloud, type Proposal } from '../plan-sources.ts';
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
async function reviewedSource(
  backend: ConsoleBackend,
  { id, revisionId, forecast }: ChangeSet,
  target: Omit<Proposal, 'text'> & Pick<TemplateText, 'original' | 'processed'>,
  assumptions: Set<string>,
): Promise<TemplateSource> {
  const { name, place, existing, original, processed } = target;
  const inCloud = await sourceInCloud(backend, {
    name: processed === undefined ? name : `processed ${name}`,
    text: processed ?? original,
    place,
    existing,
    outside: {
      ...(await outsideNow(backend, { place }, revisionId)),
      ...forecast.assumed,
      ...(await backend.revisions.revision(revisionId)).outside,
    },
  });
  return {
    ...inCloud,
    async child(reference) {
      const reviewed = await reviewedChild(backend, id, reference.logicalId);
      const changeSet = reviewed && (await backend.store.get('changeSets', reviewed.changeSetId));
      if (reviewed && changeSet) {
        const child = await childOf(backend, existing, reference.logicalId);
        const inner = { ...reviewed.source, name: reference.logicalId, place, existing: child };
        return reviewedSource(backend, changeSet, inner, assumptions);
      }
      if (existing?.revisionId !== undefined) assumptions.add(UNPINNED);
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
  const after = {
    source: await reviewedSource(backend, changeSet, target, assumptions),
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
