import { expect, test } from 'vitest';
import { canonicalRange } from '../../../src/providers/outside/direct/ec2/common.ts';
import { inTurn, refuse, scripted } from './scripted-compute.ts';

const SUBNET = { VpcId: 'vpc-1', CidrBlock: '10.0.0.0/24' };
const subnetIn = (State: string) => ({ Subnets: [{ SubnetId: 'subnet-1', State }] });

test('a subnet outlasts an unknown VPC, its own unknown id and the state pending', async () => {
  const made = inTurn(undefined, { Subnet: { SubnetId: 'subnet-1' } });
  const seen = inTurn(undefined, subnetIn('pending'), subnetIn('available'));
  const cloud = await scripted('AWS::EC2::Subnet', {
    CreateSubnet: () => made() ?? refuse('InvalidVpcID.NotFound'),
    DescribeSubnets: () => seen() ?? refuse('InvalidSubnetID.NotFound'),
    DescribeNetworkAcls() {},
  });
  expect(await cloud.create(SUBNET)).toMatchObject({ result: { physicalId: 'subnet-1' } });
  expect(cloud.inputsOf('CreateSubnet')).toHaveLength(2);
  expect(cloud.inputsOf('DescribeSubnets')).toHaveLength(3);
});

test("a VPC that never turns up fails the create in the cloud's words", async () => {
  const cloud = await scripted('AWS::EC2::Subnet', {
    CreateSubnet: () => refuse('InvalidVpcID.NotFound', 'vpc-1 does not exist'),
  });
  expect(await cloud.create(SUBNET)).toMatchObject({
    message: expect.stringContaining('vpc-1 does not exist'),
  });
});

test('a create whose answer was lost is found by its mark, past an empty page', async () => {
  const cloud = await scripted('AWS::EC2::Subnet', {
    CreateSubnet: () => refuse('InternalError', 'Lost', 500),
    DescribeSubnets: ({ Filters, NextToken }) =>
      Filters && !NextToken ? { NextToken: 'more' } : subnetIn('available'),
    DescribeNetworkAcls() {},
  });
  expect(await cloud.create(SUBNET)).toMatchObject({ result: { physicalId: 'subnet-1' } });
  expect(cloud.changes()).toEqual(['CreateSubnet']);
});

test('a delete outlasts a network interface that takes ten minutes to go', async () => {
  const cloud = await scripted('AWS::EC2::Subnet', {
    DescribeSubnets: () => subnetIn('available'),
    DescribeNetworkAcls() {},
    DeleteSubnet: (): object => (cloud.clock.now < 600_000 ? refuse('DependencyViolation') : {}),
  });
  expect((await cloud.delete('subnet-1', SUBNET)).status).toBe('done');
});

test("a group that loses its last egress rule is not opened, and others' rules stay", async () => {
  const ranges = [{ CidrIp: '10.0.0.0/16' }, { CidrIp: '192.0.2.0/24' }];
  const live = {
    VpcId: 'vpc-1',
    IpPermissionsEgress: [{ IpProtocol: 'tcp', FromPort: 1, ToPort: 1, IpRanges: ranges }],
  };
  const cloud = await scripted('AWS::EC2::SecurityGroup', {
    DescribeSecurityGroups: () => ({ SecurityGroups: [live] }),
    RevokeSecurityGroupEgress() {},
  });
  const rule = { IpProtocol: '6', FromPort: '1', ToPort: '1', CidrIp: '10.0.0.5/16' };
  const group = { GroupDescription: 'Web' };
  await cloud.update('sg-1', { ...group, SecurityGroupEgress: [rule] }, group);
  expect(cloud.inputsOf('RevokeSecurityGroupEgress')).toMatchObject([
    { IpPermissions: [{ IpRanges: [ranges[0]] }] },
  ]);
  expect(cloud.changes()).toEqual(['RevokeSecurityGroupEgress']);
});

test('an instance is changed only once it has stopped, and runs afterwards', async () => {
  let state = inTurn('running');
  const modifiedWhile: string[] = [];
  const cloud = await scripted('AWS::EC2::Instance', {
    DescribeInstances: () => ({ Reservations: [{ Instances: [{ State: { Name: state() } }] }] }),
    StopInstances: () => void (state = inTurn('stopping', 'stopping', 'stopped')),
    ModifyInstanceAttribute: () => void modifiedWhile.push(state()),
    StartInstances: () => void (state = inTurn('pending', 'running')),
  });
  const outcome = await cloud.update(
    'i-1',
    { InstanceType: 't3.micro', UserData: 'YQ==' },
    { InstanceType: 't3.large' },
  );
  expect(outcome).toMatchObject({ result: { attributes: { State: { Name: 'running' } } } });
  expect(modifiedWhile).toEqual(['stopped', 'stopped']);
  expect(cloud.changes().filter((name) => name.endsWith('Instances'))).toEqual([
    'StopInstances',
    'StartInstances',
  ]);
});

test('a rollback attaches the old gateway to a VPC that was left without one', async () => {
  const attached: object[] = [];
  const cloud = await scripted('AWS::EC2::VPCGatewayAttachment', {
    DescribeInternetGateways: () => ({ InternetGateways: attached }),
    AttachInternetGateway: (input) => void attached.push(input),
  });
  const using = (InternetGatewayId: string) => ({ VpcId: 'vpc-1', InternetGatewayId });
  expect(await cloud.read('IGW|vpc-1')).toMatchObject({ code: 'NotFound' });
  expect((await cloud.update('IGW|vpc-1', using('igw-new'), using('igw-old'), true)).status).toBe('done');
  expect(attached).toEqual([using('igw-old')]);
});

