import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { checkOptions } from '../../src/cli/server/options.ts';
import { openOutside } from '../../src/cli/server/outside.ts';
import { providerFor } from '../../src/cli/server/providers.ts';
import { temporaryFolder } from '../support/folder.ts';
import { serve } from '../support/server.ts';

const TemplateBody = JSON.stringify({ Resources: { Topic: { Type: 'AWS::SNS::Topic' } } });

beforeEach(() => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', '555555555555');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
});
afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ cloud: 'aws' }, 'needs --access-keys'],
  [{ cloud: 'https://cloud.example' }, 'needs --access-keys'],
  [{ cloud: 'gcp' }, 'must be simulated, aws, or'],
  [{ cloud: 'http://127.0.0.1:5000/path' }, 'must be simulated, aws, or'],
  [{ cloudControlOnly: true }, 'needs --cloud aws'],
  [{ cloud: 'http://127.0.0.1:5000', runFunctions: true }, 'is for the simulated cloud'],
  [{ cloud: 'http://127.0.0.1:5000', pace: 5 }, 'is for the simulated cloud'],
])('%o is refused', (options, words) => {
  expect(() => checkOptions(options)).toThrow(words);
});

test('a data folder serves only the cloud that it was made for', async () => {
  const [one, other] = [(await serve()).server.url, (await serve()).server.url];
  for (const [cloud, again, refused] of [
    ['simulated', undefined, [one]],
    [one, `${one}/`, ['simulated', other]],
  ]) {
    const dataDir = temporaryFolder();
    await (await serve({ dataDir, cloud })).server.close();
    for (const wrong of refused)
      await expect(serve({ dataDir, cloud: wrong })).rejects.toThrow(`was made for --cloud ${cloud}`);
    await serve({ dataDir, cloud: again });
  }
});

test("stacks are in the credentials' account, and a request for another is refused", async () => {
  const { cfn, client } = await serve({ cloud: (await serve()).server.url, cloudControlOnly: true });
  const { StackId } = await cfn.createStack({ StackName: 'app', TemplateBody });
  expect(StackId).toContain(':555555555555:stack/app/');
  const stranger = client(CloudFormation, { accessKeyId: '777777777777', secretAccessKey: 'test' });
  await expect(stranger.listStacks({})).rejects.toThrow('deploys to account 555555555555');
});

test('the simulated services do not answer in place of the outside cloud', async () => {
  const { client } = await serve({ cloud: (await serve()).server.url });
  const advice = 'AWS_ENDPOINT_URL_CLOUDFORMATION';
  await expect(client(S3).createBucket({ Bucket: 'uploads' })).rejects.toThrow(advice);
  await expect(client(SSM).getParameter({ Name: 'a' })).rejects.toThrow(advice);
});

test.each(['Custom::Seed', 'AWS::CloudFormation::WaitConditionHandle'])(
  '%s fails at once where the cloud could not answer',
  async (type) => {
    const unreachableWith = (publicUrl) =>
      openOutside({ publicUrl }, undefined, { cloud: 'https://cloud.example' }, () => undefined).unreachable;
    expect(unreachableWith('https://formwork.example')).toBeUndefined();
    const cloud = { embedded: false, provider: {} };
    const provider = providerFor({ cloud, unreachable: unreachableWith('http://localhost:4566') }, {});
    expect((await provider.create({ type, properties: {} })).message).toContain('--public-url');
  },
);
