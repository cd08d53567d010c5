import { expect, test } from 'vitest';
import { objectNamedBy } from '../../src/features/templates/object-address.ts';
import { bodyOf, parametersOf, simulate } from '../support/simulate.ts';
import { parameter, ref, template } from '../support/templates.ts';

const note = (value) => template({ Note: parameter(value, '/note') });

test('a retried request runs once, even after a newer update', async () => {
  const { deploy, api, inventory } = simulate();
  await deploy(note('one'));
  const retry = { StackName: 'app', TemplateBody: bodyOf(note('two')), ClientRequestToken: 'second' };
  await deploy(note('two'), retry);
  await deploy(note('three'));

  await api.UpdateStack(retry);

  expect((await inventory())['/note'].Value).toBe('three');
  await expect(api.DeleteStack(retry)).rejects.toMatchObject({ code: 'TokenAlreadyExistsException' });
});

test('of concurrent creates of one name, one wins', async () => {
  const { api } = simulate();
  const create = () => api.CreateStack({ StackName: 'app', TemplateBody: bodyOf(note('x')) });

  const outcomes = await Promise.all(
    [create(), create(), create()].map((call) =>
      call.then(
        () => 'won',
        ({ code }) => code,
      ),
    ),
  );

  expect(outcomes.toSorted()).toEqual(['AlreadyExistsException', 'AlreadyExistsException', 'won']);
});

test('the stack quota counts live stacks', async () => {
  const { deploy, destroy } = simulate({ parts: { stackQuota: 1 } });
  await deploy(note('x'));

  await expect(deploy(note('x'), { StackName: 'other' })).rejects.toMatchObject({
    code: 'LimitExceededException',
  });
  await destroy();
  expect((await deploy(note('x'), { StackName: 'other' })).StackStatus).toBe('CREATE_COMPLETE');
});

test('resources and events come in pages that give each once', async () => {
  const { deploy, api, events } = simulate();
  await deploy(
    template(Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`Note${at}`, parameter('x')]))),
  );

  const first = await api.ListStackResources({ StackName: 'app' });
  const second = await api.ListStackResources({ StackName: 'app', NextToken: first.NextToken });

  const names = [first, second].flatMap((page) =>
    page.StackResourceSummaries.map((each) => each.LogicalResourceId),
  );
  expect([new Set(names).size, names.length, second.NextToken]).toEqual([120, 120, undefined]);
  expect(new Set((await events()).map(({ EventId }) => EventId)).size).toBe(120 * 3 + 2);
});

test('a NoEcho value reaches its resource, but no description, event, failure or change set', async () => {
  const { deploy, events, changeSet, inventory } = simulate();
  const Parameters = { Secret: { Type: 'String', NoEcho: true } };
  const derived = { 'Fn::Base64': { 'Fn::Sub': 'user:${Secret}' } };
  const body = template({ Note: parameter(derived, '/note') }, { Parameters });
  const failing = template(
    {
      ...body.Resources,
      Bad: { Type: 'AWS::SSM::Parameter', Properties: { Type: ref('Secret'), Value: 'x' } },
    },
    { Parameters },
  );
  const given = (Secret) => ({ Parameters: parametersOf({ Secret }) });

  const shown = [
    await deploy(body, given('hunter-one')),
    await changeSet(body, { ...given('hunter-two'), IncludePropertyValues: true }),
    await deploy(failing, { ...given('hunter-one'), DisableValidation: true }),
    await events(),
  ];

  expect((await inventory())['/note'].Value).toBe(btoa('user:hunter-one'));
  expect(JSON.stringify(shown)).not.toMatch(new RegExp(`hunter|${btoa('user:hunter').slice(0, 12)}`));
});

test('a stored parameter is read anew by every update, and a rollback returns to the value it had', async () => {
  const { deploy, call, failNext, inventory } = simulate();
  const store = (Value) =>
    call('ssm', 'PutParameter', { Name: '/source', Type: 'String', Value, Overwrite: true });
  const body = note('{{resolve:ssm:/source}}');
  await expect(deploy(body)).rejects.toThrow('cannot be found');
  await store('one');
  await deploy(body);
  await store('two');

  failNext('update', 'Note');
  await deploy(body);
  expect((await inventory())['/note'].Value).toBe('one');
  await deploy(body);
  expect((await inventory())['/note'].Value).toBe('two');
});

const role = (Service, RoleName?) => ({
  Type: 'AWS::IAM::Role',
  Properties: {
    RoleName,
    AssumeRolePolicyDocument: {
      Statement: [{ Effect: 'Allow', Principal: { Service }, Action: 'sts:AssumeRole' }],
    },
  },
});

