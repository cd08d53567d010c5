import { describe, expect, test } from 'vitest';
import { bodyOf, CALLER, parametersOf } from '../../support/simulate.ts';
import { A, accounts, B, C, FIRST, member, overriding, SECOND, withSet } from '../../support/stack-sets.ts';
import { queue, template } from '../../support/templates.ts';

const BOTH = { Accounts: [A, B], Regions: [FIRST, SECOND] };
const ONE = { Accounts: [A], Regions: [FIRST] };
const [A1, B1, A2, B2] = [`${A} ${FIRST}`, `${B} ${FIRST}`, `${A} ${SECOND}`, `${B} ${SECOND}`];
const everywhere = (value) => ({ [A1]: value, [B1]: value, [A2]: value, [B2]: value });
const saying = (Text) => ({ UsePreviousTemplate: true, Parameters: parametersOf({ Text }) });
const detail = ({ Status, StackInstanceStatus }) => `${Status} ${StackInstanceStatus.DetailedStatus}`;

async function deployed(where = BOTH, options = {}) {
  const set = withSet(options);
  await set.create();
  await set.run('CreateStackInstances', where);
  return set;
}

test('a set makes, updates and deletes a real stack in each place', async () => {
  const set = await deployed();
  expect(await set.settings()).toEqual(everywhere('hello'));
  const stackIds = await set.instances(({ StackId }) => StackId);
  expect(stackIds[B2]).toMatch(`arn:aws:cloudformation:${SECOND}:${B}:stack/StackSet-base-`);

  await set.run('UpdateStackSet', { ...saying('howdy'), Tags: [{ Key: 'team', Value: 'core' }] });
  expect(await set.settings()).toEqual(everywhere('howdy'));
  expect(await set.instances(({ StackId }) => StackId)).toEqual(stackIds);
  expect((await set.asOwner(A, FIRST, 'DescribeStacks')).Stacks[0].Tags).toEqual([
    { Key: 'team', Value: 'core' },
  ]);

  await expect(set.call('DeleteStackSet')).rejects.toMatchObject({ code: 'StackSetNotEmptyException' });
  await set.run('DeleteStackInstances', { ...BOTH, Regions: [FIRST], RetainStacks: true });
  expect((await set.call('DescribeStackSet')).StackSet.Regions).toEqual([SECOND]);
  await set.run('DeleteStackInstances', { ...BOTH, RetainStacks: false });
  await set.call('DeleteStackSet');
  expect(await set.settings()).toEqual({ [A1]: 'howdy', [B1]: 'howdy' });
  expect((await set.call('ListStackSets', { Status: 'DELETED' })).Summaries).toHaveLength(1);
  expect(await set.world.store.find('jobs', { unfinished: 'yes' })).toEqual([]);
});

test('an override lasts until a list leaves it out', async () => {
  const set = await deployed({ ...ONE, ...overriding({ Text: 'own' }) });
  await set.run('UpdateStackSet', saying('howdy'));
  await set.run('UpdateStackInstances', ONE);
  await set.run('UpdateStackInstances', {
    ...ONE,
    ParameterOverrides: [{ ParameterKey: 'Text', UsePreviousValue: true }],
  });
  expect(await set.settings()).toEqual({ [A1]: 'own' });

  await set.run('UpdateStackInstances', { ...ONE, ParameterOverrides: [] });
  expect(await set.settings()).toEqual({ [A1]: 'howdy' });
});

test('an update of some places leaves the others out of date', async () => {
  const set = await deployed();
  await set.run('UpdateStackSet', { ...saying('howdy'), ...ONE });
  expect(await set.instances()).toEqual({ ...everywhere('OUTDATED'), [A1]: 'CURRENT' });
  expect(await set.settings()).toEqual({ ...everywhere('hello'), [A1]: 'howdy' });

  const rest = await set.run('UpdateStackSet', { UsePreviousTemplate: true });
  expect(await set.settings()).toEqual(everywhere('howdy'));
  expect((await set.results(rest, (each) => each.StatusReason))[A1]).toBe('No updates are to be performed.');
});

test('a template too large for a request is deployed from its URL', async () => {
  const set = withSet();
  const TemplateURL = await set.world.upload('large.json', {
    ...member(),
    Metadata: { Filler: 'x'.repeat(60_000) },
  });
  await set.call('CreateStackSet', { TemplateURL });
  await set.run('CreateStackInstances', ONE);
  expect(await set.settings()).toEqual({ [A1]: 'hello' });
});