test.each([
  ['10.1.200.7/17', '10.1.128.0/17'],
  ['10.1.2.3/32', '10.1.2.3/32'],
  ['2001:0DB8:0::/32', '2001:db8::/32'],
  ['pl-123', 'pl-123'],
])('EC2 stores %s as %s', (given, stored) => expect(canonicalRange(given)).toBe(stored));

test.each([true, false])(
  'a rollback opens egress only if it was open (%s), whatever a stale look shows',
  async (wasOpen) => {
    const IpPermissionsEgress = wasOpen ? [{ IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] }] : [];
    const cloud = await scripted('AWS::EC2::SecurityGroup', {
      DescribeSecurityGroups: () => ({ SecurityGroups: [{ IpPermissionsEgress }] }),
      RevokeSecurityGroupEgress() {},
      AuthorizeSecurityGroupEgress() {},
    });
    const group = { GroupDescription: 'Web' };
    const edited = { ...group, SecurityGroupEgress: [{ IpProtocol: '-1', CidrIp: '10.0.0.0/8' }] };
    await cloud.update('sg-1', group, edited);
    await cloud.rollBack('sg-1', group, edited);
    const rangesOf = (verb) =>
      cloud
        .inputsOf(`${verb}SecurityGroupEgress`)
        .map(({ IpPermissions }) => IpPermissions[0].IpRanges[0].CidrIp);
    expect(rangesOf('Revoke').at(-1)).toBe('10.0.0.0/8');
    expect(rangesOf('Authorize')).toEqual(wasOpen ? ['10.0.0.0/8', '0.0.0.0/0'] : ['10.0.0.0/8']);
  },
);

test('a route is named as EC2 spells it, and an advertised one is not taken for it', async () => {
  const route = { DestinationCidrBlock: '10.1.0.0/16' };
  const Routes = [{ ...route, Origin: 'Advertisement' }, route];
  const cloud = await scripted('AWS::EC2::Route', {
    DescribeRouteTables: () => ({ RouteTables: [{ Routes }] }),
    ReplaceRoute() {},
    DeleteRoute: () => void Routes.pop(),
  });
  const id = 'rtb-1|10.1.0.5/16';
  const via = (GatewayId) => ({ RouteTableId: 'rtb-1', DestinationCidrBlock: '10.1.0.5/16', GatewayId });
  await cloud.update(id, via('igw-1'), via('igw-2'));
  await cloud.delete(id, via('igw-2'));
  expect([...cloud.inputsOf('ReplaceRoute'), ...cloud.inputsOf('DeleteRoute')]).toMatchObject([route, route]);
  expect(await cloud.read(id)).toMatchObject({ code: 'NotFound' });
});

test('an IPv6 block that EC2 turns down fails the create', async () => {
  const Ipv6CidrBlock = '2001:db8::/64';
  const block = { Ipv6CidrBlock, Ipv6CidrBlockState: { State: 'failed', StatusMessage: 'In use' } };
  const cloud = await scripted('AWS::EC2::Subnet', {
    CreateSubnet: () => ({ Subnet: { SubnetId: 'subnet-1' } }),
    DescribeSubnets: () => ({ Subnets: [{ Ipv6CidrBlockAssociationSet: [block] }] }),
    DescribeNetworkAcls() {},
  });
  expect((await cloud.create({ ...SUBNET, Ipv6CidrBlock })).message).toContain('In use');
});

const instanceIn = (Name, more = {}) => ({ Reservations: [{ Instances: [{ State: { Name }, ...more }] }] });

test('an instance that ends between two looks fails the create with its reason', async () => {
  const ended = instanceIn('terminated', { StateReason: { Message: 'Client.VolumeLimitExceeded' } });
  const cloud = await scripted('AWS::EC2::Instance', {
    RunInstances: () => ({ Instances: [{ InstanceId: 'i-1' }] }),
    DescribeInstances: inTurn(instanceIn('pending'), ended),
  });
  expect((await cloud.create({ ImageId: 'ami-1' })).message).toBe('Client.VolumeLimitExceeded');
  expect(await cloud.read('i-1')).toMatchObject({ code: 'NotFound' });
});

test('a stopped instance with two interfaces changes its groups and profile through the calls that it allows', async () => {
  const NetworkInterfaces = [1, 0].map((at) => ({
    NetworkInterfaceId: `eni-${at}`,
    Attachment: { DeviceIndex: at },
  }));
  const IamInstanceProfileAssociations = [{ InstanceId: 'i-1', State: 'associated', AssociationId: 'a' }];
  const cloud = await scripted('AWS::EC2::Instance', {
    DescribeInstances: () => instanceIn('stopped', { NetworkInterfaces }),
    ModifyNetworkInterfaceAttribute() {},
    DescribeIamInstanceProfileAssociations: () => ({ IamInstanceProfileAssociations }),
    DisassociateIamInstanceProfile: () => void IamInstanceProfileAssociations.pop(),
    AssociateIamInstanceProfile() {},
  });
  const version = (name) => ({
    ImageId: 'ami-1',
    SecurityGroupIds: [`sg-${name}`],
    IamInstanceProfile: name,
  });
  expect((await cloud.update('i-1', version('a'), version('b'))).status).toBe('done');
  expect(cloud.inputsOf('ModifyNetworkInterfaceAttribute')).toEqual([
    { NetworkInterfaceId: 'eni-0', Groups: ['sg-b'] },
  ]);
  expect(cloud.inputsOf('AssociateIamInstanceProfile')).toMatchObject([
    { IamInstanceProfile: { Name: 'b' } },
  ]);
});
