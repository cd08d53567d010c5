import type { DescribeChangeSetOutput, Stack } from '@aws-sdk/client-cloudformation';
import type { Client } from '../client/connect.ts';
import { findStack, isRefusal, requireStack } from '../client/stacks.ts';
import { execute, withdraw } from '../daily/change-set.ts';
import { conclude } from '../daily/outcome.ts';
import { isBusy, pause } from '../daily/progress.ts';
import type { Failure } from '../../features/stacks/failures.ts';
import type { Proposal } from './bookmark.ts';
import { short } from './mirror.ts';
import type { Session } from './session.ts';
import { stampOf } from './stamp.ts';

export function reasonsIn(failures: readonly Failure[]): string[] {
  return failures.map(({ logicalId, reason }) => (logicalId ? `${logicalId}: ${reason}` : reason));
}

export async function findChangeSet(
  { cloudFormation }: Client,
  StackName: string,
  ChangeSetName: string,
): Promise<DescribeChangeSetOutput | undefined> {
  try {
    return await cloudFormation.describeChangeSet({ StackName, ChangeSetName });
  } catch (error) {
    const isMissing = error instanceof Error && error.name.startsWith('ChangeSetNotFound');
    if (isMissing || isRefusal(error, /does not exist/)) return undefined;
    throw error;
  }
}

export function settleFailed({ bookmark }: Session, { commit }: Proposal, reasons: readonly string[]): void {
  bookmark.save({ settled: { commit, result: 'failed', reasons } });
}

/** `stack` is the stack at a time when it was as the proposal says, if that is known. */
export function settleDeployed({ bookmark }: Session, proposal: Proposal, stack: Stack | undefined): void {
  const { commit, stackId = '', contents } = proposal;
  const match = { stackId, contents, stamp: stack && stampOf(stack) };
  bookmark.save({ settled: { commit, result: 'deployed', match } });
}

function unlessOvertaken(stack: Stack | undefined, changeSetId: string): Stack | undefined {
  return stack?.ChangeSetId === changeSetId ? stack : undefined;
}

export async function carryOut(session: Session, proposal: Proposal): Promise<void> {
  const { client, terminal } = session;
  const { id = '', stackId = '' } = proposal;
  const isNew = (await requireStack(client, stackId)).StackStatus === 'REVIEW_IN_PROGRESS';
  const ending = await execute(client, { id, stackId }, terminal);
  const goal = isNew ? 'CREATE_COMPLETE' : 'UPDATE_COMPLETE';
  const { result, failures = [] } = await conclude(client, ending, goal, terminal);
  if (result !== 'succeeded') return settleFailed(session, proposal, reasonsIn(failures));
  settleDeployed(session, proposal, unlessOvertaken(ending.stack, id));
}

async function whenEnded(
  session: Session,
  { id, name }: Proposal,
): Promise<DescribeChangeSetOutput | undefined> {
  const { client, options } = session;
  for (;;) {
    const found = await findChangeSet(client, options.stack, id ?? name);
    const isWorking =
      found?.ExecutionStatus === 'EXECUTE_IN_PROGRESS' || /_(PENDING|IN_PROGRESS)$/.test(found?.Status ?? '');
    if (!isWorking) return found;
    await pause(client);
  }
}

/**
 * Finds out what became of the change set that was left open: a reviewer may have executed it, or sync may have
 * been killed. It stays open only if it is held, and its commit is still the branch's last.
 */
export async function catchUp(session: Session, tip: string): Promise<void> {
  const { client, terminal, bookmark } = session;
  const { settled, proposal } = bookmark.position;
  if (!proposal) return;
  const found = await whenEnded(session, proposal);
  const { ExecutionStatus: status, ChangeSetId: id = '', StackId: stackId = '' } = found ?? {};
  if (status === 'EXECUTE_COMPLETE' || status === 'EXECUTE_FAILED') {
    // AWS calls a change set executed before the cleanup is over.
    let stack = await findStack(client, stackId);
    for (; stack && isBusy(stack); stack = await findStack(client, stackId)) await pause(client);
    const hasFailed = status === 'EXECUTE_FAILED';
    const ending = hasFailed ? 'failed' : 'was deployed';
    terminal.say(`Commit ${short(proposal.commit)} ${ending}, through the change set ${proposal.name}.`);
    const failure = [`Its deployment failed. To see why: formwork events ${found?.StackName}`];
    if (hasFailed) return settleFailed(session, proposal, failure);
    return settleDeployed(session, { ...proposal, stackId }, unlessOvertaken(stack, id));
  }
  if (status === 'AVAILABLE' && proposal.objections.length > 0 && proposal.commit === tip) return;
  if (found) await withdraw(client, { id, stackId, ownsStack: proposal.ownsStack });
  // Had a reviewer executed it in the last moment, the stack's stamp would show that.
  bookmark.save({ settled });
}
