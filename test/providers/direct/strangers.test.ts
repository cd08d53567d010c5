import { describe, expect, test } from 'vitest';
import type { Pending } from '../../../src/model/provider.ts';
import { restartable } from './scripted-cloud.ts';
import { inTurn, refuse, scripted } from './scripted-compute.ts';

const allowing = (Principal, Action = 's3:GetObject') => ({
  Statement: [{ Effect: 'Allow', Principal, Action }],
});

describe('a bucket', () => {
  const OPEN = {
    PublicAccessBlockConfiguration: { BlockPublicAcls: false },
    OwnershipControls: { Rules: [{ ObjectOwnership: 'ObjectWriter' }] },
    BucketEncryption: {
      ServerSideEncryptionConfiguration: [{ BlockedEncryptionTypes: { EncryptionType: ['NONE'] } }],
    },
  };
  const puts = {
    HeadBucket() {},
    PutPublicAccessBlock() {},
    PutBucketOwnershipControls() {},
    PutBucketEncryption() {},
  };

  test('whose protections leave the template is as closed as a new one', async () => {
    const cloud = await scripted('AWS::S3::Bucket', puts);
    await cloud.update('b', OPEN, {});
    expect(Object.values(cloud.inputsOf('PutPublicAccessBlock')[0].PublicAccessBlockConfiguration)).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect(JSON.stringify(cloud.inputsOf('PutBucketOwnershipControls'))).toContain('BucketOwnerEnforced');
    expect(JSON.stringify(cloud.inputsOf('PutBucketEncryption'))).toMatch(/SSE-C.*AES256/);
  });

  test('is rolled back to the protections that it had', async () => {
    const PublicAccessBlockConfiguration = {
      BlockPublicAcls: true,
      BlockPublicPolicy: true,
      IgnorePublicAcls: true,
      RestrictPublicBuckets: false,
    };
    const cloud = await scripted('AWS::S3::Bucket', {
      ...puts,
      GetPublicAccessBlock: () => ({ PublicAccessBlockConfiguration }),
      GetBucketOwnershipControls: () => refuse('OwnershipControlsNotFoundError'),
      GetBucketEncryption() {},
      DeleteBucketOwnershipControls() {},
      DeleteBucketEncryption() {},
    });
    await cloud.update('b', {}, OPEN);
    await cloud.rollBack('b', {}, OPEN);
    expect(cloud.inputsOf('PutPublicAccessBlock')[1]).toEqual({
      Bucket: 'b',
      PublicAccessBlockConfiguration,
    });
    expect(cloud.changes()).toContain('DeleteBucketOwnershipControls');
  });
});

test.each([
  ['respelt', allowing({ AWS: 'arn:aws:iam::111122223333:root' }), true],
  ['of a deleted role', allowing({ AWS: 'AROAEXAMPLE12345' }), true],
  ["another's", allowing({ AWS: '999999999999' }), false],
])('a bucket policy that is %s: it is deleted only if it is ours', async (_what, live, isDeleted) => {
  const cloud = await scripted('AWS::S3::BucketPolicy', {
    GetBucketPolicy: () => ({ Policy: JSON.stringify(live) }),
    DeleteBucketPolicy() {},
  });
  const outcome = await cloud.delete('b', {
    Bucket: 'b',
    PolicyDocument: allowing({ AWS: ['111122223333'] }),
  });
  expect(cloud.changes()).toEqual(isDeleted ? ['DeleteBucketPolicy'] : []);
  expect(outcome.result.note).toEqual(isDeleted ? undefined : expect.stringContaining('stays'));
});

test('deleting a queue policy leaves one that was written from outside', async () => {
  const cloud = await scripted('AWS::SQS::QueuePolicy', {
    GetQueueAttributes: () => ({ Attributes: { Policy: JSON.stringify(allowing('*', 'sqs:Purge*')) } }),
  });
  const outcome = await cloud.delete('id', { Queues: ['jobs'], PolicyDocument: allowing('*', 'sqs:Send*') });
  expect(outcome.result.note).toContain('jobs');
});

test("a rollback does not write a secret's value that its update never reached", async () => {
  const refusal = inTurn(true, false);
  const cloud = await scripted('AWS::SecretsManager::Secret', {
    DescribeSecret: () => ({ VersionIdsToStages: { rotated: ['AWSCURRENT'] } }),
    UpdateSecret: () => (refusal() ? refuse('InvalidParameterException') : {}),
  });
  const versions = [{ SecretString: 'old' }, { SecretString: 'new', KmsKeyId: 'bad' }];
  expect((await cloud.update('arn', ...versions)).status).toBe('failed');
  expect((await cloud.rollBack('arn', ...versions)).status).toBe('done');
  expect(cloud.changes()).toEqual(['UpdateSecret', 'UpdateSecret']);
});

test('a role that may not read a secret rolls it back by moving the label', async () => {
  let current = 'rotated';
  const cloud = await scripted('AWS::SecretsManager::Secret', {
    DescribeSecret: () => ({ VersionIdsToStages: { [current]: ['AWSCURRENT'] } }),
    PutSecretValue: ({ ClientRequestToken }) => void (current = ClientRequestToken),
    GetSecretValue: () => refuse('AccessDeniedException'),
    UpdateSecretVersionStage: ({ MoveToVersionId }) => void (current = MoveToVersionId),
  });
  const versions = [{ SecretString: 'old' }, { SecretString: 'new' }];
  await cloud.update('arn', ...versions);
  expect(current).not.toBe('rotated');
  await cloud.rollBack('arn', ...versions);
  expect(current).toBe('rotated');
});

