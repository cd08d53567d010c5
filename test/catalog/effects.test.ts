import { describe, expect, test } from 'vitest';
import { edit, factsOf, unknown } from './fixtures.ts';

/** What the rules say, or else the paths. */
function effectOf(type: string, before: object, change: object, updatePolicy?: object) {
  const facts = factsOf(type);
  const [property] = Object.keys(change);
  const covers = (paths) => paths.some((path) => path[0] === property);
  const ruled = facts.effectOf(property, edit(before, change, updatePolicy));
  if (ruled) return ruled;
  if (covers(facts.replacing)) return 'replaces';
  if (covers(facts.mayReplace)) return 'may-replace';
  return covers(facts.interrupting) ? 'may-interrupt' : 'in-place';
}

function from(property: string, before: unknown, after: unknown, rest = {}) {
  return [{ ...(before !== undefined && { [property]: before }), ...rest }, { [property]: after }];
}

const none = undefined;
const attribute = (AttributeName, AttributeType) => ({ AttributeName, AttributeType });
const disk = (Ebs, DeviceName = '/dev/xvda') => [{ DeviceName, Ebs }];
const port = (FromPort) => ({ IpProtocol: 'tcp', FromPort });
const KEY = 'arn:aws:kms:eu-west-1:123456789012:key/1234';
const RESTORE_SOURCES = [
  'DBSnapshotIdentifier',
  'DBClusterSnapshotIdentifier',
  'RestoreTime',
  'UseLatestRestorableTime',
  'SourceDbiResourceId',
  'SourceDBInstanceAutomatedBackupsArn',
];
const willReplace = { AutoScalingReplacingUpdate: { WillReplace: 'true' }, AutoScalingRollingUpdate: {} };

