import { setImmediate as yieldToOthers } from 'node:timers/promises';

const CALLS_AT_ONCE = 25;
/** The embedded cloud answers without letting go of the thread, so other requests are given a turn this often. */
const CALLS_PER_TURN = 8 * CALLS_AT_ONCE;

/** Asks the cloud about each item, with a bound on the calls that are under way together. */
export async function inBatches<T, U>(items: readonly T[], ask: (item: T) => Promise<U>): Promise<U[]> {
  const answers: U[] = [];
  for (let start = 0; start < items.length; start += CALLS_AT_ONCE) {
    if (items.length > CALLS_PER_TURN && start % CALLS_PER_TURN === 0) await yieldToOthers();
    answers.push(...(await Promise.all(items.slice(start, start + CALLS_AT_ONCE).map(ask))));
  }
  return answers;
}
