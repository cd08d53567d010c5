import { expect, onTestFinished, test, vi } from 'vitest';
import { chooseTarget } from '../../src/cli/client/target.ts';
import { startServer } from '../../src/index.ts';
import { queue, template } from '../support/templates.ts';
import { shell } from './shell.ts';

vi.setConfig({ testTimeout: 60_000 });

const PARENT = template({
  Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'child.json' } },
});

/** A shell whose `AWS_ENDPOINT_URL` names one server, and a second server that may use it as its cloud. */
async function twoServers({ isOutside }) {
  const cloud = await shell();
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
  const options = isOutside ? { cloud: cloud.url, cloudControlOnly: true } : {};
  const server = await startServer({ port: 0, memory: true, ...options });
  onTestFinished(() => server.close());
  vi.stubEnv('AWS_ENDPOINT_URL_CLOUDFORMATION', server.url);
  cloud.file('child.json', template({ Jobs: queue() }));
  const buckets = async () => (await (await cloud.client.s3()).listBuckets({})).Buckets ?? [];
  return { deploy: cloud.deploy, buckets };
}

test('a nested template goes to the outside cloud that the server deploys to', async () => {
  const { deploy, buckets } = await twoServers({ isOutside: true });

  expect(await deploy(PARENT)).toMatchObject({ status: 0, err: '' });
  expect(await buckets()).toHaveLength(1);
});

test('it goes to the server if that has a cloud of its own', async () => {
  const { deploy, buckets } = await twoServers({ isOutside: false });

  expect(await deploy(PARENT)).toMatchObject({ status: 0, err: '' });
  expect(await buckets()).toEqual([]);
});

test('if the outside cloud is not named, the error says how to name it', async () => {
  const { deploy } = await twoServers({ isOutside: true });
  vi.stubEnv('AWS_ENDPOINT_URL', undefined);

  expect(await deploy(PARENT)).toMatchObject({
    status: 1,
    err: expect.stringContaining('Name it in AWS_ENDPOINT_URL,'),
  });
});

test('AWS is never taken for that cloud without --aws', () => {
  const env = { AWS_ENDPOINT_URL: 'https://s3.amazonaws.com' };
  const target = chooseTarget({ endpointUrl: 'http://127.0.0.1:1' }, { env, profiles: new Map() });

  expect(target.otherEndpoint).toBeUndefined();
});

test('a function whose code is a local path fails with the way out', async () => {
  const { deploy } = await shell();
  const Properties = { Code: './handler', Role: 'arn:aws:iam::123456789012:role/run' };

  const result = await deploy(template({ Handler: { Type: 'AWS::Lambda::Function', Properties } }));

  expect(result).toMatchObject({ status: 3, out: expect.stringContaining('aws cloudformation package') });
});
