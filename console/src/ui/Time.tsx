import type { ReactElement } from 'react';

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

export function Time({
  at,
  isClock = false,
}: {
  readonly at: number;
  readonly isClock?: boolean;
}): ReactElement {
  const exact = new Date(at).toISOString();
  return (
    <time className="nowrap" dateTime={exact} title={exact}>
      {(isClock ? CLOCK : DAY_AND_TIME).format(at)}
    </time>
  );
}

export function dayAndTime(at: number): string {
  return DAY_AND_TIME.format(at);
}

export function durationOf(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const [minutes, seconds] = [Math.floor(ms / 60_000), Math.floor(ms / 1000) % 60];
  return minutes < 60 ? `${minutes} min ${seconds} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** In the largest unit that measures it exactly. */
export function periodOf(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms % each === 0) ?? ['s', 1000];
  return `${ms / size} ${unit}`;
}
