import { textIn } from '../../catalog/schema/text.ts';
import type { Instance } from '../../model/instance.ts';
import { keyOf, type Rule } from '../../providers/outside/direct/ec2/security-group-rules.ts';
import { isJsonList, isJsonObject, memberAt, own, type Json, type JsonObject } from '../../template/json.ts';

/** One of a resource's lists, to which other resources can add. */
interface Attachable {
  readonly property: string;
  /** The same for two items that the service takes for one. */
  readonly keyOf: (item: Json) => string;
  /** The items that a sibling adds to the host's list. */
  readonly addedBy: (sibling: Instance, host: Instance) => Json[];
}

/** IAM ignores the case of names. */
function folded(value: Json | undefined): string {
  return textIn(value)?.toLowerCase() ?? '';
}

/** Whether any of these properties of `from` names `to`, alone or in a list. */
function names(from: Instance, to: Instance, ...properties: string[]): boolean {
  const ids = [to.identity?.identifier, to.identity?.physicalId].map(folded);
  return properties
    .flatMap((property) => own(from.declared.properties, property) ?? [])
    .some((value) => ids.includes(folded(value)));
}

function policiesOf(kind: string): Attachable[] {
  const inlineTypes = ['AWS::IAM::Policy', `AWS::IAM::${kind}Policy`];
  return [
    {
      property: 'Policies',
      keyOf: (policy) => folded(memberAt(policy, 'PolicyName')),
      addedBy: (sibling, host) =>
        inlineTypes.includes(sibling.type) && names(sibling, host, `${kind}s`, `${kind}Name`)
          ? [sibling.declared.properties]
          : [],
    },
    {
      property: 'ManagedPolicyArns',
      keyOf: folded,
      addedBy: (sibling, host) =>
        sibling.type === 'AWS::IAM::ManagedPolicy' && names(sibling, host, `${kind}s`)
          ? [sibling.identity?.physicalId ?? '']
          : [],
    },
  ];
}

function holdersOf(kind: string): Attachable {
  return {
    property: `${kind}s`,
    keyOf: folded,
    addedBy: (sibling, host) =>
      sibling.type === `AWS::IAM::${kind}` && names(sibling, host, 'ManagedPolicyArns')
        ? [sibling.identity?.physicalId ?? '']
        : [],
  };
}

function rulesOf(property: string): Attachable {
  return {
    property,
    keyOf: (rule) =>
      isJsonObject(rule) ? keyOf({ ...(rule as Partial<Rule>), IpProtocol: folded(rule.IpProtocol) }) : '',
    addedBy: (sibling, host) =>
      sibling.type === `AWS::EC2::${property}` && names(sibling, host, 'GroupId', 'GroupName')
        ? [sibling.declared.properties]
        : [],
  };
}

const MEMBERSHIPS: Attachable = {
  property: 'Groups',
  keyOf: folded,
  addedBy: (sibling, host) =>
    sibling.type === 'AWS::IAM::UserToGroupAddition' && names(sibling, host, 'Users')
      ? [sibling.declared.properties.GroupName ?? '']
      : [],
};

const SUBSCRIPTIONS: Attachable = {
  property: 'Subscription',
  keyOf: (item) => JSON.stringify([memberAt(item, 'Protocol'), memberAt(item, 'Endpoint')]),
  addedBy: (sibling, host) =>
    sibling.type === 'AWS::SNS::Subscription' && names(sibling, host, 'TopicArn')
      ? [sibling.declared.properties]
      : [],
};

const ATTACHABLE = new Map<string, readonly Attachable[]>([
  ['AWS::EC2::SecurityGroup', ['SecurityGroupIngress', 'SecurityGroupEgress'].map(rulesOf)],
  ['AWS::IAM::Group', policiesOf('Group')],
  ['AWS::IAM::ManagedPolicy', ['Role', 'User', 'Group'].map(holdersOf)],
  ['AWS::IAM::Role', policiesOf('Role')],
  ['AWS::IAM::User', [...policiesOf('User'), MEMBERSHIPS]],
  ['AWS::SNS::Topic', [SUBSCRIPTIONS]],
]);

/** A resource's live properties without what other resources of its stack add to its lists. As on AWS, other stacks are not asked. */
export async function withoutAttachments(
  host: Instance,
  live: JsonObject,
  siblings: () => Promise<readonly Instance[]>,
): Promise<JsonObject> {
  const rest = { ...live };
  for (const { property, keyOf: keyIn, addedBy } of ATTACHABLE.get(host.type) ?? []) {
    const [items, declared] = [own(live, property), own(host.declared.properties, property)];
    if (!isJsonList(items)) continue;
    const added = new Set((await siblings()).flatMap((sibling) => addedBy(sibling, host)).map(keyIn));
    for (const item of isJsonList(declared) ? declared : []) added.delete(keyIn(item));
    rest[property] = items.filter((item) => !added.has(keyIn(item)));
  }
  return rest;
}
