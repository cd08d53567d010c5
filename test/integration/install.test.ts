import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';

const PROJECT = join(import.meta.dirname, '..', '..');

function run(cwd, command, ...args) {
  try {
    return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    if (error.code === 'ENOENT') throw new Error(`This test needs ${command}, which is not on the PATH.`);
    throw error;
  }
}

/** The last commit, so that packing cannot rebuild the dist/ that other tests are using. */
function clone() {
  const folder = temporaryFolder();
  run(folder, 'git', 'clone', '--quiet', PROJECT, '.');
  return folder;
}

function installed(specifier) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
  run(folder, 'npm', 'install', '--prefer-offline', specifier);
  return folder;
}

async function serve(folder) {
  const command = join(folder, 'node_modules', '.bin', 'formwork');
  const server = spawn(command, ['serve', '--port', '0', '--data-dir', join(folder, 'data')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const [line] = await once(createInterface(server.stdout), 'line');
  const endpoint = /^Formwork listening on (http:\/\/127\.0\.0\.1:\d+)$/.exec(line)[1];
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  return { server, endpoint, cfn: new CloudFormation({ endpoint, region: 'us-east-1', credentials }) };
}

async function expectToServeConsole(endpoint) {
  const html = await (await fetch(`${endpoint}/_formwork/`)).text();
  const script = await fetch(endpoint + /<script[^>]* src="([^"]+)"/.exec(html)[1]);
  expect(await script.text()).toContain('Deploy your first stack');
  const plan = await fetch(`${endpoint}/_formwork/console/query/planDraft`, {
    method: 'POST',
    headers: {
      authorization: 'AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/cloudformation/aws4_request',
    },
    body: JSON.stringify({ stack: 'orders', template: 'Resources: { Topic: { Type: AWS::SNS::Topic } }' }),
  });
  expect((await plan.json()).plan.verdict).toBe('destructive');
}

async function expectToDeployDurably(folder) {
  const TemplateBody = readFileSync(join(folder, 'node_modules/formwork/examples/order-queue.yaml'), 'utf8');
  const first = await serve(folder);
  await first.cfn.createStack({ StackName: 'orders', TemplateBody });
  first.server.kill('SIGKILL');
  await once(first.server, 'exit');

  const { server, endpoint, cfn } = await serve(folder);
  await expectToServeConsole(endpoint);
  expect((await cfn.describeStacks({ StackName: 'orders' })).Stacks[0].StackStatus).toBe('CREATE_COMPLETE');
  server.kill('SIGTERM');
  expect(await once(server, 'exit')).toEqual([0, null]);
}

test('installed from a packed tarball, it deploys a stack and exports its library', async () => {
  const source = clone();
  run(source, 'npm', 'ci', '--prefer-offline', '--ignore-scripts');
  const tarball = run(source, 'npm', 'pack', '--silent').trim().split('\n').at(-1);
  const folder = installed(join(source, tarball));

  await expectToDeployDurably(folder);
  const program = "console.log(Object.keys(await import('formwork')).join())";
  expect(run(folder, 'node', '--input-type=module', '--eval', program).trim()).toBe(
    'plan,rehearse,startServer',
  );
  const examples = ['database', 'encrypted'].map(
    (name) => `node_modules/formwork/examples/payments-${name}.yaml`,
  );
  const formwork = (...args) => run(folder, join(folder, 'node_modules', '.bin', 'formwork'), ...args);
  expect(formwork('plan', ...examples, '--allow', 'PaymentsDb')).toContain('1 to replace');
  expect(formwork('lint', examples[0])).toContain('in 1 template');
  expect(formwork('rehearse', examples[0], examples[0])).toMatch(/no.changes/i);
  const cluster = ['--database', 'postgres://127.0.0.1:1/formwork', '--temporal', '127.0.0.1:1'];
  expect(() => formwork('serve', ...cluster)).toThrow(/npm install @temporalio\/activity@\d/);
});

test('installed from a git URL, it deploys a stack', async () => {
  await expectToDeployDurably(installed(`git+${pathToFileURL(clone())}`));
});
