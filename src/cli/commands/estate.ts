import type { Command } from 'commander';
import { addClientOptions } from '../client/options.ts';
import type { SyncOptions } from '../sync/command.ts';
import { withReport, withSubmission } from './daily.ts';

function addSync(program: Command): void {
  const command = program
    .command('sync')
    .description('Deploy each new commit of a Git branch, and hold one that is destructive or will fail.')
    .argument('<remote>', "the repository's URL or path")
    .requiredOption('--branch <name>', 'the branch to follow')
    .requiredOption(
      '--deployment-file <path>',
      'names the template, parameters and tags; from the top of the repository',
    );
  withSubmission(command)
    .option('--once', 'look once, and exit')
    .option('--interval <seconds>', 'how long to wait between looks', '30')
    .option('--approve <change-set>', 'deploy the commit that is held under this name')
    .option('--retry', 'try the last commit again if it failed')
    .option('--state-dir <folder>', 'where it keeps its place (default: in your user data folder)');
  withReport(
    addClientOptions(command),
    ['sync git@example.com:shop.git --branch main --deployment-file deploy/prod.yaml --stack shop'],
    'with --once, 0 in sync, 1 a bad commit or an unreachable remote, 2 held, 3 the deployment failed',
  ).action(async (remote: string, options: SyncOptions) => {
    process.exitCode = await (await import('../sync/command.ts')).sync(remote, options);
  });
}

export function addEstate(program: Command): void {
  addSync(program);
}
