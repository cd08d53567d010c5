import type { ChangeSet } from '../../model/change-set.ts';
import type { TemplateText } from '../../model/revision.ts';
import type { PlanInputs, TemplateSource } from '../../plan/offline/inputs.ts';
import type { Backend } from '../backend.ts';
import { reviewedChild } from '../nested/reviewed.ts';
import { outsideNow } from '../stacks/outside-values.ts';
import { childOf, sourceInCloud, type Proposal } from './sources.ts';

const UNPINNED =
  'This change set was made without its nested stacks. Their templates are shown as they are now, and are read again when it is executed.';

/** The templates that executing the change set deploys. Those that it does not hold are noted in `assumptions`. */
export async function reviewedSource(
  backend: Backend,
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
      ...target.outside,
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

/** A revision keeps what its SSM parameter types held when it was made, whatever they hold by now. */
export async function withPinnedValues(
  backend: Backend,
  inputs: PlanInputs,
  revisionIds: readonly string[],
): Promise<PlanInputs> {
  const pinned = new Map<string, string>();
  for (const revisionId of revisionIds) {
    const { parameters } = await backend.revisions.revision(revisionId);
    for (const { value, resolvedValue } of parameters)
      if (resolvedValue !== undefined) pinned.set(value, resolvedValue);
  }
  return { ...inputs, storedParameter: async (name) => pinned.get(name) ?? inputs.storedParameter?.(name) };
}
