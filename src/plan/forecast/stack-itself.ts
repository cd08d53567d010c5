import type { Deployment } from '../../model/revision.ts';
import { sameValue, type Value } from '../../template/value.ts';
import { sameTags } from '../classify.ts';

function outputsOf({ blueprint }: Deployment): Value {
  const entries = blueprint.outputs.map(({ definition, value, exportName = '' }): [string, Value] => [
    definition.name,
    [value, exportName, definition.description ?? ''],
  ]);
  return Object.fromEntries(entries);
}

export function sameOutputs(before: Deployment, after: Deployment): boolean {
  return sameValue(outputsOf(before), outputsOf(after));
}

/** Whether an update that changes no resource still changes the stack. */
export function changesStackItself(before: Deployment, after: Deployment): boolean {
  return (
    !sameOutputs(before, after) ||
    !sameTags(before.revision.tags, after.revision.tags) ||
    !sameValue(before.revision.stack.notificationArns, after.revision.stack.notificationArns)
  );
}
