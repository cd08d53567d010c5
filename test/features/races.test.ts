import { expect, test } from 'vitest';
import { resourcePackage, WIDGET } from './registry/support.ts';
import { outcomesOf } from '../support/interleave.ts';
import { bodyOf } from '../support/simulate.ts';
import { A, B, FIRST, withSet } from '../support/stack-sets.ts';
import { parameter, template } from '../support/templates.ts';
import { byHand } from './by-hand.ts';

const note = (text, sections?) => template({ Note: parameter(text) }, sections);
const asking = (body, more = {}) => ({ StackName: 'app', TemplateBody: bodyOf(body), ...more });
const exporter = (text) => note(text, { Outputs: { Out: { Value: text, Export: { Name: 'shared' } } } });
const twice = (request) => [request, request];
const APP = { StackName: 'app' };
const TOKEN = { ClientRequestToken: 'token' };

async function changeSets(world, ...texts) {
  await world.deploy(note('first'));
  const made = [];
  for (const text of texts) made.push({ ChangeSetName: (await world.changeSet(note(text))).ChangeSetId });
  return made;
}

const splitting = (StackName) => ({
  StackDefinitions: [asking(template({ Keep: parameter('keep') })), asking(note('moved'), { StackName })],
  EnableStackCreation: true,
});

async function refactor(world, destination) {
  const made = await world.api.CreateStackRefactor(splitting(destination));
  await world.settle();
  return () => world.api.ExecuteStackRefactor(made);
}

const beforeRefactor = (world) =>
  world.deploy(template({ Keep: parameter('keep'), Note: parameter('moved') }));

async function importer(world, StackName) {
  const Found = parameter('by hand', '/found', { DeletionPolicy: 'Retain' });
  const ResourcesToImport = [
    { ResourceType: Found.Type, LogicalResourceId: 'Found', ResourceIdentifier: { Name: '/found' } },
  ];
  const input = { StackName, ChangeSetType: 'IMPORT', ResourcesToImport };
  const { ChangeSetId } = await world.changeSet(template({ Found }), input);
  return () => world.api.ExecuteChangeSet({ ChangeSetName: ChangeSetId });
}

async function aSet(world, input?) {
  const { call, create } = withSet({}, world);
  await create(input);
  const add = (account, more = {}) =>
    call('CreateStackInstances', { Accounts: [account], Regions: [FIRST], ...more });
  return { call, add };
}

async function aType(world, versions) {
  await world.upload('widget.zip', resourcePackage());
  const register = (more = {}) =>
    world.api.RegisterType({ TypeName: WIDGET, SchemaHandlerPackage: 's3://templates/widget.zip', ...more });
  for (let made = 0; made < versions; made++) await register();
  return { register, second: { Type: 'RESOURCE', TypeName: WIDGET, VersionId: '00000002' } };
}

