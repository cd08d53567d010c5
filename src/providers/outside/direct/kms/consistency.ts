import type { Patience } from '../shape/definition.ts';

/** What KMS answers while a new key, or a key's new state, has not reached all of it. A mistake gives them too. */
const LAGGING = ['NotFoundException', 'KMSInvalidStateException', 'DisabledException'];

export function passesInKms({ name, message }: Error): boolean | Patience {
  return message.includes('invalid principals') || (LAGGING.includes(name) && 'briefly');
}
