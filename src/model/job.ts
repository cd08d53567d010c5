import type { JsonObject } from '../template/json.ts';
import type { Row } from './row.ts';

/** Durable work that is not one stack's operation. The row exists for as long as work is left. */
export interface Job extends Row {
  readonly kind: string;
  /** What it works on. A subject has at most one job of each kind. */
  readonly subjectId: string;
  /** It is not advanced before this time. */
  readonly dueAt?: number;
  /** Its place in the work, where the subject's own rows do not hold that. */
  readonly state?: JsonObject;
}

export type JobChanges = Pick<Job, 'dueAt' | 'state'>;

export function jobId(kind: string, subjectId: string): string {
  return `${kind}/${subjectId}`;
}

export function newJob(kind: string, subjectId: string, fields: JobChanges = {}): Job {
  return { id: jobId(kind, subjectId), version: 1, kind, subjectId, ...fields };
}
