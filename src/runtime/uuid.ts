import { randomFillSync } from 'node:crypto';

const PATTERN = Buffer.from('xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx');
const [ANY_DIGIT, VARIANT_DIGIT] = Buffer.from('xy');
const DIGITS = Buffer.from('0123456789abcdef');

const batch = Buffer.alloc(PATTERN.length * 256);
let used = batch.length;

function refill(): void {
  randomFillSync(batch);
  for (let start = 0; start < batch.length; start += PATTERN.length) {
    for (let at = 0; at < PATTERN.length; at++) {
      const [wanted, drawn] = [PATTERN[at] ?? 0, batch[start + at] ?? 0];
      if (wanted === ANY_DIGIT) batch[start + at] = DIGITS[drawn & 15] ?? 0;
      else if (wanted === VARIANT_DIGIT) batch[start + at] = DIGITS[8 + (drawn & 3)] ?? 0;
      else batch[start + at] = wanted;
    }
  }
  used = 0;
}

/**
 * A version 4 UUID. Node's own is a chain of twenty joined strings, which takes twenty times the memory
 * until it is written, and a resource needs five.
 */
export function uuid(): string {
  if (used === batch.length) refill();
  used += PATTERN.length;
  return batch.toString('latin1', used - PATTERN.length, used);
}
