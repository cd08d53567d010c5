import { expect, test } from 'vitest';
import { plan, rehearse } from '../../../src/index.ts';
import { bodyOf, parametersOf } from '../../support/simulate.ts';
import {
  A,
  B,
  FIRST,
  group,
  holding,
  member,
  overriding,
  SECOND,
  withSet,
} from '../../support/stack-sets.ts';
import { parameter, queue, ref } from '../../support/templates.ts';

const [A1, B1] = [`${A} ${FIRST}`, `${B} ${FIRST}`];
const changingTo = (after) => ({
  before: { body: bodyOf(holding([group([A, B])])) },
  after: { body: bodyOf(after) },
});

test('the resource deploys its groups, follows their edits, and takes its stacks with it', async () => {
  const set = withSet();
  await set.world.deploy(holding([group([A, B])]), { Tags: [{ Key: 'team', Value: 'core' }] });
  expect(await set.settings()).toEqual({ [A1]: 'hello', [B1]: 'hello' });
  expect((await set.call('DescribeStackSet')).StackSet).toMatchObject({
    StackSetId: (await set.world.physicalIds()).Set,
    Tags: [{ Key: 'team', Value: 'core' }],
  });

  const groups = [group([B], overriding({ Text: 'own' })), group([A], { Regions: [SECOND] })];
  const updated = await set.world.deploy(holding(groups, { Parameters: parametersOf({ Text: 'howdy' }) }));
  expect(updated.StackStatus).toBe('UPDATE_COMPLETE');
  expect(await set.settings()).toEqual({ [B1]: 'own', [`${A} ${SECOND}`]: 'howdy' });
  await set.world.api.DetectStackDrift({ StackName: 'app' });
  expect((await set.world.describe()).DriftInformation.StackDriftStatus).not.toBe('DRIFTED');

  expect((await set.world.destroy()).StackStatus).toBe('DELETE_COMPLETE');
  expect(await set.settings()).toEqual({});
  expect((await set.call('ListStackSets', { Status: 'ACTIVE' })).Summaries).toEqual([]);
});

test('an instance that fails rolls the stack back, and leaves no set', async () => {
  const set = withSet();
  await set.putSetting(B, FIRST, 'taken');
  expect((await set.world.deploy(holding([group([A, B])]))).StackStatus).toBe('ROLLBACK_COMPLETE');
  const failure = (await set.world.events()).find(({ ResourceStatus }) => ResourceStatus === 'CREATE_FAILED');
  expect(failure.ResourceStatusReason).toContain(`In ${B1}: `);
  expect(await set.settings()).toEqual({ [B1]: 'taken' });
  expect((await set.call('ListStackSets', { Status: 'ACTIVE' })).Summaries).toEqual([]);
});

test('a rollback returns the set to its template and its places', async () => {
  const set = withSet();
  await set.world.deploy(holding([group([A])]));
  const edited = holding([group([A, B])], { Parameters: parametersOf({ Text: 'howdy' }) });
  edited.Resources.Last = parameter(ref('Set'));
  set.world.failNext('create', 'Last');
  expect((await set.world.deploy(edited)).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await set.settings()).toEqual({ [A1]: 'hello' });
});

test('a bad group is refused before any instance is removed', async () => {
  const set = withSet();
  await set.world.deploy(holding([group([A])]));
  const before = await set.instances(({ StackId }) => StackId);
  for (const groups of [
    [group([B]), group([B], overriding({ Text: 'twice' }))],
    [group([B], { Regions: ['mars'] })],
  ])
    expect((await set.world.deploy(holding(groups))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await set.instances(({ StackId }) => StackId)).toEqual(before);
});

test('without an organisation, a service-managed set says that it reached no account', async () => {
  const set = withSet();
  const groups = [{ Regions: [FIRST], DeploymentTargets: { OrganizationalUnitIds: ['r-ab12'] } }];
  await set.world.deploy(
    holding(groups, { PermissionModel: 'SERVICE_MANAGED', AutoDeployment: { Enabled: true } }),
  );
  const done = (await set.world.events()).findLast(({ LogicalResourceId }) => LogicalResourceId === 'Set');
  expect(done).toMatchObject({
    ResourceStatus: 'CREATE_COMPLETE',
    ResourceStatusReason: expect.stringContaining('--organization'),
  });
  expect((await set.world.destroy()).StackStatus).toBe('DELETE_COMPLETE');
});

test.each([
  ['an account is added', holding([group([A, B, '333333333333'])]), 'safe'],
  ['a region is added', holding([group([A, B], { Regions: [FIRST, SECOND] })]), 'safe'],
  ['an account is removed', holding([group([A])]), 'destructive'],
  ['a region is swapped', holding([group([A, B], { Regions: [SECOND] })]), 'destructive'],
  ['the groups are removed', holding(undefined), 'destructive'],
  ['an override is added', holding([group([A, B], overriding({ Text: 'x' }))]), 'destructive'],
  [
    'its template is edited',
    holding([group([A, B])], { TemplateBody: bodyOf(member({ Q: queue() })) }),
    'destructive',
  ],
])('the plan when %s', async (_, after, risk) => {
  expect((await plan(changingTo(after))).verdict).toBe(risk);
});

test('any edit of a set reads its TemplateURL again, so only more instances are safe', async () => {
  const published = (accounts, Description) => {
    const TemplateURL = 'https://published.s3.amazonaws.com/base.json';
    return {
      body: bodyOf(holding([group(accounts)], { TemplateBody: undefined, TemplateURL, Description })),
    };
  };
  const before = published([A], 'One');

  expect((await plan({ before, after: published([A], 'Two') })).verdict).toBe('destructive');
  expect((await plan({ before, after: published([A, B], 'One') })).verdict).toBe('safe');
});

test.each([
  ['a stored value', { Text: { Type: 'AWS::SSM::Parameter::Value<String>' } }, 'destructive'],
  ['nothing outside', { Text: { Type: 'String' } }, 'safe'],
])("the plan for a new description, where the set's template reads %s", async (_, Parameters, verdict) => {
  const TemplateBody = bodyOf({ ...member(), Parameters });
  const described = (Description) => ({ body: bodyOf(holding([group([A])], { TemplateBody, Description })) });

  expect((await plan({ before: described('One'), after: described('Two') })).verdict).toBe(verdict);
});

test('a rehearsal does not call an edit or a removal reversible', async () => {
  expect((await rehearse(changingTo(holding([group([A])])))).verdict).toBe('caution');
  expect((await rehearse(changingTo(member()))).verdict).toBe('irreversible');
});
