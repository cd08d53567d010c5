import { expect, test } from 'vitest';
import { planResources, resource } from './planning.ts';

const regions = (...names) => names.map((Region) => ({ Region }));
const lifecycle = (...Rules) => ({ LifecycleConfiguration: { Rules } });
const expiry = (days, Status = 'Enabled') => ({ Status, ExpirationInDays: days });
const timeToLive = (Enabled) => ({ TimeToLiveSpecification: { AttributeName: 'ends', Enabled } });
const recovery = (on, RecoveryPeriodInDays) => ({
  PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: on, RecoveryPeriodInDays },
});
const replica = (settings) => ({ Replicas: [{ Region: 'eu-west-1', ...settings }] });
const magnetic = (days) => ({ RetentionProperties: { MagneticStoreRetentionPeriodInDays: days } });

async function adviceOn(type, before, after) {
  const plan = await planResources({ Store: resource(type, before) }, { Store: resource(type, after) });
  expect(plan.changes).toMatchObject([{ action: 'modify' }]);
  expect(plan.failures).toEqual([]);
  return plan.changes[0].advice.join(' ');
}

test.each([
  ['Logs::LogGroup', {}, { RetentionInDays: 7 }, 'Events older'],
  ['Logs::LogGroup', { RetentionInDays: 30 }, { RetentionInDays: '7' }, 'Events older'],
  ['Kinesis::Stream', { RetentionPeriodHours: 168 }, {}, 'Records older'],
  ['SQS::Queue', {}, { MessageRetentionPeriod: 60 }, 'Messages older'],
  ['RDS::DBCluster', { BackupRetentionPeriod: 14 }, {}, 'Automated backups'],
  ['Redshift::Cluster', { AutomatedSnapshotRetentionPeriod: 7 }, {}, 'Automated snapshots'],
  ['Timestream::Table', magnetic('365'), magnetic('30'), 'Records older'],
  ['S3::Bucket', lifecycle(expiry(9, 'Disabled')), lifecycle(expiry(9)), 'expiration rule'],
  ['ECR::Repository', {}, { LifecyclePolicy: { LifecyclePolicyText: '{}'.padEnd(100) } }, 'images'],
  ['DynamoDB::Table', timeToLive(false), timeToLive(true), 'time to live'],
  ['DynamoDB::Table', recovery(true), recovery(false), 'point-in-time'],
  ['DynamoDB::Table', recovery(true), recovery(true, 7), 'point-in-time'],
  ['DynamoDB::GlobalTable', replica(recovery(true)), replica({}), 'point-in-time'],
  [
    'DynamoDB::GlobalTable',
    { Replicas: regions('eu-west-1', 'us-east-1') },
    { Replicas: regions('eu-west-1') },
    'loses its copy of the table',
  ],
  ['SecretsManager::Secret', { ReplicaRegions: regions('us-east-1') }, {}, 'loses its copy of the secret'],
])('%s warns of an edit in place that drops data, and not of its reverse', async (type, kept, lost, text) => {
  expect(await adviceOn(type, kept, lost)).toContain(text);
  expect(await adviceOn(type, lost, kept)).toBe('');
});

test('an edit beside an expiry rule draws no warning', async () => {
  const rules = lifecycle(expiry(9));
  expect(await adviceOn('S3::Bucket', rules, { ...rules, Tags: [{ Key: 'a', Value: 'b' }] })).toBe('');
});

test('an edit to a generator warns of the new password', async () => {
  const generated = (PasswordLength) => ({ GenerateSecretString: { PasswordLength } });
  expect(await adviceOn('SecretsManager::Secret', generated(20), generated(30))).toContain('new password');
});

test('a retained store that is renamed and edited at once warns that the new one is empty', async () => {
  const Old = resource('SQS::Queue', {}, { DeletionPolicy: 'Retain' });
  const removalWith = async (resources) =>
    (await planResources({ Old }, resources)).changes.find(({ logicalId }) => logicalId === 'Old');

  const edited = await removalWith({ New: resource('SQS::Queue', { DelaySeconds: 5 }) });
  const unrelated = await removalWith({ New: resource('SNS::Topic') });

  expect(edited.advice).toEqual([expect.stringContaining('A new AWS::SQS::Queue starts empty')]);
  expect(unrelated.advice).toEqual([]);
});
