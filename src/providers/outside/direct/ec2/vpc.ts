import type { Tenancy } from '@aws-sdk/client-ec2';
import { CallError } from '../../aws.ts';
import type { Setting } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { pick } from '../shape/values.ts';
import { defaultGroupOf, ec2Tags, filters, foundThrough, passesInEc2, tagged, type Pager } from './common.ts';

interface Vpc {
  CidrBlock?: string;
  EnableDnsHostnames?: boolean;
  EnableDnsSupport?: boolean;
  InstanceTenancy?: Tenancy;
  Ipv4IpamPoolId?: string;
  Ipv4NetmaskLength?: number;
}

const DNS_ATTRIBUTES = {
  EnableDnsSupport: 'enableDnsSupport',
  EnableDnsHostnames: 'enableDnsHostnames',
} as const;

/** A call may set only one of them. */
function dnsSetting(name: keyof typeof DNS_ATTRIBUTES, usual: boolean): Setting<Vpc> {
  return {
    properties: [name],
    async apply({ aws, id, properties }) {
      await aws.ec2('ModifyVpcAttribute', { VpcId: id, [name]: { Value: properties[name] ?? usual } });
    },
    async read({ aws, id }) {
      const reply = await aws.ec2('DescribeVpcAttribute', { VpcId: id, Attribute: DNS_ATTRIBUTES[name] });
      return { [name]: reply[name]?.Value };
    },
  };
}

const pager: Pager = async (aws, input) => {
  const page = await aws.ec2('DescribeVpcs', input);
  return { ids: page.Vpcs?.map(({ VpcId }) => VpcId) ?? [], nextToken: page.NextToken };
};

export const vpc = define<Vpc>({
  applies: ['CidrBlock', 'Ipv4IpamPoolId', 'Ipv4NetmaskLength'],
  missing: ['InvalidVpcID.NotFound'],
  passes: passesInEc2,
  tags: ec2Tags,
  ...foundThrough(pager),

  async create(creation) {
    const input = {
      ...pick(creation.properties, ['CidrBlock', 'InstanceTenancy', 'Ipv4IpamPoolId', 'Ipv4NetmaskLength']),
      TagSpecifications: [tagged('vpc', creation)],
    };
    return (await creation.aws.ec2('CreateVpc', input, { once: true })).Vpc?.VpcId;
  },

  async describe({ aws, id }) {
    const [live] = (await aws.ec2('DescribeVpcs', { VpcIds: [id] })).Vpcs ?? [];
    if (!live) return undefined;
    const [[DefaultSecurityGroup], acls] = await Promise.all([
      defaultGroupOf(aws, id),
      aws.ec2('DescribeNetworkAcls', filters({ 'vpc-id': id, default: 'true' })),
    ]);
    const DefaultNetworkAcl = acls.NetworkAcls?.[0]?.NetworkAclId;
    const isReady = live.State !== 'pending' && DefaultSecurityGroup && DefaultNetworkAcl;
    const ipv4 = live.CidrBlockAssociationSet?.filter((each) => each.CidrBlockState?.State === 'associated');
    const ipv6 = live.Ipv6CidrBlockAssociationSet?.filter(
      (each) => each.Ipv6CidrBlockState?.State === 'associated',
    );
    return {
      busy: isReady ? undefined : 'pending',
      properties: pick(live, ['CidrBlock', 'InstanceTenancy']),
      attributes: {
        ...pick(live, ['VpcId', 'CidrBlock']),
        DefaultSecurityGroup,
        DefaultNetworkAcl,
        CidrBlockAssociations: ipv4?.map(({ AssociationId }) => AssociationId) ?? [],
        Ipv6CidrBlocks: ipv6?.map(({ Ipv6CidrBlock }) => Ipv6CidrBlock) ?? [],
      },
    };
  },

  settings: [
    dnsSetting('EnableDnsSupport', true),
    dnsSetting('EnableDnsHostnames', false),
    {
      properties: ['InstanceTenancy'],
      inCreate: true,
      async apply({ aws, id, found, properties: { InstanceTenancy = 'default' } }) {
        if (InstanceTenancy === found.properties.InstanceTenancy) return;
        if (InstanceTenancy !== 'default') {
          throw new CallError('NotUpdatable', `The InstanceTenancy of ${id} can be changed only to default.`);
        }
        await aws.ec2('ModifyVpcTenancy', { VpcId: id, InstanceTenancy });
      },
    },
  ],

  async delete({ aws, id }) {
    await aws.ec2('DeleteVpc', { VpcId: id });
  },
});
