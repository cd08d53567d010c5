import type { JsonObject } from '../../../src/template/json.ts';

export interface Bench {
  /** Creates a resource that the life leans on, and returns its `Ref`. */
  make(type: string, properties: JsonObject): Promise<string>;
  /** Creates with the first, updates through the rest, and deletes. Returns the live properties before the delete. */
  live(type: string, ...versions: JsonObject[]): Promise<JsonObject>;
}

const trusting = (Service: string) => ({
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Principal: { Service }, Action: 'sts:AssumeRole' }],
});
const allowing = (Action: string) => ({
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Action, Resource: '*' }],
});
const roleArn = (name: string) => `arn:aws:iam::123456789012:role/${name}`;
const role = ({ make }: Bench, RoleName: string, service = 'lambda.amazonaws.com') =>
  make('IAM::Role', { RoleName, AssumeRolePolicyDocument: trusting(service) });

async function network({ make }: Bench) {
  const VpcId = await make('EC2::VPC', { CidrBlock: '10.0.0.0/16' });
  const SubnetId = await make('EC2::Subnet', { VpcId, CidrBlock: '10.0.0.0/24' });
  const group = (GroupName: string) =>
    make('EC2::SecurityGroup', { VpcId, GroupName, GroupDescription: 'x' });
  return { VpcId, SubnetId, groups: [await group('one'), await group('two')] as const };
}

