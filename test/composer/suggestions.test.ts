import { expect, test } from 'vitest';
import { pathText } from '../../console/src/composer/edits/documents.ts';
import { addResource } from '../../console/src/composer/edits/resources.ts';
import { shownValue, typedValue } from '../../console/src/composer/panel/typed-values.ts';
import { consequenceOf, requiredProperties } from '../../console/src/composer/types/properties.ts';
import { searchTypes } from '../../console/src/composer/types/search.ts';
import { suggestConnections } from '../../console/src/composer/types/suggestions.ts';
import { awsCatalog, awsTypeNames } from '../../src/catalog/catalog.ts';
import { validateProperties } from '../../src/catalog/schema/validate.ts';
import { descriptionOf } from '../../src/features/composer/types.ts';
import { parseDocument } from '../../src/template/document.ts';

function described(name) {
  return descriptionOf(awsCatalog(name), { account: '123456789012', region: 'us-east-1' });
}

function best(source, target, properties = {}) {
  const [first] = suggestConnections(described(`AWS::${source}`), properties, {
    logicalId: 'WorkQueue',
    type: described(`AWS::${target}`),
  });
  return first && `${pathText(first.property)} ${first.attribute ?? 'Ref'}`;
}

test.each([
  ['Lambda::Function', 'IAM::Role', 'Role Arn'],
  ['Lambda::Function', 'S3::Bucket', 'Code.S3Bucket Ref'],
  ['Lambda::Function', 'EC2::SecurityGroup', 'VpcConfig.SecurityGroupIds[0] GroupId'],
  ['Lambda::Permission', 'Lambda::Function', 'FunctionName Ref'],
  ['Lambda::EventSourceMapping', 'SQS::Queue', 'EventSourceArn Arn'],
  ['SNS::Subscription', 'SNS::Topic', 'TopicArn Ref'],
  ['SNS::Subscription', 'SQS::Queue', 'Endpoint Arn'],
  ['SQS::QueuePolicy', 'SQS::Queue', 'Queues[0] Ref'],
  ['S3::BucketPolicy', 'S3::Bucket', 'Bucket Ref'],
  ['EC2::Subnet', 'EC2::VPC', 'VpcId Ref'],
  ['EC2::Instance', 'EC2::Subnet', 'SubnetId Ref'],
  ['EC2::Route', 'EC2::InternetGateway', 'GatewayId Ref'],
  ['IAM::InstanceProfile', 'IAM::Role', 'Roles[0] Ref'],
  ['RDS::DBInstance', 'RDS::DBSubnetGroup', 'DBSubnetGroupName Ref'],
  ['ECS::Service', 'ECS::TaskDefinition', 'TaskDefinition Ref'],
  ['ApiGateway::Method', 'ApiGateway::RestApi', 'RestApiId Ref'],
  ['Events::Rule', 'Lambda::Function', 'Targets[0].Arn Arn'],
  ['Logs::LogGroup', 'KMS::Key', 'KmsKeyId Arn'],
  ['CloudWatch::Alarm', 'SNS::Topic', 'AlarmActions[0] Ref'],
  ['Lambda::Function', 'DynamoDB::Table', 'Environment.Variables.WORK_QUEUE Ref'],
])('%s to %s is best made by %s', (source, target, expected) => {
  expect(best(source, target)).toBe(expected);
});

test('a list is added to, and an expression is not written into', () => {
  expect(best('SQS::QueuePolicy', 'SQS::Queue', { Queues: [{ Ref: 'Other' }] })).toBe('Queues[1] Ref');
  expect(best('SQS::QueuePolicy', 'SQS::Queue', { Queues: { Ref: 'Others' } })).toBeUndefined();
});

test('every type of the catalogue can be added, with all that its schema requires', () => {
  const faults = awsTypeNames().flatMap((type) => {
    const text = addResource('', 'New', type, requiredProperties(described(type)));
    const { Properties = {} } = parseDocument(text).Resources.New;
    return validateProperties(awsCatalog(type), Properties).map(({ message }) => `${type} ${message}`);
  });
  expect(faults).toEqual([]);
});

test('what replaces a resource is marked, down to the values within it', () => {
  const table = described('AWS::DynamoDB::Table');
  expect(consequenceOf(table, ['TableName'])).toBe('Replaces');
  expect(consequenceOf(table, ['KeySchema', 0, 'KeyType'])).toMatch(/replace/i);
  expect(consequenceOf(table, ['Tags', 0, 'Key'])).toBeUndefined();
});

test('a search takes words in any order, and puts the usual type first', () => {
  expect(searchTypes(awsTypeNames(), 'queue')[0]).toBe('AWS::SQS::Queue');
  expect(searchTypes(awsTypeNames(), 'policy s3 bucket')[0]).toBe('AWS::S3::BucketPolicy');
});

test.each(['007', 'yes', '!not a tag', "'quoted'", '{{resolve:ssm:a}}', '{"a": 1}', 5, true, { Ref: 'A' }])(
  'a field gives back the %j that it showed',
  (value) => expect(typedValue(shownValue(value), undefined, value)).toEqual(value),
);
