import { describe, expect, test } from 'vitest';
import { parseDocument } from '../../src/template/document.ts';
import { mortal } from '../support/mortal.ts';
import { CALLER, simulate } from '../support/simulate.ts';
import { getAtt, parameter, queue, ref, template } from '../support/templates.ts';

const [QUEUE, PARAMETER, ROLE, FUNCTION] = [
  'AWS::SQS::Queue',
  'AWS::SSM::Parameter',
  'AWS::IAM::Role',
  'AWS::Lambda::Function',
];
const NAMED = { GeneratedTemplateName: 'draft' };
const DAY = 24 * 3_600_000;

/** Makes resources that belong to no stack. */
async function strays(world, resources) {
  const retained = Object.entries(resources).map(([name, each]) => [
    name,
    { ...each, DeletionPolicy: 'Retain' },
  ]);
  const { StackStatus } = await world.deploy(template(Object.fromEntries(retained)), { StackName: 'old' });
  expect(StackStatus).toBe('CREATE_COMPLETE');
  await world.destroy({ StackName: 'old' });
}

async function scan(world, input) {
  const started = await world.api.StartResourceScan(input);
  await world.settle();
  const list = async (filters) =>
    (await world.api.ListResourceScanResources({ ...started, ...filters })).Resources;
  return { started, list };
}

async function generate(world, input = {}) {
  const found = await (await scan(world)).list();
  await world.api.CreateGeneratedTemplate({
    ...NAMED,
    Resources: found.filter((each) => !each.ManagedByStack),
    ...input,
  });
  return current(world);
}

async function current(world, named = NAMED) {
  await world.settle();
  const { TemplateBody } = await world.api.GetGeneratedTemplate(named);
  return { document: JSON.parse(TemplateBody), ...(await world.api.DescribeGeneratedTemplate(named)) };
}

const namesOf = (resources) =>
  resources.map((each) => Object.values(each.ResourceIdentifier)[0].split('/').at(-1)).toSorted();

const role = (RoleName, Resource) => ({
  Type: ROLE,
  Properties: {
    RoleName,
    AssumeRolePolicyDocument: {
      Statement: [
        { Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'lambda.amazonaws.com' } },
      ],
    },
    Policies: [
      { PolicyName: 'work', PolicyDocument: { Statement: [{ Effect: 'Allow', Action: '*', Resource }] } },
    ],
  },
});

const SHOP = {
  Dead: queue({ QueueName: 'dead', Tags: [{ Key: 'app', Value: 'shop' }] }),
  Orders: queue({
    QueueName: 'orders',
    RedrivePolicy: { deadLetterTargetArn: getAtt('Dead.Arn'), maxReceiveCount: 3 },
  }),
  Worker: role('worker', [getAtt('Orders.Arn')]),
  Word: parameter('orders', '/word'),
};

describe('a scan', () => {
  test('tells what stacks manage, and is filtered and paged', async () => {
    const world = simulate();
    await strays(world, SHOP);
    await world.deploy(template({ Kept: parameter('a', '/kept') }));

    const { started, list } = await scan(world);

    expect(await world.api.DescribeResourceScan(started)).toMatchObject({
      Status: 'COMPLETE',
      PercentageCompleted: 100,
      ResourceTypes: [ROLE, QUEUE, PARAMETER],
      ResourcesScanned: 5,
    });
    expect(await list({ ResourceTypePrefix: 'AWS::SSM' })).toMatchObject([
      { ResourceIdentifier: { Name: '/kept' }, ManagedByStack: true },
      { ResourceIdentifier: { Name: '/word' }, ManagedByStack: false },
    ]);
    expect(namesOf(await list({ TagKey: 'app', TagValue: 'shop' }))).toEqual(['dead']);
    expect(await list({ TagKey: 'app', TagValue: 'other' })).toEqual([]);
    expect(namesOf(await list({ ResourceIdentifier: 'worker' }))).toEqual(['worker']);
    const { Resources, NextToken } = await world.api.ListResourceScanResources({ ...started, MaxResults: 3 });
    expect([...Resources, ...(await list({ NextToken }))]).toEqual(await list());
    await expect(
      world.api.DescribeResourceScan(started, { ...CALLER, account: '111111111111' }),
    ).rejects.toMatchObject({ code: 'ResourceScanNotFound' });
  });

  test('relates resources in both directions, and not by a name that only happens to be the same', async () => {
    const world = simulate();
    await strays(world, SHOP);
    const { started, list } = await scan(world);
    const Resources = (await list()).filter((each) => namesOf([each])[0] === 'orders');

    const { RelatedResources } = await world.api.ListResourceScanRelatedResources({ ...started, Resources });

    expect(namesOf(RelatedResources)).toEqual(['dead', 'worker']);
  });

  test('may be partial, takes its turn, is found again by its token, and expires', async () => {
    const world = simulate();
    await strays(world, SHOP);
    const input = { ScanFilters: [{ Types: ['AWS::SQS::*'] }], ClientRequestToken: 'once' };
    await expect(
      world.api.StartResourceScan({ ScanFilters: [{ Types: ['AWS::SQS::Queu'] }] }),
    ).rejects.toThrow(`Did you mean ${QUEUE}?`);

    const [first, second] = await Promise.allSettled([
      world.api.StartResourceScan(input),
      world.api.StartResourceScan({ ClientRequestToken: 'twice' }),
    ]);
    const { started, list } = await scan(world, input);

    expect(first.value).toEqual(started);
    expect(second.reason.code).toBe('ResourceScanInProgress');
    expect(namesOf(await list())).toEqual(['dead', 'orders']);
    expect(
      (await world.api.ListResourceScans({ ScanTypeFilter: 'PARTIAL' })).ResourceScanSummaries,
    ).toMatchObject([started]);

    await world.advance(31 * DAY);
    await expect(list()).rejects.toThrow('has expired');
    await scan(world);
    expect(await world.store.count('scannedResources', { scanId: started.ResourceScanId })).toBe(0);
  });
});

