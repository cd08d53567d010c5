import type { DBInstance } from '@aws-sdk/client-rds';
import type { Found, Reading } from '../shape/definition.ts';
import { pick, unlessEmpty } from '../shape/values.ts';
import type { Database } from './model.ts';

/** Optimising storage can take a day, and the database is in use meanwhile. */
const SETTLED = ['available', 'storage-optimization', 'storage-initialization', 'stopped'];
const BROKEN =
  /^(?:failed|incompatible-|inaccessible-|insufficient-capacity|restore-error|storage-full|upgrade-failed)/;

/** What RDS describes in the template's own name and form. */
const PLAIN_PROPERTIES = [
  'AutoMinorVersionUpgrade',
  'AvailabilityZone',
  'BackupRetentionPeriod',
  'BackupTarget',
  'CACertificateIdentifier',
  'CharacterSetName',
  'CopyTagsToSnapshot',
  'DatabaseInsightsMode',
  'DBClusterIdentifier',
  'DBInstanceClass',
  'DBInstanceIdentifier',
  'DBName',
  'DedicatedLogVolume',
  'DeletionProtection',
  'Engine',
  'EngineVersion',
  'Iops',
  'KmsKeyId',
  'LicenseModel',
  'MasterUsername',
  'MaxAllocatedStorage',
  'MonitoringRoleArn',
  'MultiAZ',
  'NcharCharacterSetName',
  'NetworkType',
  'PerformanceInsightsKMSKeyId',
  'PerformanceInsightsRetentionPeriod',
  'PreferredBackupWindow',
  'PreferredMaintenanceWindow',
  'PromotionTier',
  'PubliclyAccessible',
  'StorageEncrypted',
  'StorageThroughput',
  'StorageType',
  'Timezone',
] as const;

/** What RDS describes under the name that `Fn::GetAtt` takes. */
const PLAIN_ATTRIBUTES = [
  'AutomaticRestartTime',
  'DBInstanceArn',
  'DBInstanceStatus',
  'DbiResourceId',
  'DBSystemId',
  'InstanceCreateTime',
  'IsStorageConfigUpgradeAvailable',
  'LatestRestorableTime',
  'PercentProgress',
  'ReadReplicaDBClusterIdentifiers',
  'ReadReplicaDBInstanceIdentifiers',
  'ResumeFullAutomationModeTime',
  'SecondaryAvailabilityZone',
  'StatusInfos',
  'StorageOperationPercentProgress',
  'StorageOperationStatus',
] as const;

/** So that `Endpoint.Address` is an attribute as well as `Endpoint`. */
function withMembers(name: string, value: object | undefined): Reading {
  const members = Object.entries(value ?? {}).map(([key, member]) => [`${name}.${key}`, member]);
  return { [name]: value, ...Object.fromEntries(members) };
}

function propertiesOf(live: DBInstance, declared: Partial<Database>): Reading {
  const groups = live.VpcSecurityGroups?.filter(({ Status }) => Status !== 'removing');
  return {
    ...pick(live, PLAIN_PROPERTIES),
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
      ...pick(live, PLAIN_ATTRIBUTES),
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
