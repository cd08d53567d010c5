import type { Route as LiveRoute } from '@aws-sdk/client-ec2';
import { CallError, type Input } from '../../aws.ts';
import { define } from '../shape/registry.ts';
import { pick } from '../shape/values.ts';
import { canonicalRange, PAGE_SIZE, passesInEc2 } from './common.ts';

const DESTINATIONS = ['DestinationCidrBlock', 'DestinationIpv6CidrBlock', 'DestinationPrefixListId'] as const;
const TARGETS = [
  'CarrierGatewayId',
  'CoreNetworkArn',
  'EgressOnlyInternetGatewayId',
  'GatewayId',
  'InstanceId',
  'LocalGatewayId',
  'NatGatewayId',
  'NetworkInterfaceId',
  'OdbNetworkArn',
  'TransitGatewayId',
  'VpcPeeringConnectionId',
] as const;
const ALL = ['RouteTableId', ...DESTINATIONS, ...TARGETS, 'VpcEndpointId'] as const;

type Route = Pick<Input<'ec2', 'CreateRoute'>, (typeof ALL)[number]>;

function destinationOf(route: Pick<Route, (typeof DESTINATIONS)[number]>): string {
  return route.DestinationCidrBlock ?? route.DestinationIpv6CidrBlock ?? route.DestinationPrefixListId ?? '';
}

function idOf(route: Route): string {
  if (DESTINATIONS.filter((name) => route[name]).length !== 1) {
    throw new CallError('InvalidRequest', `A route needs exactly one of ${DESTINATIONS.join(', ')}.`);
  }
  return `${route.RouteTableId}|${destinationOf(route)}`;
}

/** A propagated route may share its destination with one that was made. */
function ownRoutes(routes: LiveRoute[] = []): LiveRoute[] {
  return routes.filter(({ Origin }) => Origin !== 'EnableVgwRoutePropagation');
}

export const route = define<Route>({
  applies: ['RouteTableId', ...DESTINATIONS],
  missing: ['InvalidRouteTableID.NotFound', 'InvalidRoute.NotFound'],
  passes: passesInEc2,
  recovery: {
    by: 'name',
    id: ({ properties }) => idOf(properties),
    resembles: ({ properties }, found) =>
      TARGETS.every((name) => !properties[name] || properties[name] === found.properties[name]),
  },

  async create({ aws, properties }) {
    await aws.ec2('CreateRoute', pick(properties, ALL), { once: true });
    return idOf(properties);
  },

  async describe({ aws, id }) {
    const [RouteTableId = '', CidrBlock = ''] = id.split('|');
    const { RouteTables } = await aws.ec2('DescribeRouteTables', { RouteTableIds: [RouteTableId] });
    const live = ownRoutes(RouteTables?.[0]?.Routes).find(
      (each) => canonicalRange(destinationOf(each)) === canonicalRange(CidrBlock),
    );
    if (!live) return undefined;
    const destination = DESTINATIONS.filter((name) => live[name]).map((name) => [name, CidrBlock]);
    return {
      attributes: { CidrBlock },
      properties: {
        RouteTableId,
        ...Object.fromEntries(destination),
        ...pick(live, TARGETS),
        // EC2 shows an endpoint as a gateway.
        ...(live.GatewayId?.startsWith('vpce-') && { GatewayId: undefined, VpcEndpointId: live.GatewayId }),
      },
    };
  },

  settings: [
    {
      properties: [...TARGETS, 'VpcEndpointId'],
      inCreate: true,
      async apply({ aws, properties }) {
        await aws.ec2('ReplaceRoute', pick(properties, ALL));
      },
    },
  ],

  async delete({ aws, found }) {
    await aws.ec2('DeleteRoute', pick(found.properties as Route, ['RouteTableId', ...DESTINATIONS]));
  },

  async list({ aws }, NextToken) {
    const page = await aws.ec2('DescribeRouteTables', { MaxResults: PAGE_SIZE, NextToken });
    const ids = (page.RouteTables ?? []).flatMap(({ RouteTableId, Routes }) =>
      ownRoutes(Routes)
        .filter(({ GatewayId }) => GatewayId !== 'local')
        .map((each) => `${RouteTableId}|${destinationOf(each)}`),
    );
    return { ids, nextToken: page.NextToken };
  },
});
