import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadAgainstStack, loadInputs } from '../../../src/cli/plan/input/load.ts';
import { planOf } from '../../../src/cli/plan/library.ts';
import { rehearse } from '../../../src/cli/rehearse/library.ts';
import { shell } from '../../cli/shell.ts';
import { brief, folderWith, namedAfter, planResources } from '../../plan/planning.ts';
import { withSet } from '../../support/stack-sets.ts';
import { nestedStack, parameter, queue, template } from '../../support/templates.ts';
import {
  modulePackage,
  registry,
  releasingTo,
  resourcePackage,
  STORE,
  store,
  storeFragment,
  WIDGET,
  widget,
  widgetSchema,
} from './support.ts';

const APP = template({ Data: store(), Note: parameter({ 'Fn::GetAtt': 'Data.Queue.Arn' }, '/queue') });
const ORIGIN = { TypeHierarchy: STORE, LogicalIdHierarchy: 'Data' };
const STORE_FILE = 'Acme-Data-Store-MODULE.json';

async function withStore(fragment = storeFragment()) {
  const world = registry();
  await world.release(STORE, modulePackage(fragment));
  return world;
}

describe('in a stack', () => {
  test('a resource says which module it came from, and the processed template has no module', async () => {
    const { api, deploy } = await withStore();
    await deploy(APP);
    const address = { StackName: 'app', LogicalResourceId: 'DataQueue' };
    expect((await api.DescribeStackResource(address)).StackResourceDetail.ModuleInfo).toEqual(ORIGIN);
    expect((await api.DetectStackResourceDrift(address)).StackResourceDrift.ModuleInfo).toEqual(ORIGIN);
    const idsIn = async (TemplateStage) =>
      Object.keys(
        JSON.parse((await api.GetTemplate({ StackName: 'app', TemplateStage })).TemplateBody).Resources,
      );
    expect([await idsIn('Original'), await idsIn('Processed')]).toEqual([
      ['Data', 'Note'],
      ['DataQueue', 'Note'],
    ]);
  });

  test('a summary blames a module that is not registered, and not what refers into it', async () => {
    const { api } = registry();
    const TemplateBody = JSON.stringify(APP);
    const unrecognized = `Unrecognized resource types: [${STORE}]`;
    await expect(api.ValidateTemplate({ TemplateBody })).rejects.toThrow(unrecognized);
    await expect(api.GetTemplateSummary({ TemplateBody })).rejects.toThrow(unrecognized);

    const TemplateSummaryConfig = { TreatUnrecognizedResourceTypesAsWarnings: true };
    const { Warnings } = await api.GetTemplateSummary({ TemplateBody, TemplateSummaryConfig });
    expect(Warnings).toEqual({ UnrecognizedResourceTypes: [STORE] });
  });

  test('a stack set may refer into a module, which each instance takes from its own registry', async () => {
    const { create, run, results, call } = withSet({}, await withStore());
    await create({ TemplateBody: JSON.stringify(APP) });

    const operation = await run('CreateStackInstances', {
      Accounts: ['123456789012'],
      Regions: ['us-east-1', 'eu-west-1'],
    });

    expect(await results(operation, ({ Status, StatusReason }) => StatusReason ?? Status)).toEqual({
      '123456789012 us-east-1': 'SUCCEEDED',
      '123456789012 eu-west-1': expect.stringContaining(`Unrecognized resource types: [${STORE}]`),
    });
    expect((await call('GetTemplateSummary')).ResourceTypes).toContain('AWS::SQS::Queue');
  });

  test('a new default shows in a change set, but not with the previous template', async () => {
    const world = await withStore();
    await world.deploy(APP);
    await world.release(STORE, modulePackage(storeFragment('b')));
    await expect(world.api.UpdateStack({ StackName: 'app', UsePreviousTemplate: true })).rejects.toThrow(
      'No updates',
    );

    const changeSet = await world.changeSet(APP);
    expect(changeSet.Changes[0].ResourceChange).toMatchObject({
      LogicalResourceId: 'DataQueue',
      Replacement: 'True',
      ModuleInfo: ORIGIN,
    });
    await world.release(STORE, modulePackage(storeFragment('unreviewed')));
    await world.execute(changeSet);
    expect((await world.physicalIds()).DataQueue).toMatch(/orders-b$/);
  });

  test('a nested stack that waits for a value deploys the version that was reviewed', async () => {
    const world = await withStore();
    const child = await world.upload(
      'child.json',
      template({ Data: store({ Name: { Ref: 'Name' } }) }, { Parameters: { Name: { Type: 'String' } } }),
    );
    const Child = {
      Type: nestedStack(child).Type,
      Properties: { TemplateURL: child, Parameters: { Name: { 'Fn::GetAtt': 'First.QueueName' } } },
    };
    const changeSet = await world.changeSet(template({ First: queue({ QueueName: 'first' }), Child }), {
      ChangeSetType: 'CREATE',
      IncludeNestedStacks: true,
    });
    await world.release(STORE, modulePackage(storeFragment('unreviewed')));
    await world.execute(changeSet);
    expect(Object.keys(await world.inventory()).map((url) => url.split('/').at(-1))).toEqual([
      'first',
      'first-a',
    ]);
  });

  test('DependsOn a module passes over what its conditions leave out', async () => {
    const world = await withStore({
      Conditions: { Never: { 'Fn::Equals': ['a', 'b'] } },
      Resources: { On: queue(), Off: queue({}, { Condition: 'Never' }) },
    });
    await world.deploy(template({ Last: queue({}, { DependsOn: 'Data' }), Data: store() }));
    expect((await world.history()).filter((line) => line.endsWith('COMPLETE'))).toEqual(
      ['DataOn', 'Last', 'app'].map((id) => `${id} CREATE_COMPLETE`),
    );
  });

  test('a loop may make modules', async () => {
    const world = await withStore();
    await world.deploy(
      template(
        {
          'Fn::ForEach::Stores': ['Name', ['a', 'b'], { 'Data${Name}': store({ Name: { Ref: 'Name' } }) }],
          Note: parameter({ Ref: 'Dataa.Queue' }, '/a'),
        },
        { Transform: 'AWS::LanguageExtensions' },
      ),
    );
    expect(Object.keys(await world.physicalIds()).toSorted()).toEqual(['DataaQueue', 'DatabQueue', 'Note']);
  });

  test("a module's IAM resources need the capability, and an unknown module is named", async () => {
    const world = await withStore({ Resources: { User: { Type: 'AWS::IAM::User' } } });
    const TemplateBody = JSON.stringify(template({ Data: store() }));
    expect((await world.api.ValidateTemplate({ TemplateBody })).Capabilities).toEqual(['CAPABILITY_IAM']);
    await expect(world.api.CreateStack({ StackName: 'app', TemplateBody })).rejects.toThrow('CAPABILITY_IAM');
    await world.api.DeregisterType({ Type: 'MODULE', TypeName: STORE });
    await expect(world.deploy(APP)).rejects.toThrow(`Unrecognized resource types: [${STORE}]`);
    await expect(world.api.ValidateTemplate({ TemplateBody: JSON.stringify(APP) })).rejects.toThrow(
      `Unrecognized resource types: [${STORE}]`,
    );
  });
});

