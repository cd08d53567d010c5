import type { ExecuteStackRefactorInput } from '@aws-sdk/client-cloudformation';
import { begin } from '../../engine/begin.ts';
import { newJob } from '../../model/job.ts';
import type { Refactor, RefactorExecution } from '../../model/refactor.ts';
import { revised } from '../../model/row.ts';
import type { Caller } from '../../model/service.ts';
import { put } from '../../model/store.ts';
import { momentOf, type Backend } from '../backend.ts';
import { startJob } from '../jobs.ts';
import { invalid } from '../requests/refusals.ts';
import { newStack } from '../stacks/new-stack.ts';
import { checkStackQuota } from '../stacks/quota.ts';
import { exportWrites, type Transition } from './export-locks.ts';
import { executionStateOf, REFACTOR_JOB, requireRefactor } from './find.ts';
import { moveEvents, readPlaced } from './reports.ts';

async function transitionsOf(backend: Backend, { place, stacks }: Refactor): Promise<Transition[]> {
  const transitions: Transition[] = [];
  for (const after of stacks) {
    const stored = await backend.store.get('stacks', after.stackId);
    const stack = stored ?? { ...newStack(backend, place, after.name), id: after.stackId };
    transitions.push({ stack, after });
  }
  return transitions;
}

/** Takes every stack in one commit. The job does the rest. */
export async function executeStackRefactor(
  backend: Backend,
  input: ExecuteStackRefactorInput,
  caller: Caller,
): Promise<object> {
  const refactor = await requireRefactor(backend, caller, input.StackRefactorId);
  // The rows are read before they are judged, so that a change in between fails the commit.
  const transitions = await transitionsOf(backend, refactor);
  const { ExecutionStatus: status, ExecutionStatusReason: reason = refactor.failure } =
    await executionStateOf(backend, refactor);
  if (status !== 'AVAILABLE') {
    const refusal = `Stack refactor [${refactor.id}] cannot be executed in its current execution status of [${status}]`;
    throw invalid(reason === undefined ? refusal : `${refusal}: ${reason}`);
  }
  for (const { stack } of transitions) await checkStackQuota(backend, stack);
  await exportWrites(backend.store, transitions);

  const beginnings = transitions.map(({ stack, after: { isNew } }) =>
    begin(
      { ...stack, status: isNew ? 'CREATE_IN_PROGRESS' : 'UPDATE_IN_PROGRESS', changeSetId: undefined },
      {
        type: isNew ? 'CREATE_STACK' : 'UPDATE_STACK',
        course: isNew ? 'CREATE' : 'UPDATE',
        keyName: caller.grant?.name,
        refactorId: refactor.id,
        resumesAt: 'apply',
      },
      momentOf(backend),
    ),
  );
  const remaining = refactor.placements
    .filter(({ needsRetagging }) => needsRetagging)
    .map(({ instanceId }) => ({ instanceId }));
  const execution: RefactorExecution = { status: 'EXECUTE_IN_PROGRESS', remaining, touched: [], stuck: [] };
  const operations = beginnings.map(({ operation }) => operation);
  const placed = await readPlaced(backend, refactor);
  await startJob(backend, newJob(REFACTOR_JOB, refactor.id), [
    put('refactors', revised(refactor, { execution })),
    ...beginnings.flatMap(({ writes }) => writes),
    ...moveEvents(backend, placed, operations, 'IN_PROGRESS'),
  ]);
  return {};
}
