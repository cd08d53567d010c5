import { CallError, type Input } from '../../aws.ts';
import type { Change, Next, Setting } from '../shape/definition.ts';
import type { Instance } from './instance-model.ts';
import { stateOf } from './instance-reading.ts';

/** What EC2 changes only in a stopped instance. */
const RESTARTING = ['InstanceType', 'UserData', 'EbsOptimized', 'Tenancy', 'PrivateDnsNameOptions'] as const;

async function stop(change: Change<Instance>): Promise<Next> {
  if (change.changed('InstanceType') && !change.properties.InstanceType && change.properties.LaunchTemplate) {
    const message = 'InstanceType cannot go back to that of the launch template in place. Name the type.';
    throw new CallError('NotUpdatable', message);
  }
  if (stateOf(change) === 'stopped') return undefined;
  await change.aws.ec2('StopInstances', { InstanceIds: [change.id] });
  return 'again';
}

async function modify({ aws, id: InstanceId, properties, changed }: Change<Instance>): Promise<void> {
  const { InstanceType = 'm1.small', UserData = '', EbsOptimized = false, Tenancy = 'default' } = properties;
  const set = (attribute: Partial<Input<'ec2', 'ModifyInstanceAttribute'>>): Promise<unknown> =>
    aws.ec2('ModifyInstanceAttribute', { ...attribute, InstanceId });
  if (changed('InstanceType')) await set({ InstanceType: { Value: InstanceType } });
  if (changed('UserData')) await set({ Attribute: 'userData', Value: UserData });
  if (changed('EbsOptimized')) await set({ EbsOptimized: { Value: EbsOptimized } });
  if (changed('Tenancy')) await aws.ec2('ModifyInstancePlacement', { InstanceId, Tenancy });
  if (changed('PrivateDnsNameOptions')) {
    const options = properties.PrivateDnsNameOptions ?? {};
    await aws.ec2('ModifyPrivateDnsNameOptions', {
      InstanceId,
      PrivateDnsHostnameType: options.HostnameType ?? 'ip-name',
      EnableResourceNameDnsARecord: options.EnableResourceNameDnsARecord ?? false,
      EnableResourceNameDnsAAAARecord: options.EnableResourceNameDnsAAAARecord ?? false,
    });
  }
}

async function start(change: Change<Instance>): Promise<Next> {
  if (stateOf(change) === 'running') return undefined;
  await change.aws.ec2('StartInstances', { InstanceIds: [change.id] });
  return 'again';
}

/** One stop and one start, however many of those properties change. The instance runs afterwards. */
export const restartSettings: Setting<Instance>[] = [stop, modify, start].map((apply) => ({
  properties: RESTARTING,
  inCreate: true,
  apply,
}));
