import type { Run } from '../run.ts';
import { abort } from './phase.ts';

const ALARM_CHECK_INTERVAL_MS = 1000;

/** Reads the rollback triggers once. Fails the operation if one has tripped, and otherwise goes on. */
export function checkAlarms(run: Run, whenQuiet: () => void): void {
  const triggers = run.stack.settings.rollbackConfiguration?.RollbackTriggers ?? [];
  const arns = triggers.flatMap(({ Arn }) => Arn ?? []);
  if (arns.length === 0) return whenQuiet();
  const { place, settings } = run.stack;
  run.ask('alarms', { place, arns, roleArn: settings.roleArn }, (states) => {
    const tripped = arns.filter((_, at) => states[at] === 'ALARM');
    const missing = arns.filter((_, at) => states[at] === undefined);
    const unread = states.find((state) => typeof state === 'object');
    if (tripped.length > 0)
      abort(run, `The following rollback trigger(s) went to ALARM: [${tripped.join(', ')}]`);
    else if (missing.length > 0)
      abort(run, `The following rollback trigger(s) do not exist: [${missing.join(', ')}]`);
    else if (unread) abort(run, `A rollback trigger cannot be watched. ${unread.problem}`);
    else whenQuiet();
  });
}

/** Calls `act` at `time`, if the operation is then still in this phase. */
export function atInPhase(run: Run, time: number, act: () => void): void {
  const { phase } = run;
  run.journal.at(time, () => {
    if (run.phase === phase) act();
  });
}

export function watchAlarms(run: Run): void {
  if (!run.stack.settings.rollbackConfiguration?.RollbackTriggers?.length) return;
  atInPhase(run, run.journal.now + ALARM_CHECK_INTERVAL_MS, () => checkAlarms(run, () => watchAlarms(run)));
}

export function watchDeadline(run: Run): void {
  const { deadline } = run.operation;
  if (deadline === undefined) return;
  atInPhase(run, deadline, () => abort(run, 'Stack creation time exceeded the specified timeout'));
}
