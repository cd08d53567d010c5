import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { KEYS } from '../support/outside.ts';
import { serve } from '../support/server.ts';
import { bodyOf } from '../support/simulate.ts';
import { parameter, ref, template } from '../support/templates.ts';

const PATIENCE = { timeout: 120_000 };

function startMoto() {
  const moto = spawn('moto_server', ['--host', '127.0.0.1', '--port', '0'], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(async () => {
    if (moto.kill()) await once(moto, 'exit');
  });
  return new Promise((resolve, reject) => {
    moto.once('error', () =>
      reject(new Error('This test needs moto_server. Try: pip install "moto[server]"')),
    );
    moto.stderr.on('data', (chunk) => {
      const url = /Running on (http:\/\/[\d.:]+)/.exec(String(chunk))?.[1];
      if (url) resolve(url);
    });
  });
}

test("a stack's events reach a queue through its topic, in order, beside a topic that does not exist", async () => {
  const endpoint = await startMoto();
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
