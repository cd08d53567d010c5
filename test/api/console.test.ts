import { PassThrough } from 'node:stream';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, test } from 'vitest';
import { Watchers } from '../../src/api/console/watchers.ts';
import { keysFile, READER, serve, WRITER } from '../support/server.ts';
import { queue, template } from '../support/templates.ts';

const TemplateBody = JSON.stringify(template({ Jobs: queue() }));
const authorization = 'AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/cloudformation/aws4_request';
const PLACE = { account: '123456789012', region: 'us-east-1' };

function call(server, route, input = {}, headers = { authorization }) {
  return fetch(`${server.url}/_formwork/console/${route}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(input),
  });
}

async function* noticesIn({ body }) {
  let text = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const lines = (text + chunk).split('\n');
    text = lines.pop();
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

test('a call needs an Authorization header, and no foreign origin', async () => {
  const { server } = await serve();
  for (const route of ['query/stacks', 'changes', 'cloudformation/DeleteStack']) {
    expect((await call(server, route, {}, {})).status).toBe(403);
    expect((await call(server, route, {}, { authorization, origin: 'http://other.localhost' })).status).toBe(
      403,
    );
  }
  expect(await (await call(server, 'query/stacks')).json()).toEqual({ rows: [] });
});

test.each([
  ['query/stack', { stack: 7 }, 400, 'stack must be a string'],
  ['query/stacks', { after: 'x' }, 400, 'whole number'],
  ['query/stacks', [], 400, 'JSON object'],
  ['query/constructor', {}, 404, 'no route'],
  ['cloudformation/CreateStack', { TemplateBody }, 400, 'Member must not be null'],
  ['cloudformation/Explode', {}, 400, 'Could not find operation'],
])('%s refuses %j', async (route, input, status, words) => {
  const response = await call((await serve()).server, route, input);

  expect([response.status, (await response.json()).message]).toEqual([
    status,
    expect.stringContaining(words),
  ]);
});

test('only what was built is served as a file', async () => {
  const { server } = await serve();
  for (const name of ['..%2F..%2Fcli.js', 'missing.js', '.js'])
    expect((await fetch(`${server.url}/_formwork/assets/${name}`)).status).toBe(404);
});

test('with access keys a call must be signed, and a read key cannot write', async () => {
  const { server, signed } = await serve({ accessKeys: keysFile() });
  const post = async (route, credentials) =>
    (await fetch(await signed(`/_formwork/console/${route}`, { method: 'POST', credentials }))).status;

  expect((await (await call(server, 'query/stacks')).json()).code).toBe('IncompleteSignature');
  expect(await post('query/stacks', { ...READER, secretAccessKey: 'wrong' })).toBe(403);
  expect(await post('cloudformation/ListStacks', READER)).toBe(200);
  expect(await post('cloudformation/DeleteStack', READER)).toBe(403);
  expect(await post('cloudformation/DeleteStack', WRITER)).toBe(400);
});

test("changes are pushed for the watcher's own place, and a watcher does not hold up a shutdown", async () => {
  const { server, cfn, client } = await serve();
  const notices = noticesIn(await call(server, 'changes'));
  expect((await notices.next()).value.everything).toBe(true);

  await client(CloudFormation, WRITER, { region: 'eu-west-1' }).createStack({
    StackName: 'far',
    TemplateBody,
  });
  const { StackId } = await cfn.createStack({ StackName: 'near', TemplateBody });
  let named = [];
  while (named.length === 0) named = (await notices.next()).value.stackIds;

  expect(named).toEqual([StackId]);
  expect(await (await fetch(`${server.url}/_formwork/metrics`)).text()).toContain(
    'formwork_requests_in_flight 1\n',
  );
  await fetch(`${server.url}/_formwork/reset`, { method: 'POST' });
  while (!(await notices.next()).value.everything);
  await server.close();
  await expect(notices.next()).rejects.toThrow();
});

test('a watcher that does not read is owed one notice, however much happens', async () => {
  const listeners = new Set();
  const feed = {
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  const out = new PassThrough({ highWaterMark: 1, encoding: 'utf8' });
  const leave = new Watchers(feed).replyTo(PLACE).stream(out);
  for (let count = 0; count < 1000; count++) {
    const stackIds = [`arn:aws:cloudformation:us-east-1:123456789012:stack/app${count}/id`];
    for (const listener of listeners) listener({ stackIds, tables: ['stacks'] });
  }

  let text = '';
  out.on('data', (chunk) => (text += chunk));

  await expect.poll(() => text).toBe('{"stackIds":[],"tables":[],"everything":true}\n'.repeat(2));
  leave();
  expect(listeners.size).toBe(0);
});

test.each(['/', '/_formwork'])('a browser that opens %s is sent to the console', async (path) => {
  const { server } = await serve();
  const open = (accept) => fetch(server.url + path, { headers: { accept }, redirect: 'manual' });

  const reply = await open('text/html,*/*');

  expect([reply.status, reply.headers.get('location')]).toEqual([302, '/_formwork/']);
  expect((await open('*/*')).status).toBe(403);
});
