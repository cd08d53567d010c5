import { cloudFormationService } from '../../api/cloudformation.ts';
import { consoleAnswerer, type ConsoleAnswerer } from '../../api/console/endpoint.ts';
import type { Backend } from '../../features/backend.ts';
import { transformOffline } from '../../features/transforms/offline.ts';
import type { ChangeFeed } from '../../model/change-feed.ts';
import type { PlanTools } from '../../plan/offline/inputs.ts';

/** Wires the console to a server. It is loaded by the first request for it. */
export function openConsole(backend: Backend, feed: ChangeFeed, needsKey: boolean): ConsoleAnswerer {
  const planTools: PlanTools = {
    catalog: backend.catalog,
    transform: (request) => transformOffline(request, async () => backend.serverless),
  };
  return consoleAnswerer({ ...backend, planTools }, cloudFormationService(backend), feed, needsKey);
}
