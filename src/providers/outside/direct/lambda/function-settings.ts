import type { Architecture, PackageType, RecursiveLoop, UpdateRuntimeOn } from '@aws-sdk/client-lambda';
import { unlessMissing, type Input } from '../../aws.ts';
import type { Change, Next, Setting } from '../shape/definition.ts';
import { pick } from '../shape/values.ts';
import { packaged, type Code } from './code.ts';

type Configuration = Omit<Input<'lambda', 'UpdateFunctionConfiguration'>, 'FunctionName'>;

/** The properties that have the same name and form in Lambda's API. */
export const CONFIGURED = [
  'DeadLetterConfig',
  'Description',
  'Environment',
  'EphemeralStorage',
  'FileSystemConfigs',
  'Handler',
  'ImageConfig',
  'Layers',
  'LoggingConfig',
  'MemorySize',
  'Role',
  'Runtime',
  'SnapStart',
  'Timeout',
  'TracingConfig',
  'VpcConfig',
] as const;

export interface LambdaFunction extends Pick<Configuration, (typeof CONFIGURED)[number]> {
  FunctionName: string;
  Code: Code;
  Architectures?: Architecture[];
  CodeSigningConfigArn?: string;
  KmsKeyArn?: string;
  PackageType?: PackageType;
  RecursiveLoop?: RecursiveLoop;
  ReservedConcurrentExecutions?: number;
  RuntimeManagementConfig?: { UpdateRuntimeOn: UpdateRuntimeOn; RuntimeVersionArn?: string };
}

/** Lambda keeps whatever an update leaves out, so a default has to be spelt out. */
function withDefaults(properties: LambdaFunction): Configuration {
  return {
    Description: '',
    EphemeralStorage: { Size: 512 },
    FileSystemConfigs: [],
    ImageConfig: {},
    Layers: [],
    MemorySize: 128,
    SnapStart: { ApplyOn: 'None' },
    Timeout: 3,
    ...pick(properties, CONFIGURED),
    DeadLetterConfig: { TargetArn: '', ...properties.DeadLetterConfig },
    Environment: { Variables: {}, ...properties.Environment },
    LoggingConfig: {
      LogFormat: 'Text',
      LogGroup: `/aws/lambda/${properties.FunctionName}`,
      // Only the JSON format has levels.
      ...(properties.LoggingConfig?.LogFormat === 'JSON' && {
        ApplicationLogLevel: 'INFO',
        SystemLogLevel: 'INFO',
      }),
      ...properties.LoggingConfig,
    },
    TracingConfig: { Mode: 'PassThrough', ...properties.TracingConfig },
    VpcConfig: {
      SubnetIds: [],
      SecurityGroupIds: [],
      Ipv6AllowedForDualStack: false,
      ...properties.VpcConfig,
    },
  };
}

async function configure({ aws, id, properties, changed }: Change<LambdaFunction>): Promise<Next> {
  const edited = CONFIGURED.filter((name) => changed(name));
  await aws.lambda('UpdateFunctionConfiguration', {
    FunctionName: id,
    ...pick(withDefaults({ ...properties, FunctionName: id }), edited),
    ...(changed('KmsKeyArn') && { KMSKeyArn: properties.KmsKeyArn ?? '' }),
  });
}

async function uploadCode({ aws, id, properties, previous, changed }: Change<LambdaFunction>): Promise<Next> {
  // The runtime gives inline code its file name, and has no bearing on other code.
  if (!changed('Code', 'Architectures') && properties.Code.ZipFile === undefined) return;
  await aws.lambda('UpdateFunctionCode', {
    FunctionName: id,
    ...(await packaged(properties.Code, properties.Runtime)),
    Architectures: properties.Architectures ?? (previous.Architectures && ['x86_64']),
  });
}

export const functionSettings: Setting<LambdaFunction>[] = [
  {
    properties: ['CodeSigningConfigArn'],
    inCreate: true,
    rare: true,
    async apply({ aws, id: FunctionName, properties: { CodeSigningConfigArn } }) {
      if (CodeSigningConfigArn)
        await aws.lambda('PutFunctionCodeSigningConfig', { FunctionName, CodeSigningConfigArn });
      else await unlessMissing(aws.lambda('DeleteFunctionCodeSigningConfig', { FunctionName }));
    },
    async read({ aws, id }) {
      return pick(await aws.lambda('GetFunctionCodeSigningConfig', { FunctionName: id }), [
        'CodeSigningConfigArn',
      ]);
    },
  },
  { properties: [...CONFIGURED, 'KmsKeyArn'], inCreate: true, apply: configure },
  { properties: ['Code', 'Architectures', 'Runtime'], inCreate: true, apply: uploadCode },
  {
    properties: ['ReservedConcurrentExecutions'],
    async apply({ aws, id: FunctionName, properties: { ReservedConcurrentExecutions } }) {
      if (ReservedConcurrentExecutions === undefined)
        await aws.lambda('DeleteFunctionConcurrency', { FunctionName });
      else await aws.lambda('PutFunctionConcurrency', { FunctionName, ReservedConcurrentExecutions });
    },
  },
  {
    properties: ['RuntimeManagementConfig'],
    rare: true,
    async apply({ aws, id, properties }) {
      const config = properties.RuntimeManagementConfig ?? { UpdateRuntimeOn: 'Auto' };
      await aws.lambda('PutRuntimeManagementConfig', { FunctionName: id, ...config });
    },
    async read({ aws, id }) {
      const config = await aws.lambda('GetRuntimeManagementConfig', { FunctionName: id });
      return { RuntimeManagementConfig: pick(config, ['UpdateRuntimeOn', 'RuntimeVersionArn']) };
    },
  },
  {
    properties: ['RecursiveLoop'],
    rare: true,
    async apply({ aws, id, properties: { RecursiveLoop = 'Terminate' } }) {
      await aws.lambda('PutFunctionRecursionConfig', { FunctionName: id, RecursiveLoop });
    },
    async read({ aws, id }) {
      return pick(await aws.lambda('GetFunctionRecursionConfig', { FunctionName: id }), ['RecursiveLoop']);
    },
  },
];
