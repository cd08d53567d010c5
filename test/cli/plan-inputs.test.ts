import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/cli/client/connect.ts';
import { loadInputs } from '../../src/cli/plan/input/load.ts';
import { readParametersFile } from '../../src/cli/plan/input/parameters.ts';
import { planOf } from '../../src/cli/plan/library.ts';
import { startServer } from '../../src/cli/server/start.ts';
import { brief, folderWith, namedAfter, planResources, planTemplates, resource } from '../plan/planning.ts';
import { parametersOf } from '../support/simulate.ts';
import { getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';

const planned = async (templates, options = {}) => planOf(await loadInputs(templates, options));

test.each([
  '[{"ParameterKey": "A", "ParameterValue": "x=1,y"}, {"ParameterKey": "B", "UsePreviousValue": true}]',
  '["A=x=1,y"]',
  '{"Parameters": {"A": "x=1,y"}, "Tags": {}}',
  'template-file-path: a.yaml\nparameters:\n  A: x=1,y\n',
])('a parameters file may be %s', (text) => {
  expect([...readParametersFile(folderWith({ values: text })('values'))]).toEqual([['A', 'x=1,y']]);
});

describe('bad input is named with its file and line', () => {
  const good = template({ Note: parameter('a') });
  test.each([
    ['', /^after: It is empty/],
    ['Resources:\n', /^after:1:1: /],
    ['Resources:\n  Note:\n    Type: AWS::SQS::Queu\n', /^after:3:5: .*Unrecognized resource types/],
    ['Resources:\n  Note:\n    Type: AWS::SQS::Queue\n    DependsOn: Nope\n', /^after:\d:\d: .*Nope/],
    ['{"Resources": {\n"Note": {"Type": "AWS', /^after:2:/],
    [{ ...good, Parameters: { New: { Type: 'String' } } }, /\[New\] must have values/],
    [template({ Child: nestedStack('nowhere.json') }), /nowhere.json: There is no such file/],
  ])('%j', async (after, message) => {
    await expect(planTemplates(good, after)).rejects.toThrow(message);
  });

  test('a parameter that neither side declares', async () => {
    const staged = { ...good, Parameters: { Stage: { Type: 'String', Default: 'dev' } } };
    await expect(planTemplates(staged, staged, { parameters: { Stgae: 'prod' } })).rejects.toThrow(
      'Did you mean Stage?',
    );
    expect((await planTemplates(good, staged, { parameters: { Stage: 'prod' } })).verdict).toBe('no-changes');
  });
});

test('a local include is read, and one in S3 is unknown', async () => {
  const including = (Location) =>
    template({ Jobs: queue({ 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location } } }) });
  const path = folderWith({
    a: including('a.yaml'),
    b: including('b.yaml'),
    c: including('s3://b/c'),
    'a.yaml': 'DelaySeconds: 1',
    'b.yaml': 'FifoQueue: true',
  });
  expect(brief(await planned([path('a'), path('b')]))).toEqual({ Jobs: 'replace lost' });
  expect((await planned([path('a'), path('c')])).unknowns).toHaveLength(1);
});

test('--against reads a template and its children from a commit', async () => {
  const path = folderWith({
    'infra/main.json': template({ Child: nestedStack('../child.json') }),
    'child.json': template({ Jobs: queue() }),
  });
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First']])
    execFileSync('git', [...identity, ...args], { cwd: path(), stdio: 'ignore' });
  writeFileSync(path('child.json'), JSON.stringify(template({ Jobs: queue({ FifoQueue: true }) })));

  expect(brief(await planned([path('infra/main.json')], { against: 'git:HEAD' }))).toEqual({
    Child: 'modify',
    'Child/Jobs': 'replace lost',
  });
  await expect(planned([path('infra/main.json')], { against: 'git:nope' })).rejects.toThrow('no such commit');
});

test('a cdk.out folder gives a stack, its region and its nested templates', async () => {
  const stack = (templateFile) => ({
    type: 'aws:cloudformation:stack',
    environment: 'aws://111122223333/eu-west-2',
    properties: { templateFile },
  });
  const assembly = (hash, FifoQueue) =>
    folderWith({
      'manifest.json': {
        artifacts: {
          'Shop.assets': { type: 'cdk:asset-manifest', properties: { file: 'assets.json' } },
          Shop: stack('shop.json'),
          Other: stack('other.json'),
        },
      },
      'assets.json': { files: { [hash]: { source: { path: 'nested.json' } } } },
      'shop.json': template({
        Child: nestedStack({
          'Fn::Sub': `https://s3.\${AWS::URLSuffix}/assets-\${AWS::AccountId}/${hash}.json`,
        }),
      }),
      'nested.json': template({ Jobs: queue({ FifoQueue }) }),
    })();
  const folders = [assembly('aaa', undefined), assembly('bbb', true)];

  await expect(loadInputs(folders, {})).rejects.toThrow('--stack-name: Shop, Other');
  const inputs = await loadInputs(folders, { stackName: 'Shop' });
  expect(inputs).toMatchObject({ stackName: 'Shop', region: 'eu-west-2', account: '111122223333' });
  expect(brief(await planOf(inputs))).toEqual({ Child: 'modify', 'Child/Jobs': 'replace lost' });
});

