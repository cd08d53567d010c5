import type { DBInstance } from '@aws-sdk/client-rds';
import type { Found, Reading } from '../shape/definition.ts';
import { pick, unlessEmpty } from '../shape/values.ts';
import type { Database } from './model.ts';

/** Optimising storage can take a day, and the database is in use meanwhile. */
const SETTLED = ['available', 'storage-optimization', 'storage-initialization', 'stopped'];
const BROKEN =
  /^(?:failed|incompatible-|inaccessible-|insufficient-capacity|restore-error|storage-full|upgrade-failed)/;

/** So that `Endpoint.Address` is an attribute as well as `Endpoint`. */
function withMembers(name: string, value: object | undefined): Reading {
  const members = Object.entries(value ?? {}).map(([key, member]) => [`${name}.${key}`, member]);
  return { [name]: value, ...Object.fromEntries(members) };
}

function propertiesOf(live: DBInstance, declared: Partial<Database>): Reading {
  const groups = live.VpcSecurityGroups?.filter(({ Status }) => Status !== 'removing');
  return {
    ...pick(live, ['AutoMinorVersionUpgrade', 'AvailabilityZone', 'BackupRetentionPeriod', 'BackupTarget']),
    ...pick(live, [
      'CACertificateIdentifier',
      'CharacterSetName',
      'CopyTagsToSnapshot',
      'DatabaseInsightsMode',
    ]),
    ...pick(live, [
      'DBClusterIdentifier',
      'DBInstanceClass',
      'DBInstanceIdentifier',
      'DBName',
      'DedicatedLogVolume',
    ]),
    ...pick(live, ['DeletionProtection', 'Engine', 'EngineVersion', 'Iops', 'KmsKeyId', 'LicenseModel']),
    ...pick(live, [
      'MasterUsername',
      'MaxAllocatedStorage',
      'MonitoringRoleArn',
      'MultiAZ',
      'NcharCharacterSetName',
    ]),
    ...pick(live, ['NetworkType', 'PerformanceInsightsKMSKeyId', 'PerformanceInsightsRetentionPeriod']),
    ...pick(live, [
      'PreferredBackupWindow',
      'PreferredMaintenanceWindow',
      'PromotionTier',
      'PubliclyAccessible',
    ]),
    ...pick(live, ['StorageEncrypted', 'StorageThroughput', 'StorageType', 'Timezone']),
    AllocatedStorage: live.AllocatedStorage?.toString(),
    AssociatedRoles: unlessEmpty(live.AssociatedRoles?.map((role) => pick(role, ['FeatureName', 'RoleArn']))),
    DBParameterGroupName: live.DBParameterGroups?.[0]?.DBParameterGroupName,
    DBSubnetGroupName: live.DBSubnetGroup?.DBSubnetGroupName,
    EnableCloudwatchLogsExports: unlessEmpty(live.EnabledCloudwatchLogsExports),
    EnableIAMDatabaseAuthentication: live.IAMDatabaseAuthenticationEnabled ?? false,
    EnablePerformanceInsights: live.PerformanceInsightsEnabled ?? false,
    ManageMasterUserPassword: live.MasterUserSecret !== undefined,
    MasterUserSecret: live.MasterUserSecret && pick(live.MasterUserSecret, ['KmsKeyId']),
    MonitoringInterval: live.MonitoringInterval ?? 0,
    OptionGroupName: live.OptionGroupMemberships?.find(({ Status }) => !Status?.includes('remov'))
      ?.OptionGroupName,
    Port: live.Endpoint?.Port?.toString(),
    VPCSecurityGroups: unlessEmpty(groups?.map(({ VpcSecurityGroupId }) => VpcSecurityGroupId)),
    // A limit that equals the storage turns scaling off, and RDS then shows none.
    ...(live.MaxAllocatedStorage === undefined &&
      declared.MaxAllocatedStorage === live.AllocatedStorage && {
        MaxAllocatedStorage: live.AllocatedStorage,
      }),
  };
}

export function foundOf(live: DBInstance, declared: Partial<Database>): Found {
  const { DBInstanceStatus: status = 'creating', Endpoint, ListenerEndpoint } = live;
  // A full database still shows as full after RDS has accepted more storage for it.
  const isGrowing = status === 'storage-full' && live.PendingModifiedValues?.AllocatedStorage !== undefined;
  const isBroken = BROKEN.test(status) && !isGrowing;
  return {
    busy: isBroken || isGrowing || SETTLED.includes(status) ? undefined : status,
    broken: isBroken ? `The DB instance ${live.DBInstanceIdentifier} is in the state ${status}.` : undefined,
    properties: propertiesOf(live, declared),
    attributes: {
      ...pick(live, [
        'DBInstanceArn',
        'DBInstanceStatus',
        'DbiResourceId',
        'DBSystemId',
        'InstanceCreateTime',
      ]),
      ...pick(live, ['AutomaticRestartTime', 'IsStorageConfigUpgradeAvailable', 'LatestRestorableTime']),
      ...pick(live, [
        'ReadReplicaDBClusterIdentifiers',
        'ReadReplicaDBInstanceIdentifiers',
        'PercentProgress',
      ]),
      ...pick(live, ['ResumeFullAutomationModeTime', 'SecondaryAvailabilityZone', 'StatusInfos']),
      ...pick(live, ['StorageOperationPercentProgress', 'StorageOperationStatus']),
      ...withMembers('CertificateDetails', live.CertificateDetails),
      ...withMembers('Endpoint', Endpoint && { ...Endpoint, Port: Endpoint.Port?.toString() }),
      ...withMembers(
        'ListenerEndpoint',
        ListenerEndpoint && { ...ListenerEndpoint, Port: ListenerEndpoint.Port?.toString() },
      ),
      'MasterUserSecret.SecretArn': live.MasterUserSecret?.SecretArn,
    },
  };
}
