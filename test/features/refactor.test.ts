import { describe, expect, test } from 'vitest';
import { mappingLines } from '../../src/cli/plan/output/wording.ts';
import { plan } from '../../src/index.ts';
import { mortal } from '../support/mortal.ts';
import { bodyOf, CALLER, parametersOf, simulate } from '../support/simulate.ts';
import { getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';

const bucket = (attributes = {}) => ({ Type: 'AWS::S3::Bucket', ...attributes });
const exporting = (Value, Name = 'files') => ({ Outputs: { Shared: { Value, Export: { Name } } } });
const imported = (name = 'files') => ({ 'Fn::ImportValue': name });
const KEEP = { Keep: parameter('keep') };

function mapping(from, to) {
  const [Source, Destination] = [from, to]
    .map((address) => address.split('/'))
    .map(([StackName, LogicalResourceId]) => ({ StackName, LogicalResourceId }));
  return { Source, Destination };
}

async function propose({ api }, templates, input = {}) {
  const StackDefinitions = Object.entries(templates).map(([StackName, body]) => ({
    StackName,
    TemplateBody: bodyOf(body),
  }));
  return api.DescribeStackRefactor(await api.CreateStackRefactor({ StackDefinitions, ...input }));
}

async function execute(world, proposed) {
  expect(proposed).toMatchObject({ Status: 'CREATE_COMPLETE', StatusReason: undefined });
  await world.api.ExecuteStackRefactor(proposed);
  await world.settle();
  return world.api.DescribeStackRefactor(proposed);
}

async function refactor(world, templates, input) {
  expect(await execute(world, await propose(world, templates, input))).toMatchObject({
    ExecutionStatus: 'EXECUTE_COMPLETE',
  });
  for (const [StackName, body] of Object.entries(templates)) {
    const { Parameters = [] } = await world.describe(StackName);
    const same = {
      StackName,
      TemplateBody: bodyOf(body),
      Parameters: Parameters.map(({ ParameterKey }) => ({ ParameterKey, UsePreviousValue: true })),
    };
    await expect(world.api.UpdateStack(same)).rejects.toThrow('No updates are to be performed.');
    expect(await driftOf(world, StackName)).toBe('IN_SYNC');
  }
}

async function driftOf({ api }, StackName) {
  return (await api.DescribeStackDriftDetectionStatus(await api.DetectStackDrift({ StackName })))
    .StackDriftStatus;
}

async function tagsOf(world, physicalId) {
  const { Tags = [] } = (await world.inventory())[physicalId];
  return Object.fromEntries(Tags.map(({ Key, Value }) => [Key.replace('aws:cloudformation:', ''), Value]));
}

const BEFORE = template({
  Files: bucket(),
  Spare: bucket({ DeletionPolicy: 'Retain' }),
  Pointer: parameter(ref('Files')),
});
const SPLIT = {
  app: template({ Pointer: parameter(imported()) }),
  data: template({ Store: bucket(), Spare: bucket({ DeletionPolicy: 'Retain' }) }, exporting(ref('Store'))),
};
const CREATING = { EnableStackCreation: true };

test('the mapping that plan prints renames a resource, and its readers follow', async () => {
  const world = simulate();
  const renamed = template({
    Store: bucket(),
    Spare: BEFORE.Resources.Spare,
    Pointer: parameter(ref('Store')),
  });
  await world.deploy(BEFORE);
  const { Files, Spare, Pointer } = await world.physicalIds();
  const { renames } = await plan({ before: { body: bodyOf(BEFORE) }, after: { body: bodyOf(renamed) } });
  world.calls.length = 0;

  await refactor(world, { app: renamed }, { ResourceMappings: JSON.parse(mappingLines(renames).join('\n')) });

  expect(renames).toEqual([{ from: 'Files', to: 'Store' }]);
  expect(await world.physicalIds()).toEqual({ Store: Files, Spare, Pointer });
  expect(world.calls).toMatchObject([{ action: 'update', logicalId: 'Store', request: { onlyTags: true } }]);
  expect(await tagsOf(world, Files)).toMatchObject({ 'logical-id': 'Store' });
  expect((await world.history()).slice(-6)).toEqual([
    'app UPDATE_IN_PROGRESS',
    'Files EXPORT_IN_PROGRESS',
    'Store IMPORT_IN_PROGRESS',
    'Files EXPORT_COMPLETE',
    'Store IMPORT_COMPLETE',
    'app UPDATE_COMPLETE',
  ]);
});

test('a split turns a reference into a locked export, and a merge turns it back', async () => {
  const world = simulate();
  await world.deploy(BEFORE, { Tags: [{ Key: 'team', Value: 'pay' }] });
  const { Files, Spare } = await world.physicalIds();
  const { StackRefactorActions } = await world.api.ListStackRefactorActions(
    await propose(world, SPLIT, CREATING),
  );
  expect(StackRefactorActions).toMatchObject([
    { Action: 'CREATE', Entity: 'STACK' },
    {
      Action: 'MOVE',
      Detection: 'AUTO',
      PhysicalResourceId: Files,
      UntagResources: expect.arrayContaining(['team']),
    },
    { Action: 'MOVE', PhysicalResourceId: Spare },
  ]);

  await refactor(world, SPLIT, CREATING);

  expect(await world.physicalIds('data')).toEqual({ Store: Files, Spare });
  expect(await tagsOf(world, Files)).toEqual({
    'stack-name': 'data',
    'stack-id': expect.stringContaining('/data/'),
    'logical-id': 'Store',
  });
  expect((await world.api.ListImports({ ExportName: 'files' })).Imports).toEqual(['app']);
  expect(await world.destroy({ StackName: 'data' })).toMatchObject({ StackStatus: 'CREATE_COMPLETE' });

  const { Spare: kept, ...merged } = BEFORE.Resources;
  await refactor(world, { app: template(merged), data: template({ Spare: kept }) });

  expect((await world.api.ListExports()).Exports).toEqual([]);
  expect(await tagsOf(world, Files)).toMatchObject({ team: 'pay', 'stack-name': 'app' });
  world.calls.length = 0;
  await world.destroy();
  expect(world.calls.map(({ logicalId }) => logicalId)).toEqual(['Pointer', 'Files']);
});

test('an export that others use may change hands, but not go', async () => {
  const world = simulate();
  await world.deploy(template({ ...KEEP, Files: bucket() }, exporting(ref('Files'))));
  await world.deploy(template({ Pointer: parameter(imported()) }), { StackName: 'user' });

  const dropping = await propose(
    world,
    { app: template(KEEP), data: template({ Files: bucket() }) },
    CREATING,
  );
  await refactor(
    world,
    { app: template(KEEP), data: template({ Files: bucket() }, exporting(ref('Files'))) },
    CREATING,
  );

  expect(dropping.StatusReason).toBe('Cannot delete export files as it is in use by user.');
  expect((await world.api.ListExports()).Exports).toMatchObject([
    { ExportingStackId: expect.stringContaining('/data/') },
  ]);
  expect((await world.destroy()).StackStatus).toBe('DELETE_COMPLETE');
  expect((await world.destroy({ StackName: 'data' })).StackStatus).toBe('CREATE_COMPLETE');
});

test('a secret parameter follows its resource, drift is left as it is, and a later rollback is sound', async () => {
  const world = simulate();
  const sections = { Parameters: { Word: { Type: 'String', NoEcho: true } } };
  const moved = { Setting: parameter(ref('Word'), '/word') };
  await world.deploy(template({ ...KEEP, ...moved }, sections), {
    Parameters: parametersOf({ Word: 'hush-hush' }),
  });
  await world.call('ssm', 'PutParameter', { Name: '/word', Value: 'by hand', Overwrite: true });
  expect(await driftOf(world, 'app')).toBe('DRIFTED');

  await execute(
    world,
    await propose(world, { app: template(KEEP), data: template(moved, sections) }, CREATING),
  );
  world.failNext('create', 'Jobs');
  const failed = await world.deploy(template({ ...moved, Jobs: queue() }, sections), {
    StackName: 'data',
    Parameters: [{ ParameterKey: 'Word', UsePreviousValue: true }],
  });

  expect(failed).toMatchObject({
    StackStatus: 'UPDATE_ROLLBACK_COMPLETE',
    Parameters: [{ ParameterValue: '****' }],
  });
  expect((await world.inventory())['/word'].Value).toBe('by hand');
  expect([await driftOf(world, 'app'), await driftOf(world, 'data')]).toEqual(['IN_SYNC', 'DRIFTED']);
  expect(JSON.stringify(await world.api.DescribeStackResourceDrifts({ StackName: 'data' }))).not.toContain(
    'hush',
  );
});

test('a resource moves from a nested stack to its parent', async () => {
  const world = simulate();
  const outputs = { Outputs: { Name: { Value: ref('Files') } } };
  const oldUrl = await world.upload('old', template({ ...KEEP, Files: bucket() }, outputs));
  const newUrl = await world.upload('new', template(KEEP));
  await world.deploy(
    template({ Child: nestedStack(oldUrl), Pointer: parameter(getAtt('Child.Outputs.Name')) }),
  );
  const { Child } = await world.physicalIds();
  const { Files } = await world.physicalIds(Child);
  const root = template({ Child: nestedStack(newUrl), Files: bucket(), Pointer: parameter(ref('Files')) });

  const alone = await propose(
    world,
    { [Child]: template(KEEP), data: template({ Files: bucket() }) },
    CREATING,
  );
  const ResourceMappings = JSON.parse(mappingLines([{ from: 'Child/Files', to: 'Files' }]).join(''));
  await execute(world, await propose(world, { app: root, [Child]: template(KEEP) }, { ResourceMappings }));

  expect(alone.StatusReason).toMatch(/Output 'Name' not found/);
  expect(await world.physicalIds()).toMatchObject({ Files });
  world.calls.length = 0;
  expect((await world.deploy(template({ ...root.Resources, Jobs: queue() }))).StackStatus).toBe(
    'UPDATE_COMPLETE',
  );
  expect(world.calls.map(({ logicalId }) => logicalId)).toEqual(['Jobs']);
  await world.destroy();
  expect(Object.keys(await world.inventory())).toEqual(['templates']);
});

describe('a refactor is refused', () => {
  const named = parameter(ref('AWS::StackName'));
  const address = { Type: 'AWS::EC2::EIP' };
  const deployed = {
    One: bucket(),
    Two: bucket(),
    Named: named,
    Address: address,
    Pointer: parameter(ref('One')),
  };
  const edited = (changes, sections) => template({ ...deployed, ...changes }, sections);
  const renamed = { Two: undefined, Second: bucket() };

  test.each([
    [
      'ambiguous',
      { app: edited({ One: undefined, First: bucket(), ...renamed, Pointer: parameter(ref('First')) }) },
      /ambiguous.*\[app\/One, app\/Two\]/,
    ],
    [
      'an edit',
      { app: edited({ ...renamed, Named: parameter('other') }) },
      /app\/Named would differ in \[Value\]/,
    ],
    [
      'a reference to another resource',
      { app: edited({ ...renamed, Pointer: parameter(ref('Second')) }) },
      /Pointer would differ/,
    ],
    ['an addition', { app: edited({ ...renamed, Jobs: queue() }) }, /cannot create resources/],
    [
      'a removal',
      { app: edited({ ...renamed, Named: undefined }) },
      /cannot delete resources, and \[app\/Named\]/,
    ],
    ['a copy', { app: edited({ ...renamed, Third: bucket() }) }, /one place only/],
    [
      'a new parameter',
      { app: edited(renamed, { Parameters: { Size: { Type: 'Number', Default: 1 } } }) },
      /Parameters.*\[Size\]/,
    ],
    [
      'a pseudo parameter',
      { app: edited({ Named: undefined }), data: template({ Named: named }) },
      /AWS::StackName/,
    ],
    [
      'a type that cannot move',
      { app: edited({ Address: undefined, Ip: address }) },
      /does not support AWS::EC2::EIP/,
    ],
    ['no move', { app: edited({}) }, /nothing to refactor/],
    ['an empty stack', { app: template({}), data: template(deployed) }, /Stack app: /],
    [
      'a missing export',
      { app: edited({ ...renamed, Pointer: parameter(imported()) }) },
      /No export named files/,
    ],
    [
      'an import of its own export',
      { app: edited({ ...renamed, Pointer: parameter(imported()) }, exporting(ref('One'))) },
      /circle/,
    ],
  ])('for %s', async (_, templates, reason) => {
    const world = simulate();
    await world.deploy(template(deployed));

    const proposed = await propose(world, templates, CREATING);

    expect(proposed).toMatchObject({
      Status: 'CREATE_FAILED',
      ExecutionStatus: 'UNAVAILABLE',
      StatusReason: expect.stringMatching(reason),
    });
    await expect(world.api.ExecuteStackRefactor(proposed)).rejects.toThrow('[UNAVAILABLE]');
  });

  test('for a bad mapping, a stack that may not be made, and a stack policy', async () => {
    const world = simulate();
    await world.deploy(template(deployed));
    const reasonFor = async (templates, ...ResourceMappings) =>
      (await propose(world, templates, { ResourceMappings })).StatusReason;
    const app = edited(renamed);

    expect(await reasonFor({ app }, mapping('app/Tow', 'app/Second'))).toMatch(
      /Tow, which is not in the stack app/,
    );
    expect(await reasonFor({ app }, mapping('app/Two', 'data/Second'))).toMatch(/not in StackDefinitions/);
    expect(await reasonFor({ app }, mapping('app/Named', 'app/Second'))).toMatch(/cannot|would differ/);
    expect(await reasonFor({ app, data: template(KEEP) })).toMatch(/EnableStackCreation/);
    const StackPolicyBody = JSON.stringify({
      Statement: [{ Effect: 'Allow', Action: 'Update:*', Principal: '*', Resource: '*' }],
    });
    await world.api.SetStackPolicy({ StackName: 'app', StackPolicyBody });
    expect(await reasonFor({ app })).toMatch(/stack policy/);
  });
});

test('mappings can swap two logical ids', async () => {
  const world = simulate();
  const twins = template({ One: bucket(), Two: bucket() });
  await world.deploy(twins);
  const { One, Two } = await world.physicalIds();

  await refactor(
    world,
    { app: twins },
    { ResourceMappings: [mapping('app/One', 'app/Two'), mapping('app/Two', 'app/One')] },
  );

  expect(await world.physicalIds()).toEqual({ One: Two, Two: One });
});

test('a change to a stack makes it obsolete, and lists are filtered, paged and kept to their place', async () => {
  const world = simulate();
  await world.deploy(BEFORE);
  const stale = await propose(world, SPLIT, CREATING);
  await world.deploy(BEFORE, { Tags: [{ Key: 'team', Value: 'pay' }] });
  const fresh = await propose(world, SPLIT, CREATING);
  const idsOf = async (input) =>
    (await world.api.ListStackRefactors(input)).StackRefactorSummaries.map((each) => each.StackRefactorId);

  await expect(world.api.ExecuteStackRefactor(stale)).rejects.toThrow('[OBSOLETE]: Stack app has changed');
  expect(await idsOf({ ExecutionStatusFilter: ['AVAILABLE'] })).toEqual([fresh.StackRefactorId]);
  const { NextToken } = await world.api.ListStackRefactors({ MaxResults: 1 });
  expect(await idsOf({ NextToken })).toEqual([stale.StackRefactorId]);
  await expect(
    world.api.DescribeStackRefactor(fresh, { ...CALLER, region: 'eu-west-1' }),
  ).rejects.toMatchObject({ code: 'StackRefactorNotFoundException' });

  await world.deploy(template(KEEP), { StackName: 'data' });
  await expect(world.api.ExecuteStackRefactor(fresh)).rejects.toThrow('Stack data has changed');
});

test('the stacks are locked while it runs, and an export that is taken meanwhile rolls it back', async () => {
  const world = simulate({ pace: 1000 });
  await world.deploy(template({ ...KEEP, Files: bucket() }, exporting(ref('Files'))));
  const before = await world.inventory();
  const proposed = await propose(
    world,
    { app: template(KEEP), data: template({ Files: bucket() }) },
    CREATING,
  );

  await world.api.ExecuteStackRefactor(proposed);
  await world.rest();
  for (const StackName of ['app', 'data']) {
    for (const call of ['DeleteStack', 'CancelUpdateStack', 'RollbackStack', 'UpdateStack'])
      await expect(world.api[call]({ StackName, TemplateBody: bodyOf(BEFORE) })).rejects.toThrow(
        /status|state|refactor/,
      );
  }
  await expect(world.api.ExecuteStackRefactor(proposed)).rejects.toThrow('[EXECUTE_IN_PROGRESS]');
  await world.deploy(template({ Pointer: parameter(imported()) }), { StackName: 'user' });

  expect(await world.api.DescribeStackRefactor(proposed)).toMatchObject({
    ExecutionStatus: 'ROLLBACK_COMPLETE',
    ExecutionStatusReason: 'Cannot delete export files as it is in use by user.',
  });
  expect(await world.inventory()).toMatchObject(before);
  expect((await world.describe()).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  await expect(world.describe('data')).rejects.toThrow('does not exist');
});

describe.each([0, 100])('killed at every point, at pace %i', (pace) => {
  test.each([
    ['EXECUTE_COMPLETE', [], { app: ['Pointer'], data: ['Spare', 'Store'] }],
    ['ROLLBACK_COMPLETE', ['Store'], { app: ['Files', 'Pointer', 'Spare'] }],
    ['ROLLBACK_FAILED', ['Store', 'Files'], { app: ['Files', 'Pointer', 'Spare'] }],
  ])('it ends in %s, and each resource has one owner', async (ExecutionStatus, failing, owners) => {
    const play = async (cutAt) => {
      const { world, fate, act } = mortal(pace);
      await world.deploy(BEFORE);
      const proposed = await propose(world, SPLIT, CREATING);
      for (const logicalId of failing) world.failNext('update', logicalId);

      await act(() => world.api.ExecuteStackRefactor(proposed).then(world.settle), cutAt);

      expect(await world.api.DescribeStackRefactor(proposed)).toMatchObject({ ExecutionStatus });
      const owned = [];
      for (const { StackName, StackStatus } of (await world.api.DescribeStacks()).Stacks) {
        const resources = await world.physicalIds(StackName);
        expect(StackStatus).toMatch(/_COMPLETE$/);
        expect(Object.keys(resources).toSorted()).toEqual(owners[StackName]);
        owned.push(...Object.values(resources));
        for (const [logicalId, physicalId] of Object.entries(resources).filter(
          ([name]) => name !== 'Pointer',
        ))
          expect(await tagsOf(world, physicalId)).toMatchObject({
            'stack-name': StackName,
            'logical-id': logicalId,
          });
      }
      expect(owned.map(String).toSorted()).toEqual(Object.keys(await world.inventory()).toSorted());
      await world.close();
      return fate.points.length;
    };
    const points = await play(Infinity);
    expect(points).toBeGreaterThan(5);
    for (let cutAt = 1; cutAt <= points; cutAt++) await play(cutAt);
  });
});
