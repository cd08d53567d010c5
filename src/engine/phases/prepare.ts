import { rejectionFor } from '../../model/finding.ts';
import { checkExports } from '../exports.ts';
import { consultOnStack } from '../hooks/consult.ts';
import { lookUp } from '../outside-values.ts';
import { abort, AWAIT_ANSWERS, targetOf, type BeginPhase } from './phase.ts';
import { checkAlarms } from './watch.ts';

/** Finds out all that can stop the operation before any resource is touched. */
export const prepare: BeginPhase = (run) => {
  const { revision, blueprint } = targetOf(run);
  const rejection = revision.failure ?? rejectionFor(run.operation.findings ?? []);
  if (rejection) {
    abort(run, rejection);
    return AWAIT_ANSWERS;
  }
  lookUp(run, blueprint.outside, () => {
    const [missing] = run.missing.values();
    if (missing !== undefined) return abort(run, missing);
    checkExports(run, blueprint.outputs, 'respect-locks', (objection) => {
      if (objection) return abort(run, objection);
      checkAlarms(run, () =>
        consultOnStack(run, (refusal) =>
          refusal ? abort(run, refusal) : run.setOperation({ phase: 'apply' }),
        ),
      );
    });
  });
  return AWAIT_ANSWERS;
};
