import type { PlanTools } from '../../plan/offline/inputs.ts';
import type { Backend } from '../backend.ts';

export interface ConsoleBackend extends Backend {
  readonly planTools: PlanTools;
}
