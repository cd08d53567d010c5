/** Starts PostgreSQL, Temporal and some servers on loopback, until Ctrl-C. */
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { wholeNumber } from '../../src/cli/commands/arguments.ts';
import { freePort } from './process.ts';
import { startFormwork, startPostgres, startTemporal, type Started } from './services.ts';

const program = new Command('npm run cluster --')
  .description('Start a cluster on this machine. Other options are passed to `formwork serve`.')
  .option('--servers <count>', 'how many servers to start', wholeNumber(1, 8), 2)
  .option('--port <number>', "the first server's port; 0 picks free ones", wholeNumber(0, 65_000), 4566)
  .allowUnknownOption()
  .allowExcessArguments()
  .parse();
const { servers: count, port } = program.opts<{ servers: number; port: number }>();

const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
const folder = mkdtempSync(join(tmpdir(), 'formwork-cluster-'));
// PostgreSQL may run as another user, in a folder of its own inside this one.
chmodSync(folder, 0o711);
const started: Started[] = [];

async function start(starting: Promise<Started>): Promise<string> {
  const each = await starting;
  started.unshift(each);
  return each.address;
}

try {
  const shared = [
    '--database',
    await start(startPostgres(folder)),
    '--temporal',
    await start(startTemporal()),
  ];
  // There is no load balancer, so the first server's address stands for the cluster's.
  const first = port || (await freePort());
  shared.push('--public-url', `http://127.0.0.1:${first}`);
  for (let at = 0; at < count; at++) {
    const url = await start(
      startFormwork([...shared, ...program.args], port === 0 && at > 0 ? undefined : first + at),
    );
    console.log(`Formwork listening on ${url}`);
  }
  console.log(`To add a server: formwork serve --port 0 ${shared.join(' ')}`);
  console.log('Ctrl-C stops the cluster and deletes its data.');
  await interrupted;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  for (const { service } of started) await service.stop();
  rmSync(folder, { recursive: true, force: true });
}
