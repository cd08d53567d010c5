import { Option, type Command } from 'commander';
import type { MigrateOptions } from '../cluster/migrate.ts';
import type { ServerOptions } from '../server/start.ts';
import { wholeNumber } from './arguments.ts';

export function addServe(program: Command): void {
  program
    .command('serve')
    .description("Serve CloudFormation's API to the AWS CLI, the SDKs and the CDK.")
    .option('--host <address>', 'address to listen on; any but loopback needs --access-keys', '127.0.0.1')
    .option('--port <number>', 'port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 4566)
    .option('--data-dir <folder>', "where stacks are kept (default: the platform's user data folder)")
    .option('--memory', 'keep nothing on disk; POST /_formwork/reset then empties the server')
    .option('--database <url>', 'keep the store in PostgreSQL: postgres://USER@HOST:PORT/DATABASE')
    .option('--temporal <host:port>', 'share the --database, and its work, with other servers')
    .option('--temporal-namespace <name>', "Temporal's namespace (default: default)")
    .option('--cloud <kind>', 'where resources live: simulated, aws or a URL', 'simulated')
    .option('--cloud-control-only', 'on an outside cloud, send every type through Cloud Control')
    .option('--pace <ms>', 'how long each simulated resource operation takes', wholeNumber(0, 3_600_000), 0)
    .option('--stack-quota <count>', 'stacks in one account and region', wholeNumber(1, 100_000_000), 2000)
    .option(
      '--run-functions',
      'run the Lambda code behind custom resources and macros; this is not a sandbox',
    )
    .option('--organization <file>', 'the accounts and units that service-managed stack sets deploy to')
    .option('--drift-every <duration>', 'check every stack for drift once in this time, such as 6h')
    .addOption(
      new Option('--drift-webhook <url>', "post here when a stack's drift status changes").env(
        'FORMWORK_DRIFT_WEBHOOK',
      ),
    )
    .option('--access-keys <file>', 'check signatures against this JSON list of keys')
    .option('--tls-cert <file>', 'serve HTTPS with this certificate chain (PEM)')
    .option('--tls-key <file>', "the certificate's private key (PEM)")
    .option('--public-url <url>', 'where others reach the server, for the URLs that it hands out')
    .addOption(new Option('--log-format <format>', 'how the log is written').choices(['text', 'json']))
    .option('--log-requests', 'log a line for every request')
    .addHelpText('after', '\nExample:\n  formwork serve --memory --port 0 --pace 500')
    .action(async (options: ServerOptions) => {
      await (await import('../server/serve.ts')).serve(options);
    });

  program
    .command('migrate')
    .description("Copy a data folder's store, whole, into an empty PostgreSQL database.")
    .requiredOption('--database <url>', 'where to: postgres://USER@HOST:PORT/DATABASE')
    .option('--data-dir <folder>', "the folder to copy (default: the platform's user data folder)")
    .addHelpText('after', '\nExample:\n  formwork migrate --database postgres://formwork@127.0.0.1/formwork')
    .action(async (options: MigrateOptions) => {
      console.log(await (await import('../cluster/migrate.ts')).migrateStore(options));
    });

  program
    .command('backup')
    .description('Copy a data folder as it is at one instant, even while a server runs on it.')
    .argument('<folder>', 'where to put the copy; `formwork serve --data-dir` can open it')
    .option('--data-dir <folder>', "the folder to copy (default: the platform's user data folder)")
    .addHelpText('after', '\nExample:\n  formwork backup backups/monday')
    .action(async (folder: string, { dataDir }: { dataDir?: string }) => {
      const file = await (await import('../backup.ts')).backUp(dataDir, folder);
      console.log(`Wrote ${file}\nTo restore it: formwork serve --data-dir ${folder}`);
    });
}
