import { resolve } from 'node:path';
import { addressOf } from '../../store/postgres/database.ts';
import { defaultDataFolder } from '../data-folder.ts';
import { startServer, type ServerOptions } from './start.ts';

function shellLines(url: string, { accessKeys, cloud = 'simulated' }: ServerOptions): string[] {
  const simulated = {
    AWS_ENDPOINT_URL: url,
    AWS_REGION: 'us-east-1',
    AWS_DEFAULT_REGION: 'us-east-1',
    ...(accessKeys === undefined && { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test' }),
  };
  const variables = cloud === 'simulated' ? simulated : { AWS_ENDPOINT_URL_CLOUDFORMATION: url };
  return Object.entries(variables).map(([name, value]) =>
    process.platform === 'win32' ? `$env:${name} = "${value}"` : `export ${name}=${value}`,
  );
}

function storageLines({ memory, dataDir, database, temporal }: ServerOptions): string[] {
  if (memory) return ['Nothing is kept on disk.'];
  if (database === undefined) return [`Data is kept in ${resolve(dataDir ?? defaultDataFolder())}`];
  const sharing = temporal === undefined ? [] : [`Work is shared through Temporal at ${temporal}`];
  return [`Data is kept in PostgreSQL at ${addressOf(database)}`, ...sharing];
}

export async function serve(options: ServerOptions): Promise<void> {
  // A log that cannot be written, as on a full disk, must not end the server.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  const server = await startServer({ ...options, log: (line) => console.error(line) });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void server.close());
  const lines = [
    `Formwork listening on ${server.url}`,
    `The console is at ${options.publicUrl?.replace(/\/$/, '') ?? server.url}/_formwork/`,
    ...storageLines(options),
    ...((options.cloud ?? 'simulated') === 'simulated' ? [] : [`Resources are made in ${options.cloud}`]),
    ...(options.accessKeys === undefined
      ? []
      : [`Requests must be signed with a key from ${options.accessKeys}`]),
    ...(options.runFunctions
      ? ['Functions in templates are run with your rights, and not in a sandbox.']
      : []),
    '',
    'Paste this into the shell where you run the AWS CLI, an SDK or the CDK:',
    '',
    ...shellLines(options.publicUrl ?? server.url, options).map((line) => `  ${line}`),
    '',
  ];
  console.log(lines.join('\n'));
}
