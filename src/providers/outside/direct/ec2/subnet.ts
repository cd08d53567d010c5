import type {
  PrivateDnsNameOptionsOnLaunch,
  Subnet as LiveSubnet,
  SubnetIpv6CidrBlockAssociation,
} from '@aws-sdk/client-ec2';
import type { Aws, Input } from '../../aws.ts';
import type { Change, Next, Setting } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { pick } from '../shape/values.ts';
import {
  canonicalRange,
  ec2Tags,
  filters,
  foundThrough,
  passesWithInterfaces,
  tagged,
  type Pager,
} from './common.ts';

const FIXED = [
  'AvailabilityZone',
  'AvailabilityZoneId',
  'CidrBlock',
  'Ipv4IpamPoolId',
  'Ipv4NetmaskLength',
  'Ipv6IpamPoolId',
  'Ipv6Native',
  'Ipv6NetmaskLength',
  'OutpostArn',
  'VpcId',
] as const;
const SWITCHES = ['AssignIpv6AddressOnCreation', 'EnableDns64', 'MapPublicIpOnLaunch'] as const;

interface Subnet
  extends
    Pick<Input<'ec2', 'CreateSubnet'>, (typeof FIXED)[number] | 'Ipv6CidrBlock'>,
    Partial<Record<(typeof SWITCHES)[number], boolean>> {
  PrivateDnsNameOptionsOnLaunch?: PrivateDnsNameOptionsOnLaunch;
}

function inUse(blocks: SubnetIpv6CidrBlockAssociation[] = []): SubnetIpv6CidrBlockAssociation[] {
  return blocks.filter((each) => /^associat|^disassociating/.test(each.Ipv6CidrBlockState?.State ?? ''));
}

/** A block is associated in the background, where that can still fail. */
function refusedBlock(
  { Ipv6CidrBlockAssociationSet: blocks = [] }: LiveSubnet,
  { Ipv6CidrBlock }: Partial<Subnet>,
): string | undefined {
  const tries = blocks.filter(
    (each) => Ipv6CidrBlock && each.Ipv6CidrBlock === canonicalRange(Ipv6CidrBlock),
  );
  const failed = tries.find((each) => each.Ipv6CidrBlockState?.State?.startsWith('fail'));
  if (!failed || inUse(tries).length > 0) return undefined;
  return `${Ipv6CidrBlock} could not be associated: ${failed.Ipv6CidrBlockState?.StatusMessage ?? 'EC2 gave no reason.'}`;
}

async function aclAssociationOf(aws: Aws, id: string): Promise<string | undefined> {
  const { NetworkAcls = [] } = await aws.ec2('DescribeNetworkAcls', filters({ 'association.subnet-id': id }));
  const associations = NetworkAcls.flatMap(({ Associations = [] }) => Associations);
  return associations.find(({ SubnetId }) => SubnetId === id)?.NetworkAclAssociationId;
}

function switchSetting(name: (typeof SWITCHES)[number]): Setting<Subnet> {
  return {
    properties: [name],
    async apply({ aws, id, properties, found }) {
      const Value = properties[name] ?? false;
      if (Value === (found.properties[name] ?? false)) return;
      await aws.ec2('ModifySubnetAttribute', { SubnetId: id, [name]: { Value } });
    },
  };
}

async function applyIpv6Block({ aws, id, properties: { Ipv6CidrBlock } }: Change<Subnet>): Promise<Next> {
  const { Subnets } = await aws.ec2('DescribeSubnets', { SubnetIds: [id] });
  const [live] = inUse(Subnets?.[0]?.Ipv6CidrBlockAssociationSet);
  if (live?.Ipv6CidrBlock === (Ipv6CidrBlock && canonicalRange(Ipv6CidrBlock))) return undefined;
  if (live) await aws.ec2('DisassociateSubnetCidrBlock', { AssociationId: live.AssociationId });
  else await aws.ec2('AssociateSubnetCidrBlock', { SubnetId: id, Ipv6CidrBlock });
  return 'again';
}