describe('offline', () => {
  const types = () =>
    folderWith({
      [STORE_FILE]: storeFragment(),
      'widget/.rpdk-config': { typeName: 'Acme::Shop::Widget' },
      'widget/acme-shop-widget.json': widgetSchema(),
    })();
  const resources = (Name, Colour, Size) => ({ Data: store({ Name }), Thing: widget({ Colour, Size }) });

  test('a plan judges modules and private types as it does any other', async () => {
    const plan = (...after) =>
      planResources(resources('a', 'red', 1), resources(...after), { types: types() });
    expect((await plan('a', 'red', 2)).verdict).toBe('safe');
    const replacing = await plan('b', 'blue', 1);
    expect(brief(replacing)).toEqual({ DataQueue: 'replace lost', Thing: 'replace lost' });
    expect(replacing.changes[0].location.line).toBe(3);
    expect((await plan('a', 'red', 'large')).verdict).toBe('will-fail');
  });

  test('an edit may change any attribute of a private resource but its identity', async () => {
    const { properties, readOnlyProperties } = widgetSchema();
    const schema = widgetSchema({
      properties: { ...properties, Shard: { type: 'string' } },
      readOnlyProperties: [...readOnlyProperties, '/properties/Shard'],
    });
    const reading = (Size) => ({
      Thing: widget({ Colour: 'red', Size }),
      ...Object.fromEntries(
        ['Id', 'Arn', 'Shard'].map((name) => [name, namedAfter({ 'Fn::GetAtt': ['Thing', name] })]),
      ),
    });
    const plan = await planResources(reading(1), reading(2), { types: folderWith({ 'a.json': schema })() });
    expect([plan.verdict, Object.keys(brief(plan))]).toEqual(['destructive', ['Shard', 'Thing']]);
  });

  test.each([
    ['an unchanged module', APP.Resources, APP.Resources],
    ['a new module', { Jobs: queue() }, { Jobs: queue(), Data: store() }],
    ['a new private resource', { Jobs: queue() }, { Jobs: queue(), Thing: widget({}) }],
    ['an edit beside a private resource', { Thing: widget({}) }, { Jobs: queue(), Thing: widget({}) }],
    ['a removed private resource', { Jobs: queue(), Thing: widget({}) }, { Jobs: queue() }],
  ])('without its definition, %s is never safe', async (_, before, after) => {
    const { verdict, unknowns } = await planResources(before, after);
    expect(['disruptive', 'destructive']).toContain(verdict);
    expect(unknowns[0].message).toContain('--types');
  });

  test('--against takes the modules of that commit for the old side', async () => {
    const path = folderWith({ 'app.json': APP, [`types/${STORE_FILE}`]: storeFragment() });
    const git = (...args) =>
      execFileSync('git', ['-C', path(), '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args]);
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'first');
    writeFileSync(path(`types/${STORE_FILE}`), JSON.stringify(storeFragment('b')));
    const plan = await planOf(
      await loadInputs([path('app.json')], { against: 'git:HEAD', types: path('types') }),
    );
    expect(brief(plan)).toEqual({ DataQueue: 'replace lost', Note: 'modify' });
  });

  test('a rehearsal deploys both', async () => {
    const side = (...values) => ({ body: JSON.stringify(template(resources(...values))) });
    const rehearsal = await rehearse({
      before: side('a', 'red', 1),
      after: side('b', 'blue', 1),
      types: types(),
      region: 'us-east-1',
    });
    expect(rehearsal.irreversible.map(({ logicalId }) => logicalId).toSorted()).toEqual([
      'DataQueue',
      'Thing',
    ]);
  });

  test.each([
    [{ 'notes.txt': '' }, 'holds no module and no resource schema'],
    [
      { 'widget.json': widgetSchema({ primaryIdentifier: [] }) },
      'widget.json is not a valid resource schema',
    ],
    [{ '.rpdk-config': { typeName: WIDGET }, 'schema.json': '' }, 'schema.json is not JSON'],
    [{ '.rpdk-config': { typeName: WIDGET }, 'schema.json': {} }, `typeName must be ${WIDGET}`],
    [{ 'one.json': widgetSchema(), 'two.json': widgetSchema() }, 'is also defined in'],
    [{ 'Acme-Data-Store-MODULE.yaml': 'Resources: [' }, 'Acme-Data-Store-MODULE.yaml: '],
  ])('a folder that cannot be used is an error: case %#', async (files, message) => {
    await expect(
      planResources({ Jobs: queue() }, { Jobs: queue() }, { types: folderWith(files)() }),
    ).rejects.toThrow(message);
  });
});

describe('against a server', () => {
  async function withDeployedStore() {
    const world = await shell();
    const release = await releasingTo(world);
    await release(STORE, modulePackage(storeFragment('a')));
    expect((await world.deploy(APP)).status).toBe(0);
    const plan = async (content, types) =>
      planOf(await loadAgainstStack(world.client, 'app', { body: JSON.stringify(content) }, { types }));
    return { ...world, release, plan };
  }

  test('deploy shows that the upgrade of a module loses data, and stops', async () => {
    const { release, deploy, stack } = await withDeployedStore();
    await release(STORE, modulePackage(storeFragment('b')));

    const { status, out } = await deploy(APP);
    expect(out).toMatch(/DataQueue[^]*QueueName/);
    expect([status, (await stack()).StackStatus]).toEqual([2, 'CREATE_COMPLETE']);
  });

  test('a folder can preview a version, but cannot hide what the default one does', async () => {
    const { release, plan } = await withDeployedStore();
    const folder = (suffix) => folderWith({ [STORE_FILE]: storeFragment(suffix) })();
    expect(await plan(APP, folder('a'))).toMatchObject({ verdict: 'no-changes', assumptions: [] });
    expect(await plan(APP, folder('b'))).toMatchObject({ verdict: 'destructive', unknowns: [] });

    await release(STORE, modulePackage(storeFragment('b')));
    expect(await plan(APP, folder('a'))).toMatchObject({
      verdict: 'destructive',
      unknowns: [{ message: expect.stringContaining(`differ on ${STORE}`) }],
    });
  });

  test("an edit fails on what a schema's new version requires", async () => {
    const { release, deploy, plan } = await withDeployedStore();
    const withThing = (properties, attributes) =>
      template({ ...APP.Resources, Thing: widget({ Colour: 'red', ...properties }, attributes) });
    await release(WIDGET, resourcePackage());
    await deploy(withThing({ Size: 1 }));
    await release(WIDGET, resourcePackage(widgetSchema({ required: ['Colour', 'Token'] })));

    expect((await plan(withThing({ Size: 2 }))).verdict).toBe('will-fail');
    expect((await plan(withThing({ Size: 2, Token: 't' }))).verdict).toBe('safe');
    expect((await plan(withThing({ Size: 1 }, { Metadata: { a: 'b' } }))).verdict).toBe('safe');
  });
});
