import type { Command } from 'commander';
import { addClientOptions } from '../client/options.ts';
import type { DeployOptions } from '../daily/deploy.ts';
import type { DestroyOptions } from '../daily/destroy.ts';
import type { EventsOptions } from '../daily/events.ts';
import type { DeleteOrphanOptions } from '../daily/orphans.ts';
import type { ReimportOptions } from '../daily/reimport.ts';
import { addInputOptions, addParameterOptions } from '../plan/input/options.ts';
import type { RehearseCommandOptions } from '../rehearse/command.ts';
import { withReport, withSubmission } from './shared-options.ts';

type ReportOptions = Omit<EventsOptions, 'follow' | 'all'>;

const ASKING = '0 done, 1 bad input or a refused request, 2 not confirmed, 3 the operation failed';

function addRehearse(program: Command): void {
  const command = program
    .command('rehearse')
    .description('Fail an update at every step on a simulated cloud, and report what cannot be undone.');
  addInputOptions(command)
    .option('--outside <name=value...>', 'real values for imports and stored parameters')
    .option('--every-step', 'fail every step of a large update too, however long that takes');
  withReport(
    command,
    ['rehearse old.yaml new.yaml', 'rehearse app.yaml --against git:origin/main'],
    '2 if the update fails, can get stuck or cannot be undone, 1 for bad input, else 0',
  ).action(async (templates: string[], options: RehearseCommandOptions) => {
    process.exitCode = await (await import('../rehearse/command.ts')).rehearseCommand(templates, options);
  });
}

function addDeploy(program: Command): void {
  const command = program
    .command('deploy')
    .description('Show the plan, ask before anything destructive, and create or update a stack.')
    .argument('<template>', 'a template file');
  addParameterOptions(withSubmission(command))
    .option('--tags <key=value...>', "the stack's tags (default: those it has)")
    .option('--disable-rollback', 'keep what succeeded if the deployment fails')
    .option('-y, --yes', 'go ahead with a destructive change without asking')
    .option('--force', 'deploy even if the plan says that it will fail');
  withReport(
    addClientOptions(command),
    ['deploy app.yaml --stack shop --parameters Env=test'],
    ASKING,
  ).action(async (template: string, options: DeployOptions) => {
    process.exitCode = await (await import('../daily/deploy.ts')).deploy(template, options);
  });
}

function addDestroy(program: Command): void {
  const command = program
    .command('destroy')
    .description('Say what would be lost, ask, and delete a stack.')
    .argument('<stack>', "the stack's name or id")
    .option('-y, --yes', 'go ahead without asking')
    .option('--abandon', 'after a failed delete, leave behind what cannot be deleted');
  withReport(addClientOptions(command), ['destroy shop'], ASKING).action(
    async (name: string, options: DestroyOptions) => {
      process.exitCode = await (await import('../daily/destroy.ts')).destroy(name, options);
    },
  );
}

function addReports(program: Command): void {
  const stacks = program.command('stacks').description("List a region's stacks.");
  withReport(
    addClientOptions(stacks),
    ['stacks --region eu-west-1'],
    '0, or 1 if they cannot be listed',
  ).action(async (options: ReportOptions) => {
    process.exitCode = await (await import('../daily/stacks.ts')).stacks(options);
  });

  const events = program
    .command('events')
    .description("Show the events of a stack's last operation, nested stacks included.")
    .argument('<stack>', "the stack's name, or the id of one that is deleted")
    .option('-f, --follow', 'go on until the operation ends')
    .option('--all', 'show those of every operation');
  withReport(
    addClientOptions(events),
    ['events shop --follow'],
    '3 if an operation that is followed fails, 1 for bad input, else 0',
  ).action(async (name: string, options: EventsOptions) => {
    process.exitCode = await (await import('../daily/events.ts')).events(name, options);
  });

  const drift = program
    .command('drift')
    .description('Find what was changed outside a stack, nested stacks included.')
    .argument('<stack>', "the stack's name or id");
  withReport(
    addClientOptions(drift),
    ['drift shop'],
    '0 in sync, 1 bad input, 2 drifted, 3 the detection failed',
  ).action(async (name: string, options: ReportOptions) => {
    process.exitCode = await (await import('../daily/drift.ts')).drift(name, options);
  });
}

function addOrphans(program: Command): void {
  const orphans = program
    .command('orphans')
    .description('List what stacks have left behind, and delete or re-import it.')
    .addHelpText('after', '\nExamples:\n  formwork orphans\n  formwork orphans retry 3f2a9c1e');
  const naming = ['<orphan>', 'its id in the list, or its physical id'] as const;

  const list = orphans.command('list', { isDefault: true }).description('List them. This is the default.');
  withReport(addClientOptions(list), ['orphans'], '0, or 1 if they cannot be listed').action(
    async (options: ReportOptions) => {
      process.exitCode = await (await import('../daily/orphans.ts')).listOrphans(options);
    },
  );

  const retry = orphans
    .command('retry')
    .alias('delete')
    .description('Try again to delete one.')
    .argument(...naming)
    .option('--retained', 'delete it even though it was retained on purpose')
    .option('-y, --yes', 'go ahead without asking');
  withReport(addClientOptions(retry), ['orphans retry 3f2a9c1e'], ASKING).action(
    async (name: string, options: DeleteOrphanOptions) => {
      process.exitCode = await (await import('../daily/orphans.ts')).deleteOrphan(name, options);
    },
  );

  const reimport = orphans
    .command('import')
    .description('Take one into a stack again.')
    .argument(...naming)
    .argument('<template>', "the stack's template, with the resource added and given a DeletionPolicy")
    .option('--as <logical-id>', 'its logical id in the template (default: the one it had)');
  withReport(
    addClientOptions(addParameterOptions(withSubmission(reimport))),
    ['orphans import 3f2a9c1e app.yaml --stack shop'],
    '0 done, 1 bad input or a refused request, 3 the import failed',
  ).action(async (name: string, template: string, options: ReimportOptions) => {
    process.exitCode = await (await import('../daily/reimport.ts')).reimport(name, template, options);
  });
}

export function addDaily(program: Command): void {
  for (const add of [addRehearse, addDeploy, addDestroy, addReports, addOrphans]) add(program);
}
