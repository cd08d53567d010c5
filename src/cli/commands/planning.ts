import { Option, type Command } from 'commander';
import { addInputOptions, addParameterOptions, TYPES_OPTION } from '../plan/input/options.ts';
import type { PlanCommandOptions } from '../plan/run-plan.ts';
import type { ProtectOptions } from '../plan/run-protect.ts';

const PLAN_HELP = `
Exit status: 2 if the plan reaches --fail-on, 1 if the input cannot be used, otherwise 0.

Examples:
  formwork plan before.yaml after.yaml
  formwork plan template.yaml --against git:origin/main --format markdown
  formwork plan cdk.out --stack payments --allow Cache:replace`;

function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print it').choices(['text', ...formats]).default('text');
}

export function addPlanning(program: Command): void {
  const plan = program
    .command('plan')
    .description('Say what an update will replace, interrupt or destroy, and whether it will fail.');
  addInputOptions(plan)
    .addOption(formatOption('json', 'markdown', 'sarif'))
    .addOption(
      new Option('--fail-on <level>', 'the mildest verdict that exits with 2')
        .choices(['safe', 'disruptive', 'destructive', 'will-fail', 'never'])
        .default('destructive'),
    )
    .option(
      '--allow <id[:action]>',
      "leave a resource's intended change out of --fail-on; repeat it for more",
      (allowance: string, earlier?: string[]) => [...(earlier ?? []), allowance],
    )
    .addHelpText('after', PLAN_HELP)
    .action(async (templates: string[], options: PlanCommandOptions) => {
      await (await import('../plan/run-plan.ts')).runPlan(templates, options);
    });

  const protect = program
    .command('protect')
    .description(
      'List the data stores that a policy does not keep, and write the stack policy that guards them.',
    )
    .argument('<template>', 'a file or a cdk.out folder');
  addParameterOptions(protect)
    .option(...TYPES_OPTION)
    .option('--stack-name <name>', 'the value of AWS::StackName; also picks a stack in a cdk.out folder')
    .option('--region <name>', 'the region (default: AWS_REGION, else us-east-1)')
    .option('--output <file>', 'write the stack policy to this file')
    .option('--force', 'overwrite that file')
    .addOption(formatOption('json'))
    .addHelpText('after', '\nExample:\n  formwork protect template.yaml --output policy.json')
    .action(async (template: string, options: ProtectOptions) => {
      await (await import('../plan/run-protect.ts')).runProtect(template, options);
    });
}
