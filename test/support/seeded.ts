/** Entropy that repeats for a seed. */
export function seededEntropy(seed) {
  let state = seed >>> 0;
  const random = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const digit = () => Math.floor(random() * 16).toString(16);
  return { random, uuid: () => 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit) };
}

/** A clock that moves only when told to. */
export class ManualClock {
  time = Date.UTC(2026, 0, 1);
  timers = new Set<{ time: number; wake: () => void }>();

  now() {
    return this.time;
  }

  at(time, wake) {
    const timer = { time, wake };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  get nextTimer() {
    return Math.min(...[...this.timers].map(({ time }) => time));
  }

  moveTo(time) {
    this.time = Math.max(this.time, time);
    for (const timer of [...this.timers].filter((each) => each.time <= this.time)) {
      this.timers.delete(timer);
      timer.wake();
    }
  }
}

/** A property that fails prints its seed and its smallest case. The variables repeat it, or run it for longer. */
export function propertyRuns(usualCount) {
  const { FORMWORK_TEST_SEED: seed = 1, FORMWORK_TEST_RUNS: count = usualCount } = process.env;
  return { seed: Number(seed), numRuns: Number(count) };
}
