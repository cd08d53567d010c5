import { define } from '../shape/registry.ts';
import { ec2Tags, foundThrough, passesInEc2, tagged, type Pager } from './common.ts';

const pager: Pager = async (aws, input) => {
  const page = await aws.ec2('DescribeInternetGateways', input);
  return {
    ids: page.InternetGateways?.map(({ InternetGatewayId }) => InternetGatewayId) ?? [],
    nextToken: page.NextToken,
  };
};

export const internetGateway = define<object>({
  applies: [],
  missing: ['InvalidInternetGatewayID.NotFound', 'InvalidInternetGateway.NotFound'],
  passes: passesInEc2,
  settings: [],
  tags: ec2Tags,
  ...foundThrough(pager),

  async create(creation) {
    const input = { TagSpecifications: [tagged('internet-gateway', creation)] };
    const made = await creation.aws.ec2('CreateInternetGateway', input, { once: true });
    return made.InternetGateway?.InternetGatewayId;
  },

  async describe({ aws, id }) {
    const { InternetGateways } = await aws.ec2('DescribeInternetGateways', { InternetGatewayIds: [id] });
    return InternetGateways?.length ? { properties: {}, attributes: { InternetGatewayId: id } } : undefined;
  },

  async delete({ aws, id }) {
    await aws.ec2('DeleteInternetGateway', { InternetGatewayId: id });
  },
});
