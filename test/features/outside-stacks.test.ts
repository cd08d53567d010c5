import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { afterEach, expect, test, vi } from 'vitest';
import { KEYS } from '../support/outside.ts';
import { relay, roleKeys } from '../support/relay.ts';
import { serve } from '../support/server.ts';

const StackName = 'app';
const Topic = { Type: 'AWS::SNS::Topic' };
const bodyOf = (Resources, more = {}) => JSON.stringify({ Resources, ...more });

afterEach(() => vi.unstubAllEnvs());

/** A server whose cloud is a second one, through Cloud Control. */
async function outside(answer = (_call) => undefined) {
  vi.stubEnv('AWS_ACCESS_KEY_ID', KEYS.accessKeyId);
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', KEYS.secretAccessKey);
  const cloud = await serve();
  const { url, calls } = await relay({
    target: cloud.server.url,
    answer: (call) => (call.operation === 'AssumeRole' ? roleKeys(call.operation, 'ROLE') : answer(call)),
  });
  const { cfn, statusOf } = await serve({ cloud: url, cloudControlOnly: true });
  async function settled(call) {
    await call;
    await vi.waitUntil(async () => !(await statusOf()).endsWith('IN_PROGRESS'), 60_000);
    return statusOf();
  }
  return { cfn, url, calls, settled, inCloud: cloud.client };
}

test('the service role reads all but the template that the caller names', async () => {
  const { cfn, url, calls, settled, inCloud } = await outside();
  const make = (TypeName, state) =>
    inCloud(CloudControl).createResource({ TypeName, DesiredState: JSON.stringify(state) });
  const Statement = [
    { Effect: 'Allow', Principal: { Service: 'cloudformation.amazonaws.com' }, Action: 'sts:AssumeRole' },
  ];
  await make('AWS::IAM::Role', { RoleName: 'deployer', AssumeRolePolicyDocument: { Statement } });
  await make('AWS::S3::Bucket', { BucketName: 'templates' });
  await inCloud(SSM).putParameter({ Name: 'colour', Type: 'String', Value: 'red' });
  const Resources = {
    Topic: { ...Topic, Properties: { DisplayName: '{{resolve:ssm:colour}}' } },
    Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: `${url}/templates/child` } },
  };
  await inCloud(S3).putObject({ Bucket: 'templates', Key: 'root', Body: bodyOf(Resources) });
  await inCloud(S3).putObject({ Bucket: 'templates', Key: 'child', Body: bodyOf({ Topic }) });

  const RoleARN = 'arn:aws:iam::123456789012:role/deployer';
  expect(await settled(cfn.createStack({ StackName, RoleARN, TemplateURL: `${url}/templates/root` }))).toBe(
    'CREATE_COMPLETE',
  );
  await cfn.detectStackDrift({ StackName });
  const Kept = { Type: 'AWS::S3::Bucket', DeletionPolicy: 'Retain', Properties: { BucketName: 'templates' } };
  const { Id } = await cfn.createChangeSet({
    StackName,
    ChangeSetName: 'import',
    ChangeSetType: 'IMPORT',
    TemplateBody: bodyOf({ ...Resources, Kept }),
    ResourcesToImport: [
      { LogicalResourceId: 'Kept', ResourceType: Kept.Type, ResourceIdentifier: Kept.Properties },
    ],
  });
  expect(await settled(cfn.executeChangeSet({ ChangeSetName: Id }))).toBe('IMPORT_COMPLETE');

  expect(calls.filter(({ key, service }) => key !== 'ROLE' && service !== 'sts')).toMatchObject([
    { operation: 'GetResource', body: expect.stringContaining('AWS::IAM::Role') },
    { operation: expect.stringContaining('/templates/root') },
  ]);
});

test('an alarm that cannot be read stops the operation, and is not said to be missing', async () => {
  const { cfn, settled } = await outside(({ service }) =>
    service === 'monitoring' ? { status: 403 } : undefined,
  );
  const Arn = 'arn:aws:cloudwatch:us-east-1:123456789012:alarm:errors';
  const RollbackConfiguration = { RollbackTriggers: [{ Arn, Type: 'AWS::CloudWatch::Alarm' }] };
  expect(
    await settled(cfn.createStack({ StackName, TemplateBody: bodyOf({ Topic }), RollbackConfiguration })),
  ).toBe('ROLLBACK_COMPLETE');
  expect(JSON.stringify(await cfn.describeStackEvents({ StackName }))).toContain(
    `Could not read the alarm ${Arn}`,
  );
});

test('a final snapshot that cannot be taken is refused before anything is touched', async () => {
  const { cfn, calls, settled } = await outside();
  const Properties = { Engine: 'aurora-mysql', MasterUsername: 'shop', ManageMasterUserPassword: true };
  const Orders = { Type: 'AWS::RDS::DBCluster', Properties };
  expect(await settled(cfn.createStack({ StackName, TemplateBody: bodyOf({ Topic, Orders }) }))).toBe(
    'CREATE_COMPLETE',
  );
  calls.length = 0;

  const words = /\[Orders\] would need a final snapshot.*DeletionPolicy/s;
  const without = { StackName, TemplateBody: bodyOf({ Topic }) };
  await expect(cfn.deleteStack({ StackName })).rejects.toThrow(words);
  await expect(cfn.updateStack(without)).rejects.toThrow(words);
  await expect(cfn.createChangeSet({ ...without, ChangeSetName: 'drop' })).rejects.toThrow(words);
  expect(calls).toEqual([]);

  await settled(
    cfn.updateStack({
      StackName,
      TemplateBody: bodyOf({ Topic, Orders: { ...Orders, DeletionPolicy: 'Delete' } }),
    }),
  );
  expect(await settled(cfn.updateStack(without))).toBe('UPDATE_COMPLETE');
});
