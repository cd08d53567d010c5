import { randomUUID } from 'node:crypto';
import type {
  Capability,
  CreateChangeSetInput,
  DescribeChangeSetOutput,
  Parameter,
  ResourceChange,
  Stack,
} from '@aws-sdk/client-cloudformation';
import { documentOf } from '../../features/rehearsal/local-templates.ts';
import type { Failure } from '../../features/stacks/failures.ts';
import type { Side } from '../../plan/offline/inputs.ts';
import { readOutline } from '../../template/read-template.ts';
import type { Client } from '../client/connect.ts';
import { allPages, requireStack } from '../client/stacks.ts';
import type { Terminal } from '../output/terminal.ts';
import { EventFeed } from './event-feed.ts';
import { REFUSED_BY_HOOKS } from './hook-events.ts';
import { pause, watch, type Ending } from './progress.ts';
import { hookFailures, validationFailures } from './root-cause.ts';
import { Uploader } from './upload.ts';

const NO_CHANGES = /didn't contain changes|No updates are to be performed/;
const EVERY_CAPABILITY: Capability[] = ['CAPABILITY_IAM', 'CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'];

export interface SubmissionOptions {
  readonly stack: string;
  readonly bucket?: string;
  readonly capabilities?: Capability[];
  readonly roleArn?: string;
}

export interface Submitted {
  readonly id: string;
  readonly stackId: string;
  /** Whether the stack was made for this change set, and so goes when that does. */
  readonly ownsStack: boolean;
  readonly changes: readonly ResourceChange[];
  readonly isEmpty: boolean;
  /** Why it cannot be executed, unless it is empty. */
  readonly failures: readonly Failure[];
}

/** A parameter that is not given keeps its deployed value. */
function parametersFor({ source, parameters }: Side, deployed: Stack | undefined): Parameter[] {
  const declared = readOutline(documentOf(source)).parameters;
  const kept = (deployed?.Parameters ?? []).filter(
    ({ ParameterKey = '' }) => declared.has(ParameterKey) && !parameters.has(ParameterKey),
  );
  return [
    ...[...parameters].map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue })),
    ...kept.map(({ ParameterKey }) => ({ ParameterKey, UsePreviousValue: true })),
  ];
}

/** Uploads what must be, and gives the request for a change set. `deployed` is absent for a new stack. */
export async function requestFor(
  client: Client,
  side: Side,
  deployed: Stack | undefined,
  options: SubmissionOptions,
): Promise<CreateChangeSetInput> {
  return {
    StackName: options.stack,
    ChangeSetName: `formwork-${randomUUID()}`,
    ChangeSetType: deployed ? 'UPDATE' : 'CREATE',
    Parameters: parametersFor(side, deployed),
    Capabilities: options.capabilities ?? EVERY_CAPABILITY,
    RoleARN: options.roleArn,
    ...(await new Uploader(client, options.bucket).templateInput(side.source)),
  };
}

/** With those of its nested stacks, whose logical ids read `Child/Db`. */
async function changesIn(
  client: Client,
  id: string,
  first?: DescribeChangeSetOutput,
): Promise<ResourceChange[]> {
  const changes = await allPages(
    async (NextToken) =>
      first && !NextToken ? first : client.cloudFormation.describeChangeSet({ ChangeSetName: id, NextToken }),
    (page) => page.Changes?.flatMap((change) => change.ResourceChange ?? []),
  );
  const nested: ResourceChange[] = [];
  for (const { ChangeSetId, LogicalResourceId: parent } of changes) {
    for (const change of ChangeSetId ? await changesIn(client, ChangeSetId) : []) {
      nested.push({ ...change, LogicalResourceId: `${parent}/${change.LogicalResourceId}` });
    }
  }
  return [...changes, ...nested];
}

export async function submit(
  client: Client,
  request: CreateChangeSetInput,
  ownsStack: boolean,
): Promise<Submitted> {
  const { cloudFormation } = client;
  const { Id: id = '', StackId: stackId = '' } = await cloudFormation.createChangeSet(request);
  let first = await cloudFormation.describeChangeSet({ ChangeSetName: id });
  while (first.Status === 'CREATE_PENDING' || first.Status === 'CREATE_IN_PROGRESS') {
    await pause(client);
    first = await cloudFormation.describeChangeSet({ ChangeSetName: id });
  }
  const changes = await changesIn(client, id, first);
  const { Status, StatusReason: reason = 'No reason was given.' } = first;
  const isEmpty = Status === 'FAILED' && NO_CHANGES.test(reason);
  const submitted = { id, stackId, ownsStack, changes, isEmpty, failures: [] };
  if (Status === 'CREATE_COMPLETE' || isEmpty) return submitted;
  const address = { ChangeSetName: id, StackName: stackId };
  const found = [
    ...(reason.includes('DescribeEvents') ? await validationFailures(client, address) : []),
    ...(reason.startsWith(REFUSED_BY_HOOKS) ? await hookFailures(client, address) : []),
  ];
  return { ...submitted, failures: found.length > 0 ? found : [{ reason }] };
}

export async function withdraw(
  client: Client,
  { id, stackId, ownsStack }: Pick<Submitted, 'id' | 'stackId' | 'ownsStack'>,
): Promise<void> {
  await client.cloudFormation.deleteChangeSet({ ChangeSetName: id });
  // Someone else may have deployed to it meanwhile.
  if (ownsStack && (await requireStack(client, stackId)).StackStatus === 'REVIEW_IN_PROGRESS') {
    await client.cloudFormation.deleteStack({ StackName: stackId });
  }
}

export async function execute(
  client: Client,
  { id, stackId }: Pick<Submitted, 'id' | 'stackId'>,
  terminal: Terminal,
  DisableRollback?: boolean,
): Promise<Ending> {
  const stack = await requireStack(client, stackId);
  const feed = await EventFeed.fromNow(client, stackId);
  await client.cloudFormation.executeChangeSet({
    ChangeSetName: id,
    DisableRollback,
    ClientRequestToken: `formwork-${randomUUID()}`,
  });
  return watch(client, stack, feed, terminal);
}
