import { describe, expect, test } from 'vitest';
import { MARK } from '../../../src/providers/outside/direct/shape/tags.ts';
import { inTurn, refuse, scripted, TOKEN } from './scripted-compute.ts';

const MINUTE = 60_000;

describe('a create whose answer was lost', () => {
  test('is not sent again while its mark may not show yet', async () => {
    const cloud = await scripted('AWS::EC2::InternetGateway', {
      CreateInternetGateway: () => refuse('InternalError', 'Lost', 500),
      DescribeInternetGateways: () => ({
        InternetGateways: cloud.clock.now < 20_000 ? [] : [{ InternetGatewayId: 'igw-1' }],
      }),
    });
    expect(await cloud.create({})).toMatchObject({ result: { physicalId: 'igw-1' } });
    expect(cloud.changes()).toEqual(['CreateInternetGateway']);
  });

  test('is sought for minutes on AWS itself', async () => {
    const script = {
      CreateInternetGateway: () => refuse('InternalError', 'Lost', 500),
      DescribeInternetGateways: () => ({
        InternetGateways: cloud.clock.now < 3 * MINUTE ? [] : [{ InternetGatewayId: 'igw-1' }],
      }),
    };
    const cloud = await scripted('AWS::EC2::InternetGateway', script, { mayLag: true });
    expect((await cloud.create({})).status).toBe('done');
    expect(cloud.changes()).toEqual(['CreateInternetGateway']);
  });

  test("is sent once more if nothing shows, and then fails in the cloud's words", async () => {
    const cloud = await scripted('AWS::EC2::InternetGateway', {
      CreateInternetGateway: () => refuse('InternalError', 'Lost', 500),
      DescribeInternetGateways() {},
    });
    expect((await cloud.create({})).message).toContain('Lost');
    expect(cloud.changes()).toHaveLength(2);
  });

  test('is sent again at once where it has a client token', async () => {
    const made = inTurn(undefined, { RouteTable: { RouteTableId: 'rtb-1' } });
    const cloud = await scripted('AWS::EC2::RouteTable', {
      CreateRouteTable: () => made() ?? refuse('InternalError', 'Lost', 500),
      DescribeRouteTables: ({ Filters }) => ({ RouteTables: Filters ? [] : [{}] }),
    });
    expect((await cloud.create({ VpcId: 'vpc-1' })).status).toBe('done');
    expect(cloud.inputsOf('CreateRouteTable').map(({ ClientToken }) => ClientToken)).toEqual([TOKEN, TOKEN]);
    expect(cloud.clock.now).toBe(0);
  });
});

describe('a table', () => {
  const TABLE = { TableName: 't', KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }] };
  const DescribeTable = () => ({ Table: { CreationDateTime: new Date(0) } });

  test.each([
    [[{ Key: MARK, Value: TOKEN }], { status: 'done' }],
    [[], { code: 'AlreadyExists' }],
  ])('that is new and shows no tags is judged by those that it shows later: %o', async (Tags, outcome) => {
    const cloud = await scripted('AWS::DynamoDB::Table', {
      DescribeTable,
      ListTagsOfResource: () => (cloud.clock.now < 5000 ? {} : { Tags }),
    });
    expect(await cloud.create(TABLE)).toMatchObject(outcome);
  });

  test('outlasts the limit on tagging, and a rollback removes a tag that does not show yet', async () => {
    const isRefused = inTurn(true, false);
    const cloud = await scripted('AWS::DynamoDB::Table', {
      DescribeTable,
      ListTagsOfResource() {},
      TagResource: () => (isRefused() ? refuse('LimitExceededException') : {}),
      UntagResource() {},
    });
    const after = { ...TABLE, Tags: [{ Key: 'team', Value: 'shop' }] };
    expect((await cloud.update('t', TABLE, after)).status).toBe('done');
    await cloud.rollBack('t', TABLE, after);
    expect(cloud.inputsOf('UntagResource')).toMatchObject([{ TagKeys: ['team'] }]);
  });

  test('waits out the hour in which its time to live cannot change again', async () => {
    const tooSoon = 'Time to live has been modified multiple times within a fixed interval';
    const cloud = await scripted('AWS::DynamoDB::Table', {
      DescribeTable,
      DescribeTimeToLive: () => ({
        TimeToLiveDescription: { TimeToLiveStatus: 'ENABLED', AttributeName: 'until' },
      }),
      UpdateTimeToLive: () => (cloud.clock.now < 60 * MINUTE ? refuse('ValidationException', tooSoon) : {}),
    });
    const after = { ...TABLE, TimeToLiveSpecification: { Enabled: true, AttributeName: 'until' } };
    expect((await cloud.rollBack('t', TABLE, after)).status).toBe('done');
  });
});

test('an alias outlasts a key that KMS does not know everywhere', async () => {
  const Aliases = [];
  const cloud = await scripted('AWS::KMS::Alias', {
    ListAliases: () => ({ Aliases }),
    CreateAlias: (input) => (cloud.clock.now < 5000 ? refuse('NotFoundException') : void Aliases.push(input)),
  });
  expect((await cloud.create({ AliasName: 'alias/a', TargetKeyId: 'key' })).status).toBe('done');
});