/** Each returns the live properties after its last update, and what must be among them. */
export const COMPUTE_LIVES: Record<string, (bench: Bench) => Promise<[JsonObject, object]>> = {
  async role(bench) {
    const PermissionsBoundary = await bench.make('IAM::ManagedPolicy', {
      ManagedPolicyName: 'bound',
      PolicyDocument: allowing('s3:*'),
    });
    const plain = { RoleName: 'full', AssumeRolePolicyDocument: trusting('ec2.amazonaws.com') };
    const Policies = [{ PolicyName: 'odd', PolicyDocument: allowing('s3:Get*') }];
    const full = {
      ...plain,
      PermissionsBoundary,
      Policies,
      Description: '100% é',
      ManagedPolicyArns: [PermissionsBoundary],
    };
    const last = await bench.live('IAM::Role', full, plain, full, plain);
    return [last, { PermissionsBoundary: undefined, Policies: undefined, ManagedPolicyArns: undefined }];
  },

  async 'managed policy'(bench) {
    const Roles = [await role(bench, 'holder')];
    const versions = [1, 2, 3, 4, 5, 6, 7].map((at) => ({
      ManagedPolicyName: 'often',
      Roles,
      PolicyDocument: allowing(`s3:Get${at}`),
    }));
    return [await bench.live('IAM::ManagedPolicy', ...versions), { Roles }];
  },

  async function(bench) {
    const { SubnetId, groups } = await network(bench);
    const plain = {
      FunctionName: 'full',
      Role: roleArn(await role(bench, 'runner')),
      Runtime: 'nodejs22.x',
      Handler: 'index.handler',
      Code: { ZipFile: 'exports.handler = () => 1' },
    };
    const full = {
      ...plain,
      Architectures: ['arm64'],
      Description: 'Works',
      Environment: { Variables: { A: '1' } },
      EphemeralStorage: { Size: 1024 },
      ReservedConcurrentExecutions: 2,
      TracingConfig: { Mode: 'Active' },
      VpcConfig: { SubnetIds: [SubnetId], SecurityGroupIds: [groups[0]] },
    };
    const last = await bench.live('Lambda::Function', full, plain);
    return [last, { Description: '', ReservedConcurrentExecutions: undefined, VpcConfig: undefined }];
  },

  async permission(bench) {
    const Role = roleArn(await role(bench, 'granter'));
    await bench.make('Lambda::Function', {
      FunctionName: 'open',
      Role,
      Runtime: 'python3.13',
      Handler: 'index.run',
      Code: { ZipFile: 'pass' },
    });
    const grant = {
      FunctionName: 'arn:aws:lambda:us-east-1:123456789012:function:open',
      Action: 'lambda:InvokeFunction',
    };
    await bench.live('Lambda::Permission', { ...grant, Principal: '111122223333' });
    await bench.live('Lambda::Permission', { ...grant, Principal: '*', PrincipalOrgID: 'o-1234567890' });
    const toBucket = {
      ...grant,
      Principal: 's3.amazonaws.com',
      SourceAccount: '123456789012',
      SourceArn: 'arn:aws:s3:::b',
    };
    return [await bench.live('Lambda::Permission', toBucket), toBucket];
  },

  async 'security group'(bench) {
    const { VpcId, groups } = await network(bench);
    const plain = { VpcId, GroupName: 'full', GroupDescription: 'x' };
    const rules = (Description: string) => ({
      ...plain,
      SecurityGroupIngress: [
        { IpProtocol: 'tcp', FromPort: '80', ToPort: '80', SourceSecurityGroupId: groups[0], Description },
        { IpProtocol: 'tcp', FromPort: 80, ToPort: 80, CidrIpv6: '::/0' },
        { IpProtocol: 'icmp', FromPort: -1, ToPort: -1, CidrIp: '10.0.0.0/8', Description },
        { IpProtocol: '-1', FromPort: -1, ToPort: -1, CidrIp: '10.1.0.0/16' },
      ],
      SecurityGroupEgress: [{ IpProtocol: '-1', CidrIp: '0.0.0.0/0', Description }],
    });
    const last = await bench.live('EC2::SecurityGroup', rules('first'), rules('second'), plain);
    return [last, { SecurityGroupIngress: undefined, SecurityGroupEgress: undefined }];
  },

  async 'routes and gateways'(bench) {
    const { VpcId } = await network(bench);
    const [first, second] = [
      await bench.make('EC2::InternetGateway', {}),
      await bench.make('EC2::InternetGateway', {}),
    ];
    await bench.live(
      'EC2::VPCGatewayAttachment',
      { VpcId, InternetGatewayId: first },
      { VpcId, InternetGatewayId: second },
    );
    const route = {
      RouteTableId: await bench.make('EC2::RouteTable', { VpcId }),
      DestinationIpv6CidrBlock: '::/0',
    };
    return [
      await bench.live('EC2::Route', { ...route, GatewayId: first }, { ...route, GatewayId: second }),
      { GatewayId: second },
    ];
  },

  async instance(bench) {
    const { SubnetId, groups } = await network(bench);
    const Roles = [await role(bench, 'server', 'ec2.amazonaws.com')];
    const IamInstanceProfile = await bench.make('IAM::InstanceProfile', {
      InstanceProfileName: 'server',
      Roles,
    });
    const image = { ImageId: 'ami-12c6146b', InstanceType: 't3.micro' };
    const NetworkInterfaces = [
      { DeviceIndex: '0', SubnetId, GroupSet: [...groups], AssociatePublicIpAddress: true },
    ];
    await bench.live('EC2::Instance', { ...image, NetworkInterfaces });
    const plain = {
      ...image,
      SubnetId,
      BlockDeviceMappings: [{ DeviceName: '/dev/sda1', Ebs: { VolumeSize: 20, Encrypted: true } }],
    };
    const full = {
      ...plain,
      IamInstanceProfile,
      SecurityGroupIds: [groups[0]],
      UserData: 'YQ==',
      SourceDestCheck: false,
      DisableApiTermination: true,
      MetadataOptions: { HttpTokens: 'required' },
    };
    const last = await bench.live(
      'EC2::Instance',
      full,
      { ...full, UserData: 'Yg==', SecurityGroupIds: [groups[1]] },
      plain,
    );
    return [last, { SourceDestCheck: true, SecurityGroups: ['default'], IamInstanceProfile: undefined }];
  },

  async database(bench) {
    const { groups } = await network(bench);
    const plain = {
      DBInstanceIdentifier: 'Full',
      Engine: 'mysql',
      DBInstanceClass: 'db.t3.micro',
      AllocatedStorage: '20',
      MasterUsername: 'shop',
      MasterUserPassword: 'long-enough',
    };
    const full = {
      ...plain,
      BackupRetentionPeriod: 5,
      CopyTagsToSnapshot: true,
      DeletionProtection: true,
      EnableCloudwatchLogsExports: ['error'],
      EnableIAMDatabaseAuthentication: true,
      MultiAZ: true,
      Port: '3307',
      PubliclyAccessible: true,
      StorageType: 'gp2',
      VPCSecurityGroups: [groups[0]],
    };
    const SourceDBInstanceIdentifier = await bench.make('RDS::DBInstance', {
      ...plain,
      DBInstanceIdentifier: 'source',
    });
    await bench.live('RDS::DBInstance', {
      DBInstanceIdentifier: 'replica',
      DBInstanceClass: 'db.t3.small',
      SourceDBInstanceIdentifier,
    });
    const last = await bench.live('RDS::DBInstance', full, plain);
    return [
      last,
      { BackupRetentionPeriod: 1, DeletionProtection: false, MultiAZ: false, PubliclyAccessible: false },
    ];
  },
};
