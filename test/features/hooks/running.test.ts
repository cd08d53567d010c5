import { expect, test, vi } from 'vitest';
import { fetchPayload } from '../../../src/features/hooks/payload.ts';
import { enableHook, objection, PASS, ROLE, withJudge } from '../../support/hooks.ts';
import { bodyOf, CALLER, parametersOf, simulate } from '../../support/simulate.ts';
import { nestedStack, parameter, queue, ref, template } from '../../support/templates.ts';

const note = (value, others = {}) => template({ Note: parameter(value, '/note'), ...others });
const againstValue = (value) => (event) =>
  event.requestData.targetModel.resourceProperties?.Value === value
    ? objection(`${value} is not allowed`)
    : PASS;
const never = () => new Promise(() => undefined);
const payloadFor = ({ backend }, { requestData }) =>
  fetchPayload(backend, ...requestData.payload.split('/').slice(-2));

test('a hook is told what AWS tells it, and its objection keeps the resource from being made', async () => {
  const { enable, deploy, asked, calls, events, api } = withJudge(() => ({
    ...objection('too slow'),
    annotations: [
      { annotationName: 'delay', status: 'FAILED', remediationMessage: 'Use 0', severityLevel: 'LOW' },
    ],
  }));
  const arn = await enable();

  const stack = await deploy(template({ Jobs: queue({ DelaySeconds: '5' }) }));

  expect(stack.StackStatus).toBe('ROLLBACK_COMPLETE');
  expect(calls).toEqual([]);
  expect(asked).toEqual([
    {
      clientRequestToken: expect.any(String),
      awsAccountId: CALLER.account,
      stackId: stack.StackId,
      changeSetId: null,
      hookTypeName: 'Team::Rules::Judge',
      hookTypeVersion: '00000001',
      hookModel: { LambdaFunction: 'judge' },
      actionInvocationPoint: 'CREATE_PRE_PROVISION',
      requestData: {
        targetName: 'AWS::SQS::Queue',
        targetType: 'AWS::SQS::Queue',
        targetLogicalId: 'Jobs',
        targetModel: { resourceProperties: { DelaySeconds: 5 }, previousResourceProperties: {} },
      },
      requestContext: { invocation: 1, callbackContext: null },
    },
  ]);
  const [, running, objected, failed] = await events();
  expect(running.HookStatus).toBe('HOOK_IN_PROGRESS');
  expect(objected).toMatchObject({ HookStatus: 'HOOK_COMPLETE_FAILED', HookStatusReason: 'too slow' });
  expect(failed.ResourceStatusReason).toBe('The following hook(s) failed: [Team::Rules::Judge]');
  expect(await api.GetHookResult({ HookResultId: objected.HookInvocationId })).toMatchObject({
    TypeArn: arn,
    OriginalTypeName: 'AWS::Hooks::LambdaHook',
    Target: { TargetType: 'RESOURCE', TargetTypeName: 'AWS::SQS::Queue', TargetId: 'Jobs', Action: 'CREATE' },
    Annotations: [{ AnnotationName: 'delay', RemediationMessage: 'Use 0', SeverityLevel: 'LOW' }],
  });
  const { OperationEvents } = await api.DescribeEvents({ StackName: 'app', Filters: { FailedEvents: true } });
  expect(OperationEvents.map(({ EventType }) => EventType)).toContain('HOOK_INVOCATION_ERROR');
});

test('only what changes is judged, and neither a cleanup nor a rollback is', async () => {
  const { enable, deploy, destroy, questions, inventory } = withJudge(againstValue('bad'));
  const last = (value) => parameter(value, '/last', { DependsOn: 'Note' });
  await deploy(note('one', { Old: queue(), Last: last('good') }));
  await enable();

  await deploy(note('two', { Last: last('good') }));
  expect(questions()).toEqual(['UPDATE Note']);

  const stack = await deploy(note('three', { Last: last('bad') }));
  expect(stack.StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await inventory()).toMatchObject({ '/note': { Value: 'two' }, '/last': { Value: 'good' } });
  expect(questions()).toEqual(['UPDATE Note', 'UPDATE Last']);

  await destroy();
  expect(questions()).toEqual(['DELETE Last', 'DELETE Note']);
});

test('a refused delete leaves the resource alive, and a forced one leaves it behind', async () => {
  const { enable, deploy, destroy, inventory } = withJudge(() => objection());
  await deploy(note('one'));
  await enable();

  expect((await destroy()).StackStatus).toBe('DELETE_FAILED');
  expect((await destroy({ DeletionMode: 'FORCE_DELETE_STACK' })).StackStatus).toBe('DELETE_COMPLETE');
  expect(Object.keys(await inventory())).toEqual(['/note']);
});

