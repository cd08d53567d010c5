import { isAbsolute } from 'node:path';
import { jsonIn } from '../../catalog/schema/text.ts';
import type { Backend } from '../../features/backend.ts';
import { invalid } from '../../features/requests/refusals.ts';
import { ApiError } from '../../model/service.ts';
import type { Storage } from '../../model/storage.ts';
import { isJsonObject } from '../../template/json.ts';
import { isSameSecret } from '../access/digests.ts';
import type { Admission } from '../operating/admission.ts';
import type { Metrics, Sample } from '../operating/metrics.ts';
import { BACKUP_PATH, HEALTH_PATH, METRICS_PATH, OWN_PREFIX, type OwnRoute } from './route.ts';

export interface Controls {
  readonly storage: Storage;
  /** Why no new work can begin at present, although the store is well. */
  readonly obstacleToWork?: () => Error | undefined;
  readonly admission: Admission;
  readonly metrics: Metrics;
  /** Given only for a server that keeps nothing on disk. */
  readonly reset?: () => Promise<void>;
  /** Given only with a data folder. The token is known only to those who can read that. */
  readonly backup?: { readonly token: string; copyTo(file: string): void };
}

async function samplesOf({ store }: Backend, { storage, admission, metrics }: Controls): Promise<Sample[]> {
  const sample = (name: string, help: string, value: number): Sample => ({
    name,
    type: name.endsWith('_total') ? 'counter' : 'gauge',
    help,
    value,
  });
  const unfinished = await store.count('operations', { unfinished: 'yes' });
  const drifted = await store.count('driftWatches', { status: 'DRIFTED' });
  const { incidents } = metrics;
  return [
    sample('formwork_requests_in_flight', 'Requests being answered.', admission.requests),
    sample('formwork_request_bytes_held', 'Bytes of bodies and replies in memory.', admission.bytes),
    sample('formwork_operations_in_progress', 'Unfinished stack operations.', unfinished),
    sample('formwork_operation_faults_total', 'Operations stopped by a bug.', metrics.faults),
    sample('formwork_stacks_drifted', 'Stacks whose last scheduled check found drift.', drifted),
    sample('formwork_drift_checks_total', 'Scheduled checks of a stack.', incidents['drift-check']),
    sample('formwork_drift_changes_total', 'Changes of drift status.', incidents['drift-change']),
    sample('formwork_drift_webhook_failures_total', 'Posts that failed.', incidents['webhook-failure']),
    sample(
      'formwork_notification_failures_total',
      'Publishes that failed.',
      incidents['notification-failure'],
    ),
    sample('formwork_store_writable', '1 while the store takes writes.', storage.failure() ? 0 : 1),
    sample('formwork_store_failures_total', 'Groups of writes that failed.', storage.failureCount()),
    sample('process_resident_memory_bytes', 'Resident memory.', process.memoryUsage.rss()),
    sample('process_start_time_seconds', 'When the process began.', performance.timeOrigin / 1000),
  ];
}

function backupRoute({ backup }: Controls): OwnRoute {
  return {
    method: 'POST',
    path: BACKUP_PATH,
    isOpen: true,
    async handle(_backend, { body }) {
      const document = jsonIn(body.toString());
      const { token, file } = isJsonObject(document) ? document : {};
      if (!backup || typeof token !== 'string' || !isSameSecret(token, backup.token)) {
        const message = "Run `formwork backup` on the server's machine, as the owner of its data folder.";
        throw new ApiError('AccessDenied', message, 403);
      }
      if (typeof file !== 'string' || !isAbsolute(file)) throw invalid('The file must be an absolute path.');
      try {
        backup.copyTo(file);
      } catch (error) {
        throw new ApiError('BackupFailed', (error as Error).message, 507);
      }
      return {};
    },
  };
}

/** The routes for whoever runs the server. */
export function operatingRoutes(controls: Controls): OwnRoute[] {
  const { storage, metrics, reset } = controls;
  return [
    {
      method: 'GET',
      path: HEALTH_PATH,
      isOpen: true,
      async handle() {
        const failure = storage.failure() ?? controls.obstacleToWork?.();
        if (failure) throw new ApiError('ServiceUnavailable', failure.message, 503);
        return { status: 'ok' };
      },
    },
    {
      method: 'GET',
      path: METRICS_PATH,
      handle: async (backend) => metrics.text(await samplesOf(backend, controls)),
    },
    {
      method: 'POST',
      path: `${OWN_PREFIX}reset`,
      async handle() {
        if (!reset)
          throw new ApiError(
            'NotInMemory',
            'Only a server that was started with --memory can be reset.',
            409,
          );
        await reset();
        return {};
      },
    },
    backupRoute(controls),
  ];
}
