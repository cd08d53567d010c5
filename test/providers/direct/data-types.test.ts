import { expect, test } from 'vitest';
import { awsCatalog } from '../../../src/catalog/catalog.ts';
import type { Done, LiveResource } from '../../../src/model/provider.ts';
import { compareWithLive } from '../../../src/plan/drift/compare.ts';
import { inTurn, refuse, scripted, TOKEN } from './scripted-compute.ts';

const KeySchema = [{ AttributeName: 'id', KeyType: 'HASH' }];
const TABLE = { TableName: 't', KeySchema };
const capacity = (units: number) => ({ ReadCapacityUnits: units, WriteCapacityUnits: units });

test('a table takes one change at a time, and keeps capacity that was scaled from outside', async () => {
  let busyLooks = 0;
  let StreamSpecification: unknown = { StreamEnabled: true, StreamViewType: 'KEYS_ONLY' };
  const cloud = await scripted('AWS::DynamoDB::Table', {
    DescribeTable: () => ({
      Table: {
        TableStatus: busyLooks-- > 0 ? 'UPDATING' : 'ACTIVE',
        ProvisionedThroughput: capacity(40),
        StreamSpecification,
      },
    }),
    UpdateTable(input) {
      expect(busyLooks).toBeLessThan(0);
      busyLooks = 2;
      StreamSpecification = input.StreamSpecification ?? StreamSpecification;
    },
  });
  const before = {
    ...TABLE,
    ProvisionedThroughput: capacity(1),
    StreamSpecification: { StreamViewType: 'KEYS_ONLY' },
  };
  const after = {
    ...before,
    BillingMode: 'PROVISIONED',
    StreamSpecification: { StreamViewType: 'NEW_IMAGE' },
    DeletionProtectionEnabled: true,
  };
  expect(await cloud.update('t', before, after)).toMatchObject({ status: 'done' });
  expect(cloud.inputsOf('UpdateTable')).toEqual([
    { TableName: 't', StreamSpecification: { StreamEnabled: false } },
    { TableName: 't', StreamSpecification: { StreamEnabled: true, StreamViewType: 'NEW_IMAGE' } },
    { TableName: 't', DeletionProtectionEnabled: true },
  ]);
});

test('a table is deleted once it is idle, and waited for until it is gone', async () => {
  const status = inTurn<string | undefined>('UPDATING', 'ACTIVE', 'DELETING', 'DELETING', undefined);
  const cloud = await scripted('AWS::DynamoDB::Table', {
    DescribeTable: () => ({ Table: { TableStatus: status() ?? refuse('ResourceNotFoundException') } }),
    DeleteTable: () => {},
  });
  expect(await cloud.delete('t', TABLE)).toMatchObject({ status: 'done' });
  expect(cloud.changes()).toEqual(['DeleteTable']);
  expect(cloud.inputsOf('DescribeTable')).toHaveLength(5);
});

test('a table that never settles fails as NotStabilized', async () => {
  const cloud = await scripted('AWS::DynamoDB::Table', {
    DescribeTable: () => ({ Table: { TableStatus: 'UPDATING' } }),
  });
  expect(await cloud.update('t', TABLE, TABLE)).toMatchObject({ code: 'NotStabilized' });
});

test('a target that EventBridge turns down fails the create, which reports the rule', async () => {
  const RuleArn = 'arn:aws:events:us-east-1:123456789012:rule/shop/r';
  const exists = inTurn(false, true);
  const cloud = await scripted('AWS::Events::Rule', {
    DescribeRule: () => (exists() ? { Arn: RuleArn } : refuse('ResourceNotFoundException')),
    PutRule: () => ({ RuleArn }),
    PutTargets: () => ({ FailedEntries: [{ TargetId: 'a', ErrorMessage: 'No such queue' }] }),
  });
  expect(
    await cloud.create({ Name: 'r', EventBusName: 'shop', Targets: [{ Id: 'a', Arn: 'x' }] }),
  ).toMatchObject({
    message: expect.stringContaining('No such queue'),
    leftBehind: { identifier: RuleArn, physicalId: 'shop|r' },
  });
});

test('a repeated update of a secret draws no second password', async () => {
  const cloud = await scripted('AWS::SecretsManager::Secret', {
    DescribeSecret: () => ({ ARN: 'arn', VersionIdsToStages: { [TOKEN]: ['AWSCURRENT'] } }),
  });
  const after = { GenerateSecretString: { PasswordLength: 40 } };
  expect(await cloud.update('arn', { GenerateSecretString: {} }, after)).toMatchObject({ status: 'done' });
  expect(cloud.changes()).toEqual([]);
});

