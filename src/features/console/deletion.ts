import { isHeld } from '../../model/instance.ts';
import type { Caller } from '../../model/service.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { disposalOf, type Disposal } from '../../plan/disposal.ts';
import type { Backend } from '../backend.ts';
import { requireStack } from '../stacks/find.ts';
import { requireText } from './input.ts';

export interface Fate {
  /** A nested stack's resource is `Child/Db`. */
  readonly logicalId: string;
  readonly type: string;
  readonly disposal: Disposal;
  /** Absent where the catalogue does not know the type. */
  readonly holdsData?: boolean;
}

async function fatesIn(backend: Backend, stackId: string, prefix: string): Promise<Fate[]> {
  const fates: Fate[] = [];
  for (const instance of (await backend.store.find('instances', { stackId })).filter(isHeld)) {
    const { type, declared, identity } = instance;
    if (!identity) continue;
    const logicalId = prefix + instance.logicalId;
    const facts = backend.catalog(type);
    const departure = instance.role === 'current' ? 'removed' : 'create-rolled-back';
    const byPolicy = declared.attributes.DeletionPolicy === 'Retain' ? 'Retain' : 'Delete';
    // A superseded resource goes by the policy of its replacement, so the worst is assumed.
    const known = facts ? disposalOf(facts, declared, departure) : byPolicy;
    const disposal = instance.role === 'superseded' ? 'Delete' : known;
    fates.push({ logicalId, type, disposal, holdsData: facts?.holdsData(declared.properties) });
    if (type === STACK_TYPE && disposal !== 'Retain')
      fates.push(...(await fatesIn(backend, identity.identifier, `${logicalId}/`)));
  }
  return fates;
}

/** What deleting a stack would do with each of its resources. */
export async function previewDeletion(
  backend: Backend,
  input: { readonly stack: string },
  caller: Caller,
): Promise<{ fates: Fate[] }> {
  const stack = await requireStack(backend, caller, requireText(input.stack, 'stack'));
  return { fates: await fatesIn(backend, stack.id, '') };
}
