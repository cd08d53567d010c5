import type { Json } from '../../../../template/json.ts';
import { arnIn } from '../../../../template/place.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import {
  attributeText,
  documentIn,
  documentText,
  pick,
  unlessEmpty,
  type Document,
} from '../shape/values.ts';
import { inlineSubscriptions, type Subscribed } from './endpoints.ts';

/** Each attribute, with the value that resets it. */
const DEFAULTS = {
  ArchivePolicy: '{}',
  ContentBasedDeduplication: 'false',
  DisplayName: '',
  FifoThroughputScope: 'Topic',
  KmsMasterKeyId: '',
  SignatureVersion: '1',
  TracingConfig: 'PassThrough',
};
type Attribute = keyof typeof DEFAULTS;
const ATTRIBUTES = Object.keys(DEFAULTS) as Attribute[];

/** How each protocol's logging attributes begin. */
const LOGGING_PREFIXES = {
  'http/s': 'HTTP',
  sqs: 'SQS',
  lambda: 'Lambda',
  firehose: 'Firehose',
  application: 'Application',
};
const LOGGING_MEMBERS = [
  'SuccessFeedbackRoleArn',
  'SuccessFeedbackSampleRate',
  'FailureFeedbackRoleArn',
] as const;
type Logging = { Protocol: keyof typeof LOGGING_PREFIXES } & Partial<
  Record<(typeof LOGGING_MEMBERS)[number], string>
>;

interface Topic extends Partial<Record<Attribute, Json>>, Subscribed {
  TopicName: string;
  FifoTopic?: boolean;
  DataProtectionPolicy?: Document;
  DeliveryStatusLogging?: Logging[];
}

function loggingAttributes(logging: readonly Logging[] = []): Map<string, string> {
  return new Map(
    logging.flatMap((each) =>
      Object.entries(pick(each, LOGGING_MEMBERS)).map(
        ([member, value]) => [LOGGING_PREFIXES[each.Protocol] + member, value] as const,
      ),
    ),
  );
}

function loggingIn(attributes: Record<string, string>): object[] {
  return Object.entries(LOGGING_PREFIXES)
    .filter(
      ([, prefix]) =>
        attributes[`${prefix}SuccessFeedbackRoleArn`] || attributes[`${prefix}FailureFeedbackRoleArn`],
    )
    .map(([Protocol, prefix]) => ({
      Protocol,
      ...Object.fromEntries(
        LOGGING_MEMBERS.map((member) => [member, attributes[prefix + member] || undefined]),
      ),
    }));
}

export const topic = define<Topic>({
  applies: ['TopicName', 'FifoTopic'],
  missing: ['NotFoundException', 'ResourceNotFoundException'],
  recovery: { by: 'name-and-tag', id: ({ place, properties }) => arnIn(place, 'sns', properties.TopicName) },
  passes: ({ name, message }) =>
    ['ConcurrentAccessException', 'StaleTagException'].includes(name) ||
    message.includes('is not a valid role to allow SNS'),

  async create({ aws, properties, tags }) {
    const given = Object.entries(pick(properties, ATTRIBUTES))
      // A standard topic does not know the attribute, even as `false`.
      .filter(([, value]) => value !== false)
      .map(([name, value]) => [name, attributeText(value)] as const);
    const { TopicArn } = await aws.sns('CreateTopic', {
      Name: properties.TopicName,
      Attributes: { ...Object.fromEntries(given), ...(properties.FifoTopic && { FifoTopic: 'true' }) },
      Tags: tagList(tags),
    });
    return TopicArn;
  },

  async describe({ aws, id: TopicArn }) {
    const { Attributes = {} } = await aws.sns('GetTopicAttributes', { TopicArn });
    const TopicName = TopicArn.split(':').at(-1);
    return {
      properties: {
        ...pick(Attributes, ATTRIBUTES),
        ContentBasedDeduplication: Attributes.ContentBasedDeduplication ?? false,
        SignatureVersion: Attributes.SignatureVersion ?? DEFAULTS.SignatureVersion,
        TopicName,
        FifoTopic: Attributes.FifoTopic ?? false,
        ArchivePolicy: documentIn(Attributes.ArchivePolicy),
        DeliveryStatusLogging: unlessEmpty(loggingIn(Attributes)),
      },
      attributes: { TopicArn, TopicName },
    };
  },

  settings: [
    {
      properties: ATTRIBUTES,
      inCreate: true,
      async apply({ aws, id: TopicArn, properties, changed }) {
        for (const AttributeName of ATTRIBUTES.filter((name) => changed(name))) {
          const AttributeValue = attributeText(properties[AttributeName] ?? DEFAULTS[AttributeName]);
          if (AttributeValue === 'false' && !properties.FifoTopic) continue;
          await aws.sns('SetTopicAttributes', { TopicArn, AttributeName, AttributeValue });
        }
      },
    },
    {
      properties: ['DeliveryStatusLogging'],
      async apply({ aws, id: TopicArn, properties, previous }) {
        const before = loggingAttributes(previous.DeliveryStatusLogging);
        const after = loggingAttributes(properties.DeliveryStatusLogging);
        for (const AttributeName of new Set([...before.keys(), ...after.keys()])) {
          if (before.get(AttributeName) === after.get(AttributeName)) continue;
          const AttributeValue = after.get(AttributeName) ?? (AttributeName.endsWith('Rate') ? '0' : '');
          await aws.sns('SetTopicAttributes', { TopicArn, AttributeName, AttributeValue });
        }
      },
    },
    {
      properties: ['DataProtectionPolicy'],
      rare: true,
      async apply({ aws, id: ResourceArn, properties }) {
        const DataProtectionPolicy = documentText(properties.DataProtectionPolicy) ?? '';
        await aws.sns('PutDataProtectionPolicy', { ResourceArn, DataProtectionPolicy });
      },
      async read({ aws, id: ResourceArn }) {
        const { DataProtectionPolicy } = await aws.sns('GetDataProtectionPolicy', { ResourceArn });
        return { DataProtectionPolicy: documentIn(DataProtectionPolicy) };
      },
    },
    inlineSubscriptions,
  ],

  tags: {
    read: async ({ aws, id }) => tagMap((await aws.sns('ListTagsForResource', { ResourceArn: id })).Tags),
    add: ({ aws, id }, tags) => aws.sns('TagResource', { ResourceArn: id, Tags: tagList(tags) }),
    remove: ({ aws, id }, TagKeys) => aws.sns('UntagResource', { ResourceArn: id, TagKeys }),
  },

  async delete({ aws, id }) {
    await aws.sns('DeleteTopic', { TopicArn: id });
  },

  async list({ aws }, NextToken) {
    const page = await aws.sns('ListTopics', { NextToken });
    return { ids: page.Topics?.map(({ TopicArn }) => TopicArn) ?? [], nextToken: page.NextToken };
  },
});
