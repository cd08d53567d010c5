import { SSM } from '@aws-sdk/client-ssm';
import { S3 } from '@aws-sdk/client-s3';
import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { expect, test, vi } from 'vitest';
import { Invocations } from '../../../src/features/registry/providers/invocations.ts';
import { serve } from '../../support/server.ts';
import { getAtt, parameter, template } from '../../support/templates.ts';
import { registry, resourcePackage, WIDGET, widget, widgetSchema } from './support.ts';

const MODEL = { Id: 'w-1', Arn: 'arn:widget/w-1' };
const SUCCESS = { status: 'SUCCESS', resourceModel: MODEL };
const waiting = (callbackContext, resourceModel = { Id: 'w-1' }) => ({
  status: 'IN_PROGRESS',
  callbackDelaySeconds: 10,
  callbackContext,
  resourceModel,
});
const ONE = template({ Thing: widget({ Colour: 'red', Size: 1 }) });

/** A type whose handlers are `answer`. `options.run` says whether the server, at its next start, may run them. */
async function handledBy(answer, schema) {
  const [requests, options] = [[], { run: true }];
  const functions = {
    async invokePackage(_place, _code, request) {
      requests.push(request);
      const result = await answer(request);
      return result instanceof Error ? { error: result.message } : { result };
    },
  };
  const world = registry({ intercept: (parts) => (options.run ? { ...parts, functions } : parts) });
  await world.release(WIDGET, resourcePackage(schema, { runtime: 'nodejs22.x' }));
  const status = async () => (await world.describe()).StackStatus;
  return Object.assign(world, {
    requests,
    options,
    status,
    actions: () => requests.map(({ action }) => action),
  });
}

test("a handler gets the stack's tags although its schema has no property for them", async () => {
  const world = await handledBy(() => SUCCESS);
  await world.deploy(ONE, { Tags: [{ Key: 'team', Value: 'shop' }] });
  await world.deploy(template({ Thing: widget({ Colour: 'red', Size: 2 }) }));

  expect(world.requests.map(({ action, requestData }) => [action, requestData.stackTags])).toEqual([
    ['CREATE', { team: 'shop' }],
    ['UPDATE', { team: 'shop' }],
  ]);
});

test("a handler gets AWS's request, with its configuration and its secrets resolved", async () => {
  const schema = widgetSchema({
    properties: { ...widgetSchema().properties, Tags: { type: 'object' } },
    typeConfiguration: { properties: { Key: { type: 'string' } } },
  });
  const world = await handledBy(() => SUCCESS, schema);
  await world.call('ssm', 'PutParameter', { Name: '/key', Type: 'SecureString', Value: 'hunter22' });
  await world.api.SetTypeConfiguration({
    Type: 'RESOURCE',
    TypeName: WIDGET,
    Configuration: '{"Key":"{{resolve:ssm-secure:/key}}"}',
  });
  const stackOf = (Size) =>
    template({ Thing: widget({ Colour: 'red', Size }), Note: parameter(getAtt('Thing.Arn'), '/arn') });
  await world.deploy(stackOf(1), { Tags: [{ Key: 'team', Value: 'shop' }] });
  await world.deploy(stackOf(2));

  expect((await world.inventory())['/arn'].Value).toBe(MODEL.Arn);
  expect(world.requests).toMatchObject([
    {
      action: 'CREATE',
      resourceTypeVersion: '00000001',
      callbackContext: null,
      requestData: {
        logicalResourceId: 'Thing',
        resourceProperties: { Size: '1' },
        stackTags: { team: 'shop' },
        typeConfiguration: { Key: 'hunter22' },
      },
    },
    {
      action: 'UPDATE',
      requestData: {
        resourceProperties: { Id: 'w-1', Size: '2' },
        previousResourceProperties: { Id: 'w-1', Size: '1' },
      },
    },
  ]);
});

