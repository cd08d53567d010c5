import type { Command } from 'commander';
import type { AdoptOptions } from '../adopt/options.ts';
import { addClientOptions } from '../client/options.ts';
import { addParameterOptions } from '../plan/input/options.ts';
import type { SyncOptions } from '../sync/command.ts';
import { withReport, withSubmission } from './shared-options.ts';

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

function addAdopt(program: Command): void {
  const command = program
    .command('adopt')
    .description('Write a template for resources that belong to no stack, and import them.')
    .option('--type <types...>', 'only these types, such as AWS::S3::Bucket or AWS::SQS::*')
    .option('--id <identifiers...>', 'only the resources with these identifiers')
    .option('--tag <key=value...>', 'only resources with all of these tags; a key alone matches any value')
    .option('--related', 'also what they refer to and what refers to them, however indirectly')
    .option('-o, --output <file>', 'the template; JSON if it ends in .json (default: STACK.yaml)')
    .option('--overwrite', 'replace that file if it exists')
    .option('--no-import', 'stop once it is written')
    .option('--resume', 'import the template that was written before, with your edits');
  withReport(
    addClientOptions(addParameterOptions(withSubmission(command))),
    ['adopt --stack shop --tag app=shop --related', 'adopt --stack files --type AWS::S3::Bucket --no-import'],
    '0 done, 1 bad input or nothing to adopt, 2 values are needed or there is drift, 3 the import failed',
  ).action(async (options: AdoptOptions) => {
    process.exitCode = await (await import('../adopt/command.ts')).adopt(options);
  });
}

export function addEstate(program: Command): void {
  addSync(program);
  addAdopt(program);
}