describe('concurrency', () => {
  /** The regions of the instances that are running, at each moment at which a stack waits for the cloud. */
  async function waves(OperationPreferences, failing = 0) {
    const set = withSet({ pace: 100 });
    await set.create();
    for (const account of accounts(failing)) await set.putSetting(account, FIRST, 'taken');
    const started = await set.call('CreateStackInstances', {
      Accounts: accounts(10),
      Regions: [FIRST, SECOND],
      OperationPreferences,
    });
    const seen = [];
    for (await set.world.rest(); set.world.clock.nextTimer < Infinity; await set.world.rest()) {
      const running = Object.entries(await set.results(started)).filter(([, status]) => status === 'RUNNING');
      seen.push(running.map(([place]) => place.split(' ')[1]));
      set.world.clock.moveTo(set.world.clock.nextTimer);
    }
    const { Status, StatusDetails } = await set.operation(started.OperationId);
    return {
      seen,
      widest: Math.max(...seen.map(({ length }) => length)),
      Status,
      failed: StatusDetails.FailedStackInstancesCount,
    };
  }
  const SOFT = { ConcurrencyMode: 'SOFT_FAILURE_TOLERANCE' };

  test.each([
    [{}, 1],
    [{ MaxConcurrentCount: 5 }, 1],
    [{ MaxConcurrentCount: 5, FailureToleranceCount: 2 }, 3],
    [{ MaxConcurrentCount: 5, ...SOFT }, 5],
    [{ MaxConcurrentPercentage: 25, FailureTolerancePercentage: 100 }, 2],
    [{ MaxConcurrentPercentage: 1, ...SOFT }, 1],
    [{ MaxConcurrentPercentage: 100, FailureTolerancePercentage: 39 }, 4],
    [{ MaxConcurrentPercentage: 100, RegionConcurrencyType: 'PARALLEL', ...SOFT }, 20],
  ])('%j runs %i at once', async (preferences, widest) => {
    expect(await waves(preferences)).toMatchObject({ widest, Status: 'SUCCEEDED' });
  });

  test('regions go one after another, in the order given', async () => {
    const { seen } = await waves({ RegionOrder: [SECOND, FIRST], MaxConcurrentCount: 7, ...SOFT });
    expect(seen.map((regions) => `${regions.length} ${[...new Set(regions)].join()}`)).toEqual([
      `7 ${SECOND}`,
      `3 ${SECOND}`,
      `7 ${FIRST}`,
      `3 ${FIRST}`,
    ]);
  });

  test('the strict mode exceeds the tolerance by one, and the soft mode by what was under way', async () => {
    const preferences = { MaxConcurrentCount: 6, FailureToleranceCount: 2 };
    expect(await waves(preferences, 10)).toMatchObject({ Status: 'FAILED', failed: 3 });
    expect(await waves({ ...preferences, ...SOFT }, 10)).toMatchObject({ Status: 'FAILED', failed: 6 });
    expect(await waves(preferences, 2)).toMatchObject({ Status: 'SUCCEEDED', failed: 2 });
  });
});

test('a failed create deletes its stack, cancels the rest, and is retried by an update', async () => {
  const set = withSet();
  await set.create();
  set.world.failNext('create', 'Setting');
  const failed = await set.run('CreateStackInstances', BOTH);

  expect(failed.Status).toBe('FAILED');
  expect(await set.instances(detail)).toEqual({
    ...everywhere('OUTDATED CANCELLED'),
    [A1]: 'OUTDATED FAILED',
  });
  expect((await set.results(failed, (each) => each.StatusReason))[A1]).toMatch(
    /^ResourceLogicalId:Setting, ResourceType:AWS::SSM::Parameter, ResourceStatusReason:.*Injected failure/,
  );
  expect((await set.asOwner(A, FIRST, 'DescribeStacks')).Stacks[0].StackStatus).toBe('DELETE_COMPLETE');

  await set.run('UpdateStackSet', { UsePreviousTemplate: true });
  expect(await set.settings()).toEqual(everywhere('hello'));
});

