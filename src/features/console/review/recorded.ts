import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import type { ChangeSet } from '../../../model/change-set.ts';
import { textOf } from '../../../plan/forecast/by-value.ts';
import type { Json, JsonObject } from '../../../template/json.ts';
import type { Backend } from '../../backend.ts';

/** A change set, or that of a nested stack, whose logical ids take the prefix `Child/`. */
export interface Part {
  readonly prefix: string;
  readonly changeSet: ChangeSet;
}

export interface Difference {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
  /** Whether changing it replaces the resource: `Always`, `Conditionally` or `Never`. */
  readonly recreation?: string;
}

/** One change as the change set recorded it, in AWS's terms. Secrets were masked then. */
export interface RecordedChange {
  readonly logicalId: string;
  readonly type: string;
  readonly action: string;
  readonly replacement?: string;
  readonly differences: readonly Difference[];
}

export async function partsOf(backend: Backend, changeSet: ChangeSet, prefix = ''): Promise<Part[]> {
  const parts = [{ prefix, changeSet }];
  for (const [logicalId, id] of Object.entries(changeSet.forecast.nestedIds ?? {})) {
    const child = await backend.store.get('changeSets', id);
    if (child) parts.push(...(await partsOf(backend, child, `${prefix}${logicalId}/`)));
  }
  return parts;
}

function wholly(context: string | undefined, side: 'before' | 'after'): Difference[] {
  const { Properties = {}, ...attributes } = JSON.parse(context ?? '{}') as { Properties?: JsonObject };
  const members = Object.entries<Json>({ ...Properties, ...attributes });
  return members.map(([path, value]) => ({ path, [side]: textOf(value) }));
}

function differencesOf({ Action, Details = [], BeforeContext, AfterContext }: ResourceChange): Difference[] {
  if (Action === 'Add' || Action === 'Import') return wholly(AfterContext, 'after');
  if (Action === 'Remove') return wholly(BeforeContext, 'before');
  const differences = new Map<string, Difference>();
  for (const { Target = {} } of Details) {
    const { Path, BeforeValue: before, AfterValue: after, RequiresRecreation: recreation } = Target;
    if (Path === undefined || (before ?? after) === undefined) continue;
    const path = Path.replace(/^\/(?:Properties\/)?/, '').replaceAll('/', '.');
    differences.set(path, { path, before, after, recreation });
  }
  return [...differences.values()];
}

export function recordedChanges(parts: readonly Part[]): RecordedChange[] {
  return parts.flatMap(({ prefix, changeSet }) =>
    changeSet.forecast.changesWithValues.map((change) => ({
      logicalId: prefix + (change.LogicalResourceId ?? ''),
      type: change.ResourceType ?? '',
      action: change.Action ?? 'Modify',
      replacement: change.Replacement,
      differences: differencesOf(change),
    })),
  );
}
