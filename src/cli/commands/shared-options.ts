import { Option, type Command } from 'commander';

export function withSubmission(command: Command): Command {
  return command
    .requiredOption('--stack <name>', 'the stack; it is created if need be')
    .option('--bucket <name>', 'where large and nested templates are uploaded; needed only with --aws')
    .option('--capabilities <names...>', 'acknowledge only these (default: all)')
    .option('--role-arn <arn>', 'the role that CloudFormation assumes');
}

/** Adds `--format`, and the examples and exit statuses that end the help. */
export function withReport(command: Command, examples: readonly string[], statuses: string): Command {
  const shown = examples.map((example) => `  formwork ${example}`).join('\n');
  return command
    .addOption(new Option('--format <format>', 'how to report').choices(['text', 'json']).default('text'))
    .addHelpText(
      'after',
      `\nExample${examples.length > 1 ? 's' : ''}:\n${shown}\n\nExit status: ${statuses}.`,
    );
}
