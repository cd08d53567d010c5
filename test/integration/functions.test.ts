import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { SSM } from '@aws-sdk/client-ssm';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../src/cli/server/start.ts';
import { lambda, runFunctions } from '../support/functions.ts';
import { getAtt, ref, template } from '../support/templates.ts';
import { zip } from '../support/zip.ts';

const PATIENCE = { timeout: 120_000 };
const PYTHON = { Runtime: 'python3.12' };

beforeAll(() => {
  if (spawnSync('python3', ['--version']).status !== 0)
    throw new Error('These tests need python3 on the PATH.');
});

function clientsOf(endpoint) {
  const settings = {
    endpoint,
    region: 'eu-west-1',
    credentials: { accessKeyId: '222222222222', secretAccessKey: 'test' },
  };
  const stacks = new CloudFormation(settings);
  const describe = async () => (await stacks.describeStacks({ StackName: 'app' })).Stacks[0];
  return {
    ssm: new SSM(settings),

    create(Function, properties = {}) {
      const Sign = {
        Type: 'Custom::Sign',
        Properties: { ServiceToken: getAtt('Function.Arn'), ...properties },
      };
      const body = template({ Function, Sign }, { Outputs: { Id: { Value: ref('Sign') } } });
      return stacks.createStack({ StackName: 'app', TemplateBody: JSON.stringify(body) });
    },

    async settled() {
      await vi.waitUntil(async () => !(await describe()).StackStatus.endsWith('IN_PROGRESS'), PATIENCE);
      return describe();
    },
  };
}

async function serve(options = { memory: true }) {
  const server = await startServer({ port: 0, runFunctions: true, ...options });
  onTestFinished(() => server.close());
  return clientsOf(server.url);
}

const BY_CFNRESPONSE = `
import cfnresponse
def handler(event, context):
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {}, physicalResourceId="made")
`;

const BY_HTTPS = `
import http.client, json, urllib.parse
def handler(event, context):
    url = urllib.parse.urlsplit(event["ResponseURL"])
    connection = http.client.HTTPSConnection(url.netloc)
    connection.request("PUT", url.path, json.dumps({**event, "Status": "SUCCESS", "PhysicalResourceId": "made"}))
    connection.getresponse()
`;

test.each([
  ['cfnresponse', BY_CFNRESPONSE],
  ['HTTPSConnection', BY_HTTPS],
])('a Python function answers by %s', async (_how, code) => {
  const { create, settled } = await serve();

  await create(lambda(code, PYTHON));

  expect((await settled()).Outputs).toMatchObject([{ OutputValue: 'made' }]);
});

test('zipped Python code has its layer and a context, and its exception is its error', async () => {
  const { define, invoke, stored } = runFunctions();
  const Content = await stored(zip({ 'python/sums.py': 'def share(n): return 12 // n' }), 'layer.zip');
  const source =
    'import sums\ndef main(event, context): return [context.function_name, sums.share(event["n"])]';
  const code = await stored(zip({ 'app/entry.py': source }));
  const Layer = { Type: 'AWS::Lambda::LayerVersion', Properties: { Content } };
  await define(code, { ...PYTHON, Handler: 'app/entry.main', Layers: [ref('Layer')] }, { Layer });

  expect(await invoke({ n: 4 })).toEqual({ result: ['worker', 3] });
  expect((await invoke({ n: 0 })).error).toMatch(/^ZeroDivisionError/);
});

test("a function's AWS client reaches the stack's account and region on this server", async () => {
  const { create, settled, ssm } = await serve();
  const code = `const { SSM } = require('@aws-sdk/client-ssm');
    exports.handler = async (event, context) => {
      await new SSM().putParameter({ Name: '/made', Type: 'String', Value: 'by a function' });
      await require('cfn-response').send(event, context, 'SUCCESS');
    };`;

  await create(lambda(code));

  expect((await settled()).StackStatus).toBe('CREATE_COMPLETE');
  expect((await ssm.getParameter({ Name: '/made' })).Parameter.Value).toBe('by a function');
});

/** Each notes its folder and spins the first time, and answers the second. */
const SPINNERS = {
  'nodejs22.x': `const fs = require('fs');
exports.handler = (event, context) => {
  const { Note } = event.ResourceProperties;
  if (fs.existsSync(Note)) return require('cfn-response').send(event, context, 'SUCCESS', {}, 'made');
  fs.writeFileSync(Note, process.cwd());
  for (;;);
};`,
  'python3.12': `
import cfnresponse, os, pathlib
def handler(event, context):
    note = pathlib.Path(event["ResourceProperties"]["Note"])
    if note.exists():
        return cfnresponse.send(event, context, "SUCCESS", {}, "made")
    note.write_text(os.getcwd())
    while True:
        pass
`,
};

test.each(Object.keys(SPINNERS))(
  'a %s function dies with a killed server, and the next server asks again',
  async (Runtime) => {
    const folder = mkdtempSync(join(tmpdir(), 'formwork-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const [dataDir, Note] = [join(folder, 'data'), join(folder, 'note')];
    const command = ['--import', 'tsx', 'src/cli/main.ts', 'serve', '--port', '0', '--run-functions'];
    const first = spawn(process.execPath, [...command, '--data-dir', dataDir]);
    onTestFinished(() => void first.kill('SIGKILL'));
    const [url] = /http:\S+/.exec(String(await once(first.stdout, 'data')));
    await clientsOf(url).create(lambda(SPINNERS[Runtime], { Runtime }), { Note });
    const workspace = await vi.waitUntil(() => existsSync(Note) && readFileSync(Note, 'utf8'), PATIENCE);

    first.kill('SIGKILL');

    await vi.waitUntil(() => !existsSync(workspace), PATIENCE);
    expect((await (await serve({ dataDir })).settled()).Outputs).toMatchObject([{ OutputValue: 'made' }]);
  },
);
