import type { DBInstance } from '@aws-sdk/client-rds';
import { portOfEngine } from '../../../../catalog/overlay/rds.ts';
import { sameValue, type Value } from '../../../../template/value.ts';
import { CallError, type Input } from '../../aws.ts';
import { defaultGroupOf } from '../ec2/common.ts';
import type { Change, Reading } from '../shape/definition.ts';
import { pick } from '../shape/values.ts';
import { fieldsOf, MODIFIABLE, type Database } from './model.ts';

type Modification = Partial<Input<'rds', 'ModifyDBInstance'>>;

/** RDS chooses the others once, such as the windows and the version, so they stay when they leave the template. */
const DEFAULTS = {
  AutoMinorVersionUpgrade: true,
  CopyTagsToSnapshot: false,
  DatabaseInsightsMode: 'standard',
  DedicatedLogVolume: false,
  DeletionProtection: false,
  EnableIAMDatabaseAuthentication: false,
  EnablePerformanceInsights: false,
  ManageMasterUserPassword: false,
  MonitoringInterval: 0,
  MultiAZ: false,
  NetworkType: 'IPV4',
  PromotionTier: 1,
  PubliclyAccessible: false,
} satisfies Modification;

async function defaultGroups(
  { aws, properties, changed }: Change<Database>,
  live: DBInstance,
): Promise<Modification> {
  const left = (['DBParameterGroupName', 'OptionGroupName'] as const).filter(
    (name) => changed(name) && !properties[name],
  );
  if (left.length === 0) return {};
  const { Engine } = live;
  const EngineVersion = properties.EngineVersion ?? live.EngineVersion;
  const reply = await aws.rds('DescribeDBEngineVersions', { Engine, EngineVersion, IncludeAll: true });
  const [version] = reply.DBEngineVersions ?? [];
  if (!version)
    throw new CallError(
      'InvalidRequest',
      `RDS names no default ${left.join(' or ')} for ${Engine} ${EngineVersion}.`,
    );
  return {
    DBParameterGroupName: `default.${version.DBParameterGroupFamily}`,
    OptionGroupName: `default:${Engine}-${version.MajorEngineVersion?.replaceAll('.', '-')}`,
  };
}

/** The values that differ both from the template before and from the database as it is. */
async function editedSettings(change: Change<Database>, live: DBInstance): Promise<Modification> {
  const { properties, found, changed } = change;
  const given = pick(fieldsOf(properties), MODIFIABLE);
  const wanted: Modification = {
    ...DEFAULTS,
    BackupRetentionPeriod: properties.SourceDBInstanceIdentifier ? 0 : 1,
    MaxAllocatedStorage: Math.max(live.AllocatedStorage ?? 0, Number(properties.AllocatedStorage ?? 0)),
    PerformanceInsightsRetentionPeriod: properties.EnablePerformanceInsights ? 7 : undefined,
    ...(await defaultGroups(change, live)),
    ...given,
  };
  // A change that waits for the maintenance window is called off by asking for the present value.
  const { IAMDatabaseAuthenticationEnabled: iam, ...pending } = live.PendingModifiedValues ?? {};
  const due: Reading = {
    ...found.properties,
    ...pending,
    ...(iam !== undefined && { EnableIAMDatabaseAuthentication: iam }),
  };
  const differs = (name: (typeof MODIFIABLE)[number]): boolean =>
    changed(name) && !sameValue(wanted[name], due[name] as Value | undefined);
  return pick(wanted, MODIFIABLE.filter(differs));
}

function editedStorage(
  { properties, changed, creating, rollingBack }: Change<Database>,
  live: DBInstance,
): Modification {
  const { AllocatedStorage: wanted } = fieldsOf(properties);
  const size = live.AllocatedStorage ?? 0;
  if (!changed('AllocatedStorage') || wanted === undefined) return {};
  const dueSize = live.PendingModifiedValues?.AllocatedStorage ?? size;
  if (wanted === size) return dueSize === size ? {} : { AllocatedStorage: size };
  // Storage never shrinks. That is an error only where the template itself asks for less.
  const hasGrown = creating || rollingBack || properties.MaxAllocatedStorage !== undefined;
  return wanted < size && hasGrown ? {} : { AllocatedStorage: wanted };
}