test('a hook on stacks fetches both templates, and stops an update or a delete before anything is touched', async () => {
  const payloads = [];
  const simulation = withJudge(async (event) => {
    payloads.push(await payloadFor(simulation, event));
    return objection();
  });
  const { enable, deploy, destroy, calls, asked } = simulation;
  await deploy(note('one'));
  await enable({ TargetOperations: ['STACK'] });

  expect((await deploy(note('two'))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect((await destroy()).StackStatus).toBe('DELETE_FAILED');

  expect(calls).toHaveLength(1);
  expect(payloads).toEqual([
    { template: bodyOf(note('two')), previousTemplate: bodyOf(note('one')) },
    { template: '', previousTemplate: '' },
  ]);
  await expect(payloadFor(simulation, asked[0])).rejects.toThrow('No hook is running');
});

test('nested stacks are judged under the name of their root, but not when a cleanup deletes them', async () => {
  const { enable, deploy, upload, questions, inventory } = withJudge(againstValue('bad'));
  await enable({ StackFilters: { FilteringCriteria: 'ALL', StackNames: { Include: ['app'] } } });
  const parent = async (value) =>
    template({ Child: nestedStack(await upload(`${value}.json`, note(value))) });

  await deploy(await parent('good'));
  expect(questions()).toEqual(['CREATE Child', 'CREATE Note']);
  expect((await deploy(await parent('bad'))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect((await inventory())['/note'].Value).toBe('good');
  expect(questions()).toEqual(['UPDATE Child', 'UPDATE Note']);
  await deploy(template({ Jobs: queue() }));
  expect(questions()).toEqual(['CREATE Jobs']);
});

const names = (StackNames) => ({ StackFilters: { FilteringCriteria: 'ALL', StackNames } });
const withRoles = (FilteringCriteria) => ({
  StackFilters: { FilteringCriteria, StackNames: { Include: ['app'] }, StackRoles: { Include: [ROLE] } },
});

test.each([
  [names({ Include: ['a?p*'] }), ['Jobs', 'Note']],
  [names({ Include: ['*'], Exclude: ['a*'] }), []],
  [withRoles('ALL'), []],
  [withRoles('ANY'), ['Jobs', 'Note']],
  [{ TargetFilters: { TargetNames: ['AWS::SQ?::*'] } }, ['Jobs']],
  [{ TargetFilters: { Actions: ['UPDATE'] } }, []],
  [{ TargetFilters: { Targets: [{ TargetName: 'AWS::SSM::Parameter', Action: 'CREATE' }] } }, ['Note']],
  [{ HookInvocationStatus: 'DISABLED' }, []],
])('the settings %j select %j', async (settings, selected) => {
  const { enable, deploy, questions } = withJudge();
  await enable(settings);

  await deploy(note('one', { Jobs: queue() }));

  expect(questions().toSorted()).toEqual(selected.map((id) => `CREATE ${id}`));
});

test.each([
  [{ StackFilter: {} }, 'StackFilter'],
  [
    { TargetFilters: { Actions: ['CREATE'], Targets: [{ TargetName: 'x', Action: 'CREATE' }] } },
    'cannot stand beside',
  ],
  [{ HookInvocationStatus: undefined }, 'HookInvocationStatus'],
  [{ HookInvocationStatus: 'DISABLED', TargetStacks: 'ALL' }, 'disagree'],
  [{ EncryptionConfiguration: { KmsKeyId: 'alias/hooks' } }, 'KmsKeyId is not supported'],
])('the settings %j are refused', async (settings, why) => {
  await expect(withJudge().enable(settings)).rejects.toThrow(why);
});

test('a hook on Cloud Control is refused where no such request would reach it', async () => {
  const settings = { TargetOperations: ['CLOUD_CONTROL'], Properties: { LambdaFunction: 'judge' } };
  const outside = simulate({
    intercept: (parts) => ({ ...parts, cloud: { ...parts.cloud, embedded: false } }),
  });

  await expect(
    enableHook(outside.api, 'AWS::Hooks::LambdaHook', 'Team::Rules::Judge', settings),
  ).rejects.toThrow('not supported on an outside cloud');
  await expect(
    enableHook(simulate().api, 'Formwork::Hooks::DestructiveUpdate', undefined, {
      ...settings,
      Properties: {},
    }),
  ).rejects.toThrow('not supported by this hook');
});

test.each([
  ['throws', () => Promise.reject(new Error('boom')), 4, 'boom'],
  ['answers nonsense', () => ({ hookStatus: 'OK' }), 4, 'hookStatus must be'],
  ['answers another request', () => ({ ...PASS, clientRequestToken: 'x' }), 4, 'clientRequestToken'],
  ['never finishes', () => ({ hookStatus: 'IN_PROGRESS' }), 3, 'IN_PROGRESS 3 times'],
  [
    'reports its own failure',
    () => ({ ...objection('no table'), errorCode: 'InternalFailure' }),
    1,
    'no table',
  ],
])('a hook that %s counts as failed', async (_, judge, times, reason) => {
  const { enable, deploy, asked, results } = withJudge(judge);
  await enable();

  expect((await deploy(note('one'))).StackStatus).toBe('ROLLBACK_COMPLETE');

  expect(asked).toHaveLength(times);
  expect(await results()).toMatchObject([
    { Status: 'HOOK_FAILED', HookStatusReason: expect.stringContaining(reason) },
  ]);
});

test('without --run-functions a Lambda Hook cannot run, which in WARN mode stops nothing', async () => {
  const { api, deploy } = simulate();
  const settings = { FailureMode: 'WARN', Properties: { LambdaFunction: 'judge' } };
  await enableHook(api, 'AWS::Hooks::LambdaHook', 'Team::Rules::Judge', settings);

  expect((await deploy(note('one'))).StackStatus).toBe('CREATE_COMPLETE');
  expect((await api.ListHookResults()).HookResults[0].HookStatusReason).toContain('--run-functions');
});

test('a call that outlasts 30 seconds is made again', async () => {
  const { enable, api, asked, clock, settle, describe } = withJudge((event) =>
    event.requestContext.invocation === 1 ? never() : PASS,
  );
  await enable();
  await api.CreateStack({ StackName: 'app', TemplateBody: bodyOf(note('one')) });
  await vi.waitUntil(() => asked.length === 1, 30_000);

  clock.moveTo(clock.now() + 30_000);
  await settle();

  expect((await describe()).StackStatus).toBe('CREATE_COMPLETE');
  expect(asked).toHaveLength(2);
});

test('a restart goes on in mid-call and in mid-wait, with one result', async () => {
  const answers = [
    never,
    () => ({ hookStatus: 'IN_PROGRESS', callbackDelaySeconds: 20, callbackContext: { job: 7 } }),
  ];
  const { enable, api, asked, restart, settle, advance, describe, results } = withJudge(
    () => answers.shift()?.() ?? PASS,
  );
  await enable();
  await api.CreateStack({ StackName: 'app', TemplateBody: bodyOf(note('one')) });
  await vi.waitUntil(() => asked.length === 1, 30_000);

  await restart();
  await settle();
  await restart();
  await advance(19_000);
  expect(asked).toHaveLength(2);
  await advance(1000);

  expect(asked.at(-1).requestContext).toEqual({ invocation: 2, callbackContext: { job: 7 } });
  expect((await describe()).StackStatus).toBe('CREATE_COMPLETE');
  expect(await results()).toMatchObject([{ Status: 'HOOK_COMPLETE_SUCCEEDED' }]);
});

test('a cancel does not wait for a hook', async () => {
  const { enable, deploy, api, asked, settle, describe, results } = withJudge(never);
  await deploy(note('one'));
  await enable();
  await api.UpdateStack({ StackName: 'app', TemplateBody: bodyOf(note('two')) });
  await vi.waitUntil(() => asked.length === 1, 30_000);

  await api.CancelUpdateStack({ StackName: 'app' });
  await settle();

  expect((await describe()).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await results()).toMatchObject([{ Status: 'HOOK_FAILED' }]);
});

test('a hook that quotes its input stores neither a NoEcho value nor a secure reference', async () => {
  const { enable, deploy, call, store, events } = withJudge((event) =>
    objection(JSON.stringify(event.requestData)),
  );
  await call('secretsmanager', 'CreateSecret', { Name: 'key', SecretString: 'open-sesame' });
  await enable();
  const resources = { A: parameter(ref('Word')), B: parameter('{{resolve:secretsmanager:key}}') };
  const Parameters = { Word: { Type: 'String', NoEcho: true } };

  await deploy(template(resources, { Parameters }), { Parameters: parametersOf({ Word: 'swordfish' }) });

  const stored = JSON.stringify([
    await store.find('hookResults', { place: '123456789012/us-east-1' }),
    await events(),
  ]);
  expect(stored).toContain('{{resolve:secretsmanager:key}}');
  expect(stored).not.toMatch(/swordfish|open-sesame/);
});

test('a hook in a stack shows drift, and cannot block its own repair or removal', async () => {
  const { deploy, destroy, api, enable, asked } = withJudge(() => objection());
  const holder = (LambdaFunction) =>
    note('one', {
      Hook: {
        Type: 'AWS::CloudFormation::LambdaHook',
        Properties: {
          Alias: 'Team::Rules::Judge',
          ExecutionRole: ROLE,
          LambdaFunction,
          FailureMode: 'FAIL',
          HookStatus: 'ENABLED',
          TargetOperations: ['RESOURCE'],
        },
      },
    });
  const drift = async () =>
    (await api.DetectStackResourceDrift({ StackName: 'app', LogicalResourceId: 'Hook' })).StackResourceDrift;
  await deploy(holder('first'));

  expect((await deploy(holder('judge'))).StackStatus).toBe('UPDATE_COMPLETE');
  expect((await drift()).StackResourceDriftStatus).toBe('IN_SYNC');
  await enable({ TargetOperations: ['RESOURCE', 'STACK'] });
  expect((await drift()).StackResourceDriftStatus).toBe('MODIFIED');
  expect((await destroy()).StackStatus).toBe('DELETE_COMPLETE');
  expect((await deploy(note('free'))).StackStatus).toBe('CREATE_COMPLETE');
  expect(asked).toEqual([]);
});

test('a change set cannot be executed until its hooks have passed it, across a restart', async () => {
  const answers = [{ hookStatus: 'IN_PROGRESS', callbackDelaySeconds: 10 }];
  const { enable, deploy, changeSet, execute, settle, restart, advance, api } = withJudge(
    () => answers.shift() ?? PASS,
  );
  await deploy(note('one', { Old: queue() }));
  await enable({ TargetOperations: ['CHANGE_SET', 'RESOURCE'] });

  const planned = await changeSet(note('two', { Jobs: queue() }));
  await settle();
  expect(planned).toMatchObject({ Status: 'CREATE_IN_PROGRESS', ExecutionStatus: 'UNAVAILABLE' });
  await expect(execute(planned)).rejects.toThrow('[CREATE_IN_PROGRESS]');
  await restart();
  await advance(10_000);

  const { Hooks } = await api.DescribeChangeSetHooks({ ChangeSetName: planned.ChangeSetId });
  const targets = Hooks.map(({ TargetDetails }) => TargetDetails.ResourceTargetDetails.LogicalResourceId);
  expect(targets.toSorted()).toEqual(['Jobs', 'Note']);
  expect((await execute(planned)).StackStatus).toBe('UPDATE_COMPLETE');
});

test("an objection to a nested stack's change set fails the root's", async () => {
  const simulation = withJudge(async (event) => {
    const { changedResources } = await payloadFor(simulation, event);
    return changedResources.some(({ action }) => action === 'DELETE') ? objection() : PASS;
  });
  const { enable, deploy, upload, changeSet, settle, api } = simulation;
  await deploy(template({ Child: nestedStack(await upload('a.json', note('one', { Jobs: queue() }))) }));
  await enable({ TargetOperations: ['CHANGE_SET'] });

  const next = template({ Child: nestedStack(await upload('b.json', note('one'))) });
  const { ChangeSetId } = await changeSet(next, { IncludeNestedStacks: true });
  await settle();

  expect(await api.DescribeChangeSet({ ChangeSetName: ChangeSetId })).toMatchObject({
    Status: 'FAILED',
    StatusReason: 'The following hook(s) failed: [Team::Rules::Judge]',
  });
});

test('results are listed by hook, status and target, in pages, and to their own account only', async () => {
  const { enable, deploy, api, results } = withJudge(againstValue('7'));
  const TypeArn = await enable({ FailureMode: 'WARN' });
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`P${at}`, parameter(String(at))]));
  const { StackId } = await deploy(template(many));

  const first = await api.ListHookResults({ TargetType: 'RESOURCE', TargetId: StackId });
  const rest = await results({ TargetType: 'RESOURCE', TargetId: StackId, NextToken: first.NextToken });
  expect([first.HookResults.length, rest.length]).toEqual([100, 20]);
  expect(await results({ TargetType: 'RESOURCE', TargetId: 'app' })).toEqual(first.HookResults);
  const [objected, ...others] = await results({ TypeArn, Status: 'HOOK_COMPLETE_FAILED' });
  expect([objected.TargetId, objected.HookExecutionTarget, others]).toEqual(['P7', StackId, []]);
  expect((await results({ HookCategory: 'CUSTOM' }))[0].HookCategory).toBe('CUSTOM');
  expect(await results({ HookCategory: 'MANAGED' })).toEqual([]);
  await expect(results({ Status: 'HOOK_FAILED' })).rejects.toThrow('only with TypeArn');
  const stranger = { ...CALLER, account: '999999999999' };
  expect((await api.ListHookResults({ TypeArn }, stranger)).HookResults).toEqual([]);
  await expect(api.GetHookResult({ HookResultId: objected.HookResultId }, stranger)).rejects.toThrow(
    'does not exist',
  );
});
