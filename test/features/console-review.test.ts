import { describe, expect, test } from 'vitest';
import { policyGuarding } from '../../src/plan/stack-policy.ts';
import { CALLER } from '../support/simulate.ts';
import { A, group, holding, member } from '../support/stack-sets.ts';
import { database, getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';
import { world } from './console-world.ts';

const DENY_ALL = JSON.stringify({
  Statement: [{ Effect: 'Deny', Principal: '*', Action: 'Update:*', Resource: '*' }],
});
const given = (values) =>
  Object.entries(values).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }));
const notifying = (name) => ({ NotificationARNs: [`arn:aws:sns:us-east-1:123456789012:${name}`] });

const summary = ({ plan }) => [
  plan.verdict,
  ...plan.changes.map((each) => `${each.action} ${each.logicalId}`),
];

describe('the review of a change set', () => {
  test("does not repeat AWS's false alarm about a value that only passes through a resource", async () => {
    const { deploy, review } = world();
    const stack = (DelaySeconds) =>
      template({
        Jobs: queue({ DelaySeconds }),
        Copy: queue({ QueueName: { 'Fn::Sub': '${Jobs.QueueName}-copy' } }),
      });
    await deploy(stack(1));

    expect(summary(await review(stack(2)))).toEqual(['safe', 'modify Jobs']);
  });

  test.each([
    ['a dynamic reference', '{{resolve:ssm:/name}}', {}],
    [
      'a parameter of an SSM type',
      ref('Name'),
      { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/name' } },
    ],
  ])(
    'sees a replacement that comes from %s, even once the stored value has moved back',
    async (_kind, QueueName, Parameters) => {
      const { deploy, changeSet, query, hand } = world();
      const stack = (DelaySeconds) => template({ Jobs: queue({ QueueName, DelaySeconds }) }, { Parameters });
      await hand.put('/name', 'old');
      await deploy(stack(1));
      await hand.put('/name', 'new');
      const { ChangeSetId: id } = await changeSet(stack(2));
      await hand.put('/name', 'old');

      expect(summary(await query('review', { id }))).toEqual(['destructive', 'replace Jobs']);
    },
  );

  test('compares secrets, and shows none', async () => {
    const { deploy, review, query } = world();
    const stack = (DelaySeconds) =>
      template(
        {
          Jobs: queue({ QueueName: ref('Secret'), DelaySeconds }),
          Copy: parameter({ 'Fn::Sub': 'is ${Secret}' }),
        },
        { Parameters: { Secret: { Type: 'String', NoEcho: true } } },
      );
    await deploy(stack(1), { Parameters: given({ Secret: 'hunter2' }) });

    const same = await review(stack(2), { Parameters: given({ Secret: 'hunter2' }) });
    const changed = await review(stack(1), { Parameters: given({ Secret: 'swordfish' }) });

    expect(summary(same)).toEqual(['safe', 'modify Jobs']);
    expect(summary(changed)).toEqual(['destructive', 'replace Jobs', 'modify Copy']);
    expect(changed.parameters).toEqual([{ path: 'Secret', before: '****', after: '****' }]);
    const { parameters } = await query('stack', { stack: 'app' });
    const properties = await query('properties', { stack: 'app', logicalId: 'Copy' });
    expect(JSON.stringify([same, changed, parameters, properties])).not.toMatch(/hunter2|swordfish/);
  });

  test('of a draft does not confirm a guess at a secret', async () => {
    const { deploy, query } = world();
    const stack = template(
      { Copy: parameter(ref('Secret')) },
      { Parameters: { Secret: { Type: 'String', NoEcho: true } } },
    );
    await deploy(stack, { Parameters: given({ Secret: 'hunter2' }) });
    const guess = (Secret) =>
      query('planDraft', { stack: 'app', template: JSON.stringify(stack), parameters: { Secret } });

    expect(await guess('hunter2')).toEqual(await guess('wrong'));
  });

  test.each([true, false])(
    'looks into a nested stack, with IncludeNestedStacks %s',
    async (IncludeNestedStacks) => {
      const { deploy, review, upload } = world();
      const parent = async (key, StorageEncrypted) =>
        template({ Data: nestedStack(await upload(key, template({ Db: database({ StorageEncrypted }) }))) });
      await deploy(await parent('one', false));

      const reviewed = await review(await parent('two', true), { IncludeNestedStacks });

      expect(summary(reviewed)).toEqual(['destructive', 'replace Data/Db', 'modify Data']);
      expect(reviewed.plan.unknowns).toEqual([]);
      expect(reviewed.plan.assumptions.some((note) => note.includes('read again'))).toBe(
        !IncludeNestedStacks,
      );
    },
  );

  test.each([true, false])(
    'raises no alarm at a nested stack that gets a new URL and new values, with IncludeNestedStacks %s',
    async (IncludeNestedStacks) => {
      const { deploy, review, upload } = world();
      const Parameters = { Delay: { Type: 'Number' }, Unused: { Type: 'Number' } };
      const child = template({ Jobs: queue({ DelaySeconds: ref('Delay') }) }, { Parameters });
      const parent = async (key, Delay, Unused) =>
        template({ Data: nestedStack(await upload(key, child), { Delay, Unused }) });
      await deploy(await parent('one', 1, 1));

      const edited = await review(await parent('two', 2, 1), { IncludeNestedStacks });
      const idle = await review(await parent('two', 1, 2), { IncludeNestedStacks });

      expect([edited.plan.verdict, idle.plan.verdict]).toEqual(['safe', 'safe']);
    },
  );

  test('keeps to the nested template that the change set holds, whatever its URL holds by now', async () => {
    const { deploy, changeSet, query, upload } = world();
    const url = await upload('child', template({ Jobs: queue({ QueueName: 'old' }) }));
    await deploy(template({ Data: nestedStack(url) }));
    await upload('child', template({ Jobs: queue({ QueueName: 'new' }) }));
    const { Changes } = await changeSet(template({ Data: nestedStack(url) }), { IncludeNestedStacks: true });
    await upload('child', template({ Jobs: queue({ QueueName: 'old' }) }));

    const reviewed = await query('review', { id: Changes[0].ResourceChange.ChangeSetId });

    expect(summary(reviewed)).toEqual(['destructive', 'replace Data/Jobs', 'modify Data']);
  });

  test('does not take a nested template that cannot be read to be safe', async () => {
    const { deploy, review, upload } = world();
    await deploy(template({ Data: nestedStack(await upload('child', template({ Db: database() }))) }));

    const { plan } = await review(
      template({ Data: nestedStack('https://templates.s3.amazonaws.com/not-yet') }),
    );

    expect(plan).toMatchObject({ verdict: 'destructive', unknowns: [{ logicalId: 'Data' }] });
  });

  test("knows that stack tags change resources, and the policy's answer to that", async () => {
    const { deploy, review, api } = world();
    const [stack, Tags] = [template({ Jobs: queue() }), [{ Key: 'team', Value: 'shop' }]];
    await deploy(stack);
    expect(summary(await review(stack, { Tags }))).toEqual(['safe', 'modify Jobs']);

    await api.SetStackPolicy({ StackName: 'app', StackPolicyBody: DENY_ALL });

    expect((await review(stack, { Tags })).plan).toMatchObject({
      verdict: 'will-fail',
      failures: [{ logicalId: 'Jobs', code: 'stack-policy' }],
    });
  });

  test("gives the policy's answer to a replacement that only the change set knows of", async () => {
    const { deploy, review, api } = world();
    const topicArn = { 'Fn::Select': [0, ref('AWS::NotificationARNs')] };
    const stack = template({
      Jobs: queue({ QueueName: { 'Fn::Select': [5, { 'Fn::Split': [':', topicArn] }] } }),
    });
    await deploy(stack, notifying('old'));
    expect((await review(stack, notifying('new'))).plan.verdict).toBe('destructive');

    await api.SetStackPolicy({ StackName: 'app', StackPolicyBody: JSON.stringify(policyGuarding(['Jobs'])) });

    expect((await review(stack, notifying('new'))).plan).toMatchObject({
      verdict: 'will-fail',
      failures: [{ logicalId: 'Jobs', code: 'stack-policy' }],
    });
  });

  test.each([true, false])(
    'sees the removal that a failed update left for the next, with IncludeNestedStacks %s',
    async (IncludeNestedStacks) => {
      const { deploy, review, execute, upload, failNext, calls } = world();
      const parent = async (key, resources) =>
        template({ Data: nestedStack(await upload(key, template(resources))) });
      await deploy(await parent('one', { Jobs: queue() }));
      failNext('create', 'Flag');
      await deploy(await parent('two', { Flag: parameter('wrong') }), { DisableRollback: true });

      const { id, stack, plan } = await review(await parent('three', { Flag: parameter('right') }), {
        IncludeNestedStacks,
      });

      expect(plan.verdict).toBe('destructive');
      expect(plan.unknowns.filter(({ risk }) => risk === 'destructive')).toMatchObject([
        { logicalId: 'Data/Jobs' },
      ]);
      await execute({ ChangeSetId: id, StackId: stack.id }, { DisableRollback: true });
      expect(calls.at(-1)).toMatchObject({ action: 'delete', logicalId: 'Jobs' });
    },
  );

  test('knows that a repair can interrupt', async () => {
    const { deploy, review, hand, physicalIds } = world();
    const stack = template({ Db: database() });
    await deploy(stack);
    await hand.set('AWS::RDS::DBInstance', (await physicalIds()).Db, { DBInstanceClass: 'db.r5.large' });

    expect(summary(await review(stack, { DeploymentMode: 'REVERT_DRIFT' }))).toEqual([
      'disruptive',
      'modify Db',
    ]);
  });

  test('knows that making a deleted resource anew can replace what depends on it', async () => {
    const { deploy, review, hand, physicalIds } = world();
    const stack = template({
      Jobs: queue(),
      Copy: queue({ QueueName: { 'Fn::Sub': '${Jobs.QueueName}-copy' } }),
    });
    await deploy(stack);
    await hand.delete('AWS::SQS::Queue', (await physicalIds()).Jobs);

    const { plan } = await review(stack, { DeploymentMode: 'REVERT_DRIFT' });

    expect(plan).toMatchObject({ verdict: 'destructive', unknowns: [{ logicalId: 'Copy' }] });
    expect(plan.changes.find(({ logicalId }) => logicalId === 'Jobs').causes[0].message).toContain(
      'made anew',
    );
  });

  test.each([true, false])(
    'follows a resource that is made anew into a nested stack, with IncludeNestedStacks %s',
    async (IncludeNestedStacks) => {
      const { deploy, review, execute, hand, upload, physicalIds, calls } = world();
      const child = template(
        { Name: parameter(ref('Given')), Copy: queue({ QueueName: { 'Fn::Sub': '${Name.Value}-copy' } }) },
        { Parameters: { Given: { Type: 'String' } } },
      );
      const Data = nestedStack(await upload('child', child), { Given: getAtt('Jobs.QueueName') });
      await deploy(template({ Jobs: queue(), Data }));
      await hand.delete('AWS::SQS::Queue', (await physicalIds()).Jobs);

      const { id, stack, plan } = await review(template({ Jobs: queue(), Data }), {
        DeploymentMode: 'REVERT_DRIFT',
        IncludeNestedStacks,
      });

      expect(plan).toMatchObject({ verdict: 'destructive', unknowns: [{ logicalId: 'Data' }] });
      await execute({ ChangeSetId: id, StackId: stack.id });
      expect(calls.at(-1)).toMatchObject({ action: 'delete', logicalId: 'Copy' });
    },
  );

  test('follows a value that only the change set knows of through the resource that holds it', async () => {
    const { deploy, review } = world();
    const topicArn = { 'Fn::Select': [0, ref('AWS::NotificationARNs')] };
    const stack = template({
      Name: parameter({ 'Fn::Select': [5, { 'Fn::Split': [':', topicArn] }] }),
      Jobs: queue({ QueueName: getAtt('Name.Value') }),
    });
    await deploy(stack, notifying('old'));

    const { plan } = await review(stack, notifying('new'));

    expect(plan).toMatchObject({ verdict: 'destructive', unknowns: [{ logicalId: 'Jobs' }] });
  });

  test.each([
    [true, 'destructive'],
    [false, 'safe'],
  ])('new tags reach a stack set. With a TemplateURL (%s) that is %s', async (isPublished, verdict) => {
    const { deploy, review, upload } = world();
    const published = { TemplateBody: undefined, TemplateURL: await upload('member', member()) };
    const stack = holding([group([A])], isPublished ? published : {});
    await deploy(stack);

    expect((await review(stack, { Tags: [{ Key: 'team', Value: 'core' }] })).plan.verdict).toBe(verdict);
  });

  test('says that an import makes nothing', async () => {
    const { review, hand } = world();
    const QueueUrl = await hand.create('AWS::SQS::Queue', { QueueName: 'found' });
    const ResourcesToImport = [
      { ResourceType: 'AWS::SQS::Queue', LogicalResourceId: 'Jobs', ResourceIdentifier: { QueueUrl } },
    ];
    const stack = template({ Jobs: queue({ QueueName: 'found' }, { DeletionPolicy: 'Retain' }) });

    const { plan } = await review(stack, { ChangeSetType: 'IMPORT', ResourcesToImport });

    expect(plan).toMatchObject({
      verdict: 'safe',
      changes: [{ causes: [{ message: expect.stringContaining('imported') }] }],
    });
  });

  test('gives no verdict once the stack has moved on, and nothing to another account', async () => {
    const { deploy, changeSet, execute, query } = world();
    await deploy(template({ Jobs: queue({ QueueName: 'old' }) }));
    const made = await changeSet(template({ Jobs: queue({ QueueName: 'new' }) }));
    await execute(made);

    const reviewed = await query('review', { id: made.ChangeSetId });

    expect(reviewed).toMatchObject({
      plan: undefined,
      recorded: [{ logicalId: 'Jobs', replacement: 'True' }],
    });
    await expect(
      query('review', { id: made.ChangeSetId }, { ...CALLER, account: '222222222222' }),
    ).rejects.toThrow('does not exist');
  });
});
