import { randomBytes } from 'node:crypto';
import type { CreateChangeSetInput, Stack } from '@aws-sdk/client-cloudformation';
import { describeCommit } from '../../model/held-commit.ts';
import type { PlanInputs } from '../../plan/offline/inputs.ts';
import type { Plan } from '../../plan/offline/plan.ts';
import { findStack, hasTags } from '../client/stacks.ts';
import { requestFor, submit, withdraw } from '../daily/change-set.ts';
import { checkDeployable, clearAway } from '../daily/deploy.ts';
import { unplannedLosses } from '../daily/unplanned.ts';
import { plain, wantsColour } from '../output/plain.ts';
import { readDeployed, readRegistry } from '../plan/input/deployed.ts';
import { planOf } from '../plan/library.ts';
import { renderText } from '../plan/output/text.ts';
import type { Proposal } from './bookmark.ts';
import { CommitFiles } from './commit-files.ts';
import { readDeploymentFile } from './deployment-file.ts';
import { short } from './mirror.ts';
import { objectionsTo } from './objections.ts';
import { carryOut, reasonsIn, settleDeployed, settleFailed } from './proposal.ts';
import { BadCommit, type Session } from './session.ts';
import { stampOf } from './stamp.ts';

const LONGEST_DESCRIPTION = 1024;
const UNDOES_ANOTHER = 'The stack was changed outside sync, and this would undo that.';

interface Reviewed {
  readonly commit: string;
  readonly files: CommitFiles;
  /** The stack as it was when the plan was made. */
  readonly existing?: Stack;
  readonly isNewStack: boolean;
  readonly plan: Plan;
  readonly request: CreateChangeSetInput;
}

async function blamingCommit<T>(work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new BadCommit((error as Error).message);
  }
}

async function review(
  { client, options }: Session,
  commit: string,
  files: CommitFiles,
  existing: Stack | undefined,
): Promise<Reviewed> {
  const wanted = await blamingCommit(() => readDeploymentFile(files, options.deploymentFile));
  const types = await readRegistry(client);
  const after = { ...wanted, types };
  const deployed = await readDeployed(client, options.stack, true);
  const inputs: PlanInputs =
    existing?.StackStatus === 'ROLLBACK_COMPLETE'
      ? { ...deployed, after, before: undefined, stackPolicy: undefined }
      : { ...deployed, after, before: deployed.before && { ...deployed.before, types } };
  const isNewStack = inputs.before === undefined;
  const plan = await blamingCommit(() => planOf({ ...inputs, isRetagged: !hasTags(existing, after.tags) }));
  const request = {
    ...(await blamingCommit(() => requestFor(client, after, isNewStack ? undefined : existing, options))),
    ChangeSetName: `sync-${short(commit)}-${randomBytes(4).toString('hex')}`,
    Tags: [...after.tags].map(([Key, Value]) => ({ Key, Value })),
    IncludeNestedStacks: !isNewStack,
  };
  return { commit, files, existing, isNewStack, plan, request };
}

function descriptionOf(commit: string, objections: readonly string[]): string {
  return plain(describeCommit(commit, objections)).slice(0, LONGEST_DESCRIPTION);
}

/** A plan is of no worth once someone else has deployed. */
async function checkStillAsPlanned({ client }: Session, { existing, isNewStack }: Reviewed): Promise<void> {
  if (isNewStack || !existing) return;
  const now = await findStack(client, existing.StackId ?? '');
  if (now && now.StackStatus === existing.StackStatus && stampOf(now) === stampOf(existing)) return;
  throw new Error(`The stack ${existing.StackName} changed while the commit was being planned.`);
}

/** `known` are the objections that do not come from the plan. */
async function propose(session: Session, reviewed: Reviewed, known: readonly string[]): Promise<void> {
  const { client, terminal, bookmark, options } = session;
  const { commit, files, existing, isNewStack, plan, request } = reviewed;
  const { settled } = bookmark.position;
  if (existing?.StackStatus === 'ROLLBACK_COMPLETE') await clearAway(session, existing);
  const ownsStack = !existing || existing.StackStatus === 'ROLLBACK_COMPLETE';
  const intended = {
    commit,
    name: request.ChangeSetName ?? '',
    ownsStack,
    objections: [],
    contents: files.contents,
  };
  bookmark.save({ settled, proposal: intended });

  const Description = descriptionOf(commit, [...known, ...objectionsTo(plan, isNewStack)]);
  const submitted = await submit(client, { ...request, Description }, ownsStack).catch((error: Error) => {
    throw /^(ValidationError|InsufficientCapabilities)/.test(error.name)
      ? new BadCommit(error.message)
      : error;
  });
  const { id, stackId, isEmpty, failures } = submitted;
  const canDestroy = !isNewStack && !isEmpty && failures.length === 0;
  const losses = canDestroy ? await unplannedLosses(client, submitted, plan) : [];
  const proposal: Proposal = {
    ...intended,
    id,
    stackId,
    objections: [...known, ...objectionsTo(plan, isNewStack), ...losses],
  };
  if (!isEmpty)
    terminal.say(renderText(plan, { colour: wantsColour(terminal.stream), stackName: options.stack }));
  if (isEmpty || failures.length > 0) {
    await withdraw(client, submitted);
    if (!isEmpty) return settleFailed(session, proposal, reasonsIn(failures));
    terminal.say('It changes nothing in the stack.');
    return settleDeployed(session, proposal, existing);
  }
  await checkStillAsPlanned(session, reviewed);
  bookmark.save({ settled, proposal });
  if (proposal.objections.length === 0) await carryOut(session, proposal);
}

/** Deploys a commit or holds it. Throws `BadCommit` where its files are at fault. */
export async function deployCommit(session: Session, commit: string, isLast: boolean): Promise<void> {
  const { client, terminal, mirror, bookmark, options } = session;
  const { settled } = bookmark.position;
  const existing = await findStack(client, options.stack);
  if (existing) checkDeployable(existing);
  const files = new CommitFiles(mirror, commit);
  const match = settled?.match?.stackId === existing?.StackId ? settled?.match : undefined;
  const isNothingNew = match !== undefined && (await blamingCommit(() => files.has(match.contents)));
  const isAsLeft = existing !== undefined && match?.stamp === stampOf(existing);
  if (isNothingNew && (isAsLeft || !isLast)) {
    if (isAsLeft) terminal.say(`Commit ${short(commit)} has the files that are deployed.`);
    return bookmark.save({ settled: { commit, result: 'deployed', match } });
  }
  const reviewed = await review(session, commit, files, existing);
  const objections = objectionsTo(reviewed.plan, reviewed.isNewStack);
  if (!isLast && objections.length > 0) throw new BadCommit(objections.join('\n'));
  terminal.say(['', terminal.palette.bold(plain(`Commit ${short(commit)}: ${mirror.subjectOf(commit)}`))]);
  await propose(session, reviewed, isNothingNew ? [UNDOES_ANOTHER] : []);
}