test('a create that a taken name stopped succeeds once the name is free', async () => {
  const set = withSet();
  await set.create();
  await set.putSetting(A, FIRST, 'taken');
  expect((await set.run('CreateStackInstances', ONE)).Status).toBe('FAILED');
  const ssm = await set.world.cloud.service('ssm');
  await ssm.DeleteParameter({ Name: '/setting' }, { ...CALLER, account: A, region: FIRST });
  await set.run('CreateStackInstances', ONE);
  expect(await set.settings()).toEqual({ [A1]: 'hello' });
});

test('stopping lets the stack under way end, and cancels the others', async () => {
  const set = withSet({ pace: 100 });
  await set.create();
  const started = await set.call('CreateStackInstances', BOTH);
  await set.world.rest();
  await set.call('StopStackSetOperation', started);
  await set.world.rest();
  expect((await set.operation(started.OperationId)).Status).toBe('STOPPING');
  await set.world.settle();

  expect((await set.operation(started.OperationId)).Status).toBe('STOPPED');
  expect(await set.results(started)).toEqual({ ...everywhere('CANCELLED'), [A1]: 'SUCCEEDED' });
  expect(await set.settings()).toEqual({ [A1]: 'hello' });
  await expect(set.call('StopStackSetOperation', started)).rejects.toMatchObject({
    code: 'InvalidOperationException',
  });
});

test('a repeated request starts nothing, and another is refused while the first runs', async () => {
  const set = withSet({ pace: 100 });
  const { StackSetId } = await set.create({ ClientRequestToken: 'make' });
  expect(await set.create({ ClientRequestToken: 'make' })).toEqual({ StackSetId });
  const request = { ...ONE, OperationId: 'first' };
  await set.call('CreateStackInstances', request);

  expect(await set.call('CreateStackInstances', request)).toEqual({ OperationId: 'first' });
  await expect(set.call('CreateStackInstances', { ...request, Accounts: [B] })).rejects.toMatchObject({
    code: 'OperationIdAlreadyExistsException',
  });
  await expect(set.call('CreateStackInstances', BOTH)).rejects.toMatchObject({
    code: 'OperationInProgressException',
  });
  await expect(set.call('DeleteStackSet')).rejects.toMatchObject({ code: 'OperationInProgressException' });
  await set.world.settle();
  expect((await set.call('ListStackSetOperations')).Summaries).toHaveLength(1);
  await set.run('UpdateStackSet', saying('howdy'));
  await expect(set.create({ ClientRequestToken: 'make' })).rejects.toMatchObject({
    code: 'CreatedButModifiedException',
  });
});

test('managed execution runs what does not conflict together, and queues the rest in order', async () => {
  const set = withSet({ pace: 100 });
  await set.create({ ManagedExecution: { Active: true } });
  await set.call('CreateStackInstances', ONE);
  await set.call('CreateStackInstances', { ...ONE, Accounts: [B] });
  await set.call('UpdateStackInstances', { ...ONE, ...overriding({ Text: 'own' }) });
  const unwanted = await set.call('CreateStackInstances', { ...ONE, Accounts: [C] });
  await set.call('UpdateStackSet', saying('howdy'));
  const statuses = async () =>
    (await set.call('ListStackSetOperations')).Summaries.map(({ Status }) => Status).toReversed();
  await set.world.rest();
  expect(await statuses()).toEqual(['RUNNING', 'RUNNING', 'QUEUED', 'QUEUED', 'QUEUED']);

  await set.call('StopStackSetOperation', unwanted);
  await set.world.settle();
  expect(await statuses()).toEqual(['SUCCEEDED', 'SUCCEEDED', 'SUCCEEDED', 'STOPPED', 'SUCCEEDED']);
  expect(await set.settings()).toEqual({ [A1]: 'own', [B1]: 'howdy' });
});

test('a stack that was deleted by hand fails an update, and a create brings it back', async () => {
  const set = await deployed(ONE);
  await set.asOwner(A, FIRST, 'DeleteStack');
  const update = await set.run('UpdateStackSet', saying('howdy'));
  expect((await set.results(update, (each) => each.StatusReason))[A1]).toMatch('is in DELETE_COMPLETE state');
  expect(await set.settings()).toEqual({});

  await set.run('CreateStackInstances', ONE);
  expect(await set.settings()).toEqual({ [A1]: 'howdy' });
  await set.asOwner(A, FIRST, 'DeleteStack');
  expect((await set.run('DeleteStackInstances', { ...ONE, RetainStacks: false })).Status).toBe('SUCCEEDED');
  expect(await set.instances()).toEqual({});
});