async function editedAccess(
  { aws, properties, changed }: Change<Database>,
  live: DBInstance,
): Promise<Modification> {
  const edits: Modification = {};
  const { Port, VpcSecurityGroupIds } = fieldsOf(properties);
  const port = Port ?? portOfEngine(live.Engine ?? '');
  if (changed('Port') && port !== live.Endpoint?.Port) edits.DBPortNumber = port;
  const vpcId = live.DBSubnetGroup?.VpcId;
  if (changed('VPCSecurityGroups') && !properties.DBClusterIdentifier) {
    edits.VpcSecurityGroupIds = VpcSecurityGroupIds ?? (vpcId ? await defaultGroupOf(aws, vpcId) : []);
  }
  return edits;
}

function editedLogs({ properties, changed }: Change<Database>, live: DBInstance): Modification {
  const wanted = properties.EnableCloudwatchLogsExports ?? [];
  const enabled = live.EnabledCloudwatchLogsExports ?? [];
  const EnableLogTypes = wanted.filter((type) => !enabled.includes(type));
  const DisableLogTypes = enabled.filter((type) => !wanted.includes(type));
  if (!changed('EnableCloudwatchLogsExports') || EnableLogTypes.length + DisableLogTypes.length === 0)
    return {};
  return { CloudwatchLogsExportConfiguration: { EnableLogTypes, DisableLogTypes } };
}

/** Below a size that depends on the engine, gp3 has a fixed rate and refuses any `Iops`. */
function takesGp3Iops({ StorageType, Engine = '', AllocatedStorage = 0 }: DBInstance): boolean {
  if (StorageType !== 'gp3') return false;
  return Engine.includes('sqlserver') || AllocatedStorage >= (Engine.includes('oracle') ? 200 : 400);
}

/** What ModifyDBInstance must be told. It is empty where nothing is left to do, as RDS refuses such a call. */
export async function modificationOf(change: Change<Database>, live: DBInstance): Promise<Modification> {
  const { properties, changed, rollingBack, hasNotes, noted = [] } = change;
  const edits = {
    ...(await editedSettings(change, live)),
    ...editedStorage(change, live),
    ...(await editedAccess(change, live)),
    ...editedLogs(change, live),
  };
  // An upgrade cannot be undone, and `16` is met by `16.3`.
  if (rollingBack || live.EngineVersion?.startsWith(`${edits.EngineVersion}.`)) delete edits.EngineVersion;
  if (rollingBack && changed('EngineVersion') && live.PendingModifiedValues?.EngineVersion)
    edits.EngineVersion = live.EngineVersion;
  if (edits.Engine?.toLowerCase() === live.Engine) delete edits.Engine;
  if (edits.EngineVersion) edits.AllowMajorVersionUpgrade = properties.AllowMajorVersionUpgrade;
  if (edits.CACertificateIdentifier) edits.CertificateRotationRestart = properties.CertificateRotationRestart;
  // If the update never changed the password, the template's old one may be long out of date.
  const isUntouched = hasNotes && (noted as string[]).length === 0;
  if (properties.SourceDBInstanceIdentifier || isUntouched) delete edits.MasterUserPassword;

  // RDS takes each of these only together with its companions.
  const given = fieldsOf(properties);
  if (edits.ManageMasterUserPassword || (changed('MasterUserSecret') && given.MasterUserSecretKmsKeyId)) {
    Object.assign(edits, pick(given, ['ManageMasterUserPassword', 'MasterUserSecretKmsKeyId']));
  }
  if (edits.Iops || edits.StorageType || edits.StorageThroughput || edits.AllocatedStorage) {
    Object.assign(edits, pick(given, ['Iops', 'StorageThroughput']));
    if ((edits.StorageType ?? live.StorageType)?.startsWith('io')) edits.Iops ??= live.Iops;
    if (!edits.StorageType && takesGp3Iops(live)) edits.Iops ??= live.Iops;
    if (edits.Iops) edits.AllocatedStorage ??= live.AllocatedStorage;
  }
  if (edits.MonitoringInterval || edits.MonitoringRoleArn) {
    Object.assign(edits, pick(given, ['MonitoringInterval', 'MonitoringRoleArn']));
  }
  if (
    edits.PerformanceInsightsKMSKeyId ||
    edits.PerformanceInsightsRetentionPeriod ||
    edits.DatabaseInsightsMode
  ) {
    Object.assign(edits, pick(given, ['EnablePerformanceInsights', 'PerformanceInsightsRetentionPeriod']));
  }
  return edits;
}
