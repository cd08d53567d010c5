import type { Logger } from '../../api/operating/logger.ts';
import type { Backend } from '../../features/backend.ts';
import { retryOnConflict } from '../../model/conflict.ts';
import { millisecondsIn, type ServerOptions } from './options.ts';

export type EstateParts = Pick<Backend, 'organization' | 'driftSchedule'>;

/** Reads what `--organization`, `--drift-every` and `--drift-webhook` name. Without them it loads nothing. */
export async function estatePartsFor({
  organization,
  driftEvery,
  driftWebhook,
}: ServerOptions): Promise<EstateParts> {
  const webhook =
    driftWebhook === undefined
      ? undefined
      : (await import('../../providers/webhook.ts')).webhookAt(driftWebhook);
  return {
    organization:
      organization === undefined
        ? undefined
        : (await import('./organization-file.ts')).readOrganizationFile(organization),
    driftSchedule: driftEvery === undefined ? undefined : { everyMs: millisecondsIn(driftEvery), webhook },
  };
}

/** Starts the work that those options ask for. */
export async function startEstate(backend: Backend, log: Logger): Promise<void> {
  const { organization, driftSchedule } = backend;
  if (organization) {
    const { followOrganization } = await import('../../features/stack-sets/auto-deployment.ts');
    for (const line of await retryOnConflict(() => followOrganization(backend, organization)))
      log('info', 'auto-deployment', line);
  }
  if (driftSchedule) {
    const { startDriftSchedule } = await import('../../features/drift/schedule.ts');
    await retryOnConflict(() => startDriftSchedule(backend, driftSchedule.everyMs));
  }
}
