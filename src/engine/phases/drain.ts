import type { StackStatus } from '@aws-sdk/client-cloudformation';
import { notePromises } from '../disposal.ts';
import type { Run } from '../run.ts';
import { CREATION_CANCELLED, failCreate } from '../steps/create.ts';
import { describeFailures, finish, type BeginPhase } from './phase.ts';

function announce(run: Run, status: StackStatus, reason: string): void {
  // A cancel has announced its rollback already.
  if (run.stack.status !== status) run.setStatus(status, reason);
}

function turnBack(run: Run): void {
  const { course, onFailure, failures, failureReason } = run.operation;
  const reason = failureReason ?? describeFailures(failures);
  const lead = failureReason ? `${failureReason.replace(/\.$/, '')}. ` : reason;

  if (course === 'DELETE') {
    run.setOperation({ phase: 'teardown', failures: [] });
  } else if (onFailure === 'keep') {
    notePromises(run);
    finish(run, course === 'CREATE' ? 'CREATE_FAILED' : 'UPDATE_FAILED', { succeeded: false, reason });
  } else if (onFailure === 'wait-for-parent') {
    finish(run, course === 'CREATE' ? 'CREATE_FAILED' : 'UPDATE_ROLLBACK_IN_PROGRESS', {
      succeeded: false,
      reason,
    });
  } else if (onFailure === 'delete') {
    announce(run, 'DELETE_IN_PROGRESS', `${lead}Delete requested by user.`);
    run.setOperation({ phase: 'teardown', failures: [] });
  } else if (run.stack.stable) {
    announce(
      run,
      course === 'IMPORT' ? 'IMPORT_ROLLBACK_IN_PROGRESS' : 'UPDATE_ROLLBACK_IN_PROGRESS',
      reason,
    );
    run.setOperation({ phase: 'undo', failures: [] });
  } else {
    const status = course === 'IMPORT' ? 'IMPORT_ROLLBACK_IN_PROGRESS' : 'ROLLBACK_IN_PROGRESS';
    announce(run, status, `${lead}Rollback requested by user.`);
    run.setOperation({ phase: 'teardown', failures: [] });
  }
}

/** Begins nothing new, and lets the calls under way end, so that the way back knows what exists. */
export const drain: BeginPhase = (run) => {
  for (const instance of run.holdings.all()) {
    if (instance.step?.wait) failCreate(run, instance, CREATION_CANCELLED);
  }
  return () => {
    if (!run.holdings.isBusy && !run.hooks?.isBusy) turnBack(run);
    return false;
  };
};
