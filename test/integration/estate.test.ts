import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { IAM } from '@aws-sdk/client-iam';
import { S3 } from '@aws-sdk/client-s3';
import { SQS } from '@aws-sdk/client-sqs';
import { SSM } from '@aws-sdk/client-ssm';
import { expect, test, vi } from 'vitest';
import { shell } from '../cli/shell.ts';
import { temporaryFolder } from '../support/folder.ts';
import { motoServer } from '../support/moto.ts';
import { KEYS } from '../support/outside.ts';
import { getAtt, parameter, queue, ref, template } from '../support/templates.ts';
import { serveProcess } from './support/serve-process.ts';

const PATIENCE = { timeout: 120_000, interval: 50 };
const moto = motoServer();

const clientAt = (Client, endpoint) =>
  new Client({ endpoint, region: 'us-east-1', credentials: { ...KEYS }, forcePathStyle: true });
const definitionsOf = (templates) =>
  Object.entries(templates).map(([StackName, each]) => ({
    StackName,
    TemplateBody: JSON.stringify(template(each)),
  }));

async function start(dataDir, pace) {
  const { endpoint, end: kill } = await serveProcess(['--data-dir', dataDir, '--pace', String(pace)]);
  return { kill, cfn: clientAt(CloudFormation, endpoint), control: clientAt(CloudControl, endpoint) };
}

test('a refactor whose server is killed finishes, and every resource has one owner', async () => {
  const dataDir = temporaryFolder();
  const buckets = Object.fromEntries(
    Array.from({ length: 30 }, (_, at) => [`Files${at}`, { Type: 'AWS::S3::Bucket' }]),
  );
  const keep = { Keep: parameter('keep') };
  let server = await start(dataDir, 0);
  await server.cfn.createStack(definitionsOf({ app: { ...keep, ...buckets } })[0]);
  await expect
    .poll(async () => (await server.cfn.describeStacks({})).Stacks[0].StackStatus, PATIENCE)
    .toBe('CREATE_COMPLETE');
  const refactor = await server.cfn.createStackRefactor({
    StackDefinitions: definitionsOf({ app: keep, data: buckets }),
    EnableStackCreation: true,
  });
  const statusOf = async () => (await server.cfn.describeStackRefactor(refactor)).ExecutionStatus;
  const ownersInTags = async () =>
    (await server.control.listResources({ TypeName: 'AWS::S3::Bucket' })).ResourceDescriptions.map(
      ({ Properties }) => JSON.parse(Properties).Tags.find(({ Key }) => Key.endsWith('stack-name')).Value,
    );
  await server.kill();

  // Buckets are retagged 25 at a time, so the kill comes between two batches.
  server = await start(dataDir, 3000);
  await server.cfn.executeStackRefactor(refactor);
  await expect.poll(ownersInTags, PATIENCE).toContain('data');
  await server.kill();
  server = await start(dataDir, 0);

  await expect.poll(statusOf, PATIENCE).toBe('EXECUTE_COMPLETE');
  const countIn = async (StackName) =>
    (await server.cfn.describeStackResources({ StackName })).StackResources.length;
  expect([await countIn('app'), await countIn('data')]).toEqual([1, 30]);
  expect(await ownersInTags()).toEqual(Object.keys(buckets).map(() => 'data'));
}, 180_000);

async function onMoto() {
  await fetch(`${moto.url}/moto-api/reset`, { method: 'POST' });
  const world = await shell({ cloud: moto.url });
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
  return world;
}

test('on moto, what was made by hand is adopted without drift', async () => {
  const { formwork } = await onMoto();
  const [sqs, s3, iam, ssm] = [SQS, S3, IAM, SSM].map((Client) => clientAt(Client, moto.url));
  const deadLetterTargetArn = 'arn:aws:sqs:us-east-1:123456789012:dead';
  await sqs.createQueue({ QueueName: 'dead' });
  await sqs.createQueue({
    QueueName: 'orders',
    Attributes: { RedrivePolicy: JSON.stringify({ deadLetterTargetArn, maxReceiveCount: 3 }) },
    tags: { app: 'shop' },
  });
  await s3.createBucket({ Bucket: 'receipts' });
  await s3.putBucketVersioning({ Bucket: 'receipts', VersioningConfiguration: { Status: 'Enabled' } });
  const policy = (statement) =>
    JSON.stringify({ Version: '2012-10-17', Statement: [{ Effect: 'Allow', ...statement }] });
  await iam.createRole({
    RoleName: 'worker',
    AssumeRolePolicyDocument: policy({
      Action: 'sts:AssumeRole',
      Principal: { Service: 'lambda.amazonaws.com' },
    }),
  });
  await iam.putRolePolicy({
    RoleName: 'worker',
    PolicyName: 'work',
    PolicyDocument: policy({
      Action: 's3:GetObject',
      Resource: ['arn:aws:s3:::receipts/*', deadLetterTargetArn],
    }),
  });
  await ssm.putParameter({
    Name: '/locked',
    Type: 'SecureString',
    Value: 'hush-hush',
    Tags: [{ Key: 'app', Value: 'shop' }],
  });
  const output = join(temporaryFolder(), 'shop.yaml');

  const adopted = await formwork(
    'adopt',
    '--stack',
    'shop',
    '--output',
    output,
    '--tag',
    'app=shop',
    '--related',
  );

  const text = readFileSync(output, 'utf8');
  expect(adopted).toMatchObject({
    status: 0,
    out: expect.stringMatching(/0 of 4 resources changed/),
  });
  expect(text).toMatch(/!GetAtt DeadQueue.Arn/);
  expect(text).toMatch(/!Sub .*\$\{ReceiptsBucket.Arn\}\/\*/);
  expect(text).toMatch(/VersioningConfiguration/);
  expect(text + adopted.out).not.toMatch(/hush/);
}, 180_000);

test('on moto, a refactor changes the tags of the stack and nothing else', async () => {
  const { deploy, client, formwork } = await onMoto();
  const { cloudFormation: cfn } = client;
  const sqs = clientAt(SQS, moto.url);
  const moved = {
    Orders: queue({ QueueName: 'orders', DelaySeconds: 1 }),
    Address: parameter(getAtt('Orders.Arn')),
    Name: parameter(ref('Orders')),
  };
  await deploy(template({ Keep: parameter('keep'), ...moved }), '--tags', 'team=pay');
  const { QueueUrl } = await sqs.getQueueUrl({ QueueName: 'orders' });
  await sqs.setQueueAttributes({ QueueUrl, Attributes: { DelaySeconds: '9' } });

  const refactor = await cfn.createStackRefactor({
    StackDefinitions: definitionsOf({ app: { Keep: parameter('keep') }, data: moved }),
    EnableStackCreation: true,
  });
  await cfn.executeStackRefactor(refactor);

  await expect
    .poll(async () => (await cfn.describeStackRefactor(refactor)).ExecutionStatus, PATIENCE)
    .toBe('EXECUTE_COMPLETE');
  expect((await sqs.listQueueTags({ QueueUrl })).Tags ?? {}).not.toHaveProperty('team');
  expect(await formwork('drift', 'data')).toMatchObject({
    out: expect.stringMatching(/1 of 3 [^]*DelaySeconds is 9/),
  });
}, 180_000);
