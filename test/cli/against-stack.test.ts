import { SSM } from '@aws-sdk/client-ssm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadAgainstStack } from '../../src/cli/plan/input/load.ts';
import { rehearsalOf } from '../../src/cli/rehearse/run.ts';
import { plan } from '../../src/index.ts';
import { modulePackage, releasingTo, store, STORE, storeFragment } from '../features/registry/support.ts';
import { keysFile, WRITER } from '../support/server.ts';
import { getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';
import { publishing, shell } from './shell.ts';

const TEXT = { Type: 'String' };
const STORED_NAME = { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/name' } };
const Transform = 'AWS::LanguageExtensions';

async function world() {
  const session = await shell();
  const { url, client, file } = session;
  const ssm = new SSM({ endpoint: url, region: 'us-east-1', credentials: client.target.keys });
  return {
    ...session,
    publish: await publishing(client),
    put: (Name, Value) => ssm.putParameter({ Name, Type: 'String', Value, Overwrite: true }),
    inputsFor: (body) => loadAgainstStack(client, 'app', file('next.json', body), {}),
    /** The plan that `deploy` made, and whether it stopped. */
    async attempt(body) {
      const { status, out } = await session.deploy(body, '--format', 'json');
      return { status, ...JSON.parse(out).plan };
    },
  };
}

const withdrawn = (logicalId, action) => ({
  status: 2,
  changes: expect.arrayContaining([expect.objectContaining({ logicalId, action, risk: 'destructive' })]),
});

test("a published template's loop is run again with the values that it is now passed", async () => {
  const { attempt, publish } = await world();
  const loop = { 'Fn::ForEach::Queues': ['Team', ref('Teams'), { 'Jobs${Team}': queue() }] };
  const Parameters = { Teams: { Type: 'CommaDelimitedList' } };
  const url = await publish('child', template(loop, { Transform, Parameters }));
  const withTeams = (Teams) => template({ Child: nestedStack(url, { Teams }) });
  await attempt(withTeams('Red'));

  expect(await attempt(withTeams('Red,Blue'))).toMatchObject({ status: 0, verdict: 'safe' });
  expect(await attempt(withTeams('Blue'))).toMatchObject(withdrawn('Child/JobsRed', 'remove'));
});

test("a published template's module is planned in its present version", async () => {
  const session = await world();
  const release = await releasingTo(session);
  await release(STORE, modulePackage(storeFragment('a')));
  const app = template({ Child: nestedStack(await session.publish('child', template({ Data: store() }))) });
  await session.attempt(app);
  expect(await session.attempt(app)).toMatchObject({ verdict: 'no-changes' });

  await release(STORE, modulePackage(storeFragment('b')));

  expect(await session.attempt(app)).toMatchObject(withdrawn('Child/DataQueue', 'replace'));
});

test("a published template's transform is run again with what its stored parameter holds now", async () => {
  const { attempt, publish, put } = await world();
  const child = template({ Jobs: queue({ QueueName: ref('Name') }) }, { Transform, Parameters: STORED_NAME });
  const app = template({ Child: nestedStack(await publish('child', child)) });
  await put('/name', 'first');
  await attempt(app);
  expect(await attempt(app)).toMatchObject({ verdict: 'no-changes' });

  await put('/name', 'second');

  expect(await attempt(app)).toMatchObject(withdrawn('Child/Jobs', 'replace'));
});

test('a nested stack that was given another value by itself is planned from that value', async () => {
  const { attempt, publish, client, formwork } = await world();
  const child = template({ Jobs: queue({ QueueName: ref('Name') }) }, { Parameters: { Name: TEXT } });
  const Child = nestedStack(await publish('child', child), { Name: 'first' });
  await attempt(template({ Child }));
  const { Stacks } = await client.cloudFormation.describeStacks({});
  const { StackName } = Stacks.find(({ ParentId }) => ParentId);
  const Parameters = [{ ParameterKey: 'Name', ParameterValue: 'second' }];
  await client.cloudFormation.updateStack({ StackName, UsePreviousTemplate: true, Parameters });
  await formwork('events', StackName, '--follow');

  expect(await attempt(template({ Child, Note: parameter('a') }))).toMatchObject(
    withdrawn('Child/Jobs', 'replace'),
  );
});

test.each([
  ['a parameter', ref('Name'), { Parameters: STORED_NAME }],
  ['a dynamic reference', '{{resolve:ssm:/name}}', {}],
])(
  "the update's own edit of a stored value is followed into a nested stack, through %s",
  async (_, value, sections) => {
    const { attempt, publish } = await world();
    const resources = { Relay: parameter(value), Jobs: queue({ QueueName: getAtt('Relay.Value') }) };
    const Child = {
      ...nestedStack(await publish('child', template(resources, sections))),
      DependsOn: 'Name',
    };
    const storing = (name, note) =>
      template({ Name: parameter(name, '/name'), Child, Note: parameter(note) });
    await attempt(storing('first', 'a'));

    expect(await attempt(storing('first', 'b'))).toMatchObject({ status: 0, verdict: 'safe' });
    expect(await attempt(storing('second', 'b'))).toMatchObject(withdrawn('Child/Jobs', 'replace'));
  },
);

test('a new URL inside a published template is not taken to hold what the old one did', async () => {
  const { attempt, publish } = await world();
  await publish('one', template({ Jobs: queue() }));
  await publish('two', template({ Note: parameter('a') }));
  const Inner = nestedStack({ 'Fn::Sub': 'https://published.s3.amazonaws.com/${Key}' });
  const url = await publish('child', template({ Inner }, { Parameters: { Key: TEXT } }));
  await attempt(template({ Child: nestedStack(url, { Key: 'one' }) }));

  expect(await attempt(template({ Child: nestedStack(url, { Key: 'two' }) }))).toMatchObject({
    status: 2,
    unknowns: [{ logicalId: 'Child/Inner', risk: 'destructive' }],
  });
});

test.each([{}, { Transform }])(
  "a value that reaches a nested stack's queue as before raises no alarm, with %j",
  async (sections) => {
    const { attempt, publish } = await world();
    const resources = { Jobs: queue({ QueueName: ref('Name') }), Note: parameter(ref('Text')) };
    const Parameters = { Name: TEXT, Text: TEXT };
    const url = await publish('child', template(resources, { ...sections, Parameters }));
    const saying = (Text) =>
      template({
        Topic: { Type: 'AWS::SNS::Topic', Properties: { DisplayName: Text } },
        Child: nestedStack(url, { Name: getAtt('Topic.TopicName'), Text }),
      });
    await attempt(saying('a'));

    expect(await attempt(saying('b'))).toMatchObject({ status: 0, verdict: 'safe' });
  },
);

test('a stored value whose name is known late stops a deployment only when it has changed', async () => {
  const { attempt, put } = await world();
  const Jobs = queue({ QueueName: { 'Fn::Sub': '{{resolve:ssm:${Pointer.Value}}}' } });
  const noting = (note) => template({ Pointer: parameter('/name'), Jobs, Note: parameter(note) });
  await put('/name', 'first');
  await attempt(noting('a'));

  expect(await attempt(noting('b'))).toMatchObject({
    status: 0,
    assumptions: [expect.stringContaining('Parameter Store')],
  });
  await put('/name', 'second');
  expect(await attempt(noting('c'))).toMatchObject({ status: 2 });
});

test("where no server plans, a change set's false alarm does not stop a plan that assumed nothing", async () => {
  const { attempt } = await world();
  const delayed = (DelaySeconds) =>
    template({
      Jobs: queue({ DelaySeconds }),
      Copy: queue({ QueueName: { 'Fn::Sub': '${Jobs.QueueName}-copy' } }),
    });
  await attempt(delayed(1));
  const spy = vi.spyOn(globalThis, 'fetch').mockResolvedValue(new Response('{}', { status: 404 }));
  onTestFinished(() => spy.mockRestore());

  expect(await attempt(delayed(2))).toMatchObject({ status: 0 });
});

test('a server with access keys plans the change set of a deployment', async () => {
  const { url, deploy } = await shell({ accessKeys: keysFile() });
  vi.stubEnv('AWS_ACCESS_KEY_ID', WRITER.accessKeyId);
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', WRITER.secretAccessKey);
  const ssm = new SSM({ endpoint: url, region: 'us-east-1', credentials: { ...WRITER } });
  const put = (Value) => ssm.putParameter({ Name: '/name', Type: 'String', Value, Overwrite: true });
  const app = template({
    Name: parameter('{{resolve:ssm:/name}}'),
    Jobs: queue({ QueueName: getAtt('Name.Value') }),
  });
  await put('first');
  await deploy(app);

  await put('second');

  expect(await deploy(app)).toMatchObject({
    status: 2,
    out: expect.stringContaining("The server's own plan"),
  });
});

test('a rehearsal updates the stack with what its stored parameter holds now', async () => {
  const { attempt, put, inputsFor } = await world();
  const app = template({ Jobs: queue({ QueueName: ref('Name') }) }, { Parameters: STORED_NAME });
  const verdict = async () =>
    (await rehearsalOf(await inputsFor(app), { outside: new Map(), everyStep: false })).verdict;
  await put('/name', 'first');
  await attempt(app);
  expect(await verdict()).toBe('no-changes');

  await put('/name', 'second');

  expect(await verdict()).toBe('irreversible');
});

test('the library refuses a stack in place of `before`, and does not compare a template with itself', async () => {
  const after = { body: JSON.stringify(template({ Jobs: queue() })) };

  await expect(plan({ after, stack: 'app' })).rejects.toThrow('Give both `before` and `after`');
});
