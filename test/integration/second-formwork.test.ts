import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { KEYS } from '../support/outside.ts';
import { serve } from '../support/server.ts';
import { serveProcess } from './support/serve-process.ts';

const [QUEUE, PARAMETER, VPC] = ['AWS::SQS::Queue', 'AWS::SSM::Parameter', 'AWS::EC2::VPC'];
const StackName = 'shop';
const PATIENCE = { timeout: 120_000, interval: 50 };

function template(QueueName, more = {}) {
  const Value = { 'Fn::GetAtt': ['Queue', 'Arn'] };
  const Pointer = { Type: PARAMETER, Properties: { Name: '/shop/queue', Type: 'String', Value } };
  return JSON.stringify({
    Resources: { Queue: { Type: QUEUE, Properties: { QueueName } }, Pointer, ...more },
  });
}

/** Stands before the cloud. It notes which services are called, and can keep back the reply to a create. */
async function relayTo(url) {
  const relay = { services: new Set(), onCreate: undefined };
  async function pass(request, response) {
    const { method, headers } = request;
    relay.services.add(/\/([^/]+)\/aws4_request/.exec(headers.authorization)[1]);
    const body = await buffer(request);
    const [reply] = await once(forward(url, { method, headers }).end(body), 'response');
    if (relay.onCreate && headers['x-amz-target']?.endsWith('.CreateResource'))
      return relay.onCreate(reply.resume());
    reply.pipe(response.writeHead(reply.statusCode, reply.headers));
  }
  const server = createServer((request, response) => void pass(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(relay, { url: `http://127.0.0.1:${server.address().port}` });
}

async function start(cloud, dataDir) {
  const flags = ['--data-dir', dataDir, '--cloud', cloud, '--cloud-control-only'];
  const env = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test', AWS_EC2_METADATA_DISABLED: 'true' };
  const { endpoint, end: kill } = await serveProcess(flags, { env });
  return { kill, cfn: new CloudFormation({ endpoint, region: 'us-east-1', credentials: { ...KEYS } }) };
}

test('through Cloud Control alone: create, replacement, rollback, a crash, drift and delete', async () => {
  const cloud = await serve();
  const control = cloud.client(CloudControl);
  const all = async (TypeName) =>
    (await control.listResources({ TypeName })).ResourceDescriptions.map((each) =>
      JSON.parse(each.Properties),
    );
  const [relay, dataDir] = [await relayTo(cloud.server.url), temporaryFolder()];
  let { cfn, kill } = await start(relay.url, dataDir);
  const { StackId } = await cfn.createStack({ StackName, TemplateBody: template('orders') });
  const settlesAs = async (wanted) => {
    const status = async () => (await cfn.describeStacks({ StackName: StackId })).Stacks[0].StackStatus;
    await expect.poll(status, PATIENCE).not.toContain('IN_PROGRESS');
    expect(await status()).toBe(wanted);
  };
  const expectQueue = async (QueueName) => {
    expect(await all(QUEUE)).toMatchObject([{ QueueName }]);
    expect(await all(PARAMETER)).toMatchObject([
      { Value: `arn:aws:sqs:us-east-1:123456789012:${QueueName}` },
    ]);
  };
  await settlesAs('CREATE_COMPLETE');
  await expectQueue('orders');

  await cfn.updateStack({ StackName, TemplateBody: template('orders-2') });
  await settlesAs('UPDATE_COMPLETE');
  await expectQueue('orders-2');

  const Clash = { Type: QUEUE, DependsOn: 'Pointer', Properties: { QueueName: 'orders-2' } };
  await cfn.updateStack({ StackName, TemplateBody: template('orders-3', { Clash }) });
  await settlesAs('UPDATE_ROLLBACK_COMPLETE');
  await expectQueue('orders-2');

  const Network = { Type: VPC, Properties: { CidrBlock: '10.0.0.0/16' } };
  const made = new Promise((resolve) => (relay.onCreate = resolve));
  await cfn.updateStack({ StackName, TemplateBody: template('orders-2', { Network }) });
  await made;
  await kill();
  relay.onCreate = undefined;
  const [{ VpcId }] = await all(VPC);
  ({ cfn, kill } = await start(relay.url, dataDir));
  await settlesAs('UPDATE_COMPLETE');
  expect(await all(VPC)).toMatchObject([{ VpcId }]);
  const { StackResourceDetail } = await cfn.describeStackResource({
    StackName,
    LogicalResourceId: 'Network',
  });
  expect(StackResourceDetail.PhysicalResourceId).toBe(VpcId);

  const PatchDocument = JSON.stringify([{ op: 'replace', path: '/Value', value: 'by hand' }]);
  await control.updateResource({ TypeName: PARAMETER, Identifier: '/shop/queue', PatchDocument });
  const driftOf = async (LogicalResourceId) =>
    (await cfn.detectStackResourceDrift({ StackName, LogicalResourceId })).StackResourceDrift;
  expect(await driftOf('Queue')).toMatchObject({ StackResourceDriftStatus: 'IN_SYNC' });
  expect((await driftOf('Pointer')).PropertyDifferences).toMatchObject([{ ActualValue: 'by hand' }]);

  await cfn.deleteStack({ StackName });
  await settlesAs('DELETE_COMPLETE');
  expect(await Promise.all([QUEUE, PARAMETER, VPC].map(all))).toEqual([[], [], []]);
  expect(relay.services).toEqual(new Set(['sts', 'cloudcontrolapi']));
});