// Each row: the edit, its effect, and the UpdatePolicy if there is one.
const EFFECTS = {
  'RDS::DBInstance': [
    [from('Engine', 'mysql', 'postgres'), 'replaces'],
    [from('Engine', 'MySQL', 'mysql'), 'in-place'],
    [from('Engine', 'oracle-ee', 'oracle-ee-cdb'), 'interrupts'],
    [from('Engine', 'oracle-ee', 'oracle-se2-cdb'), 'replaces'],
    [from('Engine', 'oracle-se1', 'oracle-se2'), 'may-interrupt'],
    [from('Engine', 'mysql', unknown()), 'may-replace'],
    ...RESTORE_SOURCES.flatMap((property) => [
      [from(property, none, 'a'), 'replaces'],
      [from(property, 'a', none), 'in-place'],
      [from(property, 'a', unknown()), 'may-replace'],
    ]),
    [from('SourceDBInstanceIdentifier', 'a', none), 'may-interrupt'],
    [from('SourceDBClusterIdentifier', 'a', 'b'), 'replaces'],
    [from('AvailabilityZone', 'a', none, { MultiAZ: 'true' }), 'in-place'],
    [from('AvailabilityZone', 'a', none, { MultiAZ: unknown() }), 'may-replace'],
    [from('AvailabilityZone', 'a', none), 'replaces'],
    [from('PerformanceInsightsKMSKeyId', '1234', '5678'), 'replaces'],
    [from('PerformanceInsightsKMSKeyId', '1234', KEY), 'in-place'],
    [from('PerformanceInsightsKMSKeyId', none, KEY), 'in-place'],
    [from('PerformanceInsightsKMSKeyId', KEY, 'alias/insights'), 'may-replace'],
    [from('StorageType', 'gp2', 'gp3'), 'may-interrupt'],
    [from('DBParameterGroupName', 'a', unknown()), 'may-interrupt'],
    [from('MultiAZ', false, true), 'in-place'],
    [from('BackupRetentionPeriod', 7, '14'), 'in-place'],
    [from('BackupRetentionPeriod', 0, 7), 'may-interrupt'],
    [from('DBInstanceClass', 'db.t3.small', 'db.t3.large'), 'interrupts'],
    [from('EngineVersion', '16.1', '16.3'), 'interrupts'],
    [from('Port', 5432, 5433), 'interrupts'],
    [from('AllocatedStorage', '50', '100'), 'in-place'],
    [from('LicenseModel', 'a', 'b', { DBSecurityGroups: ['old'] }), 'replaces'],
    [from('LicenseModel', 'a', 'b'), 'in-place'],
    [from('DBSubnetGroupName', 'a', 'b'), 'replaces'],
  ],
  'RDS::DBCluster': [
    [from('Engine', 'aurora-mysql', 'aurora-postgresql'), 'replaces'],
    [from('Engine', 'aurora', 'aurora-mysql'), 'may-interrupt'],
    [from('GlobalClusterIdentifier', 'a', ''), 'in-place'],
    [from('GlobalClusterIdentifier', none, 'a'), 'replaces'],
    [from('SnapshotIdentifier', 'a', none), 'replaces'],
    [from('EngineVersion', '15.4', '15.5'), 'interrupts'],
    [from('MasterUsername', 'a', 'b'), 'may-replace'],
    [from('StorageEncrypted', none, false), 'replaces'],
  ],
  'RDS::DBParameterGroup': [
    [from('Parameters', { a: 1 }, { a: 2 }), 'may-interrupt'],
    [from('Family', 'a', 'b'), 'replaces'],
  ],
  'RDS::DBSubnetGroup': [
    [from('SubnetIds', ['a'], ['a', 'b']), 'in-place'],
    [from('DBSubnetGroupName', 'a', 'b'), 'replaces'],
  ],
  'DynamoDB::Table': [
    [
      from('AttributeDefinitions', [attribute('id', 'S')], [attribute('at', 'N'), attribute('id', 'S')]),
      'in-place',
    ],
    [from('AttributeDefinitions', [attribute('id', 'S')], [attribute('id', 'N')]), 'replaces'],
    [from('AttributeDefinitions', [attribute('id', 'S')], unknown()), 'may-replace'],
    [from('KeySchema', [{ AttributeName: 'a' }], [{ AttributeName: 'b' }]), 'replaces'],
  ],
  'DynamoDB::GlobalTable': [
    [from('GlobalSecondaryIndexes', none, [{ IndexName: 'a' }]), 'in-place'],
    [from('LocalSecondaryIndexes', none, [{ IndexName: 'a' }]), 'may-replace'],
    [from('KeySchema', [{ AttributeName: 'a' }], [{ AttributeName: 'b' }]), 'may-replace'],
  ],
  'EC2::Instance': [
    [from('UserData', 'a', 'b'), 'may-replace'],
    [from('UserData', 'a', 'b', { BlockDeviceMappings: disk({ VolumeSize: 8 }) }), 'interrupts'],
    [from('InstanceType', 't3.small', 't3.large'), 'may-replace'],
    [
      from(
        'BlockDeviceMappings',
        disk({ VolumeSize: 8 }),
        disk({ VolumeSize: '8', DeleteOnTermination: false }),
      ),
      'in-place',
    ],
    [from('BlockDeviceMappings', disk({ VolumeSize: 8 }), disk({ VolumeSize: 16 })), 'replaces'],
    [from('BlockDeviceMappings', disk({ VolumeSize: 8 }), disk({ VolumeSize: unknown() })), 'may-replace'],
    [from('LaunchTemplate', { Version: 1 }, { Version: 2 }), 'replaces'],
    [from('SecurityGroupIds', ['a'], ['b']), 'may-interrupt'],
  ],
  'EC2::LaunchTemplate': [[from('LaunchTemplateData', { ImageId: 'a' }, { ImageId: 'b' }), 'in-place']],
  'EC2::Volume': [
    [from('Size', 8, 16), 'in-place'],
    [from('AvailabilityZone', 'a', 'b'), 'in-place'],
  ],
  'EC2::SecurityGroup': [
    [from('SecurityGroupIngress', [port(80)], [port(81)]), 'interrupts'],
    [from('SecurityGroupIngress', [port(80)], [port(443), port('80')]), 'in-place'],
    [from('SecurityGroupEgress', none, [port(443)]), 'may-interrupt'],
  ],
  'EC2::Subnet': [[from('Ipv6CidrBlock', 'a', 'b'), 'may-replace']],
  'EC2::VPC': [
    [from('InstanceTenancy', 'dedicated', 'default'), 'in-place'],
    [from('InstanceTenancy', none, 'dedicated'), 'replaces'],
    [from('InstanceTenancy', 'default', unknown()), 'may-replace'],
  ],
  'AutoScaling::AutoScalingGroup': [
    [from('LaunchTemplate', { Version: 1 }, { Version: 2 }), 'replaces', willReplace],
    [from('PlacementGroup', 'a', 'b'), 'may-replace', { AutoScalingReplacingUpdate: unknown() }],
    [from('LaunchConfigurationName', 'a', 'b'), 'interrupts', { AutoScalingRollingUpdate: {} }],
    [from('LaunchConfigurationName', 'a', 'b'), 'interrupts', { AutoScalingInstanceRefresh: {} }],
    [from('LaunchConfigurationName', 'a', 'b'), 'in-place'],
    [from('VPCZoneIdentifier', ['a'], ['b']), 'may-interrupt'],
    [from('MixedInstancesPolicy', { a: 1 }, { a: 2 }), 'may-replace', willReplace],
  ],
  'S3::Bucket': [
    [from('ObjectLockEnabled', none, true), 'in-place'],
    [from('VersioningConfiguration', none, { Status: 'Enabled' }), 'may-interrupt'],
  ],
  'SQS::Queue': [[from('FifoQueue', none, true), 'replaces']],
  'SNS::Topic': [[from('FifoTopic', none, true), 'replaces']],
  'EFS::FileSystem': [[from('ThroughputMode', 'bursting', 'elastic'), 'in-place']],
  'ElastiCache::ReplicationGroup': [
    [from('NumNodeGroups', 2, 3), 'in-place', { UseOnlineResharding: true }],
    [from('NumNodeGroups', 2, 3), 'replaces'],
    [from('NodeGroupConfiguration', [{}], [{}, {}]), 'replaces', { UseOnlineResharding: 'false' }],
    [from('ReplicasPerNodeGroup', 1, 2), 'in-place'],
    [from('ReplicasPerNodeGroup', 1, 2, { NodeGroupConfiguration: [{}] }), 'replaces'],
    [from('AuthToken', none, 'a'), 'replaces'],
    [from('AuthToken', 'a', 'b'), 'may-interrupt'],
    [from('Engine', 'redis', 'valkey'), 'in-place'],
  ],
  'ElastiCache::CacheCluster': [
    [from('NumCacheNodes', 1, 2), 'replaces'],
    [from('NumCacheNodes', 1, 2, { PreferredAvailabilityZone: 'a' }), 'in-place'],
  ],
  'OpenSearchService::Domain': [
    [from('EngineVersion', 'a', 'b'), 'in-place', { EnableVersionUpgrade: true }],
    [from('EngineVersion', 'a', 'b'), 'replaces'],
    [from('EncryptionAtRestOptions', none, { Enabled: true }), 'in-place'],
    [from('EncryptionAtRestOptions', { Enabled: false }, { Enabled: true }), 'replaces'],
    [from('VPCOptions', { SubnetIds: ['a'] }, none), 'replaces'],
    [from('VPCOptions', { SubnetIds: ['a'] }, { SubnetIds: ['b'] }), 'interrupts'],
  ],
  'Redshift::Cluster': ['ClusterType', 'NodeType', 'NumberOfNodes'].map((name) => [
    from(name, 1, 2),
    'may-interrupt',
  ]),
  'KMS::Key': [[from('KeySpec', 'a', 'b'), 'in-place']],
  'SecretsManager::Secret': [[from('GenerateSecretString', {}, { PasswordLength: 40 }), 'in-place']],
  'ECS::Service': [
    [from('DeploymentController', none, { Type: 'ECS' }), 'in-place'],
    [from('LaunchType', 'EC2', 'FARGATE'), 'may-replace'],
  ],
  'ElasticLoadBalancingV2::Listener': [
    [from('DefaultActions', [{ TargetGroupArn: 'a' }], [{ TargetGroupArn: 'b' }]), 'in-place'],
    [from('LoadBalancerArn', 'a', 'b'), 'replaces'],
  ],
  'Lambda::Function': [
    [from('PackageType', 'Zip', 'Image'), 'replaces'],
    [from('DurableConfig', none, {}), 'replaces'],
    [from('Code', { ZipFile: 'a' }, { ZipFile: 'b' }), 'in-place'],
  ],
  'IAM::Role': [[from('Path', '/', '/team/'), 'replaces']],
  'IAM::ManagedPolicy': [[from('Description', 'a', 'b'), 'replaces']],
};

