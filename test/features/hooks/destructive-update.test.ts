import { expect, test } from 'vitest';
import { enableHook } from '../../support/hooks.ts';
import { parametersOf, simulate } from '../../support/simulate.ts';
import { nestedStack, parameter, ref, template } from '../../support/templates.ts';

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

test('where it cannot judge, it fails', async () => {
  const { refusalOf } = await guarded(template({ Note }));

  const reason = await refusalOf(
    template({ Note, Child: nestedStack('https://nowhere.s3.amazonaws.com/t.json') }),
  );

  expect(reason).toContain('The hook could not run.');
});