describe('a subscription', () => {
  const TopicArn = 'arn:aws:sns:us-east-1:999999999999:news';
  const wanted = { TopicArn, Protocol: 'https', Endpoint: 'https://user:word@shop.example/' };
  const theirs = { ...wanted, Endpoint: 'https://user:****@shop.example/', SubscriptionArn: `${TopicArn}:1` };

  test('that exists is not adopted, even where its topic cannot be listed', async () => {
    const cloud = await scripted('AWS::SNS::Subscription', {
      ListSubscriptionsByTopic: () => refuse('AuthorizationErrorException', 'No.', 403),
      ListSubscriptions: () => ({ Subscriptions: [theirs] }),
      GetSubscriptionAttributes() {},
    });
    expect(await cloud.create(wanted)).toMatchObject({ code: 'AlreadyExists' });
  });

  test('that appeared while the server was down is not adopted if it has another filter', async () => {
    const listed = inTurn([], [theirs]);
    const cloud = await restartable('AWS::SNS::Subscription', {
      ListSubscriptionsByTopic: () => ({ Subscriptions: listed() }),
      GetSubscriptionAttributes: () => ({ Attributes: { FilterPolicy: '{"kind":["sale"]}' } }),
    });
    const request = { ...cloud.request, properties: wanted };
    const { state } = (await cloud.start().create(request)) as Pending;
    expect(await cloud.start().create({ ...request, state })).toMatchObject({ code: 'AlreadyExists' });
    const same = { ...wanted, FilterPolicy: { kind: ['sale'] } };
    expect((await cloud.start().create({ ...request, properties: same, state })).status).toBe('done');
  });

  test("outlives the rollback of a topic's update that only named it", async () => {
    const Subscriptions = [theirs];
    const cloud = await scripted('AWS::SNS::Topic', {
      GetTopicAttributes() {},
      ListSubscriptionsByTopic: () => ({ Subscriptions }),
      Subscribe: (input) => void Subscriptions.push({ ...input, SubscriptionArn: `${TopicArn}:2` }),
      Unsubscribe() {},
    });
    const after = {
      Subscription: [
        { Protocol: 'https', Endpoint: wanted.Endpoint },
        { Protocol: 'sqs', Endpoint: 'jobs' },
      ],
    };
    await cloud.update(TopicArn, {}, after);
    await cloud.rollBack(TopicArn, {}, after);
    expect(cloud.inputsOf('Unsubscribe')).toEqual([{ SubscriptionArn: `${TopicArn}:2` }]);
  });
});

describe('a table that was changed from outside', () => {
  const keyed = (AttributeName) => [{ AttributeName, KeyType: 'HASH' }];
  const index = (key) => ({
    IndexName: 'byOwner',
    KeySchema: keyed(key),
    Projection: { ProjectionType: 'ALL' },
  });
  const TABLE = { TableName: 't', KeySchema: keyed('id') };
  const onDemand = () =>
    scripted('AWS::DynamoDB::Table', {
      DescribeTable: () => ({
        Table: {
          BillingModeSummary: { BillingMode: 'PAY_PER_REQUEST' },
          GlobalSecondaryIndexes: [index('owner')],
        },
      }),
    });

  test.each([
    ['owner', 'done'],
    ['colour', 'failed'],
  ])(
    'keeps its billing mode and its index through an update that names one on %s, and the rollback',
    async (key, status) => {
      const cloud = await onDemand();
      const after = { ...TABLE, GlobalSecondaryIndexes: [index(key)] };
      expect((await cloud.update('t', TABLE, after)).status).toBe(status);
      expect((await cloud.rollBack('t', TABLE, after)).status).toBe('done');
      expect(cloud.changes()).toEqual([]);
    },
  );
});

test('an alarm does not take the name of a composite alarm', async () => {
  const cloud = await scripted('AWS::CloudWatch::Alarm', {
    DescribeAlarms: ({ AlarmTypes }) => (AlarmTypes ? { CompositeAlarms: [{ AlarmName: 'a' }] } : {}),
  });
  expect(await cloud.create({ AlarmName: 'a' })).toMatchObject({ code: 'AlreadyExists' });
});

test("an instance's metadata stays behind tokens when the option leaves the template, but not in a rollback", async () => {
  const cloud = await scripted('AWS::EC2::Instance', {
    DescribeInstances: () => ({
      Reservations: [
        { Instances: [{ State: { Name: 'running' }, MetadataOptions: { HttpTokens: 'optional' } }] },
      ],
    }),
    ModifyInstanceMetadataOptions() {},
  });
  const strict = { MetadataOptions: { HttpTokens: 'required' } };
  await cloud.update('i-1', strict, {});
  await cloud.update('i-1', {}, strict);
  await cloud.rollBack('i-1', {}, strict);
  const tokens = cloud.inputsOf('ModifyInstanceMetadataOptions').map(({ HttpTokens }) => HttpTokens);
  expect(tokens).toEqual([undefined, 'required', 'optional']);
});
