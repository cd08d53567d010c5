import type { PlanTools } from '../../plan/offline/inputs.ts';
import type { Backend } from '../backend.ts';
import { transformOffline } from '../transforms/offline.ts';

/** What the planner borrows from a server. */
export function planToolsOf({ catalog, serverless }: Backend): PlanTools {
  return { catalog, transform: (request) => transformOffline(request, async () => serverless) };
}
