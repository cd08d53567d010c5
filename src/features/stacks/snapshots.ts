import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import { STACK_TYPE, type Stack } from '../../model/stack.ts';
import { disposalOf } from '../../plan/disposal.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { listed } from '../../template/diagnostic.ts';
import { isPrivateType } from '../../template/modules/uses.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';

function refuse(lacking: readonly string[]): void {
  if (lacking.length === 0) return;
  throw invalid(
    `Nothing was changed: ${listed(lacking)} would need a final snapshot, which Cloud Control cannot take. ` +
      'Take one yourself, and set the DeletionPolicy, or for a replacement the UpdateReplacePolicy, to Delete or Retain. ' +
      'A DeletionPolicy counts only once it has been deployed.',
  );
}

/** The paths of the resources, in a stack and those nested in it, whose deletion needs a snapshot that cannot be taken. */
async function lackingIn(backend: Backend, stackId: string, prefix = ''): Promise<string[]> {
  const lacking: string[] = [];
  const instances = await backend.store.find('instances', { stackId });
  for (const { role, type, logicalId, declared, identity } of instances) {
    if (role !== 'current' || !identity || isPrivateType(type)) continue;
    const disposal = disposalOf(factsOf(backend.catalog, type), declared, 'removed');
    if (disposal === 'Snapshot' && !backend.cloud.canSnapshot?.(type)) lacking.push(prefix + logicalId);
    if (disposal === 'Delete' && type === STACK_TYPE)
      lacking.push(...(await lackingIn(backend, identity.physicalId, `${prefix}${logicalId}/`)));
  }
  return lacking;
}

/** Refuses a delete that would take away a database's dependants and then stop at the database. */
export async function checkDeleteCanSnapshot(backend: Backend, stack: Stack): Promise<void> {
  // Any other stack cannot take a new policy, so its way out is to fail and then retain the resource.
  const canBeUpdated = /^(?:CREATE|UPDATE|IMPORT)_(?:ROLLBACK_)?COMPLETE$/.test(stack.status);
  if (backend.cloud.canSnapshot && canBeUpdated) refuse(await lackingIn(backend, stack.id));
}

/** Refuses an update that is sure to remove or replace a resource whose snapshot cannot be taken. */
export async function checkUpdateCanSnapshot(
  backend: Backend,
  changes: readonly ResourceChange[],
): Promise<void> {
  if (!backend.cloud.canSnapshot) return;
  const lacking: string[] = [];
  for (const change of changes) {
    const { LogicalResourceId: logicalId = '', ResourceType: type = '', PolicyAction } = change;
    const needsOne = PolicyAction?.endsWith('Snapshot') && change.Replacement !== 'Conditional';
    if (needsOne && !backend.cloud.canSnapshot(type)) lacking.push(logicalId);
    if (PolicyAction === 'Delete' && type === STACK_TYPE)
      lacking.push(...(await lackingIn(backend, change.PhysicalResourceId ?? '', `${logicalId}/`)));
  }
  refuse(lacking);
}