test('a protected stack makes its instance inoperable, and updates pass it by', async () => {
  const set = await deployed(ONE);
  await set.asOwner(A, FIRST, 'UpdateTerminationProtection', { EnableTerminationProtection: true });
  expect((await set.run('DeleteStackInstances', { ...ONE, RetainStacks: false })).Status).toBe('FAILED');
  expect(await set.instances(detail)).toEqual({ [A1]: 'INOPERABLE INOPERABLE' });
  await set.run('UpdateStackSet', saying('howdy'));
  expect(await set.settings()).toEqual({ [A1]: 'hello' });

  await set.asOwner(A, FIRST, 'UpdateTerminationProtection', { EnableTerminationProtection: false });
  await set.run('DeleteStackInstances', { ...ONE, RetainStacks: false });
  expect([await set.instances(), await set.settings()]).toEqual([{}, {}]);
});

test('an execution role of its own must exist in the target account', async () => {
  const set = withSet();
  await set.create({ ExecutionRoleName: 'deployer' });
  const AssumeRolePolicyDocument = {
    Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS: CALLER.account } }],
  };
  const Role = { Type: 'AWS::IAM::Role', Properties: { RoleName: 'deployer', AssumeRolePolicyDocument } };
  const roles = {
    StackName: 'roles',
    TemplateBody: bodyOf(template({ Role })),
    Capabilities: ['CAPABILITY_NAMED_IAM'],
  };
  await set.world.api.CreateStack(roles, { ...CALLER, account: A });
  await set.world.settle();

  const created = await set.run('CreateStackInstances', { Accounts: [A, B], Regions: [FIRST] });
  expect(await set.settings()).toEqual({ [A1]: 'hello' });
  expect((await set.results(created, (each) => each.StatusReason))[B1]).toMatch(
    `Account ${B} should have 'deployer' role`,
  );
});

test.each([
  ['says no', { result: { Status: 'FAILED' } }],
  ['is too busy to ask', { error: 'Rate Exceeded', cause: 'not-started' }],
])('an account gate that %s keeps the set out of its account', async (_, answer) => {
  const functions = {
    invoke: async ({ account }) => (account === A ? { result: { Status: 'SUCCEEDED' } } : answer),
  };
  const read = (provider) => (address) =>
    address.type === 'AWS::Lambda::Function' ? { status: 'done' } : provider.read(address);
  const intercept = ({ cloud, ...parts }) => ({
    ...parts,
    functions,
    cloud: { ...cloud, provider: { ...cloud.provider, read: read(cloud.provider) } },
  });
  const set = withSet({ intercept });
  await set.create();
  const created = await set.run('CreateStackInstances', { Accounts: [A, B], Regions: [FIRST] });
  expect(await set.results(created, (each) => each.AccountGateResult.Status)).toEqual({
    [A1]: 'SUCCEEDED',
    [B1]: 'FAILED',
  });
  expect(await set.settings()).toEqual({ [A1]: 'hello' });
});

test('drift is found in the instance that has it, and kept with its operation', async () => {
  const set = await deployed();
  await set.putSetting(B, SECOND, 'patched');
  const { OperationId, StackSetDriftDetectionDetails: details } = await set.run('DetectStackSetDrift');
  expect(details).toMatchObject({
    DriftStatus: 'DRIFTED',
    DriftedStackInstancesCount: 1,
    InSyncStackInstancesCount: 3,
  });
  expect(await set.instances(detail, { Filters: [{ Name: 'DRIFT_STATUS', Values: 'DRIFTED' }] })).toEqual({
    [B2]: 'CURRENT SUCCEEDED',
  });

  await set.putSetting(B, SECOND, 'hello');
  await set.run('DetectStackSetDrift');
  expect((await set.call('ListStackSets')).Summaries[0].DriftStatus).toBe('IN_SYNC');
  const { Summaries } = await set.call('ListStackInstanceResourceDrifts', {
    OperationId,
    StackInstanceAccount: B,
    StackInstanceRegion: SECOND,
  });
  expect(Summaries).toMatchObject([
    { LogicalResourceId: 'Setting', PropertyDifferences: [{ ActualValue: 'patched' }] },
  ]);

  await set.asOwner(B, SECOND, 'DeleteStack');
  await set.run('DetectStackSetDrift');
  expect((await set.call('ListStackSets')).Summaries[0].DriftStatus).toBe('NOT_CHECKED');
});

