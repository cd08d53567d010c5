import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { join } from 'node:path';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, test, vi } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { keysFile, serve, WRITER } from '../support/server.ts';
import { parameter, template } from '../support/templates.ts';
import { CLI, serveProcess } from './support/serve-process.ts';

const PATIENCE_MS = 120_000;

async function start(options, settings = {}) {
  const { child, endpoint } = await serveProcess(options, { stderr: 'ignore' });
  const cfn = new CloudFormation({
    endpoint,
    region: 'us-east-1',
    credentials: { ...WRITER },
    maxAttempts: 1,
    ...settings,
  });
  const statusOf = async () => (await cfn.describeStacks({ StackName: 'app' })).Stacks[0].StackStatus;
  return { child, endpoint, cfn, statusOf };
}

function chain(value) {
  const note = (at) => [
    `Note${at}`,
    parameter(value, undefined, at > 0 ? { DependsOn: `Note${at - 1}` } : {}),
  ];
  const resources = Object.fromEntries(Array.from({ length: 20 }, (_, at) => note(at)));
  return { StackName: 'app', TemplateBody: JSON.stringify(template(resources)) };
}

test('a server with keys serves HTTPS, is backed up as it runs, and ends cleanly on SIGTERM', async () => {
  const folder = temporaryFolder();
  const [cert, key, data, copy] = ['cert.pem', 'key.pem', 'data', 'copy'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
  const { child, endpoint, cfn } = await start(
    ['--data-dir', data, '--access-keys', keysFile(), '--tls-cert', cert, '--tls-key', key, '--pace', '100'],
    { requestHandler: { httpsAgent: new Agent({ ca: readFileSync(cert) }) } },
  );
  expect(endpoint).toMatch(/^https:/);
  await cfn.createStack(chain('first'));

  execFileSync(process.execPath, [CLI, 'backup', copy, '--data-dir', data]);
  child.kill('SIGTERM');

  expect(await once(child, 'exit')).toEqual([0, null]);
  for (const dataDir of [copy, data]) {
    const { statusOf } = await serve({ dataDir });
    await vi.waitFor(async () => expect(await statusOf()).toBe('CREATE_COMPLETE'), PATIENCE_MS);
  }
  await expect(serve({ tlsCert: key, tlsKey: cert })).rejects.toThrow('HTTPS cannot be served');
});

// Linux can forbid a running process to make its files larger, so that the writes themselves fail.
test.runIf(process.platform === 'linux')(
  'an update goes on by itself after the system has refused writes',
  async () => {
    const { child, endpoint, cfn, statusOf } = await start([
      '--data-dir',
      temporaryFolder(),
      '--pace',
      '200',
    ]);
    const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(child.pid), `--fsize=${bytes}:`]);
    const health = async () => (await fetch(`${endpoint}/_formwork/health`)).status;
    const until = (read, value) => vi.waitFor(async () => expect(await read()).toBe(value), PATIENCE_MS);
    await cfn.createStack(chain('first'));
    await until(statusOf, 'CREATE_COMPLETE');
    await cfn.updateStack(chain('second'));

    limitFiles(1);
    await until(health, 503);

    expect(await statusOf()).toBe('UPDATE_IN_PROGRESS');
    await expect(cfn.cancelUpdateStack({ StackName: 'app' })).rejects.toThrow('could not be written');
    limitFiles('unlimited');
    await until(statusOf, 'UPDATE_COMPLETE');
    expect(await health()).toBe(200);
  },
);
