import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runFunctions } from '../support/functions.ts';
import { getAtt, ref } from '../support/templates.ts';
import { zip } from '../support/zip.ts';

const PATIENCE = { timeout: 50_000 };

/** Stands where the server would, and keeps what it is sent. One that holds requests answers only when told. */
async function listener({ holds = false } = {}) {
  const heard = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      heard.push({ path: request.url, body, answer: () => response.end() });
      if (!holds) response.end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}

const CALL_HOME = `exports.handler = () => new Promise((resolve) => {
  const request = require('http').request(process.env.AWS_ENDPOINT_URL, { method: 'PUT' }, () => resolve('done'));
  request.end(JSON.stringify({ pid: process.pid, folder: process.cwd() }));
});`;

test.each([
  ['async', 'exports.handler = async (event) => event.n * 2;', 42],
  ['callback', 'exports.handler = (event, _, back) => { setImmediate(() => back(null, event.n * 2)); };', 42],
  [
    'context.succeed',
    'exports.handler = (_, context) => { setInterval(() => {}, 9); context.succeed(42); };',
    42,
  ],
  ['silent', 'exports.handler = () => 42;', null],
])('a handler may be %s', async (_style, code, result) => {
  expect(await runFunctions().run(code, {}, { n: 21 })).toEqual({ result });
});