describe('import', () => {
  async function stackIn(world, account, body, values = {}) {
    const request = { StackName: 'mine', TemplateBody: bodyOf(body), Parameters: parametersOf(values) };
    const { StackId } = await world.api.CreateStack(request, { ...CALLER, account, region: FIRST });
    await world.settle();
    return StackId;
  }

  test('takes stacks over as they are, and each for one set only', async () => {
    const set = withSet();
    const StackIds = [
      await stackIn(set.world, A, member()),
      await stackIn(set.world, B, member(), { Text: 'own' }),
    ];
    await set.call('CreateStackSet', { StackId: StackIds[0] });
    const calls = set.world.calls.length;
    expect((await set.run('ImportStacksToStackSet', { StackIds })).Status).toBe('SUCCEEDED');
    expect(set.world.calls).toHaveLength(calls);

    await set.run('UpdateStackSet', saying('howdy'));
    expect(await set.settings()).toEqual({ [A1]: 'howdy', [B1]: 'own' });
    await set.create({ StackSetName: 'other' });
    await expect(set.call('ImportStacksToStackSet', { StackSetName: 'other', StackIds })).rejects.toThrow(
      'it belongs to the StackSet base:',
    );
  });

  test('fails for another template, and removing that instance leaves the stack alone', async () => {
    const set = withSet();
    const stackId = await stackIn(set.world, A, member({ Extra: queue() }));
    await set.create();
    await set.run('ImportStacksToStackSet', { StackIds: [stackId] });
    expect(await set.instances(detail)).toEqual({ [A1]: 'INOPERABLE FAILED_IMPORT' });
    await set.run('DeleteStackInstances', { ...ONE, RetainStacks: false });
    expect([await set.instances(), await set.settings()]).toEqual([{}, { [A1]: 'hello' }]);
  });
});

test('lists are filtered and paged', async () => {
  const set = await deployed({ Accounts: accounts(5), Regions: [FIRST, SECOND] });
  const pages = [];
  let NextToken;
  do {
    const page = await set.call('ListStackInstances', {
      StackInstanceRegion: SECOND,
      MaxResults: 2,
      NextToken,
    });
    pages.push(page.Summaries.map(({ Account }) => Account));
    NextToken = page.NextToken;
  } while (NextToken);
  expect(pages).toEqual([[A, B], accounts(4).slice(2), accounts(5).slice(4)]);
  expect(await set.instances(undefined, { StackInstanceAccount: B })).toEqual({
    [B1]: 'CURRENT',
    [B2]: 'CURRENT',
  });
});

test('a secret parameter is masked in the set and in an override', async () => {
  const set = withSet();
  const secret = { ...member(), Parameters: { Text: { Type: 'String', NoEcho: true } } };
  await set.create({ TemplateBody: bodyOf(secret), Parameters: parametersOf({ Text: 'hush' }) });
  await set.run('CreateStackInstances', { ...ONE, ...overriding({ Text: 'hush-hush' }) });
  const shown = [
    await set.call('DescribeStackSet'),
    await set.call('DescribeStackInstance', { StackInstanceAccount: A, StackInstanceRegion: FIRST }),
  ];
  expect(JSON.stringify(shown)).not.toContain('hush');
  expect(await set.settings()).toEqual({ [A1]: 'hush-hush' });
});

test.each([
  ['one at a time', {}],
  ['all at once', { MaxConcurrentPercentage: 100, FailureTolerancePercentage: 100 }],
])('the rows read for each instance do not grow with the set: %s', async (_, OperationPreferences) => {
  const rowsReadForEach = async (count) => {
    const set = withSet({ pace: 100 });
    await set.create();
    let rows = 0;
    for (const method of ['get', 'find', 'page']) {
      const read = set.world.store[method].bind(set.world.store);
      set.world.store[method] = async (table, ...rest) => {
        const found = await read(table, ...rest);
        if (/^(set|stackInstances)/.test(table)) rows += (found?.rows ?? found)?.length ?? 1;
        return found;
      };
    }
    await set.run('CreateStackInstances', {
      Accounts: accounts(count),
      Regions: [FIRST],
      OperationPreferences,
    });
    return rows / count;
  };
  expect(await rowsReadForEach(100)).toBeLessThanOrEqual(await rowsReadForEach(10));
});