test.each([
  [role('ec2.amazonaws.com'), { Capabilities: [] }, '[CAPABILITY_IAM]'],
  [role('ec2.amazonaws.com', 'named'), { Capabilities: ['CAPABILITY_IAM'] }, '[CAPABILITY_NAMED_IAM]'],
  [
    parameter('x'),
    { Capabilities: [], ResourceTypes: ['AWS::SQS::*'] },
    '[AWS::SSM::Parameter] are not allowed',
  ],
  [parameter('x'), { ResourceTypes: ['AWS::*'] }, 'both Capabilities and ResourceTypes'],
])('a request must acknowledge what its template makes (%#)', async (Thing, input, message) => {
  await expect(simulate().deploy(template({ Thing }), input)).rejects.toThrow(message);
});

test('a service role must trust CloudFormation, and then is used for every later call', async () => {
  const { deploy, destroy, calls } = simulate();
  const roles = {
    Deployer: role('cloudformation.amazonaws.com', 'deployer'),
    Server: role('ec2.amazonaws.com', 'server'),
  };
  await deploy(template(roles), { StackName: 'roles' });
  const RoleARN = 'arn:aws:iam::123456789012:role/deployer';
  calls.length = 0;

  await expect(deploy(note('one'), { RoleARN: RoleARN.replace('deployer', 'server') })).rejects.toThrow(
    'cannot be assumed',
  );
  await deploy(note('one'), { RoleARN });
  await deploy(note('two'));
  await destroy();

  expect(calls.map(({ request }) => request.owner.roleArn)).toEqual([RoleARN, RoleARN, RoleARN]);
});

test.each([
  ['https://s3.amazonaws.com/bucket/a/b.yaml', { bucket: 'bucket', key: 'a/b.yaml' }],
  [
    'https://my.bucket.s3.eu-west-1.amazonaws.com/a%20b?versionId=7',
    { bucket: 'my.bucket', key: 'a b', versionId: '7' },
  ],
  ['http://127.0.0.1:4566/bucket/a/../b', { bucket: 'bucket', key: 'a/../b' }],
  ['https://example.invalid/bucket/key', undefined],
  ['file:///bucket/key', undefined],
])('%s names an object, and is never fetched', (url, address) => {
  expect(objectNamedBy(url)).toEqual(address);
});

test('an alias stands in for the name, shares its namespace, and goes with its stack', async () => {
  const { api, deploy, describe, destroy } = simulate();
  const { StackId } = await deploy(note('one'));
  await api.SetAlias({ StackName: 'app', AliasName: 'shop' });

  expect(await deploy(note('two'), { StackName: 'shop' })).toMatchObject({
    StackId,
    StackName: 'app',
    AliasName: 'shop',
  });
  await expect(api.CreateStack({ StackName: 'shop', TemplateBody: bodyOf(note('x')) })).rejects.toThrow(
    'already exists',
  );
  await expect(api.SetAlias({ StackName: 'app', AliasName: 'store' })).rejects.toThrow('Remove that first');
  await api.RemoveAlias({ AliasName: 'shop' });
  await expect(describe('shop')).rejects.toThrow('does not exist');

  await api.SetAlias({ StackName: 'app', AliasName: 'store' });
  await destroy({ StackName: 'store' });
  expect((await deploy(note('x'), { StackName: 'store' })).StackStatus).toBe('CREATE_COMPLETE');
});

test('a type whose part of CloudFormation is not built fails instead of deploying', async () => {
  const { deploy, events } = simulate();

  const stack = await deploy(template({ Us: { Type: 'AWS::CloudFormation::Publisher' } }), {
    DisableValidation: true,
  });

  expect(stack.StackStatus).toBe('ROLLBACK_COMPLETE');
  expect(JSON.stringify(await events())).toContain('Publisher is not supported');
});

test('a refusal does not quote the value of a NoEcho parameter', async () => {
  const sections = {
    Parameters: { Secret: { Type: 'String', NoEcho: true, Default: 'hunter2' } },
    Mappings: { Sizes: { small: { Delay: 1 } } },
  };
  const Jobs = {
    Type: 'AWS::SQS::Queue',
    Properties: { DelaySeconds: { 'Fn::FindInMap': ['Sizes', { Ref: 'Secret' }, 'Delay'] } },
  };

  const refusal = await simulate()
    .deploy(template({ Jobs }, sections))
    .catch((error) => error);

  expect(refusal.message).toContain('Sizes::****::Delay');
  expect(refusal.advice).not.toContain('hunter2');
});
