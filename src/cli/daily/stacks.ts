import type { Stack } from '@aws-sdk/client-cloudformation';
import { grouped } from '../../plan/grouped.ts';
import { connect } from '../client/connect.ts';
import type { ClientOptions } from '../client/options.ts';
import { allPages, whereIs } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import {
  EXIT,
  paintStatus,
  printJson,
  shownTime,
  table,
  Terminal,
  type FormatOptions,
} from '../output/terminal.ts';
import { outputsOf } from './outcome.ts';

interface Placed {
  readonly stack: Stack;
  readonly depth: number;
}

/** By name, with each nested stack under its parent. */
function inTreeOrder(stacks: readonly Stack[]): Placed[] {
  const ids = new Set(stacks.map(({ StackId }) => StackId));
  const nameOf = ({ StackName = '' }: Stack): string => StackName;
  const sorted = stacks.toSorted((left, right) => nameOf(left).localeCompare(nameOf(right), 'en'));
  const byParent = grouped(sorted, ({ ParentId }) => (ids.has(ParentId) ? ParentId : undefined));
  const under = (parentId: string | undefined, depth: number): Placed[] =>
    (byParent.get(parentId) ?? []).flatMap((stack) => [
      { stack, depth },
      ...under(stack.StackId ?? '', depth + 1),
    ]);
  return under(undefined, 0);
}

function entryFor(stack: Stack): object {
  return {
    stackName: stack.StackName,
    stackId: stack.StackId,
    parentId: stack.ParentId,
    status: stack.StackStatus,
    reason: stack.StackStatusReason,
    changedAt: stack.LastUpdatedTime ?? stack.CreationTime,
    drift: stack.DriftInformation?.StackDriftStatus,
    outputs: outputsOf(stack),
  };
}

export async function stacks(options: ClientOptions & FormatOptions): Promise<number> {
  const client = await connect(options);
  const found = inTreeOrder(
    await allPages(
      (NextToken) => client.cloudFormation.describeStacks({ NextToken }),
      (page) => page.Stacks,
    ),
  );
  if (options.format === 'json') {
    printJson({ formatVersion: 1, stacks: found.map(({ stack }) => entryFor(stack)) });
    return EXIT.done;
  }
  const terminal = new Terminal(options);
  const { palette } = terminal;
  const rows = found.map(({ stack, depth }) => [
    '  '.repeat(depth) + plain(stack.StackName ?? ''),
    paintStatus(stack.StackStatus ?? '', palette),
    shownTime(stack.LastUpdatedTime ?? stack.CreationTime),
    stack.DriftInformation?.StackDriftStatus === 'DRIFTED' ? palette.yellow('drifted') : '',
  ]);
  if (rows.length === 0) terminal.say(`There are no stacks in ${whereIs(client)}.`);
  else terminal.say(table([['Stack', 'Status', 'Changed'].map(palette.dim), ...rows]));
  return EXIT.done;
}
