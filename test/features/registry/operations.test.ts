import { describe, expect, test } from 'vitest';
import { CALLER } from '../../support/simulate.ts';
import { template } from '../../support/templates.ts';
import { zip } from '../../support/zip.ts';
import {
  modulePackage,
  registry,
  resourcePackage,
  STORE,
  store,
  storeFragment,
  WIDGET,
  widget,
  widgetSchema,
} from './support.ts';

const KEY = { Type: 'RESOURCE', TypeName: WIDGET };
const ARN = 'arn:aws:cloudformation:us-east-1:123456789012:type/resource/Acme-Shop-Widget';
const refusal = (code, message) => ({ code, message: expect.stringContaining(message) });
const namesIn = ({ TypeSummaries }) => TypeSummaries.map(({ TypeName }) => TypeName);

describe('registration', () => {
  test('the first version is the default, and is seen only in its own account and region', async () => {
    const { api, register } = registry();
    expect(await register(WIDGET, resourcePackage())).toMatchObject({
      ProgressStatus: 'COMPLETE',
      TypeArn: ARN,
      TypeVersionArn: `${ARN}/00000001`,
    });
    await register(WIDGET, resourcePackage(widgetSchema({ description: 'Newer' })));

    const described = await api.DescribeType(KEY);
    expect(described).toMatchObject({
      Description: 'A widget',
      DefaultVersionId: '00000001',
      ProvisioningType: 'FULLY_MUTABLE',
    });
    expect(JSON.parse(described.Schema)).toEqual(widgetSchema());
    expect(await api.DescribeType({ Arn: `${ARN}/00000002` })).toMatchObject({
      Description: 'Newer',
      IsDefaultVersion: false,
    });
    for (const elsewhere of [{ region: 'eu-west-1' }, { account: '210987654321' }]) {
      const stranger = { ...CALLER, ...elsewhere };
      expect(namesIn(await api.ListTypes({}, stranger))).toEqual([]);
      await expect(api.DeregisterType({ Arn: ARN }, stranger)).rejects.toMatchObject({
        code: 'TypeNotFoundException',
      });
    }
  });

  test('a repeated token registers once, also when the calls race', async () => {
    const { api, stored } = registry();
    const input = {
      TypeName: WIDGET,
      SchemaHandlerPackage: await stored(resourcePackage()),
      ClientRequestToken: 'once',
    };
    const [first, second] = await Promise.all([api.RegisterType(input), api.RegisterType(input)]);
    expect(second).toEqual(first);
    expect((await api.ListTypeVersions(KEY)).TypeVersionSummaries).toHaveLength(1);
  });

  const withSchema = (changes) => resourcePackage(widgetSchema(changes));
  const withProperty = (Size) => withSchema({ properties: { ...widgetSchema().properties, Size } });
  const withResource = (Queue, sections) => modulePackage({ Resources: { Queue }, ...sections });
  const withSettings = (settings) =>
    zip({
      'schema.json': JSON.stringify(widgetSchema()),
      '.rpdk-config': JSON.stringify(settings),
      'ResourceProvider.zip': 'text',
    });
  const QUEUE = { Type: 'AWS::SQS::Queue' };
  test.each([
    [WIDGET, Buffer.from('text'), 'not a readable zip'],
    [WIDGET, zip({ 'other.txt': '' }), 'no schema.json'],
    [WIDGET, zip({ 'schema.json': '{' }), 'schema.json is not JSON'],
    [
      WIDGET,
      zip({ 'schema.json': '{\n  "a": 1,\n}' }),
      'is not JSON (line 3, column 1). Property name expected.',
    ],
    [WIDGET, zip({ 'schema.json': ' '.repeat(2 ** 20 + 1) }), 'may not exceed'],
    [WIDGET, withSchema({ typeName: 'Acme::Shop::Other' }), 'The typeName in schema.json'],
    [WIDGET, withSchema({ primaryIdentifier: undefined }), "required property 'primaryIdentifier'"],
    [WIDGET, withSchema({ createOnlyProperty: [] }), 'extraneous key [createOnlyProperty]'],
    [
      WIDGET,
      withSchema({ createOnlyProperties: ['/properties/Color'] }),
      '/properties/Color is not one of the properties',
    ],
    [WIDGET, withSchema({ createOnlyProperties: ['/properties/Id'] }), 'is also read-only'],
    [WIDGET, withProperty({ type: 'int' }), '#/properties/Size/type'],
    [WIDGET, withProperty({ $ref: '#/properties/Size' }), 'leads to no definition'],
    [WIDGET, withProperty({ $ref: 'https://example.com/size.json' }), 'leads to no definition'],
    [WIDGET, withSettings({ runtime: 'nodejs22.x' }), 'no entrypoint'],
    [
      WIDGET,
      withSettings({ runtime: 'nodejs22.x', entrypoint: 'index.handler' }),
      'ResourceProvider.zip is not a readable zip',
    ],
    [STORE, zip({ 'schema.json': JSON.stringify({ typeName: STORE }) }), 'exactly one JSON or YAML file'],
    [
      STORE,
      modulePackage('Resources:\n  Queue:\n    Type: AWS::SQS::Queue\n    DependsOn: Nothing\n'),
      'line 4',
    ],
    [
      STORE,
      withResource({ ...QUEUE, Properties: { QueueName: { 'Fn::ImportValue': 'x' } } }),
      'cannot contain Fn::ImportValue',
    ],
    [
      STORE,
      withResource(QUEUE, { Outputs: { Url: { Value: 'x', Export: { Name: 'x' } } } }),
      'cannot contain an Export',
    ],
    [STORE, withResource(QUEUE, { Transform: 'AWS::LanguageExtensions' }), 'cannot contain a Transform'],
    [STORE, withResource({ Type: 'AWS::CloudFormation::Stack' }), 'AWS::CloudFormation::Stack'],
    [STORE, withResource(store()), 'cannot contain itself'],
  ])('a bad package fails with its reason, and registers nothing: case %#', async (name, archive, reason) => {
    const { api, register } = registry();
    expect(await register(name, archive)).toEqual({
      ProgressStatus: 'FAILED',
      Description: expect.stringContaining(reason),
    });
    expect(namesIn(await api.ListTypes())).toEqual([]);
    expect(
      (await api.ListTypeRegistrations({ RegistrationStatusFilter: 'FAILED' })).RegistrationTokenList,
    ).toHaveLength(1);
  });

  test('a package may name its files with backslashes, or begin them with a dot', async () => {
    const archive = zip({
      './schema.json': JSON.stringify({ typeName: STORE }),
      'fragments\\store.json': JSON.stringify({ Resources: { Queue: QUEUE } }),
    });
    expect((await registry().register(STORE, archive)).ProgressStatus).toBe('COMPLETE');
  });

  test.each([
    ['AWS::Shop::Widget', undefined, 'reserved'],
    ['Acme::Widget', undefined, 'not a valid name'],
    [STORE, 'RESOURCE', 'not a valid name'],
  ])('the name %s is refused', async (name, Type, reason) => {
    await expect(registry().register(name, resourcePackage(), { Type })).rejects.toMatchObject(
      refusal('CFNRegistryException', reason),
    );
  });

  test('the default version goes last, and a number is never used again', async () => {
    const { api, register } = registry();
    await register(WIDGET, resourcePackage());
    await register(WIDGET, resourcePackage());
    await expect(api.DeregisterType(KEY)).rejects.toMatchObject(
      refusal('CFNRegistryException', 'more than one active version'),
    );
    await api.DeregisterType({ ...KEY, VersionId: '00000002' });
    await expect(api.SetTypeDefaultVersion({ ...KEY, VersionId: '00000002' })).rejects.toThrow('deprecated');
    await api.DeregisterType(KEY);

    await expect(api.DescribeType(KEY)).rejects.toMatchObject({ code: 'TypeNotFoundException' });
    expect(await api.DescribeType({ ...KEY, VersionId: '00000001' })).toMatchObject({
      DeprecatedStatus: 'DEPRECATED',
    });
    expect(namesIn(await api.ListTypes({ DeprecatedStatus: 'DEPRECATED' }))).toEqual([WIDGET]);
    await register(WIDGET, resourcePackage());
    expect(await api.DescribeType(KEY)).toMatchObject({ DefaultVersionId: '00000003' });
  });
});