describe.each(Object.entries(EFFECTS))('%s', (type, rows) => {
  test.each(rows)('%j: %s', ([before, change], expected, updatePolicy) => {
    expect(effectOf(type, before, change, updatePolicy)).toBe(expected);
  });
});

test.each([
  ['RDS::DBInstance', {}, true, 'Snapshot'],
  ['RDS::DBInstance', { DBClusterIdentifier: 'main' }, false, 'Delete'],
  ['RDS::DBInstance', { DBClusterIdentifier: unknown() }, false, 'Delete'],
  ['RDS::DBInstance', { SourceDBInstanceIdentifier: 'main' }, true, 'Delete'],
  ['RDS::DBCluster', {}, true, 'Snapshot'],
  ...[
    'DynamoDB::Table',
    'DynamoDB::GlobalTable',
    'S3::Bucket',
    'SQS::Queue',
    'Kinesis::Stream',
    'Logs::LogGroup',
    'ECR::Repository',
    'SecretsManager::Secret',
    'ElastiCache::ReplicationGroup',
    'ElastiCache::CacheCluster',
    'OpenSearchService::Domain',
    'Redshift::Cluster',
    'EC2::Volume',
    'EFS::FileSystem',
    'KMS::Key',
    'Cognito::UserPool',
    'CloudTrail::EventDataStore',
    'RDS::DBSnapshot',
    'Timestream::InfluxDBCluster',
  ].map((type) => [type, {}, true, 'Delete']),
  ...['EC2::Instance', 'ECS::TaskDefinition', 'SNS::Topic', 'IAM::Role', 'CloudFormation::Stack'].map(
    (type) => [type, {}, false, 'Delete'],
  ),
])('%s %j holds data: %s, and its default policy is %s', (type, properties, holdsData, policy) => {
  const facts = factsOf(type);
  expect([facts.holdsData(properties), facts.defaultDeletionPolicy(properties)]).toEqual([holdsData, policy]);
});

test('a replica goes without a snapshot', () => {
  expect(factsOf('RDS::DBInstance').skipsSnapshot({ SourceDBInstanceIdentifier: 'main' })).toBe(true);
  expect(factsOf('RDS::DBInstance').skipsSnapshot({})).toBe(false);
});
