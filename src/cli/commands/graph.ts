import { Option, type Command } from 'commander';
import type { GraphOptions } from '../graph/run.ts';
import { addParameterOptions, TYPES_OPTION } from '../plan/input/options.ts';

const HELP = `
An arrow leads from a resource to one that depends on it.

Examples:
  formwork graph template.yaml > diagram.mmd
  formwork graph cdk.out --format dot | dot -Tsvg > diagram.svg`;

export function addGraph(program: Command): void {
  const graph = program
    .command('graph')
    .description("Write the diagram of a template's resources and the references between them.")
    .argument('<template>', 'a file or a cdk.out folder');
  addParameterOptions(graph)
    .option(...TYPES_OPTION)
    .option('--stack-name <name>', 'the value of AWS::StackName; also picks a stack in a cdk.out folder')
    .option('--region <name>', 'the region (default: AWS_REGION, else us-east-1)')
    .addOption(
      new Option('--format <format>', 'how to write it').choices(['mermaid', 'dot']).default('mermaid'),
    )
    .addHelpText('after', HELP)
    .action(async (template: string, options: GraphOptions) => {
      await (await import('../graph/run.ts')).runGraph(template, options);
    });
}
