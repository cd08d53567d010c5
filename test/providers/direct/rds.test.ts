import { expect, test } from 'vitest';
import { inTurn, refuse, scripted } from './scripted-compute.ts';

const TYPE = 'AWS::RDS::DBInstance';
const SHOP = { DBInstanceIdentifier: 'shop', Engine: 'postgres', DBInstanceClass: 'db.t3.micro' };

/** Each look shows the next of these: a status, more fields, or nothing at all. */
function looks(...states: (string | object | undefined)[]) {
  const next = inTurn(...states);
  return () => {
    const state = next() ?? refuse('DBInstanceNotFoundFault');
    const fields = typeof state === 'string' ? { DBInstanceStatus: state } : state;
    const usual = {
      DBInstanceStatus: 'available',
      AllocatedStorage: 50,
      Endpoint: { Address: 'db', Port: 5432 },
    };
    return { DBInstances: [{ ...SHOP, ...usual, ...fields }] };
  };
}

test('a create is done only when the database is available', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks(undefined, 'creating', 'backing-up', 'available'),
    CreateDBInstance() {},
  });
  expect(await cloud.create({ ...SHOP, DBInstanceIdentifier: 'Shop' })).toMatchObject({
    result: { physicalId: 'shop', attributes: { DBInstanceStatus: 'available', 'Endpoint.Port': '5432' } },
  });
  expect(cloud.changes()).toEqual(['CreateDBInstance']);
});

test("a stranger's database of the same name is neither adopted nor left to be deleted", async () => {
  const cloud = await scripted(TYPE, { DescribeDBInstances: looks('available'), ListTagsForResource() {} });
  const outcome = await cloud.create(SHOP);
  expect(outcome).toMatchObject({ code: 'AlreadyExists' });
  expect(outcome).not.toHaveProperty('leftBehind');
});

test('a restore that is not encrypted as asked fails', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks(undefined, { StorageEncrypted: false }),
    RestoreDBInstanceFromDBSnapshot() {},
  });
  expect(await cloud.create({ ...SHOP, DBSnapshotIdentifier: 'old', StorageEncrypted: true })).toMatchObject({
    message: expect.stringContaining('StorageEncrypted'),
    leftBehind: { identifier: 'shop' },
  });
});

test('an update outlasts values that are pending while the status is still available', async () => {
  const pending = { PendingModifiedValues: { DBInstanceClass: 'db.t3.large' } };
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks(
      { MultiAZ: true },
      { MultiAZ: true },
      { MultiAZ: true },
      pending,
      pending,
      pending,
      pending,
      'modifying',
      { DbiResourceId: 'settled' },
    ),
    ModifyDBInstance() {},
  });
  const outcome = await cloud.update(
    'shop',
    { ...SHOP, MultiAZ: true },
    { ...SHOP, DBInstanceClass: 'db.t3.large' },
  );
  expect(outcome).toMatchObject({ result: { attributes: { DbiResourceId: 'settled' } } });
  expect(cloud.inputsOf('ModifyDBInstance')).toEqual([
    { DBInstanceIdentifier: 'shop', DBInstanceClass: 'db.t3.large', MultiAZ: false, ApplyImmediately: true },
  ]);
});

test('a rollback leaves grown storage and a newer engine as they are', async () => {
  const cloud = await scripted(TYPE, { DescribeDBInstances: looks({ EngineVersion: '17.1' }) });
  const grown = { ...SHOP, AllocatedStorage: '50', EngineVersion: '17.1' };
  const outcome = await cloud.update(
    'shop',
    grown,
    { ...SHOP, AllocatedStorage: '20', EngineVersion: '16.3' },
    true,
  );
  expect(outcome.status).toBe('done');
  expect(cloud.changes()).toEqual([]);
});

test('a delete waits until the snapshot can be taken, and until the database is gone', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks('backing-up', 'available', 'deleting', 'deleting', undefined),
    DeleteDBInstance() {},
  });
  const outcome = await cloud.delete('shop', SHOP, true);
  const [call] = cloud.inputsOf('DeleteDBInstance');
  expect(call).toMatchObject({ SkipFinalSnapshot: false, FinalDBSnapshotIdentifier: expect.any(String) });
  expect(outcome).toEqual({ status: 'done', result: { snapshotId: call!.FinalDBSnapshotIdentifier } });
  expect(cloud.inputsOf('DescribeDBInstances')).toHaveLength(5);
});

test('a database that cannot give its snapshot is never deleted without it', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks('failed'),
    DeleteDBInstance: () => refuse('InvalidDBInstanceStateFault', 'Cannot create a snapshot'),
  });
  expect(await cloud.delete('shop', SHOP, true)).toMatchObject({ status: 'failed' });
  expect(new Set(cloud.inputsOf('DeleteDBInstance').map((call) => call.SkipFinalSnapshot))).toEqual(
    new Set([false]),
  );
});

test('a delete that someone else began does not claim a snapshot, even once the database is gone', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks('deleting', 'deleting', undefined),
    DescribeDBSnapshots: () => refuse('DBSnapshotNotFoundFault'),
  });
  expect(await cloud.delete('shop', SHOP, true)).toMatchObject({ status: 'failed' });
});

