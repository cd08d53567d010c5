import type { Json } from '../../../../template/json.ts';
import { errorName } from '../../aws.ts';
import type { Patience } from '../shape/definition.ts';
import { documentIn } from '../shape/values.ts';

export const NO_SUCH_ENTITY = 'NoSuchEntityException';

/** IAM gives documents URL-encoded. */
export function policyIn(encoded: string | undefined): Json | undefined {
  if (encoded === undefined || encoded.trimStart().startsWith('{')) return documentIn(encoded);
  return documentIn(decodeURIComponent(encoded));
}

/** A role, a policy or a principal that was just made is unknown until IAM has it everywhere. */
export function passesInIam(error: Error): boolean | Patience {
  if (errorName(error) === NO_SUCH_ENTITY || /Invalid principal/.test(error.message)) return 'briefly';
  // IAM may still count a policy or a role that was just taken off.
  if (
    errorName(error) === 'DeleteConflictException' ||
    error.message.includes('InstanceSessionsPerInstanceProfile')
  )
    return 'briefly';
  return errorName(error) === 'ConcurrentModificationException';
}

export function without<Item>(items: readonly Item[] = [], others: readonly Item[] = []): Item[] {
  return items.filter((item) => !others.includes(item));
}
