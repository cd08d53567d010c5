import type { Stack } from '@aws-sdk/client-cloudformation';
import { resourceFailures, type Failure } from '../../features/stacks/failures.ts';
import type { Client } from '../client/connect.ts';
import { plain } from '../output/plain.ts';
import {
  EXIT,
  paintStatus,
  printJson,
  table,
  type FormatOptions,
  type Terminal,
} from '../output/terminal.ts';
import type { Ending } from './progress.ts';
import { failureLines, failuresOf, wayOutOf } from './root-cause.ts';

/** What `deploy`, `destroy` and `orphans import` report. This is a public format. */
export interface Outcome {
  /** `stopped`: it was not confirmed, or the plan says that it will fail. */
  readonly result: 'succeeded' | 'no-changes' | 'stopped' | 'failed';
  readonly stackName: string;
  readonly stackId?: string;
  readonly status?: string;
  readonly outputs?: Readonly<Record<string, string>>;
  /** The root cause comes first. After a success, what the cleanup could not delete. */
  readonly failures?: readonly Failure[];
}

const EXITS: Record<Outcome['result'], number> = {
  succeeded: EXIT.done,
  'no-changes': EXIT.done,
  stopped: EXIT.danger,
  failed: EXIT.failed,
};

export function outputsOf({ Outputs = [] }: Stack): Record<string, string> {
  return Object.fromEntries(Outputs.map(({ OutputKey = '', OutputValue = '' }) => [OutputKey, OutputValue]));
}

export function stateOf(stack: Stack): Omit<Outcome, 'result'> {
  return {
    stackName: stack.StackName ?? '',
    stackId: stack.StackId,
    status: stack.StackStatus,
    outputs: outputsOf(stack),
  };
}

/** Says how an operation has ended, which is well if the stack has reached the status `goal`. */
export async function conclude(
  client: Client,
  ending: Ending,
  goal: string,
  terminal: Terminal,
): Promise<Outcome> {
  const { palette } = terminal;
  const state = stateOf(ending.stack);
  const { stackName, status = '', outputs = {} } = state;
  const standing = `The stack ${stackName} is in ${paintStatus(status, palette)}.`;
  if (status !== goal) {
    const failures = await failuresOf(client, ending);
    terminal.say(['', ...failureLines(failures, palette), '', standing]);
    terminal.say(wayOutOf(status, stackName) ?? []);
    return { result: 'failed', ...state, failures };
  }
  const failures = resourceFailures(ending.events);
  terminal.say(['', status === 'DELETE_COMPLETE' ? `The stack ${stackName} is deleted.` : standing]);
  terminal.say(
    failures.map(({ logicalId = '', reason }) =>
      palette.yellow(`${plain(logicalId)} could not be deleted, and is left behind: ${plain(reason)}`),
    ),
  );
  const rows =
    status === 'DELETE_COMPLETE'
      ? []
      : Object.entries(outputs).map(([key, value]) => [`  ${plain(key)}`, plain(value)]);
  if (rows.length > 0) terminal.say(['', palette.bold('Outputs'), ...table(rows)]);
  return { result: 'succeeded', ...state, failures };
}

/** Prints the JSON form if that is wanted, and gives the exit status. */
export function finish(outcome: Outcome, { format }: FormatOptions, extra: object = {}): number {
  if (format === 'json') printJson({ formatVersion: 1, ...outcome, ...extra });
  return EXITS[outcome.result];
}