test("AWS's types are listed in pages, and described with what replaces them", async () => {
  const { api } = registry();
  const query = { Visibility: 'PUBLIC', Filters: { TypeNamePrefix: 'AWS::SQS::' }, MaxResults: 2 };
  const first = await api.ListTypes(query);
  const second = await api.ListTypes({ ...query, NextToken: first.NextToken });
  expect([...namesIn(first), ...namesIn(second)]).toEqual(
    ['Queue', 'QueueInlinePolicy', 'QueuePolicy'].map((name) => `AWS::SQS::${name}`),
  );
  await expect(api.ListTypes({ Visibility: 'PUBLIC', NextToken: first.NextToken })).rejects.toThrow(
    'Invalid NextToken',
  );

  const { Schema } = await api.DescribeType({ Arn: first.TypeSummaries[0].TypeArn });
  expect(JSON.parse(Schema).createOnlyProperties).toEqual(['/properties/FifoQueue', '/properties/QueueName']);
});

describe('configuration', () => {
  test("is checked against the type's schema, without quoting a value", async () => {
    const { api, register } = registry();
    const typeConfiguration = {
      properties: { Key: { $ref: '#/definitions/Key' } },
      required: ['Key'],
      additionalProperties: false,
    };
    await register(
      WIDGET,
      resourcePackage(
        widgetSchema({ typeConfiguration, definitions: { Key: { type: 'string', pattern: '^k-' } } }),
      ),
    );
    const set = (value) =>
      api.SetTypeConfiguration({ ...KEY, ConfigurationAlias: 'live', Configuration: JSON.stringify(value) });

    await expect(set({ Key: 'secret' })).rejects.toThrow(
      /^Model validation failed \(#\/Key: must match pattern "\^k-"\)$/,
    );
    await expect(set({ Key: 'k-1', Other: 1 })).rejects.toThrow('extraneous key [Other]');
    const { ConfigurationArn } = await set({ Key: 'k-1' });

    const TypeConfigurationIdentifiers = [
      { TypeConfigurationArn: ConfigurationArn },
      { TypeArn: ARN, TypeConfigurationAlias: 'other' },
    ];
    expect(await api.BatchDescribeTypeConfigurations({ TypeConfigurationIdentifiers })).toMatchObject({
      TypeConfigurations: [{ Alias: 'live', Configuration: '{"Key":"k-1"}', TypeArn: ARN }],
      Errors: [{ ErrorCode: '404' }],
    });
  });

  test('goes with the activation of a public hook', async () => {
    const { api } = registry();
    const input = {
      Type: 'HOOK',
      TypeName: 'AWS::Hooks::LambdaHook',
      PublisherId: 'aws-hooks',
      TypeNameAlias: 'Acme::Rules::Check',
    };
    const { Arn } = await api.ActivateType(input);
    const HookConfiguration = {
      HookInvocationStatus: 'ENABLED',
      FailureMode: 'FAIL',
      TargetOperations: ['RESOURCE'],
      Properties: { LambdaFunction: 'check' },
    };
    await api.SetTypeConfiguration({
      TypeArn: Arn,
      Configuration: JSON.stringify({ CloudFormationConfiguration: { HookConfiguration } }),
    });
    expect((await api.ListTypes({ Filters: { Category: 'ACTIVATED' } })).TypeSummaries).toMatchObject([
      { TypeArn: Arn, OriginalTypeName: input.TypeName },
    ]);
    await expect(api.ActivateType({ ...input, TypeName: 'AWS::Hooks::GuardHook' })).rejects.toThrow(
      'already exists',
    );
    await expect(api.ActivateType({ ...input, TypeName: 'Other::Public::Hook' })).rejects.toMatchObject({
      code: 'TypeNotFoundException',
    });

    await api.DeactivateType({ Arn });
    await api.ActivateType(input);
    expect(
      (await api.BatchDescribeTypeConfigurations({ TypeConfigurationIdentifiers: [{ TypeArn: Arn }] }))
        .TypeConfigurations,
    ).toEqual([]);
  });
});

describe("the registry's own resource types", () => {
  const resource = (type, Properties) => ({ Type: `AWS::CloudFormation::${type}`, Properties });

  test('register, upgrade and deregister types that other stacks use', async () => {
    const world = registry();
    const types = async (suffix) =>
      template({
        Widget: resource('ResourceVersion', {
          TypeName: WIDGET,
          SchemaHandlerPackage: await world.stored(resourcePackage()),
        }),
        WidgetDefault: resource('ResourceDefaultVersion', { TypeVersionArn: { Ref: 'Widget' } }),
        Store: resource('ModuleVersion', {
          ModuleName: STORE,
          ModulePackage: await world.stored(modulePackage(storeFragment(suffix))),
        }),
        StoreDefault: resource('ModuleDefaultVersion', {
          ModuleName: STORE,
          VersionId: { 'Fn::GetAtt': 'Store.VersionId' },
        }),
        Guard: resource('TypeActivation', {
          Type: 'HOOK',
          TypeName: 'AWS::Hooks::GuardHook',
          PublisherId: 'aws-hooks',
        }),
      });
    await world.deploy(await types('a'), { StackName: 'types' });
    expect((await world.deploy(await types('b'), { StackName: 'types' })).StackStatus).toBe(
      'UPDATE_COMPLETE',
    );
    expect((await world.api.ListTypeVersions(KEY)).TypeVersionSummaries).toMatchObject([
      { VersionId: '00000002', IsDefaultVersion: true },
    ]);
    const detection = await world.api.DetectStackDrift({ StackName: 'types' });
    expect(await world.api.DescribeStackDriftDetectionStatus(detection)).toMatchObject({
      StackDriftStatus: 'IN_SYNC',
    });

    await world.deploy(template({ Data: store(), Thing: widget({ Colour: 'red' }) }));
    expect((await world.physicalIds()).DataQueue).toMatch(/orders-b$/);
    expect((await world.destroy({ StackName: 'types' })).StackStatus).toBe('DELETE_COMPLETE');
    expect(namesIn(await world.api.ListTypes())).toEqual([]);
  });

  test('fail with the reason of a failed registration', async () => {
    const world = registry();
    const stack = await world.deploy(
      template({
        Widget: resource('ResourceVersion', { TypeName: WIDGET, SchemaHandlerPackage: 's3://none/none.zip' }),
      }),
    );
    expect(stack.StackStatus).toBe('ROLLBACK_COMPLETE');
    expect(await world.reasons()).toContain('s3://none/none.zip does not exist');
  });
});