test("a bucket's lifecycle reads back without drift", async () => {
  let stored: object = {};
  const others = [
    'BucketEncryption',
    'PublicAccessBlock',
    'BucketOwnershipControls',
    'BucketVersioning',
    'BucketCors',
    'BucketWebsite',
    'BucketLogging',
    'BucketNotificationConfiguration',
    'BucketTagging',
  ];
  const cloud = await scripted('AWS::S3::Bucket', {
    ...Object.fromEntries(others.map((name) => [`Get${name}`, () => {}])),
    HeadBucket: () => {},
    PutBucketLifecycleConfiguration: ({ LifecycleConfiguration }) =>
      void (stored = LifecycleConfiguration as object),
    GetBucketLifecycleConfiguration: () => stored,
  });
  const Tags = [{ Key: 'a', Value: 'b' }];
  const rule = {
    Status: 'Enabled',
    TagFilters: Tags,
    ObjectSizeGreaterThan: '500',
    ExpirationDate: '2030-01-01T00:00:00',
    Transitions: [{ StorageClass: 'Glacier', TransitionInDays: '30' }],
  };
  const properties = { BucketName: 'b', LifecycleConfiguration: { Rules: [rule] } };
  await cloud.update('b', { BucketName: 'b' }, properties);
  expect(stored).toMatchObject({
    Rules: [
      {
        Filter: { And: { Tags, ObjectSizeGreaterThan: 500 } },
        Expiration: { Date: new Date(Date.UTC(2030, 0)) },
        Transitions: [{ StorageClass: 'GLACIER', Days: 30 }],
      },
    ],
  });
  const { result } = (await cloud.read('b', properties)) as Done<LiveResource>;
  const drift = compareWithLive(
    awsCatalog('AWS::S3::Bucket')!,
    { properties, stackTags: [] },
    result.properties,
  );
  expect(drift.differences).toEqual([]);
});

test('streaming that fails to start fails the update', async () => {
  const StreamArn = 'arn:aws:kinesis:us-east-1:123456789012:stream/changes';
  const status = inTurn('DISABLED', 'ENABLING', 'ENABLE_FAILED');
  const cloud = await scripted('AWS::DynamoDB::Table', {
    DescribeTable: () => ({ Table: { TableStatus: 'ACTIVE' } }),
    DescribeKinesisStreamingDestination: () => ({
      KinesisDataStreamDestinations: [
        { StreamArn, DestinationStatus: status(), DestinationStatusDescription: 'No access' },
      ],
    }),
    EnableKinesisStreamingDestination: () => {},
  });
  const after = { ...TABLE, KinesisStreamSpecification: { StreamArn } };
  expect(await cloud.update('t', TABLE, after)).toMatchObject({
    message: expect.stringContaining('No access'),
  });
  expect(cloud.changes()).toEqual(['EnableKinesisStreamingDestination']);
});

test('an image id is waited for, and one that is never accepted fails the update', async () => {
  const value = inTurn('ami-1', 'ami-1', 'ami-2');
  const cloud = await scripted('AWS::SSM::Parameter', {
    GetParameter: () => ({ Parameter: { Value: value(), DataType: 'aws:ec2:image' } }),
    PutParameter: () => {},
  });
  const image = (Value: string) => ({ Name: 'p', Type: 'String', DataType: 'aws:ec2:image', Value });
  expect(await cloud.update('p', image('ami-1'), image('ami-2'))).toMatchObject({ status: 'done' });
  expect(await cloud.update('p', image('ami-2'), image('ami-3'))).toMatchObject({ code: 'NotStabilized' });
  expect(cloud.changes()).toEqual(['PutParameter', 'PutParameter']);
});

