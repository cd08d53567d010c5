import type { FunctionConfiguration } from '@aws-sdk/client-lambda';
import { errorName } from '../../aws.ts';
import type { Found, Reading } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { arnOf, pick, unlessEmpty } from '../shape/values.ts';
import { packaged } from './code.ts';
import { CONFIGURED, functionSettings, type LambdaFunction } from './function-settings.ts';

/** How Lambda words it when it does not yet see a new role, or a new permission of that role. */
const ROLE_NOT_READY =
  /cannot be assumed by Lambda|execution role does not have permissions|KMS key is invalid for CreateGrant/;

function propertiesOf(live: FunctionConfiguration): Reading {
  const { VpcConfig, Environment } = live;
  return {
    ...pick(live, ['FunctionName', 'Description', 'Handler', 'MemorySize', 'Role', 'Runtime', 'Timeout']),
    ...pick(live, ['Architectures', 'PackageType', 'EphemeralStorage', 'LoggingConfig', 'TracingConfig']),
    ...pick(live, ['DeadLetterConfig', 'FileSystemConfigs']),
    Environment: Environment?.Variables && { Variables: Environment.Variables },
    ImageConfig: live.ImageConfigResponse?.ImageConfig,
    KmsKeyArn: live.KMSKeyArn,
    Layers: unlessEmpty(live.Layers?.map(({ Arn }) => Arn)),
    VpcConfig: VpcConfig?.SubnetIds?.length
      ? {
          Ipv6AllowedForDualStack: false,
          ...pick(VpcConfig, ['SubnetIds', 'SecurityGroupIds', 'Ipv6AllowedForDualStack']),
        }
      : undefined,
  };
}

function conditionOf(live: FunctionConfiguration): Pick<Found, 'busy' | 'broken'> {
  if (live.State === 'Pending' || live.State === 'Deleting') return { busy: live.State };
  if (live.LastUpdateStatus === 'InProgress') return { busy: live.LastUpdateStatus };
  if (live.State === 'Failed') return { broken: live.StateReason ?? 'The function is in the state Failed.' };
  if (live.LastUpdateStatus !== 'Failed') return {};
  return { broken: live.LastUpdateStatusReason ?? 'The update of the function failed.' };
}

export const lambdaFunction = define<LambdaFunction>({
  applies: ['FunctionName', 'PackageType'],
  except: ['Code.S3ObjectStorageMode', 'FileSystemConfigs.S3FilesConfig'],
  missing: ['ResourceNotFoundException'],
  recovery: { by: 'name-and-tag', id: ({ properties }) => properties.FunctionName },
  settles: true,
  // Joining a VPC takes minutes.
  timeoutMinutes: 30,
  settings: functionSettings,

  passes(error) {
    if (errorName(error) === 'ResourceConflictException') return !/already exist/i.test(error.message);
    return ROLE_NOT_READY.test(error.message) && 'briefly';
  },

  async create({ aws, properties, tags }) {
    const made = await aws.lambda('CreateFunction', {
      ...pick(properties, [...CONFIGURED, 'Architectures', 'CodeSigningConfigArn', 'PackageType']),
      FunctionName: properties.FunctionName,
      Role: properties.Role,
      Code: await packaged(properties.Code, properties.Runtime),
      KMSKeyArn: properties.KmsKeyArn,
      Tags: Object.fromEntries(tags),
    });
    return made.FunctionName;
  },

  async describe({ aws, id }) {
    const { Configuration: live, Concurrency } = await aws.lambda('GetFunction', { FunctionName: id });
    if (!live) return undefined;
    const { ApplyOn = 'None', OptimizationStatus = 'Off' } = live.SnapStart ?? {};
    // Lambda answers 200 even where it could not decrypt these.
    const hidden = live.Environment?.Error ?? live.ImageConfigResponse?.Error;
    return {
      ...conditionOf(live),
      withheld: hidden && `${hidden.Message} (Error Code: ${hidden.ErrorCode})`,
      properties: { ...propertiesOf(live), ...Concurrency },
      attributes: {
        Arn: live.FunctionArn,
        SnapStartResponse: { ApplyOn, OptimizationStatus },
        'SnapStartResponse.ApplyOn': ApplyOn,
        'SnapStartResponse.OptimizationStatus': OptimizationStatus,
      },
    };
  },

  tags: {
    async read(resource) {
      const { Tags = {} } = await resource.aws.lambda('ListTags', { Resource: arnOf(resource) });
      return new Map(Object.entries(Tags));
    },
    add: (resource, tags) =>
      resource.aws.lambda('TagResource', { Resource: arnOf(resource), Tags: Object.fromEntries(tags) }),
    remove: (resource, TagKeys) =>
      resource.aws.lambda('UntagResource', { Resource: arnOf(resource), TagKeys }),
  },

  async delete({ aws, id }) {
    await aws.lambda('DeleteFunction', { FunctionName: id });
  },

  async list({ aws }, Marker) {
    const page = await aws.lambda('ListFunctions', { Marker });
    return {
      ids: (page.Functions ?? []).map(({ FunctionName }) => FunctionName),
      nextToken: page.NextMarker,
    };
  },
});
