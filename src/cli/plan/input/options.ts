import type { Command } from 'commander';
import { addClientOptions, type ClientOptions } from '../../client/options.ts';

/** What `addInputOptions` parses. */
export interface InputOptions extends ClientOptions {
  readonly against?: string;
  readonly stack?: string;
  readonly parameters?: readonly string[];
  readonly beforeParameters?: readonly string[];
  readonly parametersFile?: string;
  readonly stackPolicy?: string;
  readonly stackName?: string;
  readonly account?: string;
  readonly types?: string;
}

/** For every command that reads templates offline. */
export const TYPES_OPTION = [
  '--types <folder>',
  'take modules and private resource schemas from this folder',
] as const;

export function addParameterOptions(command: Command): Command {
  return command
    .option('--parameters <key=value...>', 'parameter values')
    .option(
      '--parameters-file <file>',
      "the same, in the AWS CLI's, deploy's, CodePipeline's or Git sync's form",
    );
}

/** Adds the arguments and options that name the two sides of an update. The action gets `(files, options)`. */
export function addInputOptions(command: Command): Command {
  command
    .argument(
      '[templates...]',
      'BEFORE and AFTER, as files or cdk.out folders; only AFTER with --against or --stack',
    )
    .option('--against <git:ref>', 'take BEFORE from this commit, such as git:origin/main')
    .option('--stack <name>', 'take BEFORE from this deployed stack');
  addParameterOptions(command)
    .option('--before-parameters <key=value...>', 'values that were different in BEFORE')
    .option(...TYPES_OPTION)
    .option('--stack-policy <file>', 'the stack policy that governs the update')
    .option('--stack-name <name>', 'the value of AWS::StackName; also picks a stack in a cdk.out folder')
    .option('--account <id>', 'the value of AWS::AccountId')
    .option('--region <name>', 'the region (default: AWS_REGION, else us-east-1)');
  return addClientOptions(command);
}