describe('a stack policy', () => {
  const policy = (Action, Resource = '*') => {
    const Statement = [
      { Effect: 'Allow', Principal: '*', Action: 'Update:*', Resource: '*' },
      { Effect: 'Deny', Principal: '*', Action, Resource },
    ];
    return { stackPolicy: folderWith({ policy: { Statement } })('policy') };
  };
  const server = (InstanceType) => ({ It: resource('EC2::Instance', { InstanceType }) });

  test('surely denies a possible replacement only if it denies the edit too', async () => {
    expect(brief(await planResources(server('a'), server('b'), policy('Update:Replace')))).toEqual({
      It: 'replace? !stack-policy?',
    });
    expect(brief(await planResources(server('a'), server('b'), policy('Update:*')))).toEqual({
      It: 'replace? !stack-policy',
    });
  });

  test('cannot name a resource that is gone', async () => {
    const plan = await planResources(
      { ...server('a'), Old: queue() },
      server('a'),
      policy('Update:Replace', 'LogicalResourceId/Old'),
    );
    expect(brief(plan)).toEqual({ Old: 'remove lost !stack-policy' });
  });
});

describe('--stack', () => {
  async function serve() {
    const server = await startServer({ memory: true, port: 0 });
    onTestFinished(() => server.close());
    const options = { endpointUrl: server.url, region: 'eu-west-1' };
    const client = await connect(options);
    const { cloudFormation } = client;
    const deploy = async (StackName, body, input = {}, verb = 'createStack') => {
      await cloudFormation[verb]({ StackName, TemplateBody: JSON.stringify(body), ...input });
      const [stack] = (await cloudFormation.describeStacks({ StackName })).Stacks;
      expect(stack.StackStatus).toMatch(/^(CREATE|UPDATE)_COMPLETE$/);
      return stack;
    };
    const against = (body, more = {}) =>
      planned([{ body: JSON.stringify(body) }], { ...options, stack: 'app', ...more });
    return { server, client, deploy, against };
  }

  test('carries parameters over, and knows the physical ids', async () => {
    const { deploy, against } = await serve();
    const stack = (url, Default) =>
      template(
        {
          Jobs: queue(),
          Url: parameter(url),
          Logs: namedAfter(ref('Name')),
          Hidden: namedAfter(ref('Secret')),
        },
        {
          Parameters: {
            Name: { Type: 'String', Default },
            Secret: { Type: 'String', NoEcho: true, Default },
          },
          Outputs: { Url: { Value: ref('Jobs') } },
        },
      );
    const { Outputs } = await deploy('app', stack(ref('Jobs'), 'a'), {
      Parameters: parametersOf({ Name: 'given', Secret: 'hidden' }),
    });

    expect((await against(stack(Outputs[0].OutputValue, 'b'))).verdict).toBe('no-changes');
    expect(
      brief(await against(stack(ref('Jobs'), 'a'), { parameters: ['Name=other', 'Secret=other2'] })),
    ).toEqual({
      Logs: 'replace lost',
      Hidden: 'replace? lost !custom-name?',
    });
  });

  test('foresees an export in use and the stored policy', async () => {
    const { deploy, against } = await serve();
    const stack = (properties) =>
      template(
        { Jobs: queue(properties) },
        { Outputs: { Arn: { Value: getAtt('Jobs.Arn'), Export: { Name: 'jobs' } } } },
      );
    const Statement = [{ Effect: 'Allow', Principal: '*', Action: 'Update:Modify', Resource: '*' }];
    await deploy('app', stack({}), { StackPolicyBody: JSON.stringify({ Statement }) });
    await deploy('user', template({ Note: parameter({ 'Fn::ImportValue': 'jobs' }) }));

    expect((await against(stack({ DelaySeconds: 1 }))).verdict).toBe('safe');
    expect(brief(await against(stack({ FifoQueue: true })))).toEqual({
      Jobs: 'replace lost !stack-policy',
      Arn: '!export-in-use',
    });
    expect(brief(await against(template({ Jobs: queue() })))).toEqual({ Arn: '!export-in-use' });
  });

  test('sees into a deployed child', async () => {
    const { server, client, deploy, against } = await serve();
    const s3 = await client.s3();
    const child = template({ Logs: namedAfter(ref('Name')) }, { Parameters: { Name: { Type: 'String' } } });
    await s3.createBucket({ Bucket: 'templates' });
    await s3.putObject({ Bucket: 'templates', Key: 'child', Body: JSON.stringify(child) });
    const stack = (Name) => template({ Child: nestedStack(`${server.url}/templates/child`, { Name }) });
    await deploy('app', stack('a'));

    expect((await against(stack('a'))).verdict).toBe('no-changes');
    expect(brief(await against(stack('b')))).toEqual({ Child: 'modify', 'Child/Logs': 'replace lost' });
  });

  test('sees that the value behind an SSM parameter type has moved', async () => {
    const { deploy, against } = await serve();
    const Parameters = { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/name' } };
    const stack = template({ Logs: namedAfter(ref('Name')) }, { Parameters });
    await deploy('settings', template({ Name: parameter('a', '/name') }));
    await deploy('app', stack);
    expect((await against(stack)).verdict).toBe('no-changes');

    await deploy('settings', template({ Name: parameter('b', '/name') }), {}, 'updateStack');
    expect(brief(await against(stack))).toEqual({ Logs: 'replace lost' });
  });
});
