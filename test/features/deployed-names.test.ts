import { expect, test } from 'vitest';
import { planDraft } from '../../src/features/console/draft-plan.ts';
import { brief, resource } from '../plan/planning.ts';
import { CALLER, simulate } from '../support/simulate.ts';
import { queue, template } from '../support/templates.ts';

function world() {
  const simulation = simulate();
  const { backend } = simulation;
  const planOf = async (resources) => {
    const draft = { stack: 'app', template: JSON.stringify(template(resources)) };
    const { plan } = await planDraft({ ...backend, planTools: { catalog: backend.catalog } }, draft, CALLER);
    return brief(plan);
  };
  return { ...simulation, planOf };
}

const KINDS = [
  ['its name', 'Logs::LogGroup', 'LogGroupName'],
  ['a URL', 'SQS::Queue', 'QueueName'],
  ['an ARN', 'SNS::Topic', 'TopicName'],
];
const lastSegment = (id) => id.split(/[:/]/).at(-1);

test.each(KINDS)('a made-up name is taken, where the physical id is %s', async (_id, type, property) => {
  const { deploy, physicalIds, planOf } = world();
  const Old = resource(type);
  await deploy(template({ Old }));
  const name = lastSegment((await physicalIds()).Old);
  const clashing = { Old, New: resource(type, { [property]: name }) };

  expect(await planOf({ Old, New: resource(type, { [property]: `${name}2` }) })).toEqual({ New: 'add' });
  expect(await planOf(clashing)).toEqual({ New: 'add !name-collision' });
  expect((await planOf({ New: clashing.New })).New).toBe('add !name-collision');
  expect((await deploy(template(clashing))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
});

test.each(KINDS)(
  'writing down a made-up name fails, where the physical id is %s',
  async (_id, type, property) => {
    const { deploy, physicalIds, planOf } = world();
    await deploy(template({ Old: resource(type) }));
    const named = { Old: resource(type, { [property]: lastSegment((await physicalIds()).Old) }) };

    expect((await planOf(named)).Old).toMatch(/!custom-name$/);
    expect((await deploy(template(named))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  },
);

test('an imported resource holds a name that the template leaves out', async () => {
  const { deploy, physicalIds, changeSet, execute, planOf } = world();
  const Base = resource('SNS::Topic');
  const Old = resource('SQS::Queue', {}, { DeletionPolicy: 'Retain' });
  await deploy(template({ Base, Old: { ...Old, Properties: { QueueName: 'orders' } } }));
  const ResourceIdentifier = { QueueUrl: (await physicalIds()).Old };
  await deploy(template({ Base }));
  const importing = await changeSet(template({ Base, Old }), {
    ChangeSetType: 'IMPORT',
    ResourcesToImport: [{ ResourceType: Old.Type, LogicalResourceId: 'Old', ResourceIdentifier }],
  });
  expect((await execute(importing)).StackStatus).toBe('IMPORT_COMPLETE');
  const clashing = { Base, Old, New: queue({ QueueName: 'orders' }) };

  expect(await planOf(clashing)).toEqual({ New: 'add !name-collision' });
  expect((await deploy(template(clashing))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
});
