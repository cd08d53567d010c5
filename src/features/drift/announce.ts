import type { StackDriftStatus } from '@aws-sdk/client-cloudformation';
import type { DriftDetection } from '../../model/drift.ts';
import { newJob, type Job } from '../../model/job.ts';
import type { Stack } from '../../model/stack.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import { isJsonObject, isScalar } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { driftResultsOf } from './results.ts';

const RETRY_DELAYS_MS = [5000, 30_000, 120_000, 600_000];

/** The job that tells the webhook of a change. Values and physical ids may be secret, so it has neither. */
export async function announcementOf(
  backend: Backend,
  stack: Stack,
  { id, at, stackStatus: status }: DriftDetection,
  previousStatus: StackDriftStatus,
): Promise<Job> {
  const results = await driftResultsOf(backend, stack);
  const resources = [...(await currentInstances(backend, stack)).values()].flatMap((instance) => {
    const found = results.get(instance.id)?.status ?? 'IN_SYNC';
    return found === 'IN_SYNC' ? [] : [{ logicalId: instance.logicalId, type: instance.type, status: found }];
  });
  const { account, region } = stack.place;
  const payload = {
    event: 'drift-status-changed',
    text: `The stack ${stack.name} in ${account} ${region} is ${status}. It was ${previousStatus}.`,
    detectionId: id,
    checkedAt: new Date(at).toISOString(),
    stackId: stack.id,
    stackName: stack.name,
    account,
    region,
    status,
    previousStatus,
    resources,
  };
  return newJob('drift-webhook', id, { state: { payload, failures: 0 } });
}

export async function announceDrift(
  { store, clock, driftSchedule, report }: Backend,
  advance: Advance,
): Promise<Next> {
  const { payload, failures } = advance.job.state ?? {};
  if (!driftSchedule?.webhook || !isJsonObject(payload)) return advance.finish();
  await store.synced();
  const failure = await driftSchedule.webhook(payload, advance.signal);
  if (!failure) return advance.finish();
  advance.signal.throwIfAborted();
  const delay = failure.mayPass ? RETRY_DELAYS_MS[Number(failures)] : undefined;
  const stackId = isScalar(payload.stackId) ? payload.stackId : '';
  const outcome = delay === undefined ? 'It is dropped' : 'It will be tried again';
  report?.(
    'webhook-failure',
    `The drift of ${stackId} did not reach the webhook: ${failure.problem}. ${outcome}.`,
  );
  if (delay === undefined) return advance.finish();
  await advance.commit([], {
    state: { payload, failures: Number(failures) + 1 },
    dueAt: clock.now() + delay,
  });
  return {};
}
