import assert from 'node:assert';
import type { Progress, Updated } from '../../model/provider.ts';
import type { Refactor, RefactorExecution, Retagging } from '../../model/refactor.ts';
import { revised } from '../../model/row.ts';
import { ApiError } from '../../model/service.ts';
import { put, type Write } from '../../model/store.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import type { Backend } from '../backend.ts';
import { rollbackWrites, successWrites } from './conclude.ts';
import { readPlaced, type Placed } from './reports.ts';
import { retag } from './retag.ts';

const CALLS_AT_ONCE = 25;

interface Answered {
  readonly call: Retagging;
  readonly subject: Placed;
  readonly answer: Progress<Updated>;
}

/** After a failure the calls that are under way end, and no other begins. */
function afterCall(execution: RefactorExecution, { call, subject, answer }: Answered): RefactorExecution {
  const { instanceId } = call;
  const isForward = execution.status === 'EXECUTE_IN_PROGRESS';
  const others = execution.remaining.filter((each) => each.instanceId !== instanceId);
  const touched =
    isForward && call.state === undefined ? [...execution.touched, instanceId] : execution.touched;
  if (answer.status === 'pending') {
    const remaining = [{ instanceId, state: answer.state, askAgainAt: answer.askAgainAt }, ...others];
    return { ...execution, touched, remaining };
  }
  // What was deleted by hand has no tags to change, and its record still moves.
  if (answer.status === 'done' || answer.code === 'NotFound')
    return { ...execution, touched, remaining: others };
  const { logicalId } = subject.instance;
  if (isForward) {
    const reason = execution.reason ?? `${logicalId} could not be tagged: ${answer.message}`;
    return { ...execution, touched, reason, remaining: others.filter(({ state }) => state !== undefined) };
  }
  const reason = `${execution.reason} ${logicalId} may not have its old tags: ${answer.message}`;
  return { ...execution, reason, remaining: others, stuck: [...execution.stuck, instanceId] };
}

function turnedBack(execution: RefactorExecution, reason: string): RefactorExecution {
  const remaining = execution.touched.map((instanceId) => ({ instanceId }));
  return { ...execution, status: 'ROLLBACK_IN_PROGRESS', reason, remaining };
}

function saved(refactor: Refactor, execution: RefactorExecution): Write {
  return put('refactors', revised(refactor, { execution }));
}

async function makeCalls(
  backend: Backend,
  advance: Advance,
  refactor: Refactor,
  execution: RefactorExecution,
): Promise<Next> {
  const window = execution.remaining.slice(0, CALLS_AT_ONCE);
  const due = window.filter(({ askAgainAt = 0 }) => askAgainAt <= backend.clock.now());
  if (due.length === 0) return { at: Math.min(...window.map(({ askAgainAt = 0 }) => askAgainAt)) };
  const placed = new Map((await readPlaced(backend, refactor)).map((each) => [each.instance.id, each]));
  if (!backend.cloud.embedded) await backend.store.synced();
  const answers = await Promise.all(
    due.map(async (call) => {
      const subject = placed.get(call.instanceId) as Placed;
      return { call, subject, answer: await retag(backend, refactor, subject, call) };
    }),
  );
  await advance.commit([saved(refactor, answers.reduce(afterCall, execution))]);
  return { again: true };
}

async function conclude(
  backend: Backend,
  advance: Advance,
  refactor: Refactor,
  execution: RefactorExecution,
): Promise<Next> {
  const placed = await readPlaced(backend, refactor);
  if (execution.status === 'ROLLBACK_IN_PROGRESS') {
    const status = execution.stuck.length > 0 ? 'ROLLBACK_FAILED' : 'ROLLBACK_COMPLETE';
    return advance.finish([
      saved(refactor, { ...execution, status }),
      ...(await rollbackWrites(backend, refactor, placed)),
    ]);
  }
  const outcome =
    execution.reason ??
    (await successWrites(backend, refactor, placed).catch((error: unknown) => {
      if (error instanceof ApiError) return error.message;
      throw error;
    }));
  if (typeof outcome !== 'string')
    return advance.finish([
      saved(refactor, { ...execution, status: 'EXECUTE_COMPLETE', touched: [] }),
      ...outcome,
    ]);
  await advance.commit([saved(refactor, turnedBack(execution, outcome))]);
  return { again: true };
}

/** Retags first, which can be taken back. Only then does anything change hands, all in one commit. */
export async function advanceRefactor(backend: Backend, advance: Advance): Promise<Next> {
  const refactor = await backend.store.get('refactors', advance.job.subjectId);
  const execution = refactor?.execution;
  assert(refactor && execution, 'a refactor has a job only once it is executed');
  if (execution.remaining.length > 0) return makeCalls(backend, advance, refactor, execution);
  const next = await conclude(backend, advance, refactor, execution);
  // A driver finds nothing left to do, and wakes the jobs that wait for its stack.
  if (advance.isFinished) for (const stackId of refactor.stackIds) backend.runtime.drive(stackId);
  return next;
}
