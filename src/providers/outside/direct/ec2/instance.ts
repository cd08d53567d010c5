import type { Reservation } from '@aws-sdk/client-ec2';
import { define } from '../shape/registry.ts';
import { ec2Tags, foundThrough, passesInEc2, type Pager } from './common.ts';
import { launchOf, type Instance } from './instance-model.ts';
import { foundOf, liveInstance } from './instance-reading.ts';
import { restartSettings } from './instance-restart.ts';
import { runningSettings } from './instance-settings.ts';

/** How EC2 words it when it does not yet see a new profile, or the role in it. */
const PROFILE_NOT_READY = /Invalid IAM Instance Profile|has no associated IAM Roles/i;

function idsIn(reservations: Reservation[] = []): (string | undefined)[] {
  return reservations.flatMap(({ Instances = [] }) => Instances.map(({ InstanceId }) => InstanceId));
}

const pager: Pager = async (aws, input) => {
  const page = await aws.ec2('DescribeInstances', input);
  return { ids: idsIn(page.Reservations), nextToken: page.NextToken };
};

export const instance = define<Instance>({
  applies: [
    'AvailabilityZone',
    'CpuOptions',
    'EnclaveOptions',
    'HibernationOptions',
    'HostResourceGroupArn',
    'ImageId',
    'Ipv6AddressCount',
    'Ipv6Addresses',
    'KeyName',
    'LaunchTemplate',
    'LicenseSpecifications',
    'NetworkInterfaces',
    'PlacementGroupName',
    'PrivateIpAddress',
    'PropagateTagsToVolumeOnCreation',
    'SecurityGroups',
    'SubnetId',
  ],
  missing: ['InvalidInstanceID.NotFound'],
  settles: true,
  timeoutMinutes: 30,
  settings: [...restartSettings, ...runningSettings],
  tags: ec2Tags,
  ...foundThrough(pager, { sendsToken: true }),

  passes(error) {
    if (PROFILE_NOT_READY.test(error.message)) return true;
    if (['IncorrectInstanceState', 'IncorrectState', 'VolumeInUse'].includes(error.name)) return 'briefly';
    // Images and key pairs that are missing stay so.
    return !/^Invalid(?:AMI|KeyPair)/.test(error.name) && passesInEc2(error);
  },

  async create(creation) {
    const { Instances } = await creation.aws.ec2('RunInstances', launchOf(creation), { once: true });
    return Instances?.[0]?.InstanceId;
  },

  async describe({ aws, id, declared }) {
    const live = await liveInstance(aws, id);
    return live && foundOf(live, declared);
  },

  async delete({ aws, id }) {
    await aws.ec2('TerminateInstances', { InstanceIds: [id] });
  },
});
