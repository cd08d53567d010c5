import { expect, test } from 'vitest';
import { simulate } from '../support/simulate.ts';
import { getAtt, nestedStack, parameter, queue, template } from '../support/templates.ts';
import { byHand } from './by-hand.ts';

const RETAIN = { DeletionPolicy: 'Retain' };
const Note = parameter('note', '/note');
const Found = parameter('by hand', '/found', RETAIN);
const wanted = (more = {}) => ({
  ResourceType: Found.Type,
  LogicalResourceId: 'Found',
  ResourceIdentifier: { Name: '/found' },
  ...more,
});
const importing = (...ResourcesToImport) => ({ ChangeSetType: 'IMPORT', ResourcesToImport });

async function besideAStack() {
  const world = simulate();
  await world.deploy(template({ Note }));
  await byHand(world).put('/found', 'by hand');
  return world;
}

test('an import makes a new stack without touching the resource, which keeps its name from then on', async () => {
  const world = simulate();
  const QueueUrl = await byHand(world).create('AWS::SQS::Queue', { QueueName: 'jobs' });
  const asked = {
    ResourceType: 'AWS::SQS::Queue',
    LogicalResourceId: 'Jobs',
    ResourceIdentifier: { QueueUrl },
  };

  const plan = await world.changeSet(template({ Jobs: queue({}, RETAIN) }), importing(asked));

  expect(plan.Changes[0].ResourceChange).toMatchObject({ Action: 'Import', PhysicalResourceId: QueueUrl });
  expect((await world.execute(plan)).StackStatus).toBe('IMPORT_COMPLETE');
  expect(world.calls).toEqual([]);
  await world.deploy(
    template({ Jobs: queue({ DelaySeconds: 5 }, RETAIN), Arn: parameter(getAtt('Jobs.Arn'), '/arn') }),
  );
  expect(await world.inventory()).toMatchObject({
    [QueueUrl]: { DelaySeconds: 5 },
    '/arn': { Value: expect.stringMatching(/:jobs$/) },
  });
});

test('an edit in place does not rename what was imported under the wrong name', async () => {
  const world = simulate();
  const QueueUrl = await byHand(world).create('AWS::SQS::Queue', { QueueName: 'jobs' });
  const asked = {
    ResourceType: 'AWS::SQS::Queue',
    LogicalResourceId: 'Jobs',
    ResourceIdentifier: { QueueUrl },
  };
  const delayed = (DelaySeconds) => template({ Jobs: queue({ QueueName: 'other', DelaySeconds }, RETAIN) });
  await world.execute(await world.changeSet(delayed(0), importing(asked)));

  await world.deploy(delayed(5));

  expect(await world.inventory()).toMatchObject({ [QueueUrl]: { QueueName: 'jobs', DelaySeconds: 5 } });
});

test.each([
  ['must have DeletionPolicy', template({ Note, Found: parameter('by hand', '/found') }), [wanted()]],
  ['modified resources [Note]', template({ Note: parameter('edited', '/note'), Found }), [wanted()]],
  ['modified resources [Note]', template({ Found }), [wanted()]],
  ['modified resources [Jobs]', template({ Note, Found, Jobs: queue() }), [wanted()]],
  ['modify or add [Outputs]', template({ Note, Found }, { Outputs: { New: { Value: 'x' } } }), [wanted()]],
  ['Expected [Name]', template({ Note, Found }), [wanted({ ResourceIdentifier: { Arn: 'x' } })]],
  ['does not match', template({ Note, Found }), [wanted({ ResourceType: 'AWS::SQS::Queue' })]],
  ['do not exist in the template', template({ Note }), [wanted()]],
  ['already in a stack', template({ Note }), [wanted({ LogicalResourceId: 'Note' })]],
  ['more than once', template({ Note, Found }), [wanted(), wanted()]],
  ['at least one', template({ Note, Found }), []],
])('an import is refused with "%s"', async (message, body, resources) => {
  const { changeSet } = await besideAStack();

  await expect(changeSet(body, importing(...resources))).rejects.toThrow(message);
});

test.each([
  ['/missing', 'was not found'],
  ['/note', '/note already exists in stack arn:'],
])('importing %s fails the change set', async (Name, reason) => {
  const { changeSet } = await besideAStack();

  const plan = await changeSet(
    template({ Note, Found }),
    importing(wanted({ ResourceIdentifier: { Name } })),
  );

  expect(plan).toMatchObject({ Status: 'FAILED', StatusReason: expect.stringContaining(reason) });
});

test('of two change sets that import one resource, only the first runs', async () => {
  const { changeSet, execute } = await besideAStack();
  const first = await changeSet(template({ Note, Found }), importing(wanted()));
  const second = await changeSet(template({ Found }), { ...importing(wanted()), StackName: 'rival' });

  await execute(first);

  await expect(execute(second)).rejects.toThrow('already exists in stack');
});

test.each([
  ['app', { Note }],
  ['fresh', {}],
])('a rolled-back import into %s leaves the resource untouched', async (StackName, others) => {
  const world = await besideAStack();
  await byHand(world).put('/gone', 'soon');
  const doomed = { DeletionPolicy: 'Delete' };
  const body = template({
    ...others,
    Found: { ...Found, ...doomed },
    Gone: parameter('soon', '/gone', { ...doomed, DependsOn: 'Found' }),
  });
  const gone = wanted({ LogicalResourceId: 'Gone', ResourceIdentifier: { Name: '/gone' } });
  const plan = await world.changeSet(body, { ...importing(wanted(), gone), StackName });
  await byHand(world).delete(Found.Type, '/gone');
  const before = await world.inventory();

  const stack = await world.execute(plan);

  expect(stack.StackStatus).toBe('IMPORT_ROLLBACK_COMPLETE');
  expect(await world.inventory()).toEqual(before);
  expect((await world.physicalIds(StackName)).Found).toBeUndefined();
});

test('ImportExistingResources adopts what is there and creates the rest, if it is retained', async () => {
  const world = await besideAStack();
  const Fresh = parameter('new', '/fresh');
  const options = { ImportExistingResources: true };

  const unguarded = await world.changeSet(
    template({ Note, Fresh, Found: parameter('by hand', '/found') }),
    options,
  );
  const plan = await world.changeSet(template({ Note, Fresh, Found }), options);

  expect(unguarded.StatusReason).toContain("set to 'Retain' or 'RetainExceptOnCreate'");
  expect(plan.Changes.map(({ ResourceChange }) => ResourceChange.Action)).toEqual(['Import', 'Add']);
  expect((await world.execute(plan)).StackStatus).toBe('UPDATE_COMPLETE');
  expect(await world.physicalIds()).toEqual({ Found: '/found', Fresh: '/fresh', Note: '/note' });
});

test('an import leaves nested stacks alone, and the next update brings the stack tags', async () => {
  const world = simulate();
  const Child = nestedStack(await world.upload('child', template({ Note })));
  await world.deploy(template({ Child }), { Tags: [{ Key: 'team', Value: 'core' }] });
  await byHand(world).put('/found', 'by hand');
  await world.upload('child', template({ Other: queue() }));

  const plan = await world.changeSet(template({ Child, Found }), importing(wanted()));

  expect((await world.execute(plan)).StackStatus).toBe('IMPORT_COMPLETE');
  expect(await world.inventory()).toHaveProperty(['/note']);
  await world.deploy(template({ Child, Found }));
  expect((await world.inventory())['/found'].Tags).toMatchObject({ team: 'core' });
});
