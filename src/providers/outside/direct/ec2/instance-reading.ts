import type { Instance as LiveInstance, InstanceNetworkInterface } from '@aws-sdk/client-ec2';
import type { Aws } from '../../aws.ts';
import type { Existing, Found, Reading } from '../shape/definition.ts';
import { pick } from '../shape/values.ts';
import type { Instance, NetworkInterface } from './instance-model.ts';

/** What EC2 describes in the template's own name and form. */
const PLAIN_PROPERTIES = [
  'CpuOptions',
  'EbsOptimized',
  'EnclaveOptions',
  'HibernationOptions',
  'ImageId',
  'InstanceType',
  'KeyName',
  'PrivateDnsNameOptions',
  'PrivateIpAddress',
  'SourceDestCheck',
  'SubnetId',
] as const;

export async function liveInstance(aws: Aws, id: string): Promise<LiveInstance | undefined> {
  const { Reservations } = await aws.ec2('DescribeInstances', { InstanceIds: [id] });
  return Reservations?.[0]?.Instances?.[0];
}

/** What only a launch decides, such as whether to ask for a public address, is shown as declared. */
function interfaceOf(live: InstanceNetworkInterface, declared: NetworkInterface[] | undefined): Reading[] {
  const DeviceIndex = String(live.Attachment?.DeviceIndex ?? 0);
  const given = declared?.find((each) => String(each.DeviceIndex) === DeviceIndex);
  if (declared && !given) return [];
  return [
    {
      ...given,
      ...pick(live, ['Description', 'NetworkInterfaceId', 'PrivateIpAddress', 'SubnetId']),
      DeviceIndex,
      DeleteOnTermination: live.Attachment?.DeleteOnTermination,
      GroupSet: inOrderOf(
        given?.GroupSet,
        live.Groups?.map(({ GroupId = '' }) => GroupId),
      ),
    },
  ];
}

function inOrderOf(declared: string[] = [], live: string[] = []): string[] {
  return live.toSorted((left, right) => declared.indexOf(left) - declared.indexOf(right));
}

export function stateOf({ found }: Existing<Instance>): string {
  return (found.attributes?.State as { Name: string } | undefined)?.Name ?? '';
}

export function foundOf(live: LiveInstance, declared: Partial<Instance>): Found {
  const { Placement = {}, State = {}, SecurityGroups = [] } = live;
  const status = State.Name ?? 'pending';
  const profile = live.IamInstanceProfile?.Arn;
  const interfaces = (live.NetworkInterfaces ?? []).toSorted(
    (left, right) => (left.Attachment?.DeviceIndex ?? 0) - (right.Attachment?.DeviceIndex ?? 0),
  );
  return {
    busy: ['pending', 'stopping', 'shutting-down'].includes(status) ? status : undefined,
    // A terminated instance stays in sight for about an hour.
    ended:
      status === 'terminated' ? (live.StateReason?.Message ?? 'The instance was terminated.') : undefined,
    broken:
      status === 'shutting-down'
        ? (live.StateReason?.Message ?? 'The instance is shutting down.')
        : undefined,
    properties: {
      ...pick(live, PLAIN_PROPERTIES),
      ...pick(Placement, ['AvailabilityZone', 'HostResourceGroupArn', 'Tenancy']),
      IamInstanceProfile: declared.IamInstanceProfile?.startsWith('arn:')
        ? profile
        : profile?.split('/').at(-1),
      // It is fixed at launch, and EC2 does not describe it.
      LaunchTemplate: declared.LaunchTemplate,
      MetadataOptions: live.MetadataOptions && { ...live.MetadataOptions, State: undefined },
      Monitoring: ['enabled', 'pending'].includes(live.Monitoring?.State ?? ''),
      NetworkInterfaces: interfaces.flatMap((each) => interfaceOf(each, declared.NetworkInterfaces)),
      PlacementGroupName: Placement.GroupName || undefined,
      SecurityGroupIds: SecurityGroups.map(({ GroupId }) => GroupId),
      SecurityGroups: SecurityGroups.map(({ GroupId = '', GroupName }) =>
        declared.SecurityGroups?.includes(GroupId) ? GroupId : GroupName,
      ),
    },
    attributes: {
      ...pick(live, ['InstanceId', 'PrivateDnsName', 'PublicDnsName', 'VpcId']),
      AvailabilityZone: Placement.AvailabilityZone,
      PrivateIp: live.PrivateIpAddress,
      PublicIp: live.PublicIpAddress,
      // The high byte is EC2's own.
      State: { Code: String((State.Code ?? 0) % 256), Name: status },
    },
  };
}

/** Only the devices that the template maps: the others come from the image, or were attached later. */
export async function readMappings({ aws, id, declared }: Existing<Instance>): Promise<Reading> {
  const devices = (await liveInstance(aws, id))?.BlockDeviceMappings ?? [];
  const mappings = (declared.BlockDeviceMappings ?? []).map(async (mapping) => {
    if (!mapping.Ebs) return [mapping];
    const disk = devices.find(({ DeviceName }) => DeviceName === mapping.DeviceName)?.Ebs;
    if (!disk?.VolumeId) return [];
    const [volume = {}] = (await aws.ec2('DescribeVolumes', { VolumeIds: [disk.VolumeId] })).Volumes ?? [];
    const Ebs = {
      ...pick(volume, ['Encrypted', 'Iops', 'KmsKeyId', 'SnapshotId', 'VolumeType']),
      VolumeSize: volume.Size,
      DeleteOnTermination: disk.DeleteOnTermination,
    };
    return [{ DeviceName: mapping.DeviceName, Ebs }];
  });
  return { BlockDeviceMappings: (await Promise.all(mappings)).flat() };
}
