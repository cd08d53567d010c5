import { SSM } from '@aws-sdk/client-ssm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { A, group, holding, member } from '../support/stack-sets.ts';
import { database, getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';
import { publishing, shell } from './shell.ts';

vi.setConfig({ testTimeout: 30_000 });

const unresolvable = parameter('{{resolve:secretsmanager:missing}}');

test('deploy creates, updates, keeps parameters that are not given, and sees when nothing changes', async () => {
  const { deploy, client, stack } = await shell();
  const sections = {
    Parameters: { Word: { Type: 'String', NoEcho: true } },
    Outputs: { Name: { Value: ref('Setting') } },
  };
  const first = template({ Setting: parameter(ref('Word'), '/word') }, sections);
  const second = template({ ...first.Resources, Jobs: queue() }, sections);

  const created = await deploy(first, '--parameters', 'Word=hush-hush', '--tags', 'team=pay');
  const updated = await deploy(second);
  const again = await deploy(second);

  expect(created).toMatchObject({
    status: 0,
    out: expect.stringMatching(/CREATE_COMPLETE +Setting[^]*Name +\/word/),
  });
  expect(created.out).not.toMatch(/hush-hush/);
  expect(updated).toMatchObject({ status: 0, out: expect.not.stringMatching(/_COMPLETE +Setting/) });
  expect(again).toMatchObject({ status: 0, out: expect.stringContaining('is up to date') });
  expect(await stack()).toMatchObject({ StackStatus: 'UPDATE_COMPLETE', Tags: [{ Key: 'team' }] });
  expect((await client.cloudFormation.listChangeSets({ StackName: 'app' })).Summaries).toEqual([]);
});

test('a destructive change needs a yes', async () => {
  const { deploy, stack } = await shell();
  await deploy(template({ Db: database() }));

  const refused = await deploy(template({ Jobs: queue() }));
  expect(refused).toMatchObject({ status: 2, err: expect.stringContaining('Add --yes') });
  expect(await stack()).toMatchObject({ StackStatus: 'CREATE_COMPLETE' });

  expect(await deploy(template({ Jobs: queue() }), '--yes')).toMatchObject({ status: 0 });
  expect(await stack()).toMatchObject({ StackStatus: 'UPDATE_COMPLETE' });
});

test('so does a loss that comes from a stored value which has changed', async () => {
  const { deploy, url, client } = await shell();
  const ssm = new SSM({ endpoint: url, region: 'us-east-1', credentials: client.target.keys });
  const store = (Value) => ssm.putParameter({ Name: '/name', Type: 'String', Value, Overwrite: true });
  const Parameters = { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/name' } };
  const body = template({ Jobs: queue({ QueueName: ref('Name') }) }, { Parameters });
  await store('first');
  await deploy(body);
  await store('second');

  expect(await deploy(body)).toMatchObject({ status: 2 });
});

test.each([true, false])(
  'so does a replacement that is only conditional. A server plans it: %s',
  async (plans) => {
    const { deploy, url, client } = await shell();
    const ssm = new SSM({ endpoint: url, region: 'us-east-1', credentials: client.target.keys });
    const store = (Value) => ssm.putParameter({ Name: '/engine', Type: 'String', Value, Overwrite: true });
    const body = template({ Db: database({ Engine: '{{resolve:ssm:/engine}}' }) });
    await store('postgres');
    await deploy(body);
    await store('mysql');
    if (!plans) {
      const spy = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('No such route'));
      onTestFinished(() => spy.mockRestore());
    }

    const out = expect.stringContaining(plans ? "The server's own plan" : 'may replace Db');
    expect(await deploy(body)).toMatchObject({ status: 2, out });
    await store('postgres');
    const faster = template({ Db: database({ Engine: '{{resolve:ssm:/engine}}', StorageType: 'gp3' }) });
    expect(await deploy(faster)).toMatchObject({ status: 0 });
  },
);

test('new tags need a yes where they make a stack set read its URL again, and the same tags do not', async () => {
  const { deploy, client } = await shell();
  const TemplateURL = await (await publishing(client))('member', member());
  const { Set } = holding([group([A])], { TemplateBody: undefined, TemplateURL }).Resources;
  const noting = (note) => template({ Set, Note: parameter(note) });
  await deploy(noting('a'), '--tags', 'team=core');

  expect(await deploy(noting('b'), '--tags', 'team=core')).toMatchObject({ status: 0 });
  expect(await deploy(noting('b'), '--tags', 'team=web')).toMatchObject({
    status: 2,
    out: expect.stringContaining('DESTRUCTIVE'),
  });
});

test('a new stack may loop over a stored list', async () => {
  const { deploy, url, client } = await shell();
  const ssm = new SSM({ endpoint: url, region: 'us-east-1', credentials: client.target.keys });
  await ssm.putParameter({ Name: '/teams', Type: 'StringList', Value: 'Red,Blue' });
  const Parameters = { Teams: { Type: 'AWS::SSM::Parameter::Value<CommaDelimitedList>', Default: '/teams' } };
  const loop = { 'Fn::ForEach::Queues': ['Team', ref('Teams'), { 'Jobs${Team}': queue() }] };

  const result = await deploy(template(loop, { Transform: 'AWS::LanguageExtensions', Parameters }));

  expect(result).toMatchObject({ status: 0, out: expect.stringContaining('add  JobsBlue') });
});

test('an update that the plan says will fail is not begun, unless it is forced', async () => {
  const { deploy, stack } = await shell();
  await deploy(template({ Db: database() }));
  const shrunk = template({ Db: database({ AllocatedStorage: '10' }) });

  expect(await deploy(shrunk, '--yes')).toMatchObject({ status: 2, err: expect.stringContaining('--force') });
  expect(await stack()).toMatchObject({ StackStatus: 'CREATE_COMPLETE' });
  expect(await deploy(shrunk, '--yes', '--force')).toMatchObject({
    status: 3,
    out: expect.stringMatching(/Root cause: Db .*\n +Invalid storage size/),
  });
});

test('large and nested templates and snippets are uploaded, and nested progress is shown in order', async () => {
  const { deploy, file } = await shell();
  file('jobs.json', { Jobs: queue() });
  file(
    'inner.json',
    template({ 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location: 'jobs.json' } } }),
  );
  file(
    'child.json',
    template({ Inner: nestedStack('inner.json') }, { Outputs: { Word: { Value: 'deep' } } }),
  );
  const sections = {
    Metadata: { padding: 'x'.repeat(60_000) },
    Outputs: { Word: { Value: getAtt('Child.Outputs.Word') } },
  };
  const root = template({ Child: nestedStack('./child.json') }, sections);

  const { status, out } = await deploy(root, '--region', 'eu-west-1');

  expect(status).toBe(0);
  expect([...out.matchAll(/CREATE_COMPLETE +(\S+)/g)].map(([, name]) => name)).toEqual([
    'Child/Inner/Jobs',
    'Child/Inner',
    'Child',
    'app',
  ]);
  expect(out).toMatch(/Word +deep/);
  expect(await deploy(root, '--region', 'eu-west-1')).toMatchObject({
    status: 0,
    out: expect.stringContaining('is up to date'),
  });
  file('jobs.json', { Other: parameter('x') });
  expect(await deploy(root, '--region', 'eu-west-1')).toMatchObject({ status: 2 });
});

