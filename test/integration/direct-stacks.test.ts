import { EC2 } from '@aws-sdk/client-ec2';
import { IAM } from '@aws-sdk/client-iam';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SQS } from '@aws-sdk/client-sqs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { motoServer } from '../support/moto.ts';
import { KEYS } from '../support/outside.ts';
import { serve } from '../support/server.ts';

const moto = motoServer();
const StackName = 'app';
const Ref = (name) => ({ Ref: name });
const resource = (type, Properties = {}, more = {}) => ({ Type: `AWS::${type}`, Properties, ...more });
const allowing = (Action, more = { Resource: '*' }) => ({
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Action, ...more }],
});
const failingAfter = (DependsOn) => resource('SQS::Queue', { DelaySeconds: 'never' }, { DependsOn });

beforeEach(async () => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', KEYS.accessKeyId);
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', KEYS.secretAccessKey);
  await fetch(`${moto.url}/moto-api/reset`, { method: 'POST' });
});
afterEach(() => vi.unstubAllEnvs());

async function deployer() {
  const { cfn, statusOf, client } = await serve({ cloud: moto.url });
  let verb = 'createStack';
  return {
    cfn,
    statusOf,
    inCloud: (Client) => client(Client, KEYS, { endpoint: moto.url, useQueueUrlAsEndpoint: false }),
    idOf: async (LogicalResourceId) =>
      (await cfn.describeStackResource({ StackName, LogicalResourceId })).StackResourceDetail
        .PhysicalResourceId,
    async deploy(Resources, options = {}) {
      const TemplateBody = JSON.stringify({ Resources });
      await cfn[verb]({
        StackName,
        TemplateBody,
        Capabilities: ['CAPABILITY_NAMED_IAM'],
        DisableValidation: true,
        ...options,
      });
      verb = 'updateStack';
      await vi.waitUntil(async () => !(await statusOf()).endsWith('IN_PROGRESS'), 60_000);
      return statusOf();
    },
    async drifted() {
      await cfn.detectStackDrift({ StackName });
      const { StackResourceDrifts } = await cfn.describeStackResourceDrifts({ StackName });
      return StackResourceDrifts.filter((each) => each.StackResourceDriftStatus !== 'IN_SYNC').map(
        (each) => each.LogicalResourceId,
      );
    },
  };
}

test('a rollback brings back the very password that a secret had', async () => {
  const { deploy, inCloud, idOf } = await deployer();
  const secret = (PasswordLength) =>
    resource('SecretsManager::Secret', { GenerateSecretString: { PasswordLength } });
  const value = async () =>
    (
      await inCloud(SecretsManager).getSecretValue({
        SecretId: await idOf('Login'),
      })
    ).SecretString;
  await deploy({ Login: secret(20) });
  const before = await value();

  expect(await deploy({ Login: secret(30), Bad: failingAfter('Login') })).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await value()).toBe(before);
  await deploy({ Login: secret(30) });
  expect(await value()).toHaveLength(30);
});

test("a secret's new value arrives with the next update, or by naming its version, and draws no password", async () => {
  const { deploy, inCloud, idOf } = await deployer();
  const secrets = inCloud(SecretsManager);
  const valueOf = async (id) => (await secrets.getSecretValue({ SecretId: await idOf(id) })).SecretString;
  const reference = '{{resolve:secretsmanager:source}}';
  const readers = (Description, SecretString = reference) => ({
    Copy: resource('SecretsManager::Secret', { Description, SecretString }),
    Login: resource('SecretsManager::Secret', {
      Description,
      GenerateSecretString: {
        SecretStringTemplate: `{"user":"${reference}"}`,
        GenerateStringKey: 'password',
      },
    }),
  });
  await secrets.createSecret({ Name: 'source', SecretString: 'first' });
  await deploy(readers('a'));
  const login = await valueOf('Login');

  await secrets.putSecretValue({ SecretId: 'source', SecretString: 'second' });
  await deploy(readers('b'));
  expect([await valueOf('Copy'), await valueOf('Login')]).toEqual(['second', login]);

  const { VersionId } = await secrets.putSecretValue({ SecretId: 'source', SecretString: 'third' });
  await deploy(readers('b', `{{resolve:secretsmanager:source:SecretString:::${VersionId}}}`));
  expect(await valueOf('Copy')).toBe('third');
});

test('a queue keeps its policy when the policy gets another logical id, or fails to', async () => {
  const { deploy, inCloud, idOf, drifted } = await deployer();
  const Jobs = resource('SQS::Queue');
  const policy = (action) =>
    resource('SQS::QueuePolicy', {
      Queues: [Ref('Jobs')],
      PolicyDocument: allowing(action, { Principal: '*' }),
    });
  const live = async () =>
    (await inCloud(SQS).getQueueAttributes({ QueueUrl: await idOf('Jobs'), AttributeNames: ['All'] }))
      .Attributes.Policy ?? '';
  await deploy({ Jobs, First: policy('sqs:Send*') });

  expect(await deploy({ Jobs, Second: policy('sqs:Send*'), Bad: failingAfter('Second') })).toBe(
    'UPDATE_ROLLBACK_COMPLETE',
  );
  expect(await live()).toContain('sqs:Send*');
  await deploy({ Jobs, Wider: policy('sqs:*'), Bad: failingAfter('Wider') });
  expect(await live()).toContain('sqs:Send*');
  await deploy({ Jobs, Second: policy('sqs:Send*') });
  expect(await live()).toContain('sqs:Send*');
  await deploy({ Jobs, Third: policy('sqs:Receive*') });
  expect(await live()).toContain('sqs:Receive*');
  expect(await drifted()).toEqual([]);
  await deploy({ Jobs });
  expect(await live()).toBe('');
});

