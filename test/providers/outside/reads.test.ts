import { CloudWatch } from '@aws-sdk/client-cloudwatch';
import { S3 } from '@aws-sdk/client-s3';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SSM } from '@aws-sdk/client-ssm';
import { expect, test } from 'vitest';
import { readUrl } from '../../../src/features/templates/source.ts';
import { deliver } from '../../../src/providers/custom-resources/delivery.ts';
import { withSecureReferences } from '../../../src/providers/secure-references/provider.ts';
import { lookUpOutside } from '../../../src/runtime/look-up.ts';
import { fakeNetwork, outsideCloud, refusal } from '../../support/outside.ts';
import { serve } from '../../support/server.ts';
import { HERE, OWNER } from '../simulation.ts';

const ALARM = 'arn:aws:cloudwatch:us-east-1:123456789012:alarm:errors';

function faked(answer) {
  const network = fakeNetwork(answer, { now: Date.now });
  return {
    ...network,
    ...outsideCloud({ endpoint: 'http://localhost:5000', requestHandler: network.requestHandler }),
  };
}

test('objects, parameters, secrets and alarms are read from the cloud, and are absent until they exist', async () => {
  const { server, client } = await serve();
  const { cloud } = outsideCloud({ endpoint: server.url });
  const readAll = async () => [
    (await cloud.readObject(HERE, 'templates', 'a b.yaml'))?.toString(),
    (await cloud.readParameter(HERE, '/colour', 1))?.value,
    await cloud.readSecret(HERE, { secretId: 'token' }),
    await cloud.alarmState(HERE, ALARM),
    await cloud.holdsContent({ place: HERE, type: 'AWS::S3::Bucket', identifier: 'templates' }),
  ];
  expect(await readAll()).toEqual([undefined, undefined, undefined, undefined, false]);

  await client(S3).createBucket({ Bucket: 'templates' });
  await client(S3).putObject({ Bucket: 'templates', Key: 'a b.yaml', Body: 'text' });
  for (const Value of ['red', 'blue'])
    await client(SSM).putParameter({ Name: '/colour', Type: 'String', Value, Overwrite: true });
  await client(SecretsManager).createSecret({ Name: 'token', SecretString: 'hidden' });
  await client(CloudWatch).putMetricAlarm({
    AlarmName: 'errors',
    Namespace: 'Shop',
    MetricName: 'Errors',
    Statistic: 'Sum',
    Period: 60,
    EvaluationPeriods: 1,
    Threshold: 1,
    ComparisonOperator: 'GreaterThanThreshold',
  });
  await client(CloudWatch).setAlarmState({ AlarmName: 'errors', StateValue: 'ALARM', StateReason: 'test' });
  expect(await readAll()).toEqual(['text', 'red', 'hidden', 'ALARM', true]);
});

test("a template's URL may begin with the cloud's own", async () => {
  const { requestHandler, made } = fakeNetwork(() => ({ body: 'text' }));
  const { cloud } = outsideCloud({ endpoint: 'https://cloud.example', requestHandler });
  expect(await readUrl(cloud, HERE, 'TemplateURL', 'https://cloud.example/templates/a.yaml')).toBe('text');
  expect(made()).toMatchObject([{ host: 'cloud.example', path: '/templates/a.yaml' }]);
});

test("a secret is read with the stack's role, and a denial fails the step in the cloud's words", async () => {
  const { cloud, made } = faked(() => refusal(400, 'AccessDeniedException', 'Not for you.'));
  const failed = await withSecureReferences(cloud.provider, cloud).create({
    place: HERE,
    type: 'AWS::SQS::Queue',
    token: 'token',
    owner: { ...OWNER, roleArn: 'arn:aws:iam::123456789012:role/deployer' },
    properties: { QueueName: '{{resolve:secretsmanager:name}}' },
  });
  expect(failed.message).toContain('Could not read the secret name: Not for you.');
  expect(made()).toMatchObject([{ operation: 'GetSecretValue', key: 'ROLE1' }]);
});

test('a parameter that is denied is a problem of the operation, and a denied alarm is not taken for missing', async () => {
  const { cloud } = faked(() => refusal(400, 'AccessDeniedException', 'Not for you.'));
  const { problem } = await lookUpOutside({ cloud }, HERE, { kind: 'parameter', key: 'k', name: '/colour' });
  expect(problem).toContain('Not for you.');
  await expect(cloud.alarmState(HERE, ALARM)).rejects.toThrow('Not for you.');
});

test("a custom resource's request goes to the cloud's function or topic", async () => {
  const crash = { headers: { 'x-amz-function-error': 'Unhandled' }, body: { errorMessage: 'It broke.' } };
  const published = { body: '<PublishResponse><PublishResult/></PublishResponse>' };
  const { cloud, made } = faked(({ service }) => (service === 'lambda' ? crash : published));
  const send = (service, arn) =>
    deliver({ functions: cloud.functions }, { service, arn, place: HERE }, { RequestId: 'r1' }, 0);

  expect(await send('lambda', 'handler')).toEqual({ error: 'It broke.' });
  expect(await send('sns', 'topic')).toBeUndefined();

  const [invoked, publication] = made();
  expect(invoked).toMatchObject({
    path: '/2015-03-31/functions/handler/invocations',
    input: { RequestId: 'r1' },
  });
  expect(new URLSearchParams(publication.input).get('Message')).toBe('{"RequestId":"r1"}');
});

test('a function that Lambda is still waking is called until it is ready, and a server error is not repeated', async () => {
  const waking = refusal(502, 'ResourceNotReadyException');
  const replies = [waking, waking, { body: { done: true } }, refusal(500, 'ServiceException')];
  const { cloud } = faked(() => replies.shift());
  expect(await cloud.functions.invoke(HERE, 'handler', {})).toEqual({ result: { done: true } });
  expect(await cloud.functions.invoke(HERE, 'handler', {})).toEqual({
    error: expect.stringContaining('ServiceException'),
  });
});

test.each([
  ['a gateway that timed out', { status: 504, body: '<html>' }, undefined],
  ['a gateway that broke', { status: 502, body: '<html>' }, undefined],
  ['a server error', refusal(500, 'InternalFailure'), undefined],
  ["Lambda's failure to decrypt its variables", refusal(502, 'KMSDisabledException'), 'not-started'],
  ['its absence', refusal(404, 'ResourceNotFoundException'), 'not-started'],
])('a function counts as not started only if that is sure: %s', async (_, reply, cause) => {
  const { cloud } = faked(() => reply);
  const failed = await cloud.functions.invoke(HERE, 'handler', {});
  expect([typeof failed.error, failed.cause]).toEqual(['string', cause]);
});

test.each([
  ['absent', refusal(404, 'ResourceNotFoundException'), true],
  ['denied', refusal(403, 'AccessDeniedException'), true],
  ['throttled', refusal(429, 'TooManyRequestsException'), false],
])('whether a function is out of reach when it is %s', async (_, reply, isOutOfReach) => {
  const { cloud } = faked(() => reply);
  expect(await cloud.functions.invoke(HERE, 'handler', {})).toMatchObject({ isOutOfReach });
});
