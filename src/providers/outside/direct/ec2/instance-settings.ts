import type { InstanceAttributeName } from '@aws-sdk/client-ec2';
import { CallError, type Input, type Output } from '../../aws.ts';
import type { Change, Existing, Next, Setting } from '../shape/definition.ts';
import { jsonOf, pick } from '../shape/values.ts';
import { defaultGroupOf, filters } from './common.ts';
import { profileNamed, type Instance } from './instance-model.ts';
import { liveInstance, readMappings, stateOf } from './instance-reading.ts';

function attribute(
  { aws, id }: Existing<Instance>,
  Attribute: InstanceAttributeName,
): Promise<Output<'ec2', 'DescribeInstanceAttribute'>> {
  return aws.ec2('DescribeInstanceAttribute', { InstanceId: id, Attribute });
}

/** With several interfaces, the call for an instance may fail, and the first one must be named. */
async function modifyNetwork(
  { aws, id }: Existing<Instance>,
  edit: Pick<Input<'ec2', 'ModifyInstanceAttribute'>, 'Groups' | 'SourceDestCheck'>,
): Promise<void> {
  const interfaces = (await liveInstance(aws, id))?.NetworkInterfaces ?? [];
  const { NetworkInterfaceId } = interfaces.find(({ Attachment }) => Attachment?.DeviceIndex === 0) ?? {};
  if (interfaces.length > 1)
    await aws.ec2('ModifyNetworkInterfaceAttribute', { NetworkInterfaceId, ...edit });
  else await aws.ec2('ModifyInstanceAttribute', { InstanceId: id, ...edit });
}

async function applyProfile(change: Change<Instance>): Promise<Next> {
  const { aws, id } = change;
  const name = change.properties.IamInstanceProfile;
  const reply = await aws.ec2('DescribeIamInstanceProfileAssociations', filters({ 'instance-id': id }));
  const AssociationId = reply.IamInstanceProfileAssociations?.find(
    ({ InstanceId, State }) => InstanceId === id && State?.startsWith('associat'),
  )?.AssociationId;
  // Only a running instance can have its profile replaced.
  if (AssociationId && (!name || stateOf(change) === 'stopped')) {
    await aws.ec2('DisassociateIamInstanceProfile', { AssociationId });
    return name ? 'again' : undefined;
  }
  if (!name) return undefined;
  const IamInstanceProfile = profileNamed(name);
  if (AssociationId)
    await aws.ec2('ReplaceIamInstanceProfileAssociation', { AssociationId, IamInstanceProfile });
  else await aws.ec2('AssociateIamInstanceProfile', { InstanceId: id, IamInstanceProfile });
  return undefined;
}

/** One change at a time, since a device is free only when its last volume has come off. */
async function applyVolumes({ aws, id: InstanceId, properties, previous }: Change<Instance>): Promise<Next> {
  const devices = (await liveInstance(aws, InstanceId))?.BlockDeviceMappings ?? [];
  if (devices.some(({ Ebs }) => Ebs?.Status?.endsWith('ing'))) return 'again';
  const keyOf = ({ Device, VolumeId }: { Device?: string; VolumeId?: string }): string =>
    `${Device} ${VolumeId}`;
  const live = devices.map(({ DeviceName, Ebs }) => keyOf({ Device: DeviceName, VolumeId: Ebs?.VolumeId }));
  const wanted = properties.Volumes ?? [];
  const leaving = previous.Volumes?.find(
    (each) => live.includes(keyOf(each)) && !wanted.map(keyOf).includes(keyOf(each)),
  );
  const coming = wanted.find((each) => !live.includes(keyOf(each)));
  if (leaving) await aws.ec2('DetachVolume', { InstanceId, ...leaving });
  else if (coming) await aws.ec2('AttachVolume', { InstanceId, ...coming });
  return leaving || coming ? 'again' : undefined;
}