test('a failure deep in a nested stack is named first, and the rolled-back stack does not block the next try', async () => {
  const { deploy, file, formwork, stack } = await shell({ pace: 30 });
  const root = template({ Child: nestedStack('child.json'), Jobs: queue() });
  file('child.json', template({ Broken: unresolvable }));

  const failed = await deploy(root, '--format', 'json');
  expect(failed.status).toBe(3);
  expect(JSON.parse(failed.out)).toMatchObject({
    result: 'failed',
    status: 'ROLLBACK_COMPLETE',
    failures: [
      { logicalId: 'Child/Broken', reason: expect.stringContaining("can't find the specified secret") },
    ],
  });
  expect(await formwork('events', 'app', '--follow')).toMatchObject({
    status: 3,
    out: expect.stringContaining('Root cause: Child/Broken'),
  });

  file('child.json', template({ Mended: parameter('x') }));
  expect(await deploy(root)).toMatchObject({ status: 0 });
  expect(await stack()).toMatchObject({ StackStatus: 'CREATE_COMPLETE' });
});

test('a stack in review is created, and a refused change set leaves no stack behind', async () => {
  const { deploy, client, json } = await shell();
  const refused = await deploy(template({ Jobs: queue({ Colour: 'red' }) }), '--force', '--yes');
  expect(refused).toMatchObject({ status: 3, out: expect.stringMatching(/Root cause: Jobs.*\n.*Colour/) });
  expect((await json('stacks')).stacks).toEqual([]);

  const body = template({ Jobs: queue() });
  await client.cloudFormation.createChangeSet({
    StackName: 'app',
    ChangeSetName: 'old',
    ChangeSetType: 'CREATE',
    TemplateBody: JSON.stringify(body),
  });
  expect(await deploy(body)).toMatchObject({ status: 0 });
  expect((await json('stacks')).stacks).toMatchObject([{ stackName: 'app', status: 'CREATE_COMPLETE' }]);
});

test('a stuck rollback is explained, then and at the next deploy', async () => {
  const { deploy } = await shell();
  await deploy(template({ Db: database({ StorageType: 'gp2' }) }));
  const doomed = template({
    Db: database({ StorageType: 'gp3' }),
    Broken: { ...unresolvable, DependsOn: 'Db' },
  });

  expect((await deploy(doomed)).out).toMatch(
    /Root cause: Broken[^]*Also failed: Db[^]*continue-update-rollback/,
  );
  expect(await deploy(doomed)).toMatchObject({
    status: 1,
    err: expect.stringContaining('continue-update-rollback'),
  });
});

test('a template that includes itself, or is broken, is refused by name', async () => {
  const { deploy } = await shell();

  expect(await deploy('Resources:\n  A: [')).toMatchObject({
    status: 1,
    err: expect.stringMatching(/app\.json:\d+/),
  });
  expect(await deploy(template({ Again: nestedStack('app.json') }), '--force')).toMatchObject({ status: 1 });
});
