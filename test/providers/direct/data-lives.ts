import { expect } from 'vitest';
import type { JsonObject } from '../../../src/template/json.ts';
import type { Bench } from './compute-lives.ts';

const arn = (service: string, name: string) => `arn:aws:${service}:us-east-1:123456789012:${name}`;
const TagFilters = [{ Key: 'kind', Value: 'log' }];

/** Each returns the live properties after its last update, and what must be among them. */
export const DATA_LIVES: Record<string, (bench: Bench) => Promise<[JsonObject, object]>> = {
  async bucket(bench) {
    await bench.make('SQS::Queue', { QueueName: 'uploads' });
    const plain = { BucketName: 'full' };
    const last = await bench.live(
      'S3::Bucket',
      {
        ...plain,
        AccelerateConfiguration: { AccelerationStatus: 'Enabled' },
        BucketEncryption: {
          ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: 'aws:kms' } }],
        },
        CorsConfiguration: { CorsRules: [{ AllowedMethods: ['GET'], AllowedOrigins: ['*'], MaxAge: 5 }] },
        LifecycleConfiguration: {
          Rules: [{ Id: 'old', Status: 'Enabled', Prefix: 'logs/', TagFilters, ExpirationInDays: 9 }],
        },
        NotificationConfiguration: {
          QueueConfigurations: [{ Event: 's3:ObjectCreated:*', Queue: arn('sqs', 'uploads') }],
        },
        OwnershipControls: { Rules: [{ ObjectOwnership: 'ObjectWriter' }] },
        PublicAccessBlockConfiguration: { BlockPublicAcls: true },
        VersioningConfiguration: { Status: 'Enabled' },
        WebsiteConfiguration: { IndexDocument: 'index.html' },
      },
      plain,
    );
    return [
      last,
      {
        CorsConfiguration: undefined,
        LifecycleConfiguration: undefined,
        NotificationConfiguration: undefined,
        OwnershipControls: { Rules: [{ ObjectOwnership: 'BucketOwnerEnforced' }] },
        PublicAccessBlockConfiguration: expect.objectContaining({ BlockPublicPolicy: true }),
        VersioningConfiguration: { Status: 'Suspended' },
        WebsiteConfiguration: undefined,
      },
    ];
  },

  async table(bench) {
    const keyed = (AttributeName: string) => [{ AttributeName, KeyType: 'HASH' }];
    const defined = (...names: string[]) =>
      names.map((AttributeName) => ({ AttributeName, AttributeType: 'S' }));
    const plain = {
      TableName: 'full',
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: keyed('id'),
      AttributeDefinitions: defined('id'),
    };
    const last = await bench.live(
      'DynamoDB::Table',
      plain,
      {
        ...plain,
        AttributeDefinitions: defined('id', 'owner'),
        DeletionProtectionEnabled: true,
        GlobalSecondaryIndexes: [
          { IndexName: 'byOwner', KeySchema: keyed('owner'), Projection: { ProjectionType: 'ALL' } },
        ],
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        StreamSpecification: { StreamViewType: 'KEYS_ONLY' },
        TimeToLiveSpecification: { Enabled: true, AttributeName: 'until' },
      },
      plain,
    );
    return [
      last,
      {
        GlobalSecondaryIndexes: undefined,
        StreamSpecification: undefined,
        TimeToLiveSpecification: { Enabled: false },
      },
    ];
  },

  async subscription(bench) {
    const TopicArn = await bench.make('SNS::Topic', { TopicName: 'news' });
    const plain = { TopicArn, Protocol: 'sqs', Endpoint: arn('sqs', 'readers') };
    const full = {
      ...plain,
      FilterPolicyScope: 'MessageBody',
      FilterPolicy: { item: { kind: ['sale'] } },
      RawMessageDelivery: true,
    };
    return [
      await bench.live('SNS::Subscription', plain, full, plain),
      { RawMessageDelivery: false, FilterPolicyScope: 'MessageAttributes' },
    ];
  },

  async repository(bench) {
    const plain = { RepositoryName: 'full' };
    const last = await bench.live(
      'ECR::Repository',
      {
        ...plain,
        ImageScanningConfiguration: { ScanOnPush: true },
        ImageTagMutability: 'IMMUTABLE',
        RepositoryPolicyText: {
          Version: '2012-10-17',
          Statement: [{ Effect: 'Allow', Principal: '*', Action: 'ecr:BatchGetImage' }],
        },
      },
      plain,
    );
    return [last, { ImageTagMutability: 'MUTABLE', RepositoryPolicyText: undefined }];
  },

  async key(bench) {
    const off = { Description: 'Orders', Enabled: false, EnableKeyRotation: true };
    return [await bench.live('KMS::Key', off, {}), { Enabled: true, EnableKeyRotation: false }];
  },
};
