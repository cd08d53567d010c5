import { CallError, errorName, unlessMissing, type Aws } from '../../aws.ts';
import type { Change, Next } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { filters, PAGE_SIZE, passesWithInterfaces } from './common.ts';

interface Attachment {
  VpcId: string;
  InternetGatewayId?: string;
  VpnGatewayId?: string;
}

interface Attached {
  readonly gateway: Omit<Attachment, 'VpcId'>;
  readonly state?: string;
}

function idOf({ VpcId, InternetGatewayId, VpnGatewayId }: Attachment): string {
  if (!InternetGatewayId === !VpnGatewayId) {
    throw new CallError('InvalidRequest', 'Give either InternetGatewayId or VpnGatewayId, but not both.');
  }
  return `${VpnGatewayId ? 'VPN' : 'IGW'}|${VpcId}`;
}

function gatewayIn({ InternetGatewayId, VpnGatewayId }: Partial<Attachment>): string | undefined {
  return InternetGatewayId || VpnGatewayId;
}

/** A VPC has at most one gateway of each kind. */
async function attachedAt(aws: Aws, id: string): Promise<Attached | undefined> {
  const [kind, vpcId = ''] = id.split('|');
  const search = filters({ 'attachment.vpc-id': vpcId });
  if (kind === 'IGW') {
    const [live] = (await aws.ec2('DescribeInternetGateways', search)).InternetGateways ?? [];
    return (
      live && { gateway: { InternetGatewayId: live.InternetGatewayId }, state: live.Attachments?.[0]?.State }
    );
  }
  const { VpnGateways = [] } = await aws.ec2('DescribeVpnGateways', search);
  return VpnGateways.flatMap(({ VpnGatewayId, VpcAttachments = [] }) =>
    VpcAttachments.filter(({ VpcId, State }) => VpcId === vpcId && State !== 'detached').map(({ State }) => ({
      gateway: { VpnGatewayId },
      state: State,
    })),
  )[0];
}

async function attach(aws: Aws, { VpcId, InternetGatewayId, VpnGatewayId }: Attachment): Promise<void> {
  if (VpnGatewayId) await aws.ec2('AttachVpnGateway', { VpcId, VpnGatewayId });
  else await aws.ec2('AttachInternetGateway', { VpcId, InternetGatewayId });
}

async function detach(aws: Aws, { VpcId, InternetGatewayId, VpnGatewayId }: Attachment): Promise<void> {
  const call: Promise<unknown> = VpnGatewayId
    ? aws.ec2('DetachVpnGateway', { VpcId, VpnGatewayId })
    : aws.ec2('DetachInternetGateway', { VpcId, InternetGatewayId });
  await unlessMissing(call, 'Gateway.NotAttached', 'InvalidVpnGatewayAttachment.NotFound');
}

async function exchange({ aws, id, properties, found, creating }: Change<Attachment>): Promise<Next> {
  if (idOf(properties) !== id) {
    const message = 'An attachment cannot change its kind of gateway. Give it another logical id.';
    throw new CallError('NotUpdatable', message);
  }
  const live = found.properties as unknown as Attachment;
  if (gatewayIn(live) === gatewayIn(properties)) return undefined;
  if (creating) return 'again';
  await (gatewayIn(live) ? detach(aws, live) : attach(aws, properties));
  return 'again';
}

function notAttached(id: string): CallError {
  return new CallError('NotFound', `The gateway attachment ${id} was not found.`);
}

export const gatewayAttachment = define<Attachment>({
  applies: ['VpcId'],
  missing: [],
  timeoutMinutes: 25,
  passes: (error) =>
    errorName(error) === 'Resource.AlreadyAssociated' ? 'briefly' : passesWithInterfaces(error),
  recovery: {
    by: 'name',
    id: async ({ aws, properties }) => (await attachedAt(aws, idOf(properties))) && idOf(properties),
    resembles: ({ properties }, found) => gatewayIn(found.properties) === gatewayIn(properties),
  },

  async create({ aws, properties }) {
    await attach(aws, properties);
    return idOf(properties);
  },

  /** It is found even without a gateway, which is how it stands halfway through an update. */
  async describe({ aws, id }) {
    const [AttachmentType, VpcId] = id.split('|');
    const attached = await attachedAt(aws, id);
    return {
      busy: attached?.state?.endsWith('ing') ? attached.state : undefined,
      properties: { VpcId, ...attached?.gateway },
      attributes: { AttachmentType },
    };
  },

  settings: [
    {
      properties: ['InternetGatewayId', 'VpnGatewayId'],
      apply: exchange,
      read: ({ id, found }) =>
        gatewayIn(found.properties) ? Promise.resolve({}) : Promise.reject(notAttached(id)),
    },
  ],

  async delete({ aws, id, found, declared }) {
    const live = found.properties as unknown as Attachment;
    const isOurs = gatewayIn(live) && gatewayIn(live) === (gatewayIn(declared) ?? gatewayIn(live));
    if (found.busy) return 'again';
    // A VPN gateway takes minutes to come off, so for that kind this is how a delete ends.
    if (!isOurs && id.startsWith('VPN')) return undefined;
    if (!isOurs) throw notAttached(id);
    await detach(aws, live);
    return live.VpnGatewayId ? 'again' : undefined;
  },

  async list({ aws }, NextToken) {
    const page = await aws.ec2('DescribeInternetGateways', { MaxResults: PAGE_SIZE, NextToken });
    const vpn = NextToken ? [] : (await aws.ec2('DescribeVpnGateways', {})).VpnGateways;
    const ofInternet = (page.InternetGateways ?? []).flatMap(({ Attachments = [] }) => Attachments);
    const ofVpn = (vpn ?? []).flatMap(({ VpcAttachments = [] }) => VpcAttachments);
    const ids = [
      ...ofInternet.map(({ VpcId }) => `IGW|${VpcId}`),
      ...ofVpn.filter(({ State }) => State === 'attached').map(({ VpcId }) => `VPN|${VpcId}`),
    ];
    return { ids, nextToken: page.NextToken };
  },
});
