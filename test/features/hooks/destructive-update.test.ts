import { beforeAll, expect, test } from 'vitest';
import { enableHook } from '../../support/hooks.ts';
import { parametersOf, simulate } from '../../support/simulate.ts';
import { A, group, holding, member } from '../../support/stack-sets.ts';
import { getAtt, nestedStack, parameter, ref, template } from '../../support/templates.ts';

// The server loads these on first use, which on a busy machine outlasts a simulation's rest.
beforeAll(
  () =>
    Promise.all([
      import('../../../src/features/hooks/call.ts'),
      import('../../../src/features/hooks/plan-hook.ts'),
    ]),
  60_000,
);

const bucket = (BucketName?) => ({ Type: 'AWS::S3::Bucket', Properties: { BucketName } });
const Note = parameter('one');

async function guarded(first, input = {}) {
  const simulation = simulate();
  const { api, deploy, inventory } = simulation;
  const configure = (settings = {}) =>
    enableHook(api, 'Formwork::Hooks::DestructiveUpdate', undefined, settings);
  await configure();
  await deploy(typeof first === 'function' ? await first(simulation) : first, input);
  return {
    ...simulation,
    configure,

    /** The hook's reason for stopping this update, which must have touched nothing. */
    async refusalOf(next, nextInput = {}) {
      const [before, callsBefore] = [await inventory(), simulation.calls.length];
      expect((await deploy(next, nextInput)).StackStatus).toMatch(/^UPDATE_(ROLLBACK_COMPLETE|FAILED)$/);
      expect([await inventory(), simulation.calls.length]).toEqual([before, callsBefore]);
      return (await api.ListHookResults()).HookResults[0].HookStatusReason;
    },
  };
}

test('a removal or a replacement of data is stopped until the resource is allowed by name', async () => {
  const { refusalOf, configure, deploy } = await guarded(template({ Note, Files: bucket('files') }));

  expect(await refusalOf(template({ Note }))).toMatch(/Files: .* would be removed.*"app:Files"/);
  expect(await refusalOf(template({ Note, Files: bucket('other') }))).toContain('would be replaced');
  await configure({ Properties: { Allow: ['elsewhere:Files', 'Note'] } });
  expect(await refusalOf(template({ Note }))).toContain('Files');
  await configure({ Properties: { Allow: ['app:Files'] } });

  expect((await deploy(template({ Note }))).StackStatus).toBe('UPDATE_COMPLETE');
});

test('an update that destroys nothing goes through, with names that are made of other values', async () => {
  const version = (value) =>
    template(
      {
        Note: parameter(value),
        Files: bucket({ 'Fn::Sub': '${AWS::StackName}-${AWS::AccountId}-${Suffix}' }),
        Logs: bucket({ 'Fn::Sub': '${Files}-logs' }),
      },
      { Parameters: { Suffix: { Type: 'String', NoEcho: true } } },
    );
  const { deploy } = await guarded(version('one'), { Parameters: parametersOf({ Suffix: 'hidden' }) });

  const stack = await deploy(version('two'), {
    Parameters: [{ ParameterKey: 'Suffix', UsePreviousValue: true }],
  });

  expect(stack.StackStatus).toBe('UPDATE_COMPLETE');
});

