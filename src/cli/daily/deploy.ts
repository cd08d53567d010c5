import type { Stack } from '@aws-sdk/client-cloudformation';
import type { PlanInputs } from '../../plan/offline/inputs.ts';
import type { Plan } from '../../plan/offline/plan.ts';
import { connect, type Client } from '../client/connect.ts';
import { findStack, hasTags, whereIs } from '../client/stacks.ts';
import { plain, wantsColour } from '../output/plain.ts';
import { Terminal, type ConsentOptions, type FormatOptions } from '../output/terminal.ts';
import { DISK } from '../plan/input/files.ts';
import { loadAgainstStack } from '../plan/input/load.ts';
import type { InputOptions } from '../plan/input/options.ts';
import { parsePairs } from '../plan/input/parameters.ts';
import { planOf } from '../plan/library.ts';
import { renderText } from '../plan/output/text.ts';
import {
  execute,
  requestFor,
  submit,
  withdraw,
  type SubmissionOptions,
  type Submitted,
} from './change-set.ts';
import { EventFeed } from './event-feed.ts';
import { conclude, finish, stateOf, type Outcome } from './outcome.ts';
import { follow, isBusy } from './progress.ts';
import { failureLines, wayOutOf } from './root-cause.ts';
import { unplannedLosses } from './unplanned.ts';

export interface DeployOptions
  extends Omit<InputOptions, 'stack'>, SubmissionOptions, ConsentOptions, FormatOptions {
  readonly tags?: readonly string[];
  readonly disableRollback?: boolean;
  readonly force?: boolean;
}

interface Deployment {
  readonly client: Client;
  readonly terminal: Terminal;
  readonly options: DeployOptions;
  readonly existing?: Stack;
  readonly inputs: PlanInputs;
  /** Absent where the stack keeps those that it has. */
  readonly tags?: ReadonlyMap<string, string>;
  readonly plan: Plan;
}

export function checkDeployable(stack: Stack, disableRollback = false): void {
  const { StackName: name = '', StackStatus: status = '' } = stack;
  const standing = `The stack ${name} is in ${status}.`;
  if (stack.ParentId)
    throw new Error(`The stack ${name} is nested. Deploy its root, ${stack.RootId?.split('/')[1]}.`);
  if (isBusy(stack)) throw new Error(`${standing} Wait for it with: formwork events ${name} --follow`);
  const isRetry = disableRollback && (status === 'CREATE_FAILED' || status === 'UPDATE_FAILED');
  const wayOut = isRetry ? undefined : wayOutOf(status, name);
  if (wayOut !== undefined) throw new Error(`${standing}\n${wayOut}`);
}

async function isApproved(
  { client, plan, terminal, options, inputs }: Deployment,
  submitted: Submitted,
): Promise<boolean> {
  const losses = inputs.before ? await unplannedLosses(client, submitted, plan) : [];
  for (const loss of losses) terminal.say(terminal.palette.red(plain(loss)));
  const isDestructive = losses.length > 0 || plan.verdict === 'destructive' || plan.verdict === 'will-fail';
  return !isDestructive || terminal.confirm(`This can destroy data. Deploy to ${options.stack}?`, options);
}

/** A stack whose creation was rolled back holds nothing, and can only be deleted. */
export async function clearAway(
  { client, terminal }: Pick<Deployment, 'client' | 'terminal'>,
  { StackId = '', StackName }: Stack,
): Promise<void> {
  terminal.say(`The creation of ${StackName} was rolled back, so that empty stack is deleted first.`);
  const feed = await EventFeed.fromNow(client, StackId);
  await client.cloudFormation.deleteStack({ StackName: StackId });
  const { stack } = await follow(client, StackId, feed, () => undefined);
  if (stack.StackStatus !== 'DELETE_COMPLETE')
    throw new Error(`It could not be deleted: ${stack.StackStatusReason}`);
}

async function carryOut(deployment: Deployment): Promise<Outcome> {
  const { client, terminal, options, existing, inputs, tags, plan } = deployment;
  const state = existing ? stateOf(existing) : { stackName: options.stack };
  const showPlan = (): void =>
    terminal.say(renderText(plan, { colour: wantsColour(terminal.stream), stackName: options.stack }));
  if (plan.verdict === 'will-fail' && !options.force) {
    showPlan();
    console.error(
      'Nothing was changed, because the plan says that this will fail. To try anyway, add --force.',
    );
    return { result: 'stopped', ...state };
  }
  const request = {
    ...(await requestFor(client, inputs.after, inputs.before && existing, options)),
    Tags: tags && [...tags].map(([Key, Value]) => ({ Key, Value })),
    IncludeNestedStacks: inputs.before !== undefined,
  };
  const isRolledBack = existing?.StackStatus === 'ROLLBACK_COMPLETE';
  if (isRolledBack) await clearAway(deployment, existing);
  const submitted = await submit(client, request, !existing || isRolledBack);
  const { isEmpty, failures } = submitted;
  if (!isEmpty) showPlan();
  if (!isEmpty && failures.length === 0 && (await isApproved(deployment, submitted))) {
    const ending = await execute(client, submitted, terminal, options.disableRollback);
    return conclude(client, ending, `${request.ChangeSetType}_COMPLETE`, terminal);
  }
  await withdraw(client, submitted);
  if (isEmpty) terminal.say(`The stack ${options.stack} is up to date.`);
  if (failures.length === 0) return { result: isEmpty ? 'no-changes' : 'stopped', ...state };
  terminal.say([
    ...failureLines(failures, terminal.palette),
    '',
    'The change set was refused, so no resource was touched.',
  ]);
  return { result: 'failed', ...state, failures };
}

export async function deploy(template: string, options: DeployOptions): Promise<number> {
  if (DISK.kindOf(template) === 'folder') {
    throw new Error(
      `${template}: It is a folder. Name a template. For a CDK app, use "cdk deploy", which publishes its assets.`,
    );
  }
  const client = await connect(options);
  const terminal = new Terminal(options);
  const existing = await findStack(client, options.stack);
  if (existing) checkDeployable(existing, options.disableRollback);
  const loaded = await loadAgainstStack(client, options.stack, template, options, true);
  const inputs =
    existing?.StackStatus === 'ROLLBACK_COMPLETE'
      ? { ...loaded, before: undefined, stackPolicy: undefined }
      : loaded;
  const tags = options.tags && parsePairs(options.tags, '--tags');
  const plan = await planOf({ ...inputs, isRetagged: tags && !hasTags(existing, tags) });
  terminal.say([
    `${inputs.before ? 'Updating' : 'Creating'} ${plain(options.stack)} in ${whereIs(client)}`,
    '',
  ]);
  return finish(await carryOut({ client, terminal, options, existing, inputs, tags, plan }), options, {
    plan,
  });
}
