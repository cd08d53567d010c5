import { cloudFormationService } from '../api/cloudformation.ts';
import { consoleAnswerer, type ConsoleAnswerer } from '../api/console/endpoint.ts';
import type { Backend } from '../features/backend.ts';
import type { PlanTools } from '../plan/offline/inputs.ts';
import { LocalChangeFeed } from '../store/local-change-feed.ts';
import type { Log } from '../store/log.ts';
import type { SqliteStore } from '../store/sqlite-store.ts';
import { transformOffline } from '../features/transforms/offline.ts';

/** Wires the console to a server. It is loaded by the first request for it. */
export function openConsole(backend: Backend, log: Log, needsKey: boolean): ConsoleAnswerer {
  const planTools: PlanTools = {
    catalog: backend.catalog,
    transform: (request) => transformOffline(request, async () => backend.serverless),
  };
  const feed = new LocalChangeFeed(backend.store as SqliteStore, log);
  return consoleAnswerer({ ...backend, planTools }, cloudFormationService(backend), feed, needsKey);
}