test('work in progress is resumed after a restart with its context, token and version', async () => {
  const world = await handledBy(({ callbackContext }) => (callbackContext ? SUCCESS : waiting({ round: 1 })));
  await world.deploy(ONE);
  await world.release(WIDGET, resourcePackage(undefined, { runtime: 'nodejs22.x' }));
  await world.restart();
  await world.advance(9000);
  expect(await world.status()).toBe('CREATE_IN_PROGRESS');
  await world.advance(1000);

  expect(await world.status()).toBe('CREATE_COMPLETE');
  const { bearerToken } = world.requests[0];
  expect(world.requests[1]).toMatchObject({
    bearerToken,
    resourceTypeVersion: '00000001',
    callbackContext: { round: 1 },
  });
  expect(await world.store.get('handlerProgress', bearerToken)).toBeUndefined();
});

test('a slow handler is invoked once, however often its step asks', async () => {
  let finish;
  const world = await handledBy(() => new Promise((resolve) => (finish = resolve)));
  await world.api.CreateStack({ StackName: 'app', TemplateBody: JSON.stringify(ONE) });
  for (let round = 0; round < 3; round++) {
    await vi.waitUntil(() => finish && world.clock.nextTimer < Infinity, { interval: 1 });
    world.clock.moveTo(world.clock.nextTimer);
  }
  finish(SUCCESS);
  await world.settle();
  expect([await world.status(), world.actions()]).toEqual(['CREATE_COMPLETE', ['CREATE']]);
});

test.each([
  [
    { status: 'FAILED', errorCode: 'AlreadyExists', message: 'Taken', resourceModel: MODEL },
    /Taken.*AlreadyExists/,
  ],
  [
    { status: 'FAILED', errorCode: 'InvalidRequest', message: 'Bad', resourceModel: MODEL },
    /Bad.*InvalidRequest/,
  ],
  [new Error('TypeError: oops'), /oops.*InternalFailure/],
  [{ Status: 'SUCCESS' }, /whose status is/],
  [{ status: 'SUCCESS', resourceModel: {} }, /lacks its primary identifier: Id/],
])('a create that fails at once says why, and deletes nothing: case %#', async (answer, reason) => {
  const world = await handledBy(() => answer);
  await world.deploy(ONE);
  expect([await world.status(), world.actions()]).toEqual(['ROLLBACK_COMPLETE', ['CREATE']]);
  expect(await world.reasons()).toMatch(reason);
});

test('a create that never ends times out, and what it began is deleted', async () => {
  const { handlers } = widgetSchema();
  const schema = widgetSchema({
    handlers: { ...handlers, create: { permissions: [], timeoutInMinutes: 2 } },
  });
  const world = await handledBy(
    ({ action }) => (action === 'CREATE' ? waiting({}) : { status: 'SUCCESS' }),
    schema,
  );
  await world.deploy(ONE);
  await world.advance(120_000);
  expect(await world.status()).toBe('ROLLBACK_COMPLETE');
  expect(await world.reasons()).toContain('NotStabilized');
  expect(world.requests.at(-1)).toMatchObject({
    action: 'DELETE',
    requestData: { resourceProperties: { Id: 'w-1' } },
  });
});

test('throttling is retried', async () => {
  const answers = [{ status: 'FAILED', errorCode: 'Throttling' }, SUCCESS];
  const world = await handledBy(() => answers.shift());
  await world.deploy(ONE);
  await world.advance(1000);
  expect(await world.status()).toBe('CREATE_COMPLETE');
});

