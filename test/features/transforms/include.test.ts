import { expect, test } from 'vitest';
import { simulate } from '../../support/simulate.ts';
import { parameter, queue, ref, template } from '../../support/templates.ts';

const use = (Location) => ({ Name: 'AWS::Include', Parameters: { Location } });
const included = (key) => ({ 'Fn::Transform': use(`s3://templates/${key}`) });

test('a snippet goes wherever it is named: at the top, in a section, beside properties and in a list', async () => {
  const { api, upload, deploy } = simulate();
  await upload('top.json', { Resources: { FromTop: queue() }, Description: 'From the top' });
  await upload('mappings.yaml', 'Sizes: {small: &disk {Disk: 8}, large: *disk}');
  await upload('resources.yaml', 'FromSection: {Type: AWS::SQS::Queue, Properties: {}}');
  await upload('prod.yaml', 'Value: {"Fn::FindInMap": [Sizes, large, Disk]}');
  await upload('tag.json', { Key: 'team', Value: 'shop' });
  const Parameters = { Stage: { Type: 'String', Default: 'prod' } };
  const byStage = { 'Fn::Transform': [use({ 'Fn::Sub': 's3://templates/${Stage}.yaml' })] };

  const stack = await deploy({
    Transform: use('s3://templates/top.json'),
    Parameters,
    Mappings: included('mappings.yaml'),
    Resources: {
      ...included('resources.yaml'),
      Disk: { Type: 'AWS::SSM::Parameter', Properties: { Type: 'String', ...byStage } },
      Tagged: queue({ Tags: [included('tag.json')] }),
    },
  });

  expect(stack).toMatchObject({ StackStatus: 'CREATE_COMPLETE', Description: 'From the top' });
  expect(JSON.parse((await api.GetTemplate({ StackName: 'app' })).TemplateBody)).toEqual({
    Description: 'From the top',
    Parameters,
    Mappings: { Sizes: { small: { Disk: 8 }, large: { Disk: 8 } } },
    Resources: {
      FromTop: queue(),
      FromSection: queue(),
      Disk: parameter({ 'Fn::FindInMap': ['Sizes', 'large', 'Disk'] }),
      Tagged: queue({ Tags: [{ Key: 'team', Value: 'shop' }] }),
    },
  });
});

test('an update reads the snippet again, and a rollback does not', async () => {
  const { upload, deploy, failNext, restart, inventory } = simulate();
  const version = (value) => ({
    First: parameter(value, '/first'),
    Second: parameter(value, '/second', { DependsOn: 'First' }),
  });
  await upload('body.json', version('one'));
  await deploy(template(included('body.json')));
  await upload('body.json', version('two'));
  await restart();
  failNext('update', 'Second');

  expect((await deploy(template(included('body.json')))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect((await inventory())['/first'].Value).toBe('one');
  await deploy(template(included('body.json')));
  expect((await inventory())['/first'].Value).toBe('two');
});

test.each([
  ['s3://absent/snippet', '', 'failed with: S3 bucket [absent] does not exist.'],
  ['s3://templates/absent', '', 'S3 object [s3://templates/absent] does not exist.'],
  ['./snippet.yaml', '', 'The location parameter is not a valid S3 uri.'],
  [ref('Queue'), '', 'Failed to digest functions within transform parameters'],
  ['s3://templates/snippet', 'just text', 'It must hold keys and values.'],
  ['s3://templates/snippet', 'A: 1\nB: !Ref C', 'Line 2: !Ref has no short form here.'],
  ['s3://templates/snippet', included('snippet'), 'A snippet cannot itself use Fn::Transform.'],
  ['s3://templates/snippet', Buffer.from([0xc3, 0x28]), 'is not text'],
])('the location %j holding %j fails the change set', async (location, content, reason) => {
  const { upload, changeSet } = simulate();
  await upload('snippet', content);

  const failed = await changeSet(template({ Queue: queue(), 'Fn::Transform': use(location) }), {
    ChangeSetType: 'CREATE',
  });

  expect(failed).toMatchObject({ Status: 'FAILED', StatusReason: expect.stringContaining(reason) });
});

test('many uses of one large snippet add up', async () => {
  const { upload, changeSet } = simulate();
  await upload('large.json', { ['k'.repeat(900_000)]: 1 });
  const Metadata = { Copies: Array(100).fill(included('large.json')) };

  const failed = await changeSet(template({ Queue: queue() }, { Metadata }), { ChangeSetType: 'CREATE' });

  expect(failed.StatusReason).toContain('32,000,000 characters');
});
