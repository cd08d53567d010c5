import assert from 'node:assert';
import { setTimeout as pause } from 'node:timers/promises';
import type { Client, Fields } from './client.ts';
import { median, report, timed, type Ratio } from './measure.ts';
import { withFormwork, type Server } from './servers.ts';
import { wide } from './templates.ts';

const ROUNDS = 5;
const INSTANCES = 1000;
const POLL_MS = 5;

const MODES: Readonly<Record<string, Fields>> = {
  'One at a time': {},
  'All at once': {
    'OperationPreferences.MaxConcurrentPercentage': '100',
    'OperationPreferences.FailureTolerancePercentage': '100',
  },
};

/** Microseconds for each instance. */
interface Cost {
  readonly elapsed: number;
  readonly cpu: number;
}

/** No account is used twice, or the small sets would work in fuller accounts than the large ones. */
let lastAccount = 100_000_000_000;

async function deploySet(
  client: Client,
  StackSetName: string,
  size: number,
  preferences: Fields,
): Promise<void> {
  await client.call('CreateStackSet', { StackSetName, TemplateBody: wide(3) });
  const accounts = Array.from(
    { length: size },
    (_, at) => [`Accounts.member.${at + 1}`, String(++lastAccount)] as const,
  );
  const address = { StackSetName, OperationId: 'deploy' };
  await client.call('CreateStackInstances', {
    ...address,
    ...preferences,
    ...Object.fromEntries(accounts),
    'Regions.member.1': 'eu-west-1',
  });
  for (;;) {
    const reply = await client.call('DescribeStackSetOperation', address);
    if (!reply.includes('<Status>RUNNING<'))
      return assert(
        reply.includes('<Status>SUCCEEDED<') && reply.includes('<FailedStackInstancesCount>0<'),
        reply,
      );
    await pause(POLL_MS);
  }
}

/** Deploys the same number of instances whatever the size of the sets, so that both are measured as finely. */
async function costIn(
  { client, cpuMs }: Server,
  name: string,
  size: number,
  preferences: Fields,
): Promise<Cost> {
  const cpuBefore = cpuMs();
  const elapsedMs = await timed(async () => {
    for (let at = 0; at < INSTANCES / size; at++) await deploySet(client, `${name}-${at}`, size, preferences);
  });
  return { elapsed: (elapsedMs * 1000) / INSTANCES, cpu: ((cpuMs() - cpuBefore) * 1000) / INSTANCES };
}

async function compare(server: Server, mode: string, preferences: Fields): Promise<Ratio[]> {
  // A cold compiler would weigh most on the small set, and flatter the ratio.
  await costIn(server, 'warm', 1000, preferences);
  const small: Cost[] = [];
  const large: Cost[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    small.push(await costIn(server, `small-${round}`, 100, preferences));
    large.push(await costIn(server, `large-${round}`, 1000, preferences));
  }
  return (['elapsed', 'cpu'] as const).map((figure) => ({
    what: `${mode}: ${figure === 'cpu' ? 'CPU' : figure} time, µs`,
    ours: median(large.map((cost) => cost[figure])),
    yardstick: median(small.map((cost) => cost[figure])),
  }));
}

export async function benchStackSets(): Promise<void> {
  const ratios: Ratio[] = [];
  for (const [mode, preferences] of Object.entries(MODES))
    ratios.push(...(await withFormwork([], (server) => compare(server, mode, preferences))));
  report('The cost of one stack instance: in a set of 1,000, in a set of 100, ratio', ratios);
}