test('a rollback calls off a change that waits for the maintenance window', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks({ PendingModifiedValues: { DBInstanceClass: 'db.t3.large' } }),
    ModifyDBInstance() {},
  });
  const deferred = { ...SHOP, ApplyImmediately: false };
  await cloud.update('shop', { ...deferred, DBInstanceClass: 'db.t3.large' }, deferred, true);
  expect(cloud.inputsOf('ModifyDBInstance')).toMatchObject([{ DBInstanceClass: 'db.t3.micro' }]);
});

test('an edit to the zone, which no call can apply, is not dropped', async () => {
  const cloud = await scripted(TYPE, { DescribeDBInstances: looks({ AvailabilityZone: 'us-east-1a' }) });
  const moveTo = (AvailabilityZone: string) => cloud.update('shop', SHOP, { ...SHOP, AvailabilityZone });
  expect([await moveTo('us-east-1a'), await moveTo('us-east-1b')]).toMatchObject([
    { status: 'done' },
    { code: 'NotUpdatable' },
  ]);
});

test.each([
  [{ StorageType: 'io2', Iops: 3000 }, 3000],
  [{ StorageType: 'gp3', Iops: 12_000, AllocatedStorage: 400 }, 12_000],
  [{ StorageType: 'gp3', Iops: 3000 }, undefined],
])('storage grows together with the IOPS that it has, where it may name them: %o', async (live, Iops) => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks(live),
    ModifyDBInstance() {},
  });
  await cloud.update('shop', SHOP, { ...SHOP, AllocatedStorage: '500' });
  expect(cloud.inputsOf('ModifyDBInstance').map((call) => [call.AllocatedStorage, call.Iops])).toEqual([
    [500, Iops],
  ]);
});

test.each([
  ['accepted', () => ({}), ['new', 'old']],
  ['left in doubt', () => refuse('InternalFailure', 'Lost', 500), ['new', 'old']],
  ['refused', () => refuse('InvalidParameterValue', 'Too short'), ['new']],
])(
  'a rollback sends the old password only if the new one may have been set: %s',
  async (how, answer, sent) => {
    const cloud = await scripted(TYPE, {
      DescribeDBInstances: looks('available'),
      ModifyDBInstance: ({ MasterUserPassword }) => (MasterUserPassword === 'new' ? answer() : {}),
    });
    const versions = ['old', 'new'].map((MasterUserPassword) => ({ ...SHOP, MasterUserPassword }));
    expect((await cloud.update('shop', ...versions)).status).toBe(how === 'accepted' ? 'done' : 'failed');
    expect((await cloud.rollBack('shop', ...versions)).status).toBe('done');
    expect(cloud.inputsOf('ModifyDBInstance').map((call) => call.MasterUserPassword)).toEqual(sent);
  },
);

test('a rollback calls off a deferred upgrade, growth and IAM authentication', async () => {
  const PendingModifiedValues = {
    EngineVersion: '17.1',
    AllocatedStorage: 90,
    IAMDatabaseAuthenticationEnabled: true,
  };
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks({ EngineVersion: '16.3', PendingModifiedValues }),
    ModifyDBInstance() {},
  });
  const stable = { ...SHOP, ApplyImmediately: false, EngineVersion: '16.3', AllocatedStorage: '50' };
  const edits = { EngineVersion: '17.1', AllocatedStorage: '90', EnableIAMDatabaseAuthentication: true };
  await cloud.rollBack('shop', stable, { ...stable, ...edits });
  expect(cloud.inputsOf('ModifyDBInstance')).toMatchObject([
    { EngineVersion: '16.3', AllocatedStorage: 50, EnableIAMDatabaseAuthentication: false },
  ]);
});

test('a full database is given more storage, although it still shows as full', async () => {
  let describe = looks('storage-full');
  const growing = { DBInstanceStatus: 'storage-full', PendingModifiedValues: { AllocatedStorage: 90 } };
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: () => describe(),
    ModifyDBInstance: () => void (describe = looks(growing, growing, 'modifying', 'available')),
  });
  expect((await cloud.update('shop', SHOP, { ...SHOP, AllocatedStorage: '90' })).status).toBe('done');
});

test('a parameter group that RDS cannot apply fails the update', async () => {
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: looks({ DBParameterGroups: [{ ParameterApplyStatus: 'failed-to-apply' }] }),
    ModifyDBInstance() {},
  });
  const outcome = await cloud.update('shop', SHOP, { ...SHOP, DBParameterGroupName: 'tuned' });
  expect(outcome.message).toBe('RDS could not apply the DBParameterGroupName tuned.');
});

test('a replica waits while its source is busy with another', async () => {
  let replica = looks(undefined);
  const isBusy = () => cloud.clock.now < 900_000;
  const cloud = await scripted(TYPE, {
    DescribeDBInstances: ({ DBInstanceIdentifier }) =>
      DBInstanceIdentifier === 'main' ? looks(isBusy() ? 'modifying' : 'available')() : replica(),
    CreateDBInstanceReadReplica: () =>
      isBusy() ? refuse('InvalidDBInstanceStateFault') : void (replica = looks('available')),
  });
  expect((await cloud.create({ ...SHOP, SourceDBInstanceIdentifier: 'main' })).status).toBe('done');
});
