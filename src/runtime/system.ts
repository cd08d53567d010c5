import type { Clock } from '../model/clock.ts';
import type { Entropy } from '../model/entropy.ts';
import { uuid } from './uuid.ts';

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  at(time, wake) {
    const timer = setTimeout(wake, Math.min(Math.max(time - Date.now(), 0), LONGEST_TIMEOUT_MS));
    return () => clearTimeout(timer);
  },
};

/** Names need only differ. Ids are also used in URLs that must not be guessed, so they are drawn securely. */
export const systemEntropy: Entropy = { random: Math.random, uuid };
