import type { Route as LiveRoute } from '@aws-sdk/client-ec2';
import { CallError, type Aws, type Input } from '../../aws.ts';
import type { Existing } from '../shape/definition.ts';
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

/** A propagated or advertised route may share its destination with one that was made. */
function ownRoutes(routes: LiveRoute[] = []): LiveRoute[] {
  return routes.filter(({ Origin }) => Origin !== 'EnableVgwRoutePropagation' && Origin !== 'Advertisement');
}

async function liveRoute(aws: Aws, id: string): Promise<LiveRoute | undefined> {
  const [RouteTableId = '', destination = ''] = id.split('|');
  const { RouteTables } = await aws.ec2('DescribeRouteTables', { RouteTableIds: [RouteTableId] });
  return ownRoutes(RouteTables?.[0]?.Routes).find(
    (each) => canonicalRange(destinationOf(each)) === canonicalRange(destination),
  );
}

/** A create respells a range, and the other calls want it exactly as EC2 has it. */
async function addressOf({ aws, id, found }: Existing<Route>): Promise<Route> {
  const shown = found.properties as Route;
  const isRespelt = canonicalRange(destinationOf(shown)) !== destinationOf(shown);
  const live = isRespelt ? await liveRoute(aws, id) : undefined;
  return {
    RouteTableId: shown.RouteTableId,
    ...pick<LiveRoute, (typeof DESTINATIONS)[number]>(live ?? shown, DESTINATIONS),
  };
}

export const route = define<Route>({
  applies: ['RouteTableId', ...DESTINATIONS],
  missing: ['InvalidRouteTableID.NotFound', 'InvalidRoute.NotFound'],
  passes: passesInEc2,
  recovery: {
    by: 'name',
    id: ({ properties }) => idOf(properties),
    resembles: ({ properties }, found) =>
      ([...TARGETS, 'VpcEndpointId'] as const).every(
        (name) => !properties[name] || properties[name] === found.properties[name],
      ),
  },

  async create({ aws, properties }) {
    await aws.ec2('CreateRoute', pick(properties, ALL), { once: true });
    return idOf(properties);
  },

  async describe({ aws, id }) {
    const [RouteTableId = '', CidrBlock = ''] = id.split('|');
    const live = await liveRoute(aws, id);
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
      async apply(change) {
        await change.aws.ec2('ReplaceRoute', {
          ...pick(change.properties, ALL),
          ...(await addressOf(change)),
        });
      },
    },
  ],

  async delete(removal) {
    await removal.aws.ec2('DeleteRoute', await addressOf(removal));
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
