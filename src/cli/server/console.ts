import { cloudFormationService } from '../../api/cloudformation.ts';
import { consoleAnswerer, type ConsoleAnswerer } from '../../api/console/endpoint.ts';
import type { Backend } from '../../features/backend.ts';
import { planToolsOf } from '../../features/plans/tools.ts';
import type { ChangeFeed } from '../../model/change-feed.ts';

/** Wires the console to a server. It is loaded by the first request for it. */
export function openConsole(backend: Backend, feed: ChangeFeed, needsKey: boolean): ConsoleAnswerer {
  const planTools = planToolsOf(backend);
  return consoleAnswerer({ ...backend, planTools }, cloudFormationService(backend), feed, needsKey);
}
