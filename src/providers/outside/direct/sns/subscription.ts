import type { Subscription as Listed } from '@aws-sdk/client-sns';
import type { Json } from '../../../../template/json.ts';
import { sameValue, type Value } from '../../../../template/value.ts';
import { unlessMissing, type Aws } from '../../aws.ts';
import type { Scope } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { allPages, attributeText, documentIn, pick } from '../shape/values.ts';
import { isAmong, subscriptionsOf } from './endpoints.ts';

/** Each attribute, with the value that resets it. */
const DEFAULTS = {
  DeliveryPolicy: '',
  FilterPolicyScope: 'MessageAttributes',
  FilterPolicy: '{}',
  RawMessageDelivery: 'false',
  RedrivePolicy: '',
  ReplayPolicy: '',
  SubscriptionRoleArn: '',
};
type Attribute = keyof typeof DEFAULTS;
const ATTRIBUTES = Object.keys(DEFAULTS) as Attribute[];
const DOCUMENTS = ATTRIBUTES.filter((name) => name.endsWith('Policy'));

interface Subscription extends Partial<Record<Attribute, Json>> {
  TopicArn: string;
  Protocol: string;
  Endpoint?: string;
  Region?: string;
}

/** A subscription lives in its topic's region, which is all that `Region` can say. */
function awsFor({ aws, awsIn }: Scope, arn: string): Aws {
  const region = arn.split(':')[3];
  return region && /^[a-z]+(-[a-z]+)+-\d+$/.test(region) ? awsIn(region) : aws;
}

/**
 * To subscribe an endpoint again succeeds, and gives the subscription that it has, so a doubt must not be settled by
 * trying. Another account's topic may let us subscribe and not list, but this account's own list has it too.
 */
async function subscriptionsTo(aws: Aws, topic: string): Promise<Listed[]> {
  const ofTopic = await unlessMissing(subscriptionsOf(aws, topic), 'AuthorizationErrorException');
  if (ofTopic) return ofTopic;
  const ofAccount = await allPages(async (NextToken) => {
    const page = await aws.sns('ListSubscriptions', { NextToken });
    return [page.Subscriptions, page.NextToken];
  });
  return ofAccount.filter(({ TopicArn }) => TopicArn === topic);
}

/** The value that an attribute has when the template says this. */
function effective(name: Attribute, value: unknown): Value | undefined {
  return documentIn(attributeText((value as Json | undefined) ?? DEFAULTS[name]));
}

export const subscription = define<Subscription>({
  applies: ['TopicArn', 'Protocol', 'Endpoint', 'Region'],
  missing: ['NotFoundException'],
  recovery: {
    by: 'name',
    async id(creation) {
      const { properties } = creation;
      const live = await subscriptionsTo(awsFor(creation, properties.TopicArn), properties.TopicArn);
      return live.find((each) => isAmong([properties], each) && each.SubscriptionArn?.startsWith('arn:'))
        ?.SubscriptionArn;
    },
    resembles: ({ properties }, found) =>
      (['FilterPolicy', 'RawMessageDelivery', 'RedrivePolicy'] as const).every((name) =>
        sameValue(effective(name, properties[name]), effective(name, found.properties[name])),
      ),
  },

  async create(creation) {
    const { properties } = creation;
    const given = Object.entries(pick(properties, ATTRIBUTES))
      // Protocols without raw delivery refuse the attribute, even as `false`.
      .filter(([, value]) => value !== false)
      .map(([name, value]) => [name, attributeText(value)] as const);
    const { SubscriptionArn } = await awsFor(creation, properties.TopicArn).sns('Subscribe', {
      ...pick(properties, ['TopicArn', 'Protocol', 'Endpoint']),
      Attributes: given.length > 0 ? Object.fromEntries(given) : undefined,
      ReturnSubscriptionArn: true,
    });
    return SubscriptionArn;
  },

  async describe(target) {
    const { id } = target;
    const { Attributes = {} } = await awsFor(target, id).sns('GetSubscriptionAttributes', {
      SubscriptionArn: id,
    });
    return {
      properties: {
        ...pick(Attributes, [...ATTRIBUTES, 'TopicArn', 'Protocol', 'Endpoint']),
        RawMessageDelivery: Attributes.RawMessageDelivery ?? false,
        FilterPolicyScope: Attributes.FilterPolicyScope ?? DEFAULTS.FilterPolicyScope,
        ...Object.fromEntries(DOCUMENTS.map((name) => [name, documentIn(Attributes[name])])),
      },
      attributes: { Arn: id },
    };
  },

  settings: [
    {
      properties: ATTRIBUTES,
      inCreate: true,
      async apply(change) {
        const { id: SubscriptionArn, properties, previous } = change;
        const changed = (name: Attribute): boolean =>
          !sameValue(effective(name, properties[name]), effective(name, previous[name]));
        // A nested filter is valid only while the scope is the message's body.
        const order = properties.FilterPolicyScope === 'MessageBody' ? ATTRIBUTES : ATTRIBUTES.toReversed();
        for (const AttributeName of order.filter((name) => changed(name))) {
          const AttributeValue = attributeText(properties[AttributeName] ?? DEFAULTS[AttributeName]);
          await awsFor(change, SubscriptionArn).sns('SetSubscriptionAttributes', {
            SubscriptionArn,
            AttributeName,
            AttributeValue,
          });
        }
      },
    },
  ],

  async delete(removal) {
    const aws = awsFor(removal, removal.id);
    const input = { SubscriptionArn: removal.id };
    const { Attributes } = await aws.sns('GetSubscriptionAttributes', input);
    // One that was never confirmed cannot be removed. It expires.
    if (Attributes?.PendingConfirmation !== 'true') await aws.sns('Unsubscribe', input);
  },

  async list({ aws }, NextToken) {
    const page = await aws.sns('ListSubscriptions', { NextToken });
    const arns = page.Subscriptions?.map(({ SubscriptionArn }) => SubscriptionArn) ?? [];
    return { ids: arns.filter((arn) => arn?.startsWith('arn:')), nextToken: page.NextToken };
  },
});
