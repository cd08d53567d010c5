import type { Json } from '../../../../template/json.ts';
import { errorName, unlessMissing } from '../../aws.ts';
import { define } from '../shape/registry.ts';
import { attributeText, documentIn, pick } from '../shape/values.ts';

export const NO_QUEUE = ['QueueDoesNotExist', 'AWS.SimpleQueueService.NonExistentQueue'];

/** Each attribute, with the value that resets it. */
const DEFAULTS = {
  ContentBasedDeduplication: 'false',
  DeduplicationScope: 'queue',
  DelaySeconds: '0',
  FifoThroughputLimit: 'perQueue',
  KmsDataKeyReusePeriodSeconds: '300',
  KmsMasterKeyId: '',
  MaximumMessageSize: '1048576',
  MessageRetentionPeriod: '345600',
  ReceiveMessageWaitTimeSeconds: '0',
  RedriveAllowPolicy: '',
  RedrivePolicy: '',
  SqsManagedSseEnabled: 'true',
  VisibilityTimeout: '30',
};
type Attribute = keyof typeof DEFAULTS;
const ATTRIBUTES = Object.keys(DEFAULTS) as Attribute[];

interface Queue extends Partial<Record<Attribute, Json>> {
  QueueName: string;
  FifoQueue?: boolean;
}

function attributesOf(queue: Queue, names: readonly Attribute[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, attributeText(queue[name] ?? DEFAULTS[name])]));
}

export const queue = define<Queue>({
  applies: ['QueueName', 'FifoQueue'],
  missing: NO_QUEUE,
  recovery: {
    by: 'name-and-tag',
    id: async ({ aws, properties: { QueueName } }) =>
      (await unlessMissing(aws.sqs('GetQueueUrl', { QueueName }), ...NO_QUEUE))?.QueueUrl,
  },
  // A deleted queue shows for up to a minute, and a create would take it for a stranger's.
  settles: true,
  // A name cannot be used again for a minute after a delete.
  passes: (error) => errorName(error).endsWith('QueueDeletedRecently'),

  async create({ aws, properties, tags }) {
    const given = ATTRIBUTES.filter((name) => properties[name] !== undefined);
    const { QueueUrl } = await aws.sqs('CreateQueue', {
      QueueName: properties.QueueName,
      // A standard queue does not know the attribute, even as `false`.
      Attributes: { ...attributesOf(properties, given), ...(properties.FifoQueue && { FifoQueue: 'true' }) },
      tags: Object.fromEntries(tags),
    });
    return QueueUrl;
  },

  async describe({ aws, id: QueueUrl }) {
    const { Attributes = {} } = await aws.sqs('GetQueueAttributes', { QueueUrl, AttributeNames: ['All'] });
    const QueueName = Attributes.QueueArn?.split(':').at(-1);
    return {
      properties: {
        ...pick(Attributes, ATTRIBUTES),
        QueueName,
        FifoQueue: Attributes.FifoQueue ?? false,
        RedrivePolicy: documentIn(Attributes.RedrivePolicy),
        RedriveAllowPolicy: documentIn(Attributes.RedriveAllowPolicy),
      },
      attributes: { Arn: Attributes.QueueArn, QueueName, QueueUrl },
    };
  },

  settings: [
    {
      properties: ATTRIBUTES,
      inCreate: true,
      async apply({ aws, id: QueueUrl, properties, changed }) {
        const Attributes = attributesOf(
          properties,
          ATTRIBUTES.filter((name) => changed(name)),
        );
        // The two kinds of encryption exclude each other.
        if (properties.KmsMasterKeyId && !properties.SqsManagedSseEnabled)
          delete Attributes.SqsManagedSseEnabled;
        if (!properties.KmsMasterKeyId && changed('KmsMasterKeyId'))
          Object.assign(Attributes, attributesOf(properties, ['SqsManagedSseEnabled']));
        if (Object.keys(Attributes).length > 0) await aws.sqs('SetQueueAttributes', { QueueUrl, Attributes });
      },
    },
  ],

  tags: {
    read: async ({ aws, id }) =>
      new Map(Object.entries((await aws.sqs('ListQueueTags', { QueueUrl: id })).Tags ?? {})),
    add: ({ aws, id }, tags) => aws.sqs('TagQueue', { QueueUrl: id, Tags: Object.fromEntries(tags) }),
    remove: ({ aws, id }, TagKeys) => aws.sqs('UntagQueue', { QueueUrl: id, TagKeys }),
  },

  async delete({ aws, id }) {
    await aws.sqs('DeleteQueue', { QueueUrl: id });
  },

  async list({ aws }, NextToken) {
    // Without MaxResults there is no token, and the list is cut short.
    const page = await aws.sqs('ListQueues', { MaxResults: 100, NextToken });
    return { ids: page.QueueUrls ?? [], nextToken: page.NextToken };
  },
});