const RACES = {
  'two creates of one name': ({ api }) => ['a', 'b'].map((text) => () => api.CreateStack(asking(note(text)))),
  'a create and its copy': ({ api }) => twice(() => api.CreateStack(asking(note('a'), TOKEN))),
  'a create and a change set of its name': (world) => [
    () => world.api.CreateStack(asking(note('a'))),
    () => world.changeSet(note('b'), { ChangeSetType: 'CREATE' }),
  ],
  'two exporters of one name': ({ api }) =>
    ['a', 'b'].map((StackName) => () => api.CreateStack(asking(exporter(StackName), { StackName }))),
  async 'an importer and the deletion of its exporter'(world) {
    await world.deploy(exporter('a'));
    const reader = asking(note({ 'Fn::ImportValue': 'shared' }), { StackName: 'reader' });
    return [() => world.api.CreateStack(reader), () => world.api.DeleteStack(APP)];
  },
  async 'an update and its copy'(world) {
    await world.deploy(note('first'));
    return twice(() => world.api.UpdateStack(asking(note('a'), TOKEN)));
  },
  async 'an update and a delete'(world) {
    await world.deploy(note('first'));
    return [() => world.api.UpdateStack(asking(note('a'))), () => world.api.DeleteStack(APP)];
  },
  async 'a delete and termination protection'(world) {
    await world.deploy(note('first'));
    const protect = () =>
      world.api.UpdateTerminationProtection({ ...APP, EnableTerminationProtection: true });
    return [() => world.api.DeleteStack(APP), protect];
  },
  'the executions of two change sets': async (world) =>
    (await changeSets(world, 'a', 'b')).map((each) => () => world.api.ExecuteChangeSet(each)),
  async 'an execution and its copy'(world) {
    const [made] = await changeSets(world, 'a');
    return twice(() => world.api.ExecuteChangeSet({ ...made, ...TOKEN }));
  },
  ...Object.fromEntries(
    ['ExecuteChangeSet', 'DescribeChangeSet', 'DeleteChangeSet', 'GetTemplate'].map((name) => [
      `${name} and the change set's deletion`,
      async (world) => {
        const [made] = await changeSets(world, 'a');
        return [() => world.api[name](made), () => world.api.DeleteChangeSet(made)];
      },
    ]),
  ),
  async 'two imports of one resource'(world) {
    await byHand(world).put('/found', 'by hand');
    return [await importer(world, 'a'), await importer(world, 'b')];
  },
  async 'two refactors of one resource'(world) {
    await beforeRefactor(world);
    return [await refactor(world, 'a'), await refactor(world, 'b')];
  },
  async 'a refactor and an update'(world) {
    await beforeRefactor(world);
    return [await refactor(world, 'a'), () => world.api.UpdateStack(asking(note('edited')))];
  },
  async 'a refactor and a create of its new stack'(world) {
    await beforeRefactor(world);
    return [await refactor(world, 'a'), () => world.api.CreateStack(asking(note('a'), { StackName: 'a' }))];
  },
  async 'the planning of a refactor, and a delete'(world) {
    await beforeRefactor(world);
    const plan = () => world.api.CreateStackRefactor(splitting('a'));
    return [plan, () => world.api.DeleteStack(APP)];
  },
  async 'a drift detection and a delete'(world) {
    await world.deploy(note('first'));
    return [() => world.api.DetectStackDrift(APP), () => world.api.DeleteStack(APP)];
  },
  async 'two drift detections'(world) {
    await world.deploy(note('first'));
    return twice(() => world.api.DetectStackDrift(APP));
  },
  'two stack sets of one name': (world) => twice(() => withSet({}, world).create()),
  async 'two operations on a set'(world) {
    const { add } = await aSet(world);
    return [() => add(A), () => add(B)];
  },
  async 'two operations on a set that queues them'(world) {
    const { add } = await aSet(world, { ManagedExecution: { Active: true } });
    return [() => add(A), () => add(B)];
  },
  async "a set's operation and its copy"(world) {
    const { add } = await aSet(world);
    return twice(() => add(A, { OperationId: 'once' }));
  },
  async "a set's operation and its deletion"(world) {
    const { add, call } = await aSet(world);
    return [() => add(A), () => call('DeleteStackSet')];
  },
  'two first versions of a type': async (world) => twice((await aType(world, 0)).register),
  async 'a registration and its copy'(world) {
    const { register } = await aType(world, 1);
    return twice(() => register(TOKEN));
  },
  async 'making a version the default, and deregistering it'(world) {
    const { second } = await aType(world, 2);
    return [() => world.api.SetTypeDefaultVersion(second), () => world.api.DeregisterType(second)];
  },
  async 'a registration and the end of its type'(world) {
    const { register } = await aType(world, 1);
    return [register, () => world.api.DeregisterType({ Type: 'RESOURCE', TypeName: WIDGET })];
  },
};

test.each(Object.entries(RACES))('on two servers at once, as if in turn: %s', async (_name, prepare) => {
  const { inTurn, interleaved } = await outcomesOf(prepare);

  expect(inTurn.join()).toContain('accepted');
  expect(interleaved).not.toEqual([]);
  expect(interleaved.filter((outcome) => !inTurn.includes(outcome))).toEqual([]);
});
