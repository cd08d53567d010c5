import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../src/cli/server/start.ts';
import { startDriftSchedule } from '../../src/features/drift/schedule.ts';
import { webhookAt } from '../../src/providers/webhook.ts';
import { serve } from '../support/server.ts';
import { bodyOf, simulate } from '../support/simulate.ts';
import { gate, parameter, template } from '../support/templates.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

async function scheduled(names, answer = () => undefined) {
  const [posts, incidents] = [[], []];
  const webhook = async (payload) => answer(posts.push(payload));
  const report = (incident, message) => incidents.push({ incident, message });
  const world = simulate({ parts: { driftSchedule: { everyMs: HOUR, webhook }, report } });
  for (const StackName of names)
    await world.deploy(template({ Setting: parameter('declared', `/${StackName}`) }), { StackName });
  const startedAt = world.clock.now();
  const start = async () => {
    await world.restart();
    await startDriftSchedule(world.backend, HOUR);
    await world.rest();
  };
  await start();
  return {
    world,
    posts,
    start,
    count: (kind) => incidents.filter(({ incident }) => incident === kind).length,
    edit: (name, Value) =>
      world.call('ssm', 'PutParameter', { Name: `/${name}`, Type: 'String', Value, Overwrite: true }),
    checks: async () =>
      (await world.store.find('driftDetections', {})).map(
        ({ stackId, at }) => `${stackId.split('/')[1]} ${(at - startedAt) / MINUTE}`,
      ),
  };
}

test('checks are spread over the period, and a restart neither repeats nor bunches them', async () => {
  const { world, checks, start } = await scheduled(['a', 'b', 'c', 'd']);
  await world.advance(20 * MINUTE);
  await start();
  await world.advance(45 * MINUTE);
  expect(await checks()).toEqual(['a 0', 'b 15', 'c 30', 'd 45', 'a 60']);

  await world.backend.runtime.stop();
  world.clock.moveTo(world.clock.now() + 935 * MINUTE);
  await start();
  await world.advance(20 * MINUTE);
  expect((await checks()).slice(5)).toEqual(['b 1000', 'c 1015']);
});

test('a busy stack is passed over, and history is bounded', async () => {
  const { world, checks } = await scheduled(['quiet']);
  await world.deploy(template({ Gate: gate({ Timeout: 'PT12H' }) }), { StackName: 'busy' });
  await world.advance(3 * HOUR);
  expect((await checks()).filter((line) => line.startsWith('busy'))).toEqual([]);
  await world.advance(110 * HOUR);
  expect(await checks()).toHaveLength(100);
});

test('each change is posted once, without values, even if a check by hand saw it first', async () => {
  const { world, posts, edit, count } = await scheduled(['app']);
  await edit('app', 'hand-made');
  await world.api.DetectStackDrift({ StackName: 'app' });
  await world.advance(3 * HOUR);
  expect(await world.store.count('driftWatches', { status: 'DRIFTED' })).toBe(1);
  await edit('app', 'declared');
  await world.advance(HOUR);

  expect(posts).toMatchObject([
    {
      stackName: 'app',
      previousStatus: 'IN_SYNC',
      status: 'DRIFTED',
      resources: [{ logicalId: 'Setting', status: 'MODIFIED' }],
    },
    { previousStatus: 'DRIFTED', status: 'IN_SYNC', resources: [] },
  ]);
  expect(JSON.stringify(posts)).not.toMatch(/hand-made|declared/);
  expect(count('drift-change')).toBe(2);
});

test.each([
  [true, 5],
  [false, 1],
])('a failure that may pass (%s) is tried %i times, across a restart', async (mayPass, attempts) => {
  const { world, posts, edit, count, start } = await scheduled(['app'], () => ({ problem: 'no', mayPass }));
  await edit('app', 'hand-made');
  await world.advance(HOUR);
  await start();
  await world.advance(2 * HOUR);
  expect([posts.length, count('webhook-failure')]).toEqual([attempts, attempts]);
  expect(await world.store.count('jobs', { unfinished: 'yes' })).toBe(1);
});

async function receiver(respond) {
  const bodies = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => respond(response, bodies.push(JSON.parse(body))));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { bodies, url: `http://127.0.0.1:${server.address().port}/secret-path` };
}

test.each([
  [204, undefined],
  [307, { problem: 'it answered 307, and redirects are not followed', mayPass: false }],
  [404, { problem: 'it answered 404', mayPass: false }],
  [503, { problem: 'it answered 503', mayPass: true }],
])('a webhook that answers %i', async (status, failure) => {
  const { bodies, url } = await receiver((response) =>
    response.writeHead(status, { location: '/moved' }).end(),
  );
  expect(await webhookAt(url)({ a: 1 }, new AbortController().signal)).toEqual(failure);
  expect(bodies).toEqual([{ a: 1 }]);
});

test('a webhook that never answers is given up on', async () => {
  const { url } = await receiver(() => undefined);
  expect(await webhookAt(url, 20)({}, new AbortController().signal)).toMatchObject({
    problem: 'it did not answer in 20 ms',
  });
});

test('a server posts, counts and logs, and its log never has the URL', async () => {
  const { SSM } = await import('@aws-sdk/client-ssm');
  const { bodies, url } = await receiver((response) => response.writeHead(400).end());
  const { cfn, client, server, logged, statusOf } = await serve({ driftEvery: '1s', driftWebhook: url });
  await cfn.createStack({
    StackName: 'app',
    TemplateBody: bodyOf(template({ Setting: parameter('declared', '/app') })),
  });
  await statusOf();
  await client(SSM).putParameter({ Name: '/app', Value: 'hand-made', Overwrite: true });

  await vi.waitFor(() => expect(logged.join()).toContain('did not reach the webhook'), { timeout: 20_000 });
  expect(bodies).toMatchObject([{ status: 'DRIFTED' }]);
  expect(logged.join()).not.toContain('secret-path');
  const metrics = await (await fetch(`${server.url}/_formwork/metrics`)).text();
  for (const name of ['stacks_drifted', 'drift_changes_total', 'drift_webhook_failures_total'])
    expect(metrics).toContain(`\nformwork_${name} 1\n`);
});

test.each([
  [{ driftEvery: '6' }, '--drift-every must be'],
  [{ driftEvery: '0s' }, '--drift-every must be'],
  [{ driftWebhook: 'http://127.0.0.1/hook' }, 'needs --drift-every'],
  [{ driftEvery: '1h', driftWebhook: 'hook' }, 'must be an http or https URL'],
])('%j is refused', async (options, message) => {
  await expect(startServer({ port: 0, memory: true, ...options })).rejects.toThrow(message);
});