test('an update that is tried again applies what the failed one did not', async () => {
  const { deploy, inCloud, idOf } = await deployer();
  const Name = 'taken';
  const queue = (more) => ({ Jobs: resource('SQS::Queue', more) });
  const RedrivePolicy = {
    deadLetterTargetArn: `arn:aws:sqs:us-east-1:123456789012:${Name}`,
    maxReceiveCount: 3,
  };
  await deploy(queue({}));
  expect(await deploy(queue({ RedrivePolicy }), { DisableRollback: true })).toBe('UPDATE_FAILED');

  await inCloud(SQS).createQueue({ QueueName: Name });
  expect(await deploy(queue({ RedrivePolicy }), { DisableRollback: true })).toBe('UPDATE_COMPLETE');
  const { Attributes } = await inCloud(SQS).getQueueAttributes({
    QueueUrl: await idOf('Jobs'),
    AttributeNames: ['All'],
  });
  expect(Attributes.RedrivePolicy).toContain(Name);
});

test('a rollback that is continued applies what the failed one did not', async () => {
  const { cfn, deploy, inCloud, statusOf } = await deployer();
  const QueueName = 'dead';
  const RedrivePolicy = {
    deadLetterTargetArn: `arn:aws:sqs:us-east-1:123456789012:${QueueName}`,
    maxReceiveCount: 3,
  };
  const { QueueUrl } = await inCloud(SQS).createQueue({ QueueName });
  await deploy({ Jobs: resource('SQS::Queue', { QueueName: 'jobs', RedrivePolicy }) });
  await inCloud(SQS).deleteQueue({ QueueUrl });
  const Jobs = resource('SQS::Queue', { QueueName: 'jobs' });
  expect(await deploy({ Jobs, Bad: failingAfter('Jobs') })).toBe('UPDATE_ROLLBACK_FAILED');

  await inCloud(SQS).createQueue({ QueueName });
  await cfn.continueUpdateRollback({ StackName });
  await vi.waitUntil(async () => (await statusOf()) === 'UPDATE_ROLLBACK_COMPLETE', 60_000);
  const { Attributes } = await inCloud(SQS).getQueueAttributes({
    QueueUrl: QueueUrl.replace(QueueName, 'jobs'),
    AttributeNames: ['All'],
  });
  expect(Attributes.RedrivePolicy).toContain(QueueName);
});

test('a resource can have all of its fifty tags, from the start or later', async () => {
  const { deploy, inCloud, idOf } = await deployer();
  const tagged = (length) => Array.from({ length }, (_, at) => ({ Key: `key${at}`, Value: 'x' }));
  const vpc = (count) => resource('EC2::VPC', { CidrBlock: '10.0.0.0/16', Tags: tagged(count) });
  await deploy({ Full: vpc(50), Grown: vpc(1) });
  expect(await deploy({ Full: vpc(50), Grown: vpc(50) })).toBe('UPDATE_COMPLETE');
  for (const name of ['Full', 'Grown']) {
    const { Vpcs } = await inCloud(EC2).describeVpcs({ VpcIds: [await idOf(name)] });
    expect(Vpcs[0].Tags.map(({ Key }) => Key).sort()).toEqual(
      tagged(50)
        .map(({ Key }) => Key)
        .sort(),
    );
  }
});

test("what a sibling attaches to a role is not drift, and a stranger's policy is", async () => {
  const { deploy, inCloud, idOf, drifted } = await deployer();
  const PolicyDocument = allowing('s3:GetObject');
  const status = await deploy({
    Listed: resource('IAM::ManagedPolicy', { PolicyDocument, Roles: [] }),
    Worker: resource('IAM::Role', {
      AssumeRolePolicyDocument: allowing('sts:AssumeRole', { Principal: { Service: 'ec2.amazonaws.com' } }),
      Policies: [{ PolicyName: 'own', PolicyDocument }],
      ManagedPolicyArns: [Ref('Listed')],
    }),
    Inline: resource('IAM::Policy', { PolicyName: 'added', PolicyDocument, Roles: [Ref('Worker')] }),
    Managed: resource('IAM::ManagedPolicy', { PolicyDocument, Roles: [Ref('Worker')] }),
  });
  expect([status, await drifted()]).toEqual(['CREATE_COMPLETE', []]);

  await inCloud(IAM).putRolePolicy({
    RoleName: await idOf('Worker'),
    PolicyName: 'stray',
    PolicyDocument: JSON.stringify(PolicyDocument),
  });
  expect(await drifted()).toEqual(['Worker']);
});
