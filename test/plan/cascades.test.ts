import { describe, expect, test } from 'vitest';
import { database, getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';
import { brief, namedAfter, planFolders, planResources, planTemplates, resource, sub } from './planning.ts';

const join = (separator, ...items) => ({ 'Fn::Join': [separator, items] });
const arnPart = (index) => ({ 'Fn::Select': [index, { 'Fn::Split': [':', getAtt('Jobs.Arn')] }] });
const imported = (name) => ({ 'Fn::ImportValue': name });

describe('a replaced resource', () => {
  test.each([
    ['Ref', ref('Jobs'), 'replace lost'],
    ['Fn::Sub', sub('/a/${Jobs.QueueName}'), 'replace lost'],
    ['Fn::Join', join('-', 'a', getAtt('Jobs.Arn')), 'replace lost'],
    ['Fn::Base64', { 'Fn::Base64': sub('${Jobs}') }, 'replace lost'],
    ['the name in its ARN', arnPart(5), 'replace lost'],
    ['the account in its ARN', arnPart(4), undefined],
    ['an item that is not selected', { 'Fn::Select': [0, ['a', ref('Jobs')]] }, undefined],
    [
      'the name of a stored parameter',
      sub('{{resolve:ssm:/${Jobs.QueueName}}}'),
      'replace? lost !custom-name?',
    ],
  ])('reaches a reader through %s, or not', async (_, value, expected) => {
    const Logs = namedAfter(value);
    const plan = await planResources({ Jobs: queue(), Logs }, { Jobs: queue({ FifoQueue: true }), Logs });
    expect(brief(plan)).toEqual({ Jobs: 'replace lost', Logs: expected });
  });

  test('keeps an attribute that mirrors a property, and puts a guessed one in doubt', async () => {
    const stack = (CidrBlock, AvailabilityZone?) => ({
      Net: resource('EC2::Subnet', { VpcId: 'vpc-1', CidrBlock, AvailabilityZone }),
      Zone: parameter(getAtt('Net.AvailabilityZone')),
      Vpc: parameter(getAtt('Net.VpcId')),
    });
    expect(brief(await planResources(stack('10.0.0.0/24', 'a'), stack('10.0.1.0/24', 'a')))).toEqual({
      Net: 'replace',
    });
    expect(brief(await planResources(stack('10.0.0.0/24'), stack('10.0.1.0/24')))).toEqual({
      Net: 'replace',
      Zone: 'modify?',
    });
  });

  test('that only may be replaced makes all that follows a "may"', async () => {
    const stack = (InstanceType) => ({
      Server: resource('EC2::Instance', { ImageId: 'ami-1', InstanceType }),
      Logs: namedAfter(sub('/servers/${Server}')),
    });
    const plan = await planResources(stack('t3.small'), stack('t3.large'));
    expect(brief(plan)).toEqual({ Server: 'replace?', Logs: 'replace? lost !custom-name?' });
    expect(plan.verdict).toBe('destructive');
  });

  test('is followed along a chain of 500, whose causes stay short', async () => {
    const chain = (first) =>
      Object.fromEntries(
        Array.from({ length: 500 }, (_, at) => [
          `P${at}`,
          parameter(at === 0 ? first : getAtt(`P${at - 1}.Value`)),
        ]),
      );
    const { changes } = await planResources(chain('a'), chain('b'));
    expect(changes).toHaveLength(500);
    expect(changes[499].causes[0].because.length).toBeLessThan(15);
    expect(changes[499].causes[0].because.at(-1).message).toBe('P0.Value: a → b');
    expect(brief(await planResources(chain('a'), { ...chain('a'), P499: parameter('a') }))).toEqual({});
  });
});

describe('a resource that is modified in place', () => {
  test('moves the attributes that follow the edit, and no others', async () => {
    const readers = {
      Port: parameter(getAtt('Db.Endpoint.Port')),
      Host: parameter(getAtt('Db.Endpoint.Address')),
    };
    const plan = await planResources(
      { Db: database({ Port: 5432 }), ...readers },
      { Db: database({ Port: 5433 }), ...readers },
    );
    expect(brief(plan)).toEqual({ Db: 'modify some', Port: 'modify' });
  });

  test('moves its latest version, but neither its default version nor its id', async () => {
    const stack = (ImageId) => ({
      Launch: resource('EC2::LaunchTemplate', { LaunchTemplateData: { ImageId } }),
      Latest: parameter(getAtt('Launch.LatestVersionNumber')),
      Default: parameter(getAtt('Launch.DefaultVersionNumber')),
      Id: parameter(ref('Launch')),
    });
    expect(brief(await planResources(stack('ami-1'), stack('ami-2')))).toEqual({
      Launch: 'modify',
      Latest: 'modify',
    });
  });

  test('may move a revision that no recipe counts', async () => {
    const stack = (Data) => ({
      Config: resource('AmazonMQ::Configuration', { Name: 'a', EngineType: 'ACTIVEMQ', Data }),
      Revision: parameter(getAtt('Config.Revision')),
    });
    expect(brief(await planResources(stack('a'), stack('b'))).Revision).toBe('modify?');
  });
});

describe('what cannot be known', () => {
  const logs = (before, after, sections = {}, options = {}) =>
    planTemplates(
      template({ Logs: namedAfter(before) }, sections),
      template({ Logs: namedAfter(after) }, sections),
      options,
    );

  test.each([
    [join('-', 'a', imported('x')), sub(['a-${X}', { X: imported('x') }]), undefined],
    [imported('x'), imported('y'), 'replace? lost !custom-name?'],
    [imported('x'), 'literal', 'replace? lost !custom-name?'],
    [join('', 'a-', imported('x')), join('', 'b-', imported('x')), 'replace lost'],
    [sub('${AWS::StackName}'), sub('${AWS::StackName}-2'), 'replace lost'],
    [sub('a-${AWS::AccountId}'), 'a-123456789012', 'replace? lost !custom-name?'],
    ['{{resolve:ssm:/a:1}}', '{{resolve:ssm:/a:2}}', 'replace? lost !custom-name?'],
    ['{{resolve:secretsmanager:a}}', '{{resolve:secretsmanager:b}}', 'replace? lost !custom-name?'],
  ])('%j to %j is %s', async (before, after, expected) => {
    expect(brief(await logs(before, after))).toEqual({ Logs: expected });
  });

  test('a guessed attribute is never taken to equal a literal', async () => {
    const Launch = resource('EC2::LaunchTemplate', { LaunchTemplateData: {} });
    const plan = await planResources(
      { Launch, V: parameter(getAtt('Launch.LatestVersionNumber')) },
      { Launch, V: parameter('1') },
    );
    expect(brief(plan)).toEqual({ V: 'modify?' });
  });

  test('a fixed name that is unknown still blocks a replacement', async () => {
    const name = { DBInstanceIdentifier: sub('${AWS::StackName}-db') };
    const plan = await planResources(
      { Db: database(name) },
      { Db: database({ ...name, StorageEncrypted: true }) },
    );
    expect(brief(plan)).toEqual({ Db: 'replace lost !custom-name' });
  });

  const staged = (wanted, Resources) =>
    template(Resources, {
      Parameters: { Stage: { Type: 'String' } },
      Conditions: { IsOn: { 'Fn::Equals': [ref('Stage'), wanted] } },
    });

  test('a parameter with no value is unchanged, and hides no edit', async () => {
    const stack = (name) => ({
      Maybe: { ...namedAfter(name), Condition: 'IsOn' },
      Branch: namedAfter({ 'Fn::If': ['IsOn', 'on', `off-${name}`] }),
      Whole: resource('Logs::LogGroup', { 'Fn::If': ['IsOn', {}, { LogGroupName: `whole-${name}` }] }),
    });
    const same = await planTemplates(staged('prod', stack('a')), staged('prod', stack('a')));
    expect([same.verdict, same.assumptions]).toEqual(['no-changes', [expect.stringContaining('Stage')]]);
    const { changes } = await planTemplates(staged('prod', stack('a')), staged('prod', stack('b')));
    expect(brief({ changes, failures: [] })).toEqual({
      Maybe: 'replace? lost',
      Branch: 'replace? lost',
      Whole: 'replace? lost',
    });
  });

  test('an edited condition that cannot be settled may remove its resource', async () => {
    const Resources = { Jobs: queue({}, { Condition: 'IsOn' }) };
    const plan = await planTemplates(staged('prod', Resources), staged('live', Resources));
    expect([plan.verdict, brief(plan)]).toEqual(['destructive', { Jobs: 'remove? lost' }]);
  });

  test('a custom resource may answer an update with anything', async () => {
    const stack = (Size, ServiceToken = 'arn:a') => ({
      Thing: resource('Custom::Thing', { ServiceToken, Size }),
      Logs: namedAfter(getAtt('Thing.Name')),
    });
    expect(brief(await planResources(stack(1), stack(2)))).toEqual({
      Thing: 'replace?',
      Logs: 'replace? lost !custom-name?',
    });
    expect(brief(await planResources(stack(1), stack(1, 'arn:b'))).Thing).toBe(
      'modify unknown !service-rule',
    );
  });

  test('an edit to a type that the catalogue lacks is not safe', async () => {
    const stack = (Size) => ({ Thing: { Type: 'Acme::Store::Thing', Properties: { Size } } });
    const plan = await planResources(stack(1), stack(2));
    expect([plan.verdict, brief(plan)]).toEqual(['destructive', { Thing: 'modify unknown' }]);
  });

  test.each([
    ['Transform', (Size) => template({ Jobs: queue({ DelaySeconds: Size }) }, { Transform: 'Mine' })],
    [
      'its parameters',
      (Size) => template({ Jobs: queue({ 'Fn::Transform': { Name: 'Mine', Parameters: { Size } } }) }),
    ],
    ['syntax of its own', (Count) => template({ Jobs: queue({}, { Count }) }, { Transform: 'Mine' })],
  ])('a macro makes any edit unknown: %s', async (_, stack) => {
    const plan = await planTemplates(stack(1), stack(2));
    expect([plan.verdict, plan.unknowns]).toMatchObject([
      'destructive',
      [{ message: expect.stringContaining('the macro Mine') }],
    ]);
    expect((await planTemplates(stack(1), stack(1))).verdict).toBe('no-changes');
  });
});

describe('nested stacks', () => {
  const tree = (FifoQueue) => ({
    'main.json': template({
      Source: nestedStack('parts/source.json'),
      Sink: nestedStack('parts/sink.json', { Names: join(',', 'fixed', getAtt('Source.Outputs.Name')) }),
    }),
    'parts/source.json': template(
      { Jobs: queue({ FifoQueue }) },
      { Outputs: { Name: { Value: getAtt('Jobs.QueueName') } } },
    ),
    'parts/sink.json': template(
      {
        First: namedAfter({ 'Fn::Select': [0, ref('Names')] }),
        Second: namedAfter({ 'Fn::Select': [1, ref('Names')] }),
      },
      { Parameters: { Names: { Type: 'CommaDelimitedList' } } },
    ),
  });

  test('pass a change through outputs and parameters, with the chain back to the edit', async () => {
    const plan = await planFolders(tree(undefined), tree(true));
    expect(brief(plan)).toEqual({
      Source: 'modify',
      'Source/Jobs': 'replace lost',
      Sink: 'modify',
      'Sink/Second': 'replace lost',
    });
    const { because } = plan.changes.find(({ logicalId }) => logicalId === 'Sink/Second').causes[0];
    expect(because.map(({ message }) => message)).toEqual([
      expect.stringContaining('the parameter Names'),
      'the output Name of Source changes',
      'Source/Jobs is replaced, so its QueueName changes',
      'Source/Jobs.FifoQueue: (not set) → true, which forces replacement',
    ]);
    expect(because.at(-1).location).toEqual({ file: expect.stringMatching(/source\.json$/), line: 13 });
  });

  test('keep everything in them when they are retained', async () => {
    const before = {
      'main.json': template({
        Note: parameter('a'),
        Child: { ...nestedStack('child.json'), DeletionPolicy: 'Retain' },
      }),
      'child.json': template({ Jobs: queue() }),
    };
    const plan = await planFolders(before, { 'main.json': template({ Note: parameter('a') }) });
    expect([plan.verdict, brief(plan)]).toEqual([
      'disruptive',
      { Child: 'remove', 'Child/Jobs': 'remove retained' },
    ]);
  });

  test('behind a URL are never safe to change or remove', async () => {
    const stack = (key) => ({ Note: parameter('a'), Child: nestedStack(`https://templates.invalid/${key}`) });
    expect((await planResources(stack('a'), stack('a'))).verdict).toBe('no-changes');
    expect((await planResources(stack('a'), stack('b'))).verdict).toBe('destructive');
    expect((await planResources(stack('a'), { Note: parameter('a') })).verdict).toBe('destructive');
  });

  test('show a resource that moves into one as a rename', async () => {
    const plan = await planFolders(
      { 'main.json': template({ Jobs: queue({}, { DeletionPolicy: 'Retain' }) }) },
      {
        'main.json': template({ Child: nestedStack('child.json') }),
        'child.json': template({ Jobs: queue() }),
      },
    );
    expect([plan.verdict, plan.renames]).toEqual(['destructive', [{ from: 'Jobs', to: 'Child/Jobs' }]]);
  });
});

describe('names', () => {
  test('two resources cannot swap theirs', async () => {
    const plan = await planResources(
      { A: namedAfter('a'), B: namedAfter('b') },
      { A: namedAfter('b'), B: namedAfter('a') },
    );
    expect(brief(plan)).toEqual({ A: 'replace lost !name-collision', B: 'replace lost !name-collision' });
  });

  test('two new resources cannot share one', async () => {
    const plan = await planResources(
      { N: parameter('a') },
      { N: parameter('a'), A: namedAfter('a'), B: namedAfter('a') },
    );
    expect(brief(plan)).toEqual({ A: 'add', B: 'add !name-collision' });
  });

  test('a type without one may collide by its identifier', async () => {
    const route = resource('EC2::Route', { RouteTableId: 'rtb-1', DestinationCidrBlock: '0.0.0.0/0' });
    expect(brief(await planResources({ Old: route }, { New: route }))).toEqual({
      Old: 'remove',
      New: 'add !name-collision?',
    });
  });

  test('renames that cannot be told apart are not paired, and are still destructive', async () => {
    const kept = queue({}, { DeletionPolicy: 'Retain' });
    const plan = await planResources({ A: kept, B: kept }, { C: kept, D: kept });
    expect([plan.verdict, plan.renames]).toEqual(['destructive', []]);
  });
});

describe('a store that the same update edits', () => {
  const secret = (user) => ({ Type: 'AWS::SecretsManager::Secret', Properties: { SecretString: user } });
  const bySecret = (property) => (value) => ({
    Store: secret(value),
    Reader: database({ [property]: sub('{{resolve:secretsmanager:${Store}}}') }),
  });
  const byParameter = (name) => (value) => ({
    Store: parameter(value, '/name'),
    Reader: database({ DBName: `{{resolve:ssm:${name}}}` }),
  });

  test.each([
    ['a parameter in a replacing property', byParameter('/name'), 'destructive'],
    ['another parameter', byParameter('/name-too'), 'safe'],
    ['a secret in a replacing property', bySecret('MasterUsername'), 'destructive'],
    ['a secret in a password', bySecret('MasterUserPassword'), 'safe'],
  ])('%s', async (_, resources, verdict) => {
    expect((await planResources(resources('old'), resources('new'))).verdict).toBe(verdict);
  });
});

test('removing a database that the service spec does not call stateful is destructive', async () => {
  const kept = { Jobs: queue() };

  const plan = await planResources({ ...kept, Db: { Type: 'AWS::DSQL::Cluster' } }, kept);

  expect(brief(plan)).toEqual({ Db: 'remove lost' });
});

describe('a child that names its bucket by a parameter', () => {
  const child = (Name) =>
    template(
      { Data: { Type: 'AWS::S3::Bucket', Properties: { BucketName: ref('Name') } } },
      { Parameters: { Name } },
    );

  test('may lose it when a default changes that an undecided condition may fall back on', async () => {
    const files = (Default) => ({
      'child.json': child({ Type: 'String', Default }),
      'main.json': template(
        { Child: nestedStack('child.json', { Name: { 'Fn::If': ['IsLive', 'live', ref('AWS::NoValue')] } }) },
        {
          Parameters: { Stage: { Type: 'String' } },
          Conditions: { IsLive: { 'Fn::Equals': [ref('Stage'), 'live'] } },
        },
      ),
    });

    expect(brief(await planFolders(files('old'), files('new')))['Child/Data']).toMatch(/^replace\? lost/);
  });

  test('may lose it when its parent edits the stored value', async () => {
    const files = (value) => ({
      'child.json': child({ Type: 'AWS::SSM::Parameter::Value<String>' }),
      'main.json': template({
        Store: parameter(value),
        Child: nestedStack('child.json', { Name: ref('Store') }),
      }),
    });

    const { verdict, changes } = await planFolders(files('old'), files('new'));

    expect([verdict, changes[0].logicalId]).toEqual(['destructive', 'Child/Data']);
  });
});

test('removing a module may lose data', async () => {
  const kept = { Jobs: queue() };

  expect((await planResources({ ...kept, Db: { Type: 'My::Db::Pg::MODULE' } }, kept)).verdict).toBe(
    'destructive',
  );
});
