import assert from 'node:assert';
import type { StackStatus } from '@aws-sdk/client-cloudformation';
import { setExports } from '../exports.ts';
import { consultOnStack } from '../hooks/consult.ts';
import { releaseImports } from '../outside-values.ts';
import { removalOf } from '../removal.ts';
import type { Run } from '../run.ts';
import type { Traversal } from '../traversal.ts';
import { describeFailures, finish, type BeginPhase } from './phase.ts';

/** A teardown is a delete, or the rollback of a stack that never had a stable state. */
function endingStatus({ stack }: Run, ending: 'COMPLETE' | 'FAILED'): StackStatus {
  if (stack.status === 'DELETE_IN_PROGRESS') return `DELETE_${ending}`;
  return stack.status === 'IMPORT_ROLLBACK_IN_PROGRESS' ? `IMPORT_ROLLBACK_${ending}` : `ROLLBACK_${ending}`;
}

function conclude(run: Run, traversal: Traversal): void {
  const { failures, revisionId } = run.operation;
  if (!traversal.isComplete) {
    assert(failures.length > 0, 'only a failure keeps a teardown from reaching every instance');
    return finish(run, endingStatus(run, 'FAILED'), { succeeded: false, reason: describeFailures(failures) });
  }
  releaseImports(run, [], () =>
    finish(run, endingStatus(run, 'COMPLETE'), { succeeded: revisionId === undefined }),
  );
}

/** Deletes every resource, dependants first. What a failed delete depends on stays. */
export const teardown: BeginPhase = (run) => {
  let traversal: Traversal | undefined;
  let isEnding = false;
  // The exports go first, so that nobody can begin to import from a stack that is going.
  const begin = (): void =>
    setExports(run, [], 'respect-locks', (objection) => {
      if (objection) {
        return finish(run, run.operation.statusBefore ?? endingStatus(run, 'FAILED'), {
          succeeded: false,
          reason: objection,
        });
      }
      run.setStack({
        deletedAt: run.stack.deletedAt ?? run.journal.now,
        changeSetId: undefined,
      });
      traversal = removalOf(run, run.holdings.all());
    });
  if (run.operation.course !== 'DELETE') begin();
  else
    consultOnStack(run, (reason) =>
      reason ? finish(run, 'DELETE_FAILED', { succeeded: false, reason }) : begin(),
    );

  return () => {
    const hasMore = traversal?.proceed() ?? false;
    if (traversal?.isOver && !isEnding) {
      isEnding = true;
      conclude(run, traversal);
    }
    return hasMore;
  };
};
