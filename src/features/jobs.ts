import assert from 'node:assert';
import type { Job } from '../model/job.ts';
import { put, type Write } from '../model/store.ts';
import type { Advance, Next } from '../runtime/jobs/advance.ts';
import type { Backend } from './backend.ts';

export type JobWork = (backend: Backend, advance: Advance) => Promise<Next>;

/** The work of each kind of job, loaded when first needed. Kinds are stored, so none is ever renamed. */
const JOB_KINDS: Readonly<Record<string, () => Promise<JobWork>>> = {
  refactor: async () => (await import('./refactor/job.ts')).advanceRefactor,
  scan: async () => (await import('./generator/scan-job.ts')).advanceScan,
  'generated-template': async () => (await import('./generator/template-job.ts')).advanceTemplate,
  'drift-schedule': async () => (await import('./drift/schedule.ts')).advanceDriftSchedule,
  'drift-webhook': async () => (await import('./drift/announce.ts')).announceDrift,
  notification: async () => (await import('./notifications/publish.ts')).publishNotices,
  'stack-set': async () => (await import('./stack-sets/rollout/advance.ts')).advanceStackSet,
  'change-set-hooks': async () => (await import('./hooks/change-set-job.ts')).advanceChangeSetHooks,
};

export async function advanceJob(backend: Backend, advance: Advance): Promise<Next> {
  const load = JOB_KINDS[advance.job.kind];
  assert(load, `there is no job of the kind ${advance.job.kind}`);
  return (await load())(backend, advance);
}

/** Commits a job with the rows of the request that asks for it, and sets it going. */
export async function startJob(backend: Backend, job: Job, alongside: readonly Write[]): Promise<void> {
  await backend.store.commit([put('jobs', job), ...alongside]);
  backend.runtime.jobs.wake(job.id);
}

/** Lets the work that is ready run first, where describes wait for that. Read the rows afterwards. */
export async function whenJobRested({ describesWait, runtime }: Backend, id: string): Promise<void> {
  if (describesWait) await runtime.jobs.rested(id);
}