describe('a generated template', () => {
  test('has references in place of ids, no read-only property, and is the same in YAML', async () => {
    const world = simulate();
    const tricky = ['007', 'yes', '1e3', '2010-09-09', 'a: b\n#c\n', '1:30', '~'];
    await strays(world, {
      ...SHOP,
      Files: {
        Type: 'AWS::S3::Bucket',
        Properties: { Tags: tricky.map((Value, at) => ({ Key: `k${at}`, Value })) },
      },
      Reader: role('reader', { 'Fn::Sub': '${Files.Arn}/${!aws:username}/*' }),
      Profile: {
        Type: 'AWS::IAM::InstanceProfile',
        Properties: { InstanceProfileName: 'web', Roles: [ref('Reader')] },
      },
    });

    const { document, Status } = await generate(world);

    const { Resources } = document;
    expect(Status).toBe('COMPLETE');
    expect(Resources.OrdersQueue).toEqual({
      Type: QUEUE,
      DeletionPolicy: 'Retain',
      UpdateReplacePolicy: 'Retain',
      Properties: {
        QueueName: 'orders',
        RedrivePolicy: { deadLetterTargetArn: getAtt(['DeadQueue', 'Arn']), maxReceiveCount: 3 },
      },
    });
    expect(Resources.WebInstanceProfile.Properties.Roles).toEqual([ref('ReaderRole')]);
    expect(Resources.ReaderRole.Properties.Policies[0].PolicyDocument.Statement[0].Resource).toEqual({
      'Fn::Sub': '${Files.Arn}/${!aws:username}/*',
    });
    expect(Resources.Word.Properties.Value).toBe('orders');
    expect(JSON.stringify(document)).not.toContain('aws:cloudformation');
    const { TemplateBody } = await world.api.GetGeneratedTemplate({ ...NAMED, Format: 'YAML' });
    expect(TemplateBody).toContain('!GetAtt DeadQueue.Arn');
    expect(parseDocument(TemplateBody)).toEqual(document);
  });

  test('breaks a cycle at the policy, and holds no secret', async () => {
    const world = simulate();
    await strays(world, {
      Worker: role('worker', 'arn:aws:lambda:us-east-1:123456789012:function:mailer'),
      Key: { Type: 'AWS::SecretsManager::Secret', Properties: { Name: 'key', SecretString: 'hush-1' } },
      Mailer: {
        Type: FUNCTION,
        Properties: {
          FunctionName: 'mailer',
          Role: getAtt('Worker.Arn'),
          Runtime: 'python3.12',
          Handler: 'index.handler',
          Code: { ZipFile: 'hush-2' },
          Environment: {
            Variables: {
              SMTP_PASSWORD: 'hush-3',
              DB: 'postgres://app:hush-4@db/shop',
              SECRET: ref('Key'),
              MODE: 'live',
            },
          },
        },
      },
    });
    await world.call('ssm', 'PutParameter', { Name: '/locked', Type: 'SecureString', Value: 'hush-5' });

    const generated = await generate(world);

    const { Mailer, WorkerRole } = generated.document.Resources;
    expect(Mailer.Properties).toMatchObject({
      Role: getAtt(['WorkerRole', 'Arn']),
      Code: { S3Bucket: ref('MailerCodeS3BucketOneOf') },
      Environment: {
        Variables: { SMTP_PASSWORD: ref('MailerSMTPPASSWORD'), SECRET: ref('Key'), MODE: 'live' },
      },
    });
    expect(JSON.stringify(WorkerRole)).toContain('function:mailer');
    expect(generated.document.Parameters.MailerSMTPPASSWORD).toMatchObject({ NoEcho: true });
    const detailOf = (type) => generated.Resources.find(({ ResourceType }) => ResourceType === type);
    expect(detailOf(FUNCTION).Warnings[0].Type).toBe('MUTUALLY_EXCLUSIVE_PROPERTIES');
    expect(JSON.stringify(detailOf('AWS::SecretsManager::Secret').Warnings)).toContain(
      '"PropertyPath":"SecretString"',
    );
    expect(detailOf(PARAMETER)).toMatchObject({
      ResourceStatus: 'FAILED',
      ResourceStatusReason: expect.stringContaining('SecureString'),
    });
    const stored = [
      await world.store.find('generatedTemplates', {}),
      await world.store.find('scannedResources', {}),
    ];
    expect(JSON.stringify([generated, stored])).not.toContain('hush');
  });

  test('is added to, cut, refreshed, renamed and deleted', async () => {
    const world = simulate();
    await strays(world, { A: parameter('a', '/a'), B: parameter('b', '/b') });
    await world.deploy(template({ Kept: parameter('a', '/kept') }));
    const named = (Name, LogicalResourceId) => ({
      ResourceType: PARAMETER,
      ResourceIdentifier: { Name },
      LogicalResourceId,
    });
    const first = await generate(world, {
      Resources: [named('/a', 'First'), named('/kept', 'Kept'), named('/gone', 'Gone')],
    });
    expect(first).toMatchObject({
      Status: 'FAILED',
      Progress: { ResourcesSucceeded: 1, ResourcesFailed: 2 },
    });
    await expect(world.api.CreateGeneratedTemplate(NAMED)).rejects.toMatchObject({
      code: 'AlreadyExistsException',
    });
    await expect(
      world.api.UpdateGeneratedTemplate({ ...NAMED, AddResources: [named('/a')] }),
    ).rejects.toThrow('more than once');
    await world.call('ssm', 'PutParameter', { Name: '/a', Value: 'edited', Overwrite: true });

    await world.api.UpdateGeneratedTemplate({
      ...NAMED,
      AddResources: [named('/b')],
      RemoveResources: ['Kept', 'Gone'],
    });
    const added = await current(world);
    await world.api.UpdateGeneratedTemplate({
      ...NAMED,
      NewGeneratedTemplateName: 'final',
      RefreshAllResources: true,
      TemplateConfiguration: { DeletionPolicy: 'DELETE' },
    });
    const byArn = { GeneratedTemplateName: first.GeneratedTemplateId };
    const refreshed = await current(world, byArn);

    expect(added).toMatchObject({
      Status: 'COMPLETE',
      document: { Resources: { First: { Properties: { Value: 'a' } }, B: {} } },
    });
    expect(refreshed.document.Resources.First).toMatchObject({
      DeletionPolicy: 'Delete',
      UpdateReplacePolicy: 'Retain',
      Properties: { Value: 'edited' },
    });
    expect((await world.api.ListGeneratedTemplates()).Summaries).toMatchObject([
      { GeneratedTemplateName: 'final', NumberOfResources: 2 },
    ]);
    await world.api.DeleteGeneratedTemplate(byArn);
    await expect(world.api.GetGeneratedTemplate(byArn)).rejects.toMatchObject({
      code: 'GeneratedTemplateNotFound',
    });
  });
});

