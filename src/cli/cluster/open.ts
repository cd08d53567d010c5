import type { Logger } from '../../api/operating/logger.ts';
import { TemporalDispatcher } from '../../providers/temporal/dispatcher.ts';
import { loadPackages } from '../../providers/temporal/packages.ts';
import { Cluster } from '../../runtime/cluster/cluster.ts';
import type { RuntimePorts } from '../../runtime/runtime.ts';
import { PostgresStorage } from '../../store/postgres/storage.ts';
import type { Footing } from '../server/footing.ts';
import type { ClusterOptions } from './options.ts';

/** A store in PostgreSQL and, with Temporal, a place in a cluster. */
export async function openDatabase(url: string, options: ClusterOptions, log: Logger): Promise<Footing> {
  const { temporal: address, temporalNamespace: namespace = 'default' } = options;
  // A missing package is the first thing to mend, and is found before the database is touched.
  if (address !== undefined) await loadPackages();
  const storage = await PostgresStorage.open(url, { isShared: address !== undefined });
  if (address === undefined) return { storage };
  const { board, session } = storage;
  const warn = (line: string): void => log('warn', 'temporal-failure', line);
  const dispatcher = await TemporalDispatcher.connect({
    address,
    namespace,
    storeId: session.storeId,
    warn,
  }).catch(async (error: unknown) => {
    await storage.close();
    throw error;
  });
  const onOutage = (failure: Error | undefined): void => {
    if (failure) log('error', 'temporal-failure', failure.message);
    else log('info', 'temporal-recovery', 'Temporal answers again.');
  };
  const schedule = (ports: RuntimePorts): Cluster => {
    const isStoreAway = (): boolean => storage.failure() !== undefined;
    const cluster = new Cluster({ ...ports, board, dispatcher, onOutage, isStoreAway });
    board.onSummons = (summons) => cluster.relay.carry(summons);
    storage.obstacleToWork = () => cluster.relay.failure;
    return cluster;
  };
  return { storage, schedule, obstacleToWork: () => storage.obstacleToWork() };
}