/** A call may set only one attribute. */
async function applyNameOptions({ aws, id: SubnetId, properties, previous }: Change<Subnet>): Promise<void> {
  const wanted = properties.PrivateDnsNameOptionsOnLaunch ?? {};
  const former = previous.PrivateDnsNameOptionsOnLaunch ?? {};
  if (wanted.HostnameType !== former.HostnameType) {
    const type = wanted.HostnameType ?? (properties.Ipv6Native ? 'resource-name' : 'ip-name');
    await aws.ec2('ModifySubnetAttribute', { SubnetId, PrivateDnsHostnameTypeOnLaunch: type });
  }
  for (const name of ['EnableResourceNameDnsARecord', 'EnableResourceNameDnsAAAARecord'] as const) {
    if (wanted[name] === former[name]) continue;
    await aws.ec2('ModifySubnetAttribute', {
      SubnetId,
      [`${name}OnLaunch`]: { Value: wanted[name] ?? false },
    });
  }
}

const pager: Pager = async (aws, input) => {
  const page = await aws.ec2('DescribeSubnets', input);
  return { ids: page.Subnets?.map(({ SubnetId }) => SubnetId) ?? [], nextToken: page.NextToken };
};

export const subnet = define<Subnet>({
  applies: FIXED,
  missing: ['InvalidSubnetID.NotFound'],
  passes: passesWithInterfaces,
  timeoutMinutes: 25,
  tags: ec2Tags,
  ...foundThrough(pager),

  async create(creation) {
    const input = {
      ...pick(creation.properties, [...FIXED, 'Ipv6CidrBlock']),
      TagSpecifications: [tagged('subnet', creation)],
    };
    return (await creation.aws.ec2('CreateSubnet', input, { once: true })).Subnet?.SubnetId;
  },

  async describe({ aws, id, declared }) {
    const [live] = (await aws.ec2('DescribeSubnets', { SubnetIds: [id] })).Subnets ?? [];
    if (!live) return undefined;
    const ipv6 = inUse(live.Ipv6CidrBlockAssociationSet);
    const isChanging = ipv6.some((each) => each.Ipv6CidrBlockState?.State !== 'associated');
    const placement = pick(live, [
      'AvailabilityZone',
      'AvailabilityZoneId',
      'CidrBlock',
      'OutpostArn',
      'VpcId',
    ]);
    return {
      busy: live.State === 'pending' || isChanging ? 'pending' : undefined,
      broken: live.State?.startsWith('failed')
        ? `The subnet is in the state ${live.State}.`
        : refusedBlock(live, declared),
      properties: {
        ...placement,
        ...pick(live, [...SWITCHES, 'Ipv6Native', 'PrivateDnsNameOptionsOnLaunch']),
        Ipv6CidrBlock: ipv6[0]?.Ipv6CidrBlock,
      },
      attributes: {
        ...placement,
        ...pick(live, ['SubnetId', 'BlockPublicAccessStates']),
        Ipv6CidrBlocks: ipv6.map(({ Ipv6CidrBlock }) => Ipv6CidrBlock),
        NetworkAclAssociationId: await aclAssociationOf(aws, id),
      },
    };
  },

  settings: [
    {
      // A block cannot leave while the subnet hands out addresses from it.
      properties: ['AssignIpv6AddressOnCreation'],
      async apply(change) {
        if (!change.properties.AssignIpv6AddressOnCreation)
          await switchSetting('AssignIpv6AddressOnCreation').apply(change);
      },
    },
    { properties: ['Ipv6CidrBlock'], inCreate: true, apply: applyIpv6Block },
    ...SWITCHES.map(switchSetting),
    { properties: ['PrivateDnsNameOptionsOnLaunch'], apply: applyNameOptions },
  ],

  async delete({ aws, id }) {
    await aws.ec2('DeleteSubnet', { SubnetId: id });
  },
});
