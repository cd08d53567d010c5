import { readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** Of a process and its children, such as PostgreSQL's backends. Known only on Linux, and 0 elsewhere. */
export function cpuMsOf(pid: number | undefined): number {
  const read = (file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  try {
    const fieldsAfterName = read('stat')
      .replace(/^.*\) /, '')
      .split(' ');
    const own = fieldsAfterName.slice(11, 15).map((ticks) => Number(ticks) * MS_PER_TICK);
    const children = read(`task/${pid}/children`).split(' ').filter(Boolean).map(Number);
    return [...own, ...children.map(cpuMsOf)].reduce((sum, each) => sum + each);
  } catch {
    return 0;
  }
}