test('a rollback ends the default retention that its update began', async () => {
  const ObjectLockConfiguration = {
    ObjectLockEnabled: 'Enabled',
    Rule: { DefaultRetention: { Mode: 'COMPLIANCE', Days: 9 } },
  };
  const cloud = await scripted('AWS::S3::Bucket', {
    HeadBucket: () => {},
    GetObjectLockConfiguration: () => ({ ObjectLockConfiguration }),
    PutObjectLockConfiguration: () => {},
  });
  await cloud.update('b', { ObjectLockEnabled: true, ObjectLockConfiguration }, {}, true);
  expect(cloud.inputsOf('PutObjectLockConfiguration')).toEqual([
    { Bucket: 'b', ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled' } },
  ]);
});

test("a rule on another account's bus is refused before any call", async () => {
  const cloud = await scripted('AWS::Events::Rule', {});
  const EventBusName = 'arn:aws:events:us-east-1:999999999999:event-bus/shop';
  expect(await cloud.create({ Name: 'r', EventBusName })).toMatchObject({
    message: expect.stringContaining('not a bus of this account'),
  });
});

test('a target that loses its role is removed and put again, since a put alone may keep the role', async () => {
  const target = { Id: 'a', Arn: 'bus' };
  const cloud = await scripted('AWS::Events::Rule', {
    DescribeRule() {},
    ListTargetsByRule: () => ({ Targets: [target] }),
    RemoveTargets() {},
    PutTargets() {},
  });
  await cloud.update('r', { Targets: [{ ...target, RoleArn: 'role' }] }, { Targets: [target] });
  expect(cloud.changes()).toEqual(['RemoveTargets', 'PutTargets']);
});

test("the rollback of a parameter's advanced tier does not ask for the standard one, which SSM refuses", async () => {
  const cloud = await scripted('AWS::SSM::Parameter', {
    GetParameter: () => ({ Parameter: {} }),
    PutParameter() {},
  });
  const at = (Tier: string, Value: string) => ({ Name: 'p', Type: 'String', Tier, Value });
  await cloud.rollBack('p', at('Standard', 'old'), at('Advanced', 'new'));
  expect(cloud.inputsOf('PutParameter')).toMatchObject([{ Tier: 'Intelligent-Tiering', Value: 'old' }]);
});

test('a parameter whose advanced tier leaves the template does not fall to the default tier', async () => {
  const cloud = await scripted('AWS::SSM::Parameter', {
    GetParameter: () => ({ Parameter: {} }),
    PutParameter() {},
  });
  const plain = { Name: 'p', Type: 'String', Value: 'a' };
  await cloud.update('p', { ...plain, Tier: 'Advanced' }, plain);
  expect(cloud.inputsOf('PutParameter')).toMatchObject([{ Tier: 'Intelligent-Tiering' }]);
});

test('insights that fail to start fail the update', async () => {
  const status = inTurn('ENABLING', 'FAILED');
  const cloud = await scripted('AWS::DynamoDB::Table', {
    DescribeTable: () => ({ Table: {} }),
    UpdateContributorInsights() {},
    DescribeContributorInsights: () => ({
      ContributorInsightsStatus: status(),
      FailureException: { ExceptionDescription: 'Too many rules' },
    }),
  });
  const after = { ...TABLE, ContributorInsightsSpecification: { Enabled: true } };
  expect((await cloud.update('t', TABLE, after)).message).toContain('Too many rules');
});

test('a rollback does not ask a table for the key that it still has under an alias', async () => {
  const cloud = await scripted('AWS::DynamoDB::Table', {
    DescribeTable: () => ({ Table: { SSEDescription: { Status: 'ENABLED', KMSMasterKeyArn: 'arn:key/1' } } }),
    UpdateTable: () => refuse('ValidationException'),
  });
  const versions = ['alias/old', 'alias/mistyped'].map((KMSMasterKeyId) => ({
    ...TABLE,
    SSESpecification: { SSEEnabled: true, KMSMasterKeyId },
  }));
  expect((await cloud.update('t', ...versions)).status).toBe('failed');
  expect((await cloud.rollBack('t', ...versions)).status).toBe('done');
});

test('an alarm is made by a role that may not see composite alarms', async () => {
  const MetricAlarms = [];
  const cloud = await scripted('AWS::CloudWatch::Alarm', {
    DescribeAlarms: ({ AlarmTypes }) => (AlarmTypes ? refuse('AccessDenied', 'No', 403) : { MetricAlarms }),
    PutMetricAlarm: (input) => void MetricAlarms.push(input),
  });
  const alarm = { Namespace: 'Shop', MetricName: 'Errors', Statistic: 'Sum', Period: 60, Threshold: 1 };
  const rule = { ComparisonOperator: 'GreaterThanThreshold', EvaluationPeriods: 1 };
  expect(await cloud.create({ AlarmName: 'errors', ...alarm, ...rule })).toMatchObject({ status: 'done' });
});