test('a key outlasts its old state, and is disabled even while it still shows as disabled', async () => {
  const isStale = inTurn(true, false);
  const cloud = await scripted('AWS::KMS::Key', {
    DescribeKey: () => ({ KeyMetadata: { Enabled: false } }),
    EnableKey() {},
    EnableKeyRotation: () => (isStale() ? refuse('DisabledException') : {}),
    DisableKeyRotation() {},
    DisableKey() {},
  });
  const versions = [{ Enabled: false }, { Enabled: true, EnableKeyRotation: true }];
  expect((await cloud.update('key', ...versions)).status).toBe('done');
  await cloud.rollBack('key', ...versions);
  expect(cloud.changes().at(-1)).toBe('DisableKey');
});

test('a replica of a secret that fails in the background fails the update', async () => {
  const status = inTurn(undefined, undefined, 'InProgress', 'InProgress', 'Failed');
  const cloud = await scripted('AWS::SecretsManager::Secret', {
    DescribeSecret() {
      const Status = status();
      return { ReplicationStatus: Status && [{ Region: 'eu-west-1', Status, StatusMessage: 'Name taken' }] };
    },
    ReplicateSecretToRegions() {},
  });
  expect((await cloud.update('arn', {}, { ReplicaRegions: [{ Region: 'eu-west-1' }] })).message).toContain(
    'Name taken',
  );
});

test('a role outlasts a policy that IAM still counts', async () => {
  const isCounted = inTurn(true, false);
  const cloud = await scripted('AWS::IAM::Role', {
    GetRole: () => ({ Role: {} }),
    ListAttachedRolePolicies() {},
    ListRolePolicies() {},
    DeleteRole: () => (isCounted() ? refuse('DeleteConflictException', 'In use', 409) : {}),
  });
  expect((await cloud.delete('worker', {})).status).toBe('done');
});

const POLICY = { Statement: [] };

test.each([
  ['SNS::Topic', 'GetTopicAttributes', 'SetTopicAttributes', { DisplayName: 'a' }, 'StaleTagException'],
  [
    'S3::Bucket',
    'HeadBucket',
    'PutBucketVersioning',
    { VersioningConfiguration: { Status: 'Suspended' } },
    'InvalidBucketState',
  ],
  [
    'S3::BucketPolicy',
    'GetBucketPolicy',
    'PutBucketPolicy',
    { PolicyDocument: POLICY },
    'blocked by the BlockPublicPolicy setting',
  ],
  [
    'ECR::Repository',
    'DescribeRepositories',
    'SetRepositoryPolicy',
    { RepositoryPolicyText: POLICY },
    'Invalid repository policy provided',
  ],
  [
    'DynamoDB::Table',
    'DescribeTable',
    'PutResourcePolicy',
    { ResourcePolicy: { PolicyDocument: POLICY } },
    'Invalid principal in policy document',
  ],
])('%s outlasts a service that has not caught up', async (type, look, call, properties, words) => {
  const cloud = await scripted(`AWS::${type}`, {
    [look]: () => ({ Table: {}, repositories: [{}] }),
    [call]: () => (cloud.clock.now < 10_000 ? refuse(words) : {}),
  });
  expect((await cloud.rollBack('id', properties, {})).status).toBe('done');
  expect(cloud.changes().filter((name) => name === call).length).toBeGreaterThan(1);
});

test('a queue is deleted only once it no longer shows', async () => {
  const cloud = await scripted('AWS::SQS::Queue', {
    GetQueueAttributes: () => (cloud.clock.now < MINUTE ? {} : refuse('QueueDoesNotExist')),
    DeleteQueue() {},
  });
  expect((await cloud.delete('url', {})).status).toBe('done');
  expect(cloud.clock.now).toBeGreaterThanOrEqual(MINUTE);
});

test('a secret is deleted only once it shows no replicas', async () => {
  const cloud = await scripted('AWS::SecretsManager::Secret', {
    DescribeSecret: () => ({ ReplicationStatus: cloud.clock.now < 200 ? [{ Region: 'eu-west-1' }] : [] }),
    RemoveRegionsFromReplication() {},
    DeleteSecret: () => (cloud.clock.now < 200 ? refuse('InvalidParameterException') : {}),
  });
  expect((await cloud.delete('arn', {})).status).toBe('done');
});

test("a bucket's tag that was just removed is not written back", async () => {
  const old = [{ Key: 'old', Value: 'a' }];
  const Tags = [{ Key: 'new', Value: 'b' }];
  const cloud = await scripted('AWS::S3::Bucket', {
    HeadBucket() {},
    GetBucketTagging: () => ({ TagSet: old }),
    DeleteBucketTagging() {},
    PutBucketTagging() {},
  });
  await cloud.update('b', { Tags: old }, { Tags });
  expect(cloud.inputsOf('PutBucketTagging')).toMatchObject([{ Tagging: { TagSet: Tags } }]);
});

test('the rollback of a managed policy writes its version, although IAM still shows the old one', async () => {
  const cloud = await scripted('AWS::IAM::ManagedPolicy', {
    GetPolicy: () => ({ Policy: {} }),
    GetPolicyVersion: () => ({ PolicyVersion: { Document: JSON.stringify(POLICY) } }),
    ListPolicyVersions() {},
    CreatePolicyVersion() {},
  });
  await cloud.rollBack('arn', { PolicyDocument: POLICY }, { PolicyDocument: { Statement: [{}] } });
  expect(cloud.inputsOf('CreatePolicyVersion')).toMatchObject([{ PolicyDocument: JSON.stringify(POLICY) }]);
});
