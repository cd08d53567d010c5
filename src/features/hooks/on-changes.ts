import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import { hooksFor } from '../../engine/hooks/targeting.ts';
import type { ActiveHook } from '../../model/hook.ts';
import type { Backend } from '../backend.ts';
import type { Found } from '../change-sets/find.ts';
import { activeHooks } from './active.ts';

const ACTIONS = new Map<ResourceChange['Action'], 'CREATE' | 'UPDATE'>([
  ['Add', 'CREATE'],
  ['Modify', 'UPDATE'],
  ['Dynamic', 'UPDATE'],
  ['SyncWithActual', 'UPDATE'],
]);

/** The hooks that will judge each change, or did. A removal and an import are judged by none. */
export async function hooksOnChanges(
  { store }: Backend,
  { changeSet, stack }: Found,
): Promise<((change: ResourceChange) => ActiveHook[]) | undefined> {
  const { operationId, nested, settings } = changeSet;
  const hooks =
    operationId === undefined
      ? await activeHooks(store, stack.place)
      : (await store.get('operations', operationId))?.hooks;
  if (!hooks) return undefined;
  const home = nested
    ? { name: nested.stackName, rootId: stack.rootId ?? stack.id, settings }
    : { ...stack, settings };
  return ({ Action, ResourceType: name = '', LogicalResourceId: logicalId = '' }) => {
    const action = ACTIONS.get(Action);
    return action ? hooksFor(hooks, { type: 'RESOURCE', action, name, logicalId }, home) : [];
  };
}
