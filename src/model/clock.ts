/** Time, in milliseconds since 1970. It is a port so that tests can move it by hand. */
export interface Clock {
  now(): number;
  /** Calls `wake` once `time` has come. Returns a function that cancels it. */
  at(time: number, wake: () => void): () => void;
}

export function waitUntil(clock: Clock, time: number): Promise<void> {
  return new Promise((resolve) => void clock.at(time, resolve));
}