test('RecordHandlerProgress ends a step in place of the next invocation', async () => {
  const world = await handledBy(() => waiting({}));
  await world.deploy(ONE);
  const record = (input) =>
    world.api.RecordHandlerProgress({ BearerToken: world.requests[0].bearerToken, ...input });
  await expect(
    record({ OperationStatus: 'SUCCESS', CurrentOperationStatus: 'PENDING' }),
  ).rejects.toMatchObject({ code: 'ConditionalCheckFailed' });
  await record({ OperationStatus: 'SUCCESS', ResourceModel: JSON.stringify(MODEL) });
  await expect(record({ OperationStatus: 'FAILED' })).rejects.toMatchObject({
    code: 'InvalidStateTransition',
  });
  await world.advance(10_000);
  expect([await world.status(), world.actions()]).toEqual(['CREATE_COMPLETE', ['CREATE']]);
  await expect(record({ OperationStatus: 'SUCCESS' })).rejects.toThrow('BearerToken');
});

test('a resource stays with whoever made it when the server is started otherwise', async () => {
  const world = await handledBy(() => SUCCESS);
  const restart = (run) => world.restart(Object.assign(world.options, { run }));
  await world.deploy(ONE);
  await restart(false);
  await world.deploy(ONE, { StackName: 'simulated' });
  expect((await world.destroy()).StackStatus).toBe('DELETE_FAILED');
  expect(await world.reasons()).toContain('without --run-functions');

  await restart(true);
  await world.destroy({ StackName: 'simulated' });
  expect((await world.destroy()).StackStatus).toBe('DELETE_COMPLETE');
  expect([world.actions(), await world.inventory()]).toEqual([['CREATE', 'DELETE'], {}]);
});

const KEEPS_A_PARAMETER = `
const { SSM } = require('@aws-sdk/client-ssm');
exports.handler = async ({ action, requestData: { resourceProperties: given, callerCredentials: credentials } }) => {
  const ssm = new SSM({ credentials });
  if (action === 'CREATE') await ssm.putParameter({ Name: '/widget', Type: 'String', Value: given.Colour });
  if (action === 'LIST') return { status: 'SUCCESS', resourceModels: [{ Id: '/widget' }] };
  return { status: 'SUCCESS', resourceModel: { Id: '/widget', Arn: 'arn:widget' } };
};`;

test(
  'real code runs under --run-functions, for stacks and for Cloud Control',
  { timeout: 60_000 },
  async () => {
    const { cfn, client, statusOf } = await serve({ runFunctions: true });
    const Body = resourcePackage(undefined, {
      runtime: 'nodejs22.x',
      code: { 'index.js': KEEPS_A_PARAMETER },
    });
    await client(S3).createBucket({ Bucket: 'packages' });
    await client(S3).putObject({ Bucket: 'packages', Key: 'widget.zip', Body });
    await cfn.registerType({ TypeName: WIDGET, SchemaHandlerPackage: 's3://packages/widget.zip' });
    await cfn.createStack({ StackName: 'app', TemplateBody: JSON.stringify(ONE) });
    await vi.waitUntil(async () => !(await statusOf()).endsWith('IN_PROGRESS'), { timeout: 50_000 });

    expect(await statusOf()).toBe('CREATE_COMPLETE');
    expect((await client(SSM).getParameter({ Name: '/widget' })).Parameter.Value).toBe('red');
    expect(
      (await client(CloudControl).listResources({ TypeName: WIDGET })).ResourceDescriptions,
    ).toMatchObject([{ Identifier: '/widget' }]);
  },
);

test('an invocation that meets an outage of the store is made anew when its step is asked again', async () => {
  const world = await handledBy(() => SUCCESS);
  const { store } = world.backend;
  const place = { account: '123456789012', region: 'us-east-1' };
  const { Arn } = await world.api.DescribeType({ Type: 'RESOURCE', TypeName: WIDGET });
  const version = await store.get('typeVersions', Arn);
  const invocations = new Invocations(world.backend);
  const poll = () => invocations.poll(version, { action: 'CREATE', place, token: 'step', properties: {} });
  vi.spyOn(store, 'get').mockRejectedValueOnce(new Error('The store is away.'));

  await expect(poll()).rejects.toThrow('The store is away.');

  expect(await poll()).toMatchObject(SUCCESS);
  expect(world.actions()).toEqual(['CREATE']);
});
