import { define } from '../shape/registry.ts';
import { ec2Tags, foundThrough, passesInEc2, tagged, type Pager } from './common.ts';

const pager: Pager = async (aws, input) => {
  const page = await aws.ec2('DescribeRouteTables', input);
  return { ids: page.RouteTables?.map(({ RouteTableId }) => RouteTableId) ?? [], nextToken: page.NextToken };
};

export const routeTable = define<{ VpcId: string }>({
  applies: ['VpcId'],
  missing: ['InvalidRouteTableID.NotFound'],
  passes: passesInEc2,
  settings: [],
  tags: ec2Tags,
  ...foundThrough(pager, { sendsToken: true }),

  async create(creation) {
    const input = {
      VpcId: creation.properties.VpcId,
      ClientToken: creation.token,
      TagSpecifications: [tagged('route-table', creation)],
    };
    return (await creation.aws.ec2('CreateRouteTable', input, { once: true })).RouteTable?.RouteTableId;
  },

  async describe({ aws, id }) {
    const [live] = (await aws.ec2('DescribeRouteTables', { RouteTableIds: [id] })).RouteTables ?? [];
    return live && { properties: { VpcId: live.VpcId }, attributes: { RouteTableId: id } };
  },

  async delete({ aws, id }) {
    await aws.ec2('DeleteRouteTable', { RouteTableId: id });
  },
});
