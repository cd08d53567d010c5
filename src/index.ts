export { startServer, type Server, type ServerOptions } from './cli/server/start.ts';
export { plan, type PlanOptions } from './cli/plan/library.ts';
export type {
  Plan,
  PlanCause,
  PlanChange,
  PlanFailure,
  PlanOutput,
  PlanReason,
  PlanRename,
  PlanUnknown,
  SourceLocation,
  Verdict,
} from './plan/offline/plan.ts';
export { rehearse, type RehearseOptions } from './cli/rehearse/library.ts';
export type {
  Irreversible,
  Rehearsal,
  RehearsalOrphan,
  RehearsalRun,
  RehearsalStep,
  StandIn,
} from './cli/rehearse/library.ts';
