import { CloudControl, paginateListResources } from '@aws-sdk/client-cloudcontrol';
import { CloudFormation, paginateDescribeStackEvents } from '@aws-sdk/client-cloudformation';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startFormwork, startTemporal } from '../../../scripts/cluster/services.ts';
import { gate, parameter, template } from '../../support/templates.ts';
import { CHAIN_LENGTH, clientOf, Load } from './load.ts';
import { sql, usePostgres } from './postgres.ts';
import { wireTo } from './wire.ts';

const PATIENCE = { timeout: 90_000, interval: 200 };
/** So many that each server is all but sure to be driving some. */
const USERS = 20;

const postgres = usePostgres();

async function startCluster(count, ...options) {
  const [database, temporal] = await Promise.all([postgres.newDatabase(), startTemporal()]);
  onTestFinished(() => temporal.service.stop('SIGKILL'));
  const start = async (url = database) => {
    const server = await startFormwork(['--database', url, '--temporal', temporal.address, ...options]);
    onTestFinished(() => server.service.stop('SIGKILL'));
    return server;
  };
  return {
    database,
    temporal,
    start,
    servers: await Promise.all(Array.from({ length: count }, () => start())),
  };
}

async function all(pages, member) {
  const items = [];
  for await (const page of pages) items.push(...page[member]);
  return items;
}

async function expectEachDoneOnce(server, load) {
  const [cfn, cloud] = [clientOf(CloudFormation, server), clientOf(CloudControl, server)];
  const held = [];
  for (const [StackName, { acknowledged }] of load.stacks) {
    const events = await all(paginateDescribeStackEvents({ client: cfn }, { StackName }), 'StackEvents');
    const ended = events.filter(({ ResourceStatus }) => /^(CREATE|UPDATE)_COMPLETE$/.test(ResourceStatus));
    const endsOf = (logicalId) =>
      ended
        .filter((event) => event.LogicalResourceId === logicalId)
        .map(({ OperationId }) => OperationId)
        .toReversed();
    for (const logicalId of [StackName, 'Link0', `Link${CHAIN_LENGTH}`])
      expect(endsOf(logicalId)).toEqual(acknowledged);
    held.push(
      ...(await cfn.describeStackResources({ StackName })).StackResources.map(
        (each) => each.PhysicalResourceId,
      ),
    );
  }
  const live = [];
  for (const TypeName of ['AWS::SQS::Queue', 'AWS::SSM::Parameter'])
    live.push(...(await all(paginateListResources({ client: cloud }, { TypeName }), 'ResourceDescriptions')));
  expect(new Set(live.map(({ Identifier }) => Identifier))).toEqual(new Set(held));
}

test('under load, three servers outlive a pause, a kill, and crashes of PostgreSQL and Temporal', async () => {
  const { database, temporal, servers } = await startCluster(3, '--pace', '400');
  const [paused, killed, steady] = servers;
  const load = new Load(servers, USERS);
  onTestFinished(() => void load.stop());
  await load.progress();

  load.servers = [killed, steady];
  paused.service.signal('SIGSTOP');
  await load.progress();
  paused.service.signal('SIGCONT');
  load.servers = servers;

  await killed.service.stop('SIGKILL');
  await load.progress();

  await postgres.service.stop('SIGQUIT');
  await vi.waitFor(() => expect(load.refusals).toContain('PostgreSQL'), PATIENCE);
  await postgres.service.start();
  await load.progress();

  // It comes back without its memory, which is the worst that it can do.
  await temporal.service.stop('SIGKILL');
  await vi.waitFor(() => expect(load.refusals).toContain('Temporal'), PATIENCE);
  await temporal.service.start();
  await load.progress();

  await load.stop();
  await expectEachDoneOnce(paused, load);
  await vi.waitFor(async () => expect(await sql(database, 'SELECT id FROM work')).toEqual([]), PATIENCE);
  for (const { service } of servers) expect(service.output).not.toContain('Stopped work');
});

test('a server that is cut off from PostgreSQL alone gives its work up to one that is not', async () => {
  const { database, start } = await startCluster(0, '--pace', '1000');
  const wire = await wireTo(database);
  const cutOff = clientOf(CloudFormation, await start(wire.url));
  const links = Array.from({ length: 15 }, (_, at) => [
    `Link${at}`,
    parameter('x', undefined, at === 0 ? {} : { DependsOn: `Link${at - 1}` }),
  ]);
  const StackName = 'app';
  await cutOff.createStack({ StackName, TemplateBody: JSON.stringify(template(Object.fromEntries(links))) });
  await vi.waitFor(() => cutOff.describeStackResource({ StackName, LogicalResourceId: 'Link0' }), PATIENCE);

  wire.cut();
  const other = clientOf(CloudFormation, await start());

  await vi.waitFor(async () => {
    expect((await other.describeStacks({ StackName })).Stacks[0].StackStatus).toBe('CREATE_COMPLETE');
  }, PATIENCE);
});

test("a wait is Temporal's to keep: its timer fires, and its signal arrives, after its server has gone", async () => {
  const { start, servers } = await startCluster(1);
  const before = clientOf(CloudFormation, servers[0]);
  const statusOf = async (cfn, StackName) => (await cfn.describeStacks({ StackName })).Stacks[0].StackStatus;
  const next = await start();
  for (const [StackName, Timeout] of [
    ['signalled', 'PT1H'],
    ['timed', 'PT8S'],
  ]) {
    await before.createStack({
      StackName,
      TemplateBody: JSON.stringify(template({ Gate: gate({ Timeout }) })),
    });
    await vi.waitFor(() => before.describeStackResource({ StackName, LogicalResourceId: 'Gate' }), PATIENCE);
  }

  await servers[0].service.stop('SIGTERM');
  const after = clientOf(CloudFormation, next);
  await after.signalResource({
    StackName: 'signalled',
    LogicalResourceId: 'Gate',
    UniqueId: '1',
    Status: 'SUCCESS',
  });

  await vi.waitFor(async () => expect(await statusOf(after, 'signalled')).toBe('CREATE_COMPLETE'), PATIENCE);
  await vi.waitFor(async () => expect(await statusOf(after, 'timed')).toBe('ROLLBACK_COMPLETE'), PATIENCE);
});