/** What EC2 changes in a running instance. */
export const runningSettings: Setting<Instance>[] = [
  {
    properties: ['SecurityGroupIds'],
    inCreate: true,
    async apply(change) {
      const { aws, found } = change;
      const { SecurityGroupIds = [] } = change.properties;
      const Groups =
        SecurityGroupIds.length > 0
          ? SecurityGroupIds
          : await defaultGroupOf(aws, found.attributes?.VpcId as string);
      await modifyNetwork(change, { Groups });
    },
  },
  {
    properties: ['SourceDestCheck'],
    apply: (change) =>
      modifyNetwork(change, { SourceDestCheck: { Value: change.properties.SourceDestCheck ?? true } }),
  },
  {
    // Set after the launch, so that an instance which fails to start can still be rolled back.
    properties: ['DisableApiTermination'],
    rare: true,
    async apply({ aws, id, properties: { DisableApiTermination: Value = false } }) {
      await aws.ec2('ModifyInstanceAttribute', { InstanceId: id, DisableApiTermination: { Value } });
    },
    read: async (resource) => ({
      DisableApiTermination: (await attribute(resource, 'disableApiTermination')).DisableApiTermination
        ?.Value,
    }),
  },
  {
    properties: ['InstanceInitiatedShutdownBehavior'],
    inCreate: true,
    rare: true,
    async apply({ aws, id, properties: { InstanceInitiatedShutdownBehavior: Value = 'stop' } }) {
      await aws.ec2('ModifyInstanceAttribute', {
        InstanceId: id,
        InstanceInitiatedShutdownBehavior: { Value },
      });
    },
    async read(resource) {
      const reply = await attribute(resource, 'instanceInitiatedShutdownBehavior');
      return { InstanceInitiatedShutdownBehavior: reply.InstanceInitiatedShutdownBehavior?.Value };
    },
  },
  {
    // The restart applies it.
    properties: ['UserData'],
    inCreate: true,
    rare: true,
    apply: () => Promise.resolve(),
    read: async (resource) => ({ UserData: (await attribute(resource, 'userData')).UserData?.Value }),
  },
  {
    properties: ['Monitoring'],
    inCreate: true,
    async apply({ aws, id, properties }) {
      await aws.ec2(properties.Monitoring ? 'MonitorInstances' : 'UnmonitorInstances', { InstanceIds: [id] });
    },
  },
  { properties: ['IamInstanceProfile'], inCreate: true, apply: applyProfile },
  {
    properties: ['MetadataOptions'],
    inCreate: true,
    note: async ({ found, noted }) =>
      noted ??
      jsonOf(
        pick((found.properties as Instance).MetadataOptions ?? {}, ['HttpTokens', 'HttpPutResponseHopLimit']),
      ),
    async apply({ aws, id, properties, hasNotes, noted }) {
      await aws.ec2('ModifyInstanceMetadataOptions', {
        InstanceId: id,
        HttpEndpoint: 'enabled',
        HttpProtocolIpv6: 'disabled',
        InstanceMetadataTags: 'disabled',
        // The image and the account decide the defaults of the tokens and the hop limit, so only a rollback resets those.
        ...(hasNotes && (noted as Instance['MetadataOptions'])),
        ...properties.MetadataOptions,
      });
    },
  },
  {
    // A running instance takes the new options in the background, and a stopped one when it starts.
    properties: ['MetadataOptions'],
    inCreate: true,
    async apply({ aws, id }) {
      const live = await liveInstance(aws, id);
      const isPending = live?.State?.Name === 'running' && live.MetadataOptions?.State === 'pending';
      return isPending ? 'again' : undefined;
    },
  },
  {
    properties: ['CreditSpecification'],
    inCreate: true,
    rare: true,
    async apply({ aws, id, properties }) {
      const family = properties.InstanceType?.split('.')[0];
      const usual = family === 't2' ? 'standard' : 'unlimited';
      const given = properties.CreditSpecification?.CPUCredits;
      // Only the T families have credits.
      if (!given && !/^t\d/.test(family ?? 't3')) return;
      const reply = await aws.ec2('ModifyInstanceCreditSpecification', {
        InstanceCreditSpecifications: [{ InstanceId: id, CpuCredits: given ?? usual }],
      });
      const refusal = reply.UnsuccessfulInstanceCreditSpecifications?.[0]?.Error?.Message;
      if (refusal) throw new CallError('InvalidRequest', refusal);
    },
    async read({ aws, id }) {
      const reply = await aws.ec2('DescribeInstanceCreditSpecifications', { InstanceIds: [id] });
      return { CreditSpecification: { CPUCredits: reply.InstanceCreditSpecifications?.[0]?.CpuCredits } };
    },
  },
  {
    // Any other edit to a mapping replaces the instance.
    properties: ['BlockDeviceMappings'],
    inCreate: true,
    rare: true,
    async apply({ aws, id, properties }) {
      const BlockDeviceMappings = (properties.BlockDeviceMappings ?? []).flatMap(({ DeviceName, Ebs }) =>
        Ebs ? [{ DeviceName, Ebs: { DeleteOnTermination: Ebs.DeleteOnTermination ?? true } }] : [],
      );
      if (BlockDeviceMappings.length > 0)
        await aws.ec2('ModifyInstanceAttribute', { InstanceId: id, BlockDeviceMappings });
    },
    read: readMappings,
  },
  {
    properties: ['Volumes'],
    rare: true,
    apply: applyVolumes,
    async read({ aws, id, declared }) {
      const devices = (await liveInstance(aws, id))?.BlockDeviceMappings ?? [];
      const Volumes = declared.Volumes?.filter(({ Device, VolumeId }) =>
        devices.some(({ DeviceName, Ebs }) => DeviceName === Device && Ebs?.VolumeId === VolumeId),
      );
      return { Volumes };
    },
  },
];
