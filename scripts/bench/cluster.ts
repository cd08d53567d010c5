import { chmodSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { startFormwork, startPostgres, startTemporal, type Started } from '../cluster/services.ts';
import { Client } from './client.ts';
import { reportSize } from './cluster-size.ts';
import { concurrently, report, timed, type Ratio } from './measure.ts';
import { cpuMsOf } from './processor-time.ts';
import { withFolder, withFormwork } from './servers.ts';
import { chain, wide } from './templates.ts';

const STACKS = 300;
const WARM_UP_STACKS = 50;
const SMALL = { TemplateBody: wide(5) };

let named = 0;

async function create(clients: readonly Client[], count: number): Promise<void> {
  await concurrently(count, async (at) => clients[at % clients.length]?.create(`stack-${named++}`, SMALL));
}

/** Stacks a second. It prints what each part spent on one stack. */
async function throughput(
  clients: readonly Client[],
  parts: Readonly<Record<string, readonly Started[]>> = {},
): Promise<number> {
  const spent = (): number[] =>
    Object.values(parts).map((each) => each.reduce((sum, { service }) => sum + cpuMsOf(service.pid), 0));
  await create(clients, WARM_UP_STACKS * clients.length);
  const before = spent();
  const elapsedMs = await timed(() => create(clients, STACKS));
  const costs = spent().map(
    (after, at) => `${Object.keys(parts)[at]} ${((after - (before[at] ?? 0)) / STACKS).toFixed(1)}`,
  );
  if (costs.length > 0) console.log(`  Processor ms for each stack: ${costs.join(', ')}`);
  return (STACKS / elapsedMs) * 1000;
}

/** From the death of the only server that has the work, to the first event that another writes. */
async function failoverMs(start: (...options: string[]) => Promise<Started>): Promise<number> {
  const doomed = await start('--pace', '500');
  await new Client(doomed.address).call('CreateStack', { StackName: 'slow', TemplateBody: chain(100) });
  const client = new Client((await start('--pace', '500')).address);
  const events = async (): Promise<string | undefined> =>
    /<EventId>[^<]*/.exec(await client.call('DescribeStackEvents', { StackName: 'slow' }))?.[0];
  await doomed.service.stop('SIGKILL');
  const last = await events();
  return timed(async () => {
    while ((await events()) === last) await pause(100);
  });
}

async function measure(folder: string, running: Started[]): Promise<Ratio[]> {
  const keep = (started: Started): Started => {
    running.unshift(started);
    return started;
  };
  const embedded = await withFormwork([], ({ client }) => throughput([client]));
  const postgres = keep(await startPostgres(folder));
  const database = ['--database', postgres.address, '--stack-quota', '100000'];
  const lone = keep(await startFormwork(database));
  const alone = await throughput([new Client(lone.address)], { Formwork: [lone], PostgreSQL: [postgres] });
  await lone.service.stop();
  await reportSize(postgres.address);

  const temporal = keep(await startTemporal());
  const start = async (...options: string[]): Promise<Started> =>
    keep(await startFormwork([...database, '--temporal', temporal.address, ...options]));
  const ratios = [{ what: 'PostgreSQL, one server alone', ours: alone, yardstick: embedded }];
  const servers: Started[] = [];
  for (const count of ['one server', 'two servers']) {
    servers.push(await start());
    const clients = servers.map(({ address }) => new Client(address));
    const ours = await throughput(clients, {
      Formwork: servers,
      PostgreSQL: [postgres],
      Temporal: [temporal],
    });
    ratios.push({ what: `PostgreSQL and Temporal, ${count}`, ours, yardstick: embedded });
  }
  for (const { service } of servers) await service.stop();
  console.log(`  A dead server's work resumed after ${((await failoverMs(start)) / 1000).toFixed(1)} s`);
  return ratios;
}

export async function benchCluster(): Promise<void> {
  console.log('\nA cluster on this one machine');
  await withFolder(async (folder) => {
    chmodSync(folder, 0o711);
    const running: Started[] = [];
    try {
      report(
        'Stacks of five resources created in a second, against the embedded store',
        await measure(folder, running),
      );
    } finally {
      for (const { service } of running) await service.stop();
    }
  });
}
