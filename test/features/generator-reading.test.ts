import { expect, test } from 'vitest';
import { awsCatalog } from '../../src/catalog/catalog.ts';
import { readingOf } from '../../src/features/generator/reading.ts';

const read = (type, properties) =>
  readingOf(awsCatalog(type), { identifier: 'it', physicalId: 'it', attributes: {}, properties });

function variableAsWritten(key, value) {
  const { properties } = read('AWS::Lambda::Function', { Environment: { Variables: { [key]: value } } });
  return properties.Environment.Variables[key];
}

test.each([
  ['DB_PASS', 'hush'],
  ['dbPwd', 'hush'],
  ['SECRET_KEY_BASE', 'hush'],
  ['CONNECTION', 'Server=db;Password=hush;'],
  ['DATABASE', 'jdbc:postgresql://app:hush@db/shop'],
  ['FEED', 'https://feed.example/latest?api_key=hush'],
  ['CONFIG', '{"db": {"password": "hush"}}'],
  ['HEADER', `Bearer ${'a1'.repeat(12)}`],
  ['REPOSITORY', `ghp_${'a1'.repeat(18)}`],
])('the variable %s is taken for a secret', (key, value) => {
  expect(variableAsWritten(key, value)).toBe('');
});

test.each([
  ['CACHE_BYPASS', 'never'],
  ['DB_PASS', 'arn:aws:secretsmanager:us-east-1:123456789012:secret:db'],
  ['CONNECTION', 'Server=db;Password=$PASSWORD'],
  ['CONFIG', '{"db": {"host": "db"}}'],
  ['Access-Control-Allow-Credentials', "'true'"],
  ['integration.request.header.Authorization', 'method.request.header.Authorization'],
  ['BROKEN', '{not json'],
  ['SETTING', 'npm_config_unsafe_permissions_everywhere'],
])('the variable %s is kept', (key, value) => {
  expect(variableAsWritten(key, value)).toBe(value);
});

const NO_CAPACITY = { ProvisionedThroughput: { ReadCapacityUnits: 0, WriteCapacityUnits: 0 } };
const KEYS = { KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }] };
const INDEX = { IndexName: 'all', Projection: {}, ...KEYS };
const TABLE = { BillingMode: 'PAY_PER_REQUEST', GlobalSecondaryIndexes: [INDEX], ...KEYS };
const FIFO = { FifoQueue: true, ContentBasedDeduplication: false };

test.each([
  [
    'AWS::DynamoDB::Table',
    { ...TABLE, ...NO_CAPACITY, GlobalSecondaryIndexes: [{ ...INDEX, ...NO_CAPACITY }] },
    TABLE,
  ],
  ['AWS::SQS::Queue', { QueueName: 'jobs', FifoQueue: false }, { QueueName: 'jobs' }],
  ['AWS::SQS::Queue', FIFO, FIFO],
  ['AWS::SNS::Topic', { FifoTopic: false, ContentBasedDeduplication: false }, {}],
  [
    'AWS::EC2::Subnet',
    { VpcId: 'vpc-1', AvailabilityZone: 'us-east-1a', AvailabilityZoneId: 'use1-az1' },
    { VpcId: 'vpc-1', AvailabilityZone: 'us-east-1a' },
  ],
])('an %s is written without what its service would refuse', (type, live, written) => {
  expect(read(type, live).properties).toEqual(written);
});
