import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import { expect, test, vi } from 'vitest';
import { motoServer } from '../support/moto.ts';
import { KEYS } from '../support/outside.ts';
import { serve } from '../support/server.ts';
import { bodyOf } from '../support/simulate.ts';
import { parameter, ref, template } from '../support/templates.ts';

const PATIENCE = { timeout: 120_000 };
const moto = motoServer();

test("a stack's events reach a queue through its topic, in order, beside a topic that does not exist", async () => {
  const endpoint = moto.url;
  vi.stubEnv('AWS_ACCESS_KEY_ID', KEYS.accessKeyId);
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', KEYS.secretAccessKey);
  const { cfn, client, statusOf, logged } = await serve({ cloud: endpoint });
  const [sns, sqs] = [
    client(SNS, KEYS, { endpoint }),
    client(SQS, KEYS, { endpoint, useQueueUrlAsEndpoint: false }),
  ];
  const { TopicArn } = await sns.createTopic({ Name: 'events' });
  const { QueueUrl } = await sqs.createQueue({ QueueName: 'events' });
  await sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: TopicArn.replace(':sns:', ':sqs:') });

  const TemplateBody = bodyOf(template({ First: parameter('one'), Second: parameter(ref('First')) }));
  await cfn.createStack({
    StackName: 'app',
    TemplateBody,
    NotificationARNs: [`${TopicArn}-missing`, TopicArn],
  });
  await vi.waitFor(async () => expect(await statusOf()).toBe('CREATE_COMPLETE'), PATIENCE);
  const events = (await cfn.describeStackEvents({ StackName: 'app' })).StackEvents.toReversed();
  const received = [];
  await vi.waitFor(async () => {
    const { Messages = [] } = await sqs.receiveMessage({
      QueueUrl,
      MaxNumberOfMessages: 10,
      VisibilityTimeout: 600,
    });
    received.push(...Messages.map(({ Body }) => JSON.parse(Body)));
    expect(received).toHaveLength(events.length);
  }, PATIENCE);

  const expected = events.map(({ EventId }) => ({
    Subject: 'AWS CloudFormation Notification',
    Message: expect.stringContaining(`\nEventId='${EventId}'\n`),
  }));
  expect(received).toMatchObject(expected);
  await vi.waitFor(() => expect(logged.join()).toContain(`did not reach ${TopicArn}-missing`), PATIENCE);
});