test('a change set is judged when it is executed, and if asked when it is made', async () => {
  const { changeSet, execute, configure, settle, api } = await guarded(template({ Note, Files: bucket() }));

  expect((await execute(await changeSet(template({ Note })))).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');

  await configure({ TargetOperations: ['CHANGE_SET'] });
  const { ChangeSetId } = await changeSet(template({ Note }));
  await settle();
  expect((await api.DescribeChangeSet({ ChangeSetName: ChangeSetId })).Status).toBe('FAILED');
});

test('it sees into nested stacks, even behind a URL that has not changed', async () => {
  const child = (resources) => template({ Inner: parameter('x'), ...resources });
  const parent = (url, value) => template({ Note: parameter(value), Child: nestedStack(url) });
  const { refusalOf, upload, configure, deploy } = await guarded(async (simulation) =>
    parent(await simulation.upload('child.json', child({ Files: bucket() })), 'one'),
  );
  const next = parent(await upload('child.json', child({})), 'two');

  expect(await refusalOf(next)).toContain('Child/Files');
  await configure({ Properties: { Allow: ['Child/Files'] } });
  expect((await deploy(next)).StackStatus).toBe('UPDATE_COMPLETE');
});

test.each([
  ['a dynamic reference', '{{resolve:ssm:/name}}', {}],
  [
    'a parameter',
    ref('Name'),
    { Parameters: { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/name' } } },
  ],
])('it sees a name change in Parameter Store, behind %s', async (_, name, sections) => {
  const version = (value) => template({ Note: parameter(value), Files: bucket(name) }, sections);
  const store = ({ call }, Value) =>
    call('ssm', 'PutParameter', { Name: '/name', Type: 'String', Value, Overwrite: true });
  const simulation = await guarded(async (fresh) => {
    await store(fresh, 'first');
    return version('one');
  });
  expect((await simulation.deploy(version('two'))).StackStatus).toBe('UPDATE_COMPLETE');

  await store(simulation, 'second');

  expect(await simulation.refusalOf(version('three'))).toContain('Files');
});

test('it knows of what an update with rollback off has left', async () => {
  const { deploy, failNext, refusalOf } = await guarded(template({ Note }));
  failNext('create', 'Last');
  const Last = parameter('x', undefined, { DependsOn: 'Files' });
  await deploy(template({ Note, Files: bucket(), Last }), { DisableRollback: true });

  expect(await refusalOf(template({ Note: parameter('two') }), { DisableRollback: true })).toContain('Files');
});

test('a try that it stopped with rollback off does not count as deployed', async () => {
  const { deploy, refusalOf } = await guarded(template({ Note, Files: bucket('files') }));
  await refusalOf(template({ Note, Files: bucket('other') }), { DisableRollback: true });

  const stack = await deploy(template({ Note: parameter('two'), Files: bucket('files') }), {
    DisableRollback: true,
  });

  expect(stack.StackStatus).toBe('UPDATE_COMPLETE');
});

test('what it cannot see into counts as destroyed', async () => {
  const { refusalOf } = await guarded(async ({ upload }) =>
    template({ Child: nestedStack(await upload('child.json', template({ Note }))) }),
  );

  const reason = await refusalOf(template({ Child: nestedStack('https://nowhere.s3.amazonaws.com/t.json') }));

  expect(reason).toContain('What is in Child cannot be seen');
});

test('where there can be no plan, it fails', async () => {
  const { refusalOf, upload } = await guarded(template({ Note }));

  const reason = await refusalOf(template({ Note, Child: nestedStack(await upload('child.json', '{')) }));

  expect(reason).toContain('The hook could not run.');
});

const naming = (Value) => template({ Note: parameter(Value) }, { Outputs: { Name: { Value } } });
const namedByChild = (url, value) =>
  template({ Note: parameter(value), Child: nestedStack(url), Files: bucket(getAtt('Child.Outputs.Name')) });

test('a change set is judged by the nested templates that it holds, not by what their URLs hold by now', async () => {
  const { upload, deploy, changeSet, execute, settle, calls } = await guarded(template({ Note }));
  const url = await upload('child.json', naming('files'));
  await deploy(namedByChild(url, 'one'));
  await upload('child.json', naming('other'));
  const reviewed = await changeSet(namedByChild(url, 'two'), { IncludeNestedStacks: true });
  await upload('child.json', naming('files'));
  await settle();
  calls.length = 0;

  expect((await execute(reviewed)).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(calls).toEqual([]);
});

const ROLLBACK_OFF = { DisableRollback: true };
const FAILING_CHILD = template({
  Note,
  Files: bucket('files'),
  Last: parameter('x', undefined, { DependsOn: 'Files' }),
});

/** Each deploys a bucket called `files`, and gives an update that destroys it in a way that no plan foresees. */
const UNFORESEEN = {
  async 'a name from a parameter whose own name is known late'({ call, deploy }) {
    const store = (Value) =>
      call('ssm', 'PutParameter', { Name: '/n', Type: 'String', Value, Overwrite: true });
    const Files = bucket({ 'Fn::Sub': '{{resolve:ssm:${Pointer.Value}}}' });
    await store('files');
    await deploy(template({ Note, Pointer: parameter('/n'), Files }));
    await store('other');
    return [template({ Note: parameter('two'), Pointer: parameter('/n'), Files })];
  },
  async 'a name from a nested stack that was updated by itself'({ upload, deploy, physicalIds }) {
    const url = await upload('child.json', naming('files'));
    await deploy(namedByChild(url, 'one'));
    await deploy(naming('other'), { StackName: (await physicalIds()).Child });
    await upload('child.json', naming('other'));
    return [namedByChild(url, 'two')];
  },
  async 'a condition on the notification topics'({ deploy }) {
    const Conditions = { Quiet: { 'Fn::Equals': [{ 'Fn::Join': ['', ref('AWS::NotificationARNs')] }, ''] } };
    const Files = { ...bucket('files'), Condition: 'Quiet' };
    await deploy(template({ Note, Files }, { Conditions }));
    const input = { NotificationARNs: ['arn:aws:sns:us-east-1:123456789012:news'] };
    return [template({ Note: parameter('two'), Files }, { Conditions }), input];
  },
  async 'the removal of a nested stack that a failed update added to'({ upload, deploy, failNext }) {
    const Child = nestedStack(await upload('child.json', template({ Note })));
    await deploy(template({ Note, Child }));
    await upload('child.json', FAILING_CHILD);
    failNext('create', 'Last');
    await deploy(template({ Note: parameter('two'), Child }), ROLLBACK_OFF);
    return [template({ Note }), ROLLBACK_OFF];
  },
  async 'a second try at creating a nested stack'({ upload, deploy, failNext }) {
    const Child = nestedStack(await upload('child.json', FAILING_CHILD));
    failNext('create', 'Last');
    await deploy(template({ Note, Child }), ROLLBACK_OFF);
    await upload('child.json', template({ Note }));
    return [template({ Note: parameter('two'), Child }), ROLLBACK_OFF];
  },
};

test.each(Object.keys(UNFORESEEN))(
  'it stops a loss that comes of %s, until that is allowed',
  async (name) => {
    const simulation = await guarded(template({ Note }));
    const { deploy, inventory, configure, api } = simulation;
    const update = await UNFORESEEN[name](simulation);

    expect((await deploy(...update)).StackStatus).toMatch(/^UPDATE_(ROLLBACK_COMPLETE|FAILED)$/);
    expect(await inventory()).toHaveProperty('files');
    expect((await api.ListHookResults()).HookResults[0].HookStatusReason).toMatch(
      /Files: .* its data is lost/,
    );

    await configure({ Properties: { Allow: ['Files', 'Child/Files'] } });
    expect((await deploy(...update)).StackStatus).toBe('UPDATE_COMPLETE');
    expect(await inventory()).not.toHaveProperty('files');
  },
);

test('wherever a restart falls, a loss that no plan foresees is stopped', async () => {
  for (let ticks = 0; ticks < 12; ticks++) {
    const simulation = await guarded(template({ Note }));
    const { api, restart, settle, describe, inventory } = simulation;
    const [next, input] = await UNFORESEEN['a condition on the notification topics'](simulation);
    await api.UpdateStack({ StackName: 'app', TemplateBody: JSON.stringify(next), ...input });
    for (let tick = 0; tick < ticks; tick++) await new Promise(setImmediate);

    await restart();
    await settle();

    expect((await describe()).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
    expect(await inventory()).toHaveProperty('files');
  }
});

test.each([
  [{ Include: ['*-Child-*'] }, 'UPDATE_ROLLBACK_COMPLETE'],
  [{ Include: ['app'] }, 'UPDATE_ROLLBACK_COMPLETE'],
  [{ Exclude: ['app'] }, 'UPDATE_COMPLETE'],
])('a nested stack is selected by its own name or its root, under %j', async (StackNames, status) => {
  const { upload, deploy, configure } = await guarded(template({ Note }));
  const Child = nestedStack(await upload('child.json', template({ Note, Files: bucket() })));
  await deploy(template({ Note, Child }));
  await configure({ StackFilters: { FilteringCriteria: 'ALL', StackNames } });
  await upload('child.json', template({ Note }));

  expect((await deploy(template({ Note: parameter('two'), Child }))).StackStatus).toBe(status);
});

test('new tags, on a stack or a nested one, are stopped where they make a stack set read its URL again', async () => {
  const Tags = [{ Key: 'team', Value: 'core' }];
  let Child;
  const { refusalOf } = await guarded(async ({ upload }) => {
    const TemplateURL = await upload('member', member());
    Child = nestedStack(
      await upload('child', holding([group([A])], { TemplateBody: undefined, TemplateURL })),
    );
    return template({ Child });
  });
  const tagged = { ...Child, Properties: { ...Child.Properties, Tags } };

  expect(await refusalOf(template({ Child }), { Tags })).toContain('new tags make Child/Set update');
  expect(await refusalOf(template({ Child: tagged }))).toContain('new tags make Child/Set update');
});