test("a function has its own variables and Lambda's, and none of the server's", async () => {
  vi.stubEnv('AWS_PROFILE', 'production');
  onTestFinished(() => void vi.unstubAllEnvs());
  const code =
    'exports.handler = async (_, context) => ({ env: process.env, context, folder: process.cwd() });';
  const Variables = { STAGE: 'test', AWS_ENDPOINT_URL: 'http://127.0.0.1:1' };
  const { run, logged } = runFunctions();

  const { result } = await run(code, { Environment: { Variables } });

  expect(result.env).toMatchObject({
    STAGE: 'test',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:4566',
    AWS_ACCESS_KEY_ID: '123456789012',
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  expect(result.env).not.toHaveProperty('AWS_PROFILE');
  expect(result.context.invokedFunctionArn).toBe('arn:aws:lambda:us-east-1:123456789012:function:worker');
  expect(existsSync(result.folder)).toBe(false);
  expect(logged).toEqual([]);
});

test('a function is found by its version and its alias, and only by those that exist', async () => {
  const { define, invoke, physicalIds } = runFunctions();
  const FunctionName = ref('Function');
  await define(
    'exports.handler = async (_, context) => context.functionVersion;',
    {},
    {
      Version: { Type: 'AWS::Lambda::Version', Properties: { FunctionName } },
      Alias: {
        Type: 'AWS::Lambda::Alias',
        Properties: { FunctionName, Name: 'live', FunctionVersion: getAtt('Version.Version') },
      },
    },
  );
  const { Version } = await physicalIds();

  expect(await invoke({}, Version)).toEqual({ result: Version.split(':').at(-1) });
  expect(await invoke({}, 'worker:live')).toEqual({ result: Version.split(':').at(-1) });
  expect(await invoke({}, 'worker:dead')).toEqual({
    error: 'Function not found: arn:aws:lambda:us-east-1:123456789012:function:worker:dead',
    cause: 'not-started',
  });
});

test("a zipped ES module imports from its layer and from the user's AWS SDK", async () => {
  const { define, invoke, stored } = runFunctions();
  const Content = await stored(
    zip({ 'nodejs/node_modules/greeting/index.js': 'exports.word = "hello";' }),
    'layer.zip',
  );
  const source = `import { word } from 'greeting';
    const { SSMClient } = await import('@aws-sdk/client-ssm');
    export const main = async () => [word, typeof SSMClient];`;
  const code = await stored(zip({ 'src/': '', 'src/app.mjs': source }));
  const Layer = { Type: 'AWS::Lambda::LayerVersion', Properties: { Content } };
  await define(code, { Handler: 'src/app.main', Layers: [ref('Layer')] }, { Layer });

  expect(await invoke()).toEqual({ result: ['hello', 'function'] });
});

test.each([
  ['a path that leaves its folder', zip({ '../outside.js': '' }), 'invalid relative path'],
  ['an absolute path', zip({ '/index.js': '' }), 'absolute path'],
  ['too much in it', zip({ 'index.js': '' }, { declaredSize: 2 ** 30 }), 'Unzipped size must be smaller'],
  ['more than it declares', zip({ 'index.js': 'x'.repeat(9999) }, { declaredSize: 9 }), 'too many bytes'],
  ['no directory', Buffer.from('not a zip'), 'Could not unzip s3://code/code.zip'],
])('a zip file with %s is refused', async (_what, archive, words) => {
  const { run, stored } = runFunctions();

  expect(await run(await stored(archive))).toEqual({
    error: expect.stringContaining(words),
    cause: 'not-started',
  });
});

test.each([
  ['exports.handler = async () => { throw new RangeError("too far"); };', {}, 'RangeError: too far'],
  ['exports.handler = () => { Promise.reject(new Error("stray")); };', {}, 'Error: stray'],
  ['exports.handler = (_, __, back) => back("refused");', {}, 'refused'],
  ['exports.handler = () => process.exit(3);', {}, 'exit status 3'],
  ['exports.other = () => {};', {}, 'index.handler is undefined or not exported'],
  ['require("@aws-sdk/client-imaginary");', {}, 'npm install @aws-sdk/client-imaginary'],
  [{ S3Bucket: 'code', S3Key: 'absent.zip' }, {}, 's3://code/absent.zip, which does not exist'],
  [{ S3Bucket: 'code', S3Key: 'a.jar' }, { Runtime: 'java21' }, 'The runtime java21 is not supported'],
])('a failure says why: %j', async (code, properties, words) => {
  expect((await runFunctions().run(code, properties)).error).toContain(words);
});

test("a failed function's output is logged without the values that it was given", async () => {
  const { run, logged } = runFunctions();
  const code = `exports.handler = async (event) => {
    console.log(JSON.stringify(event));
    throw new Error('cannot log in with ' + process.env.TOKEN);
  };`;
  const event = { RequestType: 'Create', ResourceProperties: { Password: 'quoted"secret' } };

  const { error } = await run(code, { Environment: { Variables: { TOKEN: 'hunter22' } } }, event);

  expect(error).toBe('Error: cannot log in with <Environment.TOKEN>');
  expect(logged.join()).toContain(
    '{"RequestType":"Create","ResourceProperties":{"Password":"<ResourceProperties.Password>"}}',
  );
  expect(logged.join()).not.toContain('hunter22');
});

test("a failed hook's output is logged without its resource's values or its payload's URL", async () => {
  const { run, logged } = runFunctions();
  const code = `exports.handler = async (event) => {
    console.log(JSON.stringify(event));
    throw new Error('crashed');
  };`;
  const targetModel = {
    resourceProperties: { Password: 'new-secret' },
    previousResourceProperties: { Password: 'old-secret' },
  };

  await run(code, {}, { requestData: { targetModel, payload: 'http://127.0.0.1/secret-token' } });

  expect(logged.join()).toContain('{"Password":"<targetModel.resourceProperties.Password>"}');
  expect(logged.join()).not.toContain('secret');
});

test('a busy function is ended at its time limit', async () => {
  const { define, invoke, clock } = runFunctions();
  await define('exports.handler = () => { for (;;); };', { Timeout: 2 });

  const invocation = invoke();
  await vi.waitUntil(() => clock.nextTimer === clock.now() + 2000, PATIENCE);
  clock.moveTo(clock.nextTimer);

  expect(await invocation).toEqual({ error: 'Task timed out after 2.00 seconds' });
});

test('sixteen functions run at once, and closing the runner ends them and those that wait', async () => {
  const { url, heard } = await listener({ holds: true });
  const { define, invoke, runner } = runFunctions(url);
  await define(CALL_HOME);

  const invocations = Array.from({ length: 18 }, () => invoke());
  await vi.waitUntil(() => heard.length === 16, PATIENCE);
  heard[0].answer();
  await vi.waitUntil(() => heard.length === 17, PATIENCE);
  await runner.close();

  const endings = await Promise.all(invocations);
  expect(endings.filter(({ cause }) => cause === 'interrupted')).toHaveLength(17);
  expect(heard).toHaveLength(17);
  for (const { pid, folder } of heard.map(({ body }) => JSON.parse(body))) {
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
    expect(existsSync(folder)).toBe(false);
  }
});

test.each([
  ['no port', '{ hostname: url.hostname, path: url.path, method: "PUT" }'],
  ['port 443', '{ hostname: url.hostname, port: 443, path: url.path, method: "PUT" }'],
  ['the whole URL', 'event.ResponseURL, { method: "PUT" }'],
])('an answer by https.request with %s reaches the server', async (_how, target) => {
  const { url, heard } = await listener();
  const code = `exports.handler = (event) => new Promise((resolve, reject) => {
    const url = require('url').parse(event.ResponseURL);
    require('https').request(${target}, (reply) => resolve(reply.statusCode)).on('error', reject).end('answer');
  });`;

  const invocation = await runFunctions(url).run(code, {}, { ResponseURL: `${url}/_formwork/responses/a/b` });

  expect(invocation).toEqual({ result: 200 });
  expect(heard).toMatchObject([{ path: '/_formwork/responses/a/b', body: 'answer' }]);
});
