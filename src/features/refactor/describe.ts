import type {
  DescribeStackRefactorInput,
  DescribeStackRefactorOutput,
  ListStackRefactorActionsInput,
  ListStackRefactorActionsOutput,
  ListStackRefactorsInput,
  ListStackRefactorsOutput,
  StackRefactorSummary,
} from '@aws-sdk/client-cloudformation';
import { jobId } from '../../model/job.ts';
import type { Refactor } from '../../model/refactor.ts';
import type { Caller } from '../../model/service.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { whenJobRested } from '../jobs.ts';
import { pageOfItems, pageOfKept } from '../requests/sized-pages.ts';
import { executionStateOf, REFACTOR_JOB, requireRefactor } from './find.ts';

async function summaryOf(backend: Backend, refactor: Refactor): Promise<StackRefactorSummary> {
  return {
    StackRefactorId: refactor.id,
    Description: refactor.description,
    Status: refactor.failure === undefined ? 'CREATE_COMPLETE' : 'CREATE_FAILED',
    StatusReason: refactor.failure,
    ...(await executionStateOf(backend, refactor)),
  };
}

export async function describeStackRefactor(
  backend: Backend,
  { StackRefactorId: id = '' }: DescribeStackRefactorInput,
  caller: Caller,
): Promise<DescribeStackRefactorOutput> {
  await whenJobRested(backend, jobId(REFACTOR_JOB, id));
  const refactor = await requireRefactor(backend, caller, id);
  return { ...(await summaryOf(backend, refactor)), StackIds: [...refactor.stackIds] };
}

export async function listStackRefactors(
  backend: Backend,
  input: ListStackRefactorsInput,
  caller: Caller,
): Promise<ListStackRefactorsOutput> {
  const wanted: readonly (string | undefined)[] = input.ExecutionStatusFilter ?? [];
  const query = { table: 'refactors', filter: { place: placeKey(caller) }, newestFirst: true } as const;
  const { items, NextToken } = await pageOfKept(backend.store, query, input, async (refactor) => {
    const summary = await summaryOf(backend, refactor);
    return wanted.length === 0 || wanted.includes(summary.ExecutionStatus) ? summary : undefined;
  });
  return { StackRefactorSummaries: items, NextToken };
}

export async function listStackRefactorActions(
  backend: Backend,
  input: ListStackRefactorActionsInput,
  caller: Caller,
): Promise<ListStackRefactorActionsOutput> {
  const { id, actions } = await requireRefactor(backend, caller, input.StackRefactorId);
  const { items, NextToken } = pageOfItems(`${id}/actions`, actions, input);
  return { StackRefactorActions: items, NextToken };
}
