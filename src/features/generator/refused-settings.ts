import { isJsonList, isJsonObject, type Json, type JsonObject } from '../../template/json.ts';

type Trim = (properties: JsonObject) => JsonObject;

function without(properties: JsonObject, ...names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(properties).filter(([name]) => !names.includes(name)));
}

/** A service reports both, and refuses to be given both. */
function preferring(kept: string, other: string): Trim {
  return (properties) => (properties[kept] === undefined ? properties : without(properties, other));
}

function unlessFifo(flag: string): Trim {
  return (properties) =>
    String(properties[flag] as boolean | string | undefined) === 'true'
      ? properties
      : without(properties, flag, 'ContentBasedDeduplication');
}

/** A table that is paid by request reports a capacity of 0. */
function withoutIdleCapacity(table: JsonObject): JsonObject {
  if (table.BillingMode !== 'PAY_PER_REQUEST') return table;
  const trimmed = (part: Json): Json => (isJsonObject(part) ? without(part, 'ProvisionedThroughput') : part);
  const { GlobalSecondaryIndexes: indexes } = table;
  return {
    ...without(table, 'ProvisionedThroughput'),
    ...(isJsonList(indexes) && { GlobalSecondaryIndexes: indexes.map(trimmed) }),
  };
}

const TRIMS = new Map<string, Trim>([
  ['AWS::DynamoDB::Table', withoutIdleCapacity],
  ['AWS::EC2::Instance', preferring('SecurityGroupIds', 'SecurityGroups')],
  ['AWS::EC2::Subnet', preferring('AvailabilityZone', 'AvailabilityZoneId')],
  ['AWS::ElasticLoadBalancingV2::LoadBalancer', preferring('Subnets', 'SubnetMappings')],
  ['AWS::SNS::Subscription', (each) => (each.FilterPolicy ? each : without(each, 'FilterPolicyScope'))],
  ['AWS::SNS::Topic', unlessFifo('FifoTopic')],
  ['AWS::SQS::Queue', unlessFifo('FifoQueue')],
]);

/** Without the settings that a service reports but would not take, so that the template can also make a copy. */
export function withoutRefusedSettings(type: string, properties: JsonObject): JsonObject {
  return TRIMS.get(type)?.(properties) ?? properties;
}