test('a scan and a template that are killed at any point end the same', async () => {
  const play = async (cutAt) => {
    const { world, fate, act } = mortal(0);
    await strays(world, SHOP);
    await act(() => scan(world, { ClientRequestToken: 'once' }), cutAt);
    const points = fate.points.length;
    fate.cutAt = Infinity;
    const Resources = await (await scan(world, { ClientRequestToken: 'once' })).list();
    await act(() => world.api.CreateGeneratedTemplate({ ...NAMED, Resources }).then(world.settle), cutAt);
    return { points, found: Resources.length, document: (await current(world)).document };
  };
  const { points, ...uncut } = await play(Infinity);
  expect([points, uncut.found]).toEqual([3, 4]);
  for (let cutAt = 1; cutAt <= points; cutAt++) expect(await play(cutAt)).toMatchObject(uncut);
});

test('of two imports of one resource at once, one is refused', async () => {
  const world = simulate();
  await world.call('ssm', 'PutParameter', { Name: '/word', Type: 'String', Value: 'a' });
  const importing = (StackName) =>
    world.changeSet(template({ Word: parameter('a', '/word', { DeletionPolicy: 'Retain' }) }), {
      StackName,
      ChangeSetType: 'IMPORT',
      ResourcesToImport: [
        { ResourceType: PARAMETER, LogicalResourceId: 'Word', ResourceIdentifier: { Name: '/word' } },
      ],
    });
  const changeSets = [await importing('one'), await importing('two')];

  const results = await Promise.allSettled(
    changeSets.map(({ ChangeSetId }) => world.api.ExecuteChangeSet({ ChangeSetName: ChangeSetId })),
  );
  await world.settle();

  expect(results).toMatchObject([
    { status: 'fulfilled' },
    { reason: { message: expect.stringContaining('already exists in stack') } },
  ]);
  expect(await world.store.find('instances', { physicalId: '/word' })).toHaveLength(1);
});
