import type { Event } from '../../model/event.ts';
import type { Stack } from '../../model/stack.ts';

export const SUBJECT = 'AWS CloudFormation Notification';

/** SNS takes 256 KiB, and a message must not be lost for the sake of its properties. */
const LARGEST_PROPERTIES = 200_000;

/** An event as CloudFormation publishes it: a `Name='value'` line for each field, with nothing escaped. */
export function messageOf(event: Event, { id, name, place }: Stack): string {
  const { properties } = event;
  const fits = properties !== undefined && Buffer.byteLength(properties) <= LARGEST_PROPERTIES;
  const fields = {
    StackId: id,
    Timestamp: new Date(event.at).toISOString(),
    EventId: event.id,
    LogicalResourceId: event.logicalId,
    Namespace: place.account,
    PhysicalResourceId: event.physicalId,
    PrincipalId: event.keyName ?? place.account,
    ResourceProperties: fits ? properties : 'null',
    ResourceStatus: event.status,
    ResourceStatusReason: event.reason ?? '',
    ResourceType: event.type,
    StackName: name,
    ClientRequestToken: event.token ?? 'null',
  };
  return Object.entries(fields)
    .map(([field, value]) => `${field}='${value}'\n`)
    .join('');
}
