import { Option, type Command } from 'commander';
import type { LintCommandOptions } from '../lint/run.ts';
import { addParameterOptions, TYPES_OPTION } from '../plan/input/options.ts';

const HELP = `
Exit status: 2 if a finding reaches --fail-on, 1 if a file or a rule cannot be used, otherwise 0.

Examples:
  formwork lint template.yaml
  formwork lint templates --rules rules --format sarif > lint.sarif
  formwork lint template.yaml --ignore unprotected-data:Cache`;

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function addLint(program: Command): void {
  const lint = program
    .command('lint')
    .description("Check templates against AWS's schemas and lint rules, and against your Guard rules.")
    .argument('<files...>', 'templates, or folders that hold them')
    .option('--rules <path>', 'a Guard rule file, or a folder of them; repeat it for more', collect)
    .option('--ignore <rule[:id]>', 'silence a rule, or a rule on one resource; repeat it for more', collect)
    .option('--notes', 'also report advice that is milder than a warning');
  addParameterOptions(lint)
    .option(...TYPES_OPTION)
    .option('--region <name>', 'check that what is used exists in this region (default: AWS_REGION)')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(['text', 'json', 'sarif']).default('text'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'the mildest finding that exits with 2')
        .choices(['note', 'warning', 'error', 'never'])
        .default('error'),
    )
    .addHelpText('after', HELP)
    .action(async (files: string[], options: LintCommandOptions) => {
      await (await import('../lint/run.ts')).runLint(files, options);
    });
}
