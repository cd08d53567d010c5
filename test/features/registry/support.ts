import { S3 } from '@aws-sdk/client-s3';
import { onTestFinished } from 'vitest';
import { WRITER } from '../../support/server.ts';
import { simulate } from '../../support/simulate.ts';
import { zip } from '../../support/zip.ts';

export const WIDGET = 'Acme::Shop::Widget';
export const STORE = 'Acme::Data::Store::MODULE';
const PERMITTED = { permissions: [] };

export function widgetSchema(changes = {}) {
  return {
    typeName: WIDGET,
    description: 'A widget',
    properties: {
      Id: { type: 'string' },
      Arn: { type: 'string' },
      Colour: { type: 'string', enum: ['red', 'blue'] },
      Size: { type: 'integer' },
      Token: { type: 'string' },
    },
    required: ['Colour'],
    additionalProperties: false,
    primaryIdentifier: ['/properties/Id'],
    readOnlyProperties: ['/properties/Id', '/properties/Arn'],
    createOnlyProperties: ['/properties/Colour'],
    writeOnlyProperties: ['/properties/Token'],
    handlers: { create: PERMITTED, read: PERMITTED, update: PERMITTED, delete: PERMITTED, list: PERMITTED },
    ...changes,
  };
}

export const widget = (Properties, attributes = {}) => ({ Type: WIDGET, Properties, ...attributes });
export const store = (Properties = {}, attributes = {}) => ({ Type: STORE, Properties, ...attributes });

/** A module with one queue, which is replaced when `suffix` changes. */
export function storeFragment(suffix = 'a') {
  return {
    Parameters: { Name: { Type: 'String', Default: 'orders' } },
    Resources: {
      Queue: { Type: 'AWS::SQS::Queue', Properties: { QueueName: { 'Fn::Sub': `\${Name}-${suffix}` } } },
    },
  };
}

export function resourcePackage(
  schema = widgetSchema(),
  { runtime, entrypoint = 'index.handler', code = {} } = {},
) {
  const settings = { artifact_type: 'RESOURCE', typeName: schema.typeName, runtime, entrypoint };
  return zip({
    'schema.json': JSON.stringify(schema),
    '.rpdk-config': JSON.stringify(settings),
    'ResourceProvider.zip': zip(code),
  });
}

export function modulePackage(fragment, typeName = STORE) {
  const text = typeof fragment === 'string' ? fragment : JSON.stringify(fragment);
  return zip({ 'schema.json': JSON.stringify({ typeName }), 'fragments/module.yaml': text });
}

/** A simulation that can register packages. */
export function registry(options) {
  const world = simulate(options);
  onTestFinished(() => world.close());
  let uploads = 0;
  const stored = async (archive) => {
    await world.upload(`${++uploads}.zip`, archive, 'packages');
    return `s3://packages/${uploads}.zip`;
  };
  const register = async (TypeName, archive, input = {}) => {
    const token = await world.api.RegisterType({
      TypeName,
      SchemaHandlerPackage: await stored(archive),
      ...input,
    });
    return world.api.DescribeTypeRegistration(token);
  };
  /** Registers a version and makes it the default. */
  const release = async (TypeName, archive) => {
    const { TypeVersionArn: Arn, Description } = await register(TypeName, archive);
    if (!Arn) throw new Error(Description);
    await world.api.SetTypeDefaultVersion({ Arn });
    return Arn;
  };
  const reasons = async (stackName) =>
    (await world.events(stackName)).map((event) => event.ResourceStatusReason).join('\n');
  const { inventory: everything } = world;
  /** Without the buckets that the test itself uploads to. */
  const inventory = async () => {
    const { packages: _packages, templates: _templates, ...rest } = await everything();
    return rest;
  };
  return Object.assign(world, { stored, register, release, reasons, inventory });
}

/** For a real server: a function that registers a version and makes it the default. */
export async function releasingTo({ url, client: { cloudFormation } }) {
  const s3 = new S3({ endpoint: url, region: 'us-east-1', credentials: { ...WRITER }, forcePathStyle: true });
  await s3.createBucket({ Bucket: 'packages' });
  return async (TypeName, Body) => {
    await s3.putObject({ Bucket: 'packages', Key: 'type.zip', Body });
    const { RegistrationToken } = await cloudFormation.registerType({
      TypeName,
      SchemaHandlerPackage: 's3://packages/type.zip',
    });
    const { TypeVersionArn: Arn } = await cloudFormation.describeTypeRegistration({ RegistrationToken });
    await cloudFormation.setTypeDefaultVersion({ Arn });
  };
}
