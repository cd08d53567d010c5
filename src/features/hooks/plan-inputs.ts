import assert from 'node:assert';
import type { HookResult } from '../../model/hook.ts';
import type { Stack } from '../../model/stack.ts';
import { sameTags } from '../../plan/classify.ts';
import type { PlanInputs, Side, TemplateSource } from '../../plan/offline/inputs.ts';
import { privateTypesOf } from '../../plan/offline/private-types.ts';
import type { Backend } from '../backend.ts';
import { reviewedSource, withPinnedValues } from '../plans/reviewed.ts';
import { inputsAgainst, parametersOf, sourceInCloud, type RevisionChoice } from '../plans/sources.ts';
import { definitionsIn } from '../registry/in-templates.ts';
import { outsideNow } from '../stacks/outside-values.ts';

async function proposedSource(
  backend: Backend,
  stack: Stack,
  { askedBy, target }: HookResult,
  revisionIds: { readonly from: string; readonly to: string },
): Promise<TemplateSource> {
  const { store, revisions } = backend;
  const { original, processed } = await revisions.text(revisionIds.to);
  // An operation keeps to the outside values that it has read.
  const read = target.type === 'STACK' ? (await store.get('operations', askedBy))?.outside : undefined;
  const outside = { ...(await outsideNow(backend, stack, revisionIds.from)), ...read };
  const proposal = { name: 'the template', place: stack.place, existing: stack };
  const changeSet = target.changeSetId && (await store.get('changeSets', target.changeSetId));
  if (!changeSet) return sourceInCloud(backend, { ...proposal, outside, text: processed ?? original });
  const pinned = { ...outside, ...changeSet.forecast.assumed, ...read };
  return reviewedSource(backend, changeSet, { ...proposal, outside: pinned, original, processed }, new Set());
}

/** The hook plans from each revision that the stack may hold parts of, so what one of them lacks is no surprise. */
function asIfAtRest(side: Side): Side {
  const { source } = side;
  const deployed = source.deployed && { ...source.deployed, status: 'UPDATE_COMPLETE' };
  return { ...side, source: { ...source, deployed } };
}

/** The two sides of the update that a hook is asked about, with its nested stacks. */
export async function planInputsFor(
  backend: Backend,
  stack: Stack,
  result: HookResult,
  from: string,
): Promise<PlanInputs> {
  const { revisionId: to } = result.target;
  assert(to !== undefined, 'an update has a revision');
  const proposed = await backend.revisions.revision(to);
  const after = {
    source: await proposedSource(backend, stack, result, { from, to }),
    parameters: parametersOf(proposed, 'compared').parameters,
    types: privateTypesOf(await definitionsIn(backend.store, stack.place, proposed.types)),
  };
  // A stack shows a revision as soon as it is tried, so the one that it shows may never have been deployed.
  const revisionOf: RevisionChoice = ({ id, stable, revisionId }) =>
    id === stack.id ? from : (stable?.revisionId ?? revisionId);
  const inputs = await inputsAgainst(backend, stack.place, stack, after, 'compared', revisionOf);
  const isRetagged = !sameTags((await backend.revisions.revision(from)).tags, proposed.tags);
  return withPinnedValues(
    backend,
    { ...inputs, before: inputs.before && asIfAtRest(inputs.before), isRetagged },
    [to],
  );
}
