import { expect, test } from 'vitest';
import { awsCatalog } from '../../../src/catalog/catalog.ts';
import { identityOf } from '../../../src/providers/outside/cloud-control/identity.ts';
import { editsBetween, patchDocument } from '../../../src/providers/outside/cloud-control/patch.ts';
import { fakeNetwork, outsideCloud, refusal } from '../../support/outside.ts';
import { HERE, OWNER } from '../simulation.ts';

const QUEUE = 'AWS::SQS::Queue';
const event = (OperationStatus, more = {}) => ({
  body: { ProgressEvent: { OperationStatus, RequestToken: 'request', Identifier: 'jobs', ...more } },
});
const shown = (properties) => ({
  body: { ResourceDescription: { Identifier: 'jobs', Properties: JSON.stringify(properties) } },
});

/** A cloud that gives these replies in order, and the last one from then on. */
function scripted(replies, options = { cloudControlOnly: true }) {
  const network = fakeNetwork(() => (replies.length > 1 ? replies.shift() : replies[0]));
  const { requestHandler } = network;
  const { cloud, clock } = outsideCloud({ endpoint: 'http://localhost:5000', requestHandler, ...options });
  async function settle(verb, request) {
    for (let state; ;) {
      const base = { place: HERE, type: QUEUE, token: 'token', owner: OWNER, properties: {} };
      const progress = await cloud.provider[verb]({ ...base, ...request, state });
      if (progress.status !== 'pending') return progress;
      state = JSON.parse(JSON.stringify(progress.state));
      clock.moveTo(progress.askAgainAt);
    }
  }
  return { ...network, cloud, settle };
}

function patchFor(type, previous, desired, live) {
  return JSON.parse(patchDocument(editsBetween(awsCatalog(type), { previous, desired, live }), desired));
}

test('a create is polled through an outage, and read until the resource shows', async () => {
  const outage = Array.from({ length: 12 }, () => refusal(503, 'ServiceUnavailable'));
  const unseen = refusal(400, 'ResourceNotFoundException');
  const [running, done] = [event('IN_PROGRESS'), event('SUCCESS')];
  const { settle, made } = scripted([running, ...outage, running, done, unseen, done, shown({ Arn: 'arn' })]);
  const owner = { ...OWNER, tags: [{ key: 'team', value: 'shop' }] };

  const progress = await settle('create', { properties: { DelaySeconds: '5' }, owner });

  expect(progress.result).toMatchObject({ physicalId: 'jobs', attributes: { Arn: 'arn' } });
  const DesiredState = JSON.stringify({ DelaySeconds: 5, Tags: [{ Key: 'team', Value: 'shop' }] });
  expect(made().filter(({ operation }) => operation === 'CreateResource')).toMatchObject([
    { input: { TypeName: QUEUE, ClientToken: 'token', DesiredState } },
  ]);
});

test.each([
  ['AlreadyExists', 'AlreadyExists', undefined],
  ['InvalidCredentials', 'AccessDenied', undefined],
  ['NetworkFailure', 'GeneralServiceException', undefined],
  ['NotStabilized', 'NotStabilized', 'jobs'],
])(
  'a create that ends as %s fails with %s, and claims only what it surely made',
  async (ErrorCode, code, left) => {
    const { settle } = scripted([event('FAILED', { ErrorCode, StatusMessage: 'Its words.' })]);
    const failed = await settle('create', {});
    expect([failed.code, failed.message, failed.leftBehind?.identifier]).toEqual([code, 'Its words.', left]);
  },
);

test('a type that the cloud does not know is not taken for a resource that is gone', async () => {
  const { settle } = scripted([refusal(400, 'TypeNotFoundException')]);
  expect(await settle('delete', { identifier: 'jobs' })).toMatchObject({ code: 'InvalidRequest' });
  expect(await settle('read', { identifier: 'jobs' })).toMatchObject({ code: 'InvalidRequest' });
});

test('a delete that needs a snapshot is refused before any call', async () => {
  const { settle, made } = scripted([event('SUCCESS')]);
  const failed = await settle('delete', { type: 'AWS::RDS::DBCluster', identifier: 'main', snapshot: true });
  expect(failed.message).toContain('was not deleted');
  expect(made()).toEqual([]);
});

test("a tag that leaves the stack is removed, and a stranger's stays", async () => {
  const [ours, theirs] = ['team', 'audit'].map((Key) => ({ Key, Value: 'x' }));
  const live = shown({ Tags: [ours, theirs] });
  const { settle, made } = scripted([live, event('SUCCESS'), live]);
  await settle('update', { identifier: 'jobs', previous: {}, previousTags: [{ key: 'team', value: 'x' }] });
  expect(JSON.parse(made()[1].input.PatchDocument)).toEqual([{ op: 'add', path: '/Tags', value: [theirs] }]);
});

test('a patch resends what is write-only, unless it is also create-only', () => {
  const previous = { Name: 'token', SecretString: 'hidden', Description: 'old', KmsKeyId: 'key' };
  const desired = { Name: 'token', SecretString: 'hidden' };
  expect(patchFor('AWS::SecretsManager::Secret', previous, desired, { Description: 'old' })).toEqual([
    { op: 'remove', path: '/Description' },
    { op: 'add', path: '/SecretString', value: 'hidden' },
  ]);
  const fromPool = { Ipv4IpamPoolId: 'pool' };
  expect(patchFor('AWS::EC2::VPC', fromPool, { ...fromPool, EnableDnsSupport: true }, {})).toEqual([
    { op: 'add', path: '/EnableDnsSupport', value: true },
  ]);
});

test('a patch leaves the read-only members of an object alone', () => {
  const live = { MasterUserSecret: { KmsKeyId: 'old', SecretArn: 'arn' } };
  const [previous, desired] = ['old', 'new'].map((KmsKeyId) => ({ MasterUserSecret: { KmsKeyId } }));
  expect(patchFor('AWS::RDS::DBCluster', previous, desired, live)).toEqual([
    { op: 'add', path: '/MasterUserSecret/KmsKeyId', value: 'new' },
  ]);
});

test('where Ref is not the identifier, it is the live value', () => {
  const facts = awsCatalog('AWS::ApiGateway::Resource');
  const live = { RestApiId: 'api', ResourceId: 'r1', ParentId: 'root', PathPart: 'a' };
  expect(identityOf(facts, HERE, 'api|r1', live).physicalId).toBe('r1');
});

test('a property that the direct provider cannot apply goes to Cloud Control, and a failure names it', async () => {
  const { settle, made } = scripted([refusal(400, 'UnsupportedActionException')], {});
  const failed = await settle('create', { properties: { QueueName: 'jobs', Novelty: true } });
  expect(failed.message).toContain('cannot apply [Novelty]');
  expect(made()).toMatchObject([{ operation: 'CreateResource' }]);
  expect(JSON.parse(made()[0].input.DesiredState)).toHaveProperty('Novelty');
});

test('a request waits for one that is under way on the same resource', async () => {
  const { settle } = scripted([refusal(400, 'ConcurrentOperationException'), event('SUCCESS')]);
  expect(await settle('delete', { identifier: 'jobs' })).toMatchObject({ status: 'done' });
});

test('a create whose start met only server errors is asked for again, since it may be running', async () => {
  const outage = Array.from({ length: 12 }, () => refusal(500, 'InternalFailure'));
  const busy = refusal(409, 'ResourceConflictException');
  const { settle, made } = scripted([...outage, busy, event('SUCCESS'), shown({})]);
  expect((await settle('create', {})).status).toBe('done');
  expect(
    new Set(
      made()
        .slice(0, -1)
        .map(({ input }) => input.ClientToken),
    ),
  ).toEqual(new Set(['token']));
});

test.each([1, 10])(
  'a create that may be running after %i server errors is not given up when throttling follows',
  async (length) => {
    const outage = Array.from({ length }, () => refusal(500, 'InternalFailure'));
    const throttling = Array.from({ length: 12 }, () => refusal(400, 'ThrottlingException'));
    const { settle } = scripted([...outage, ...throttling, event('SUCCESS'), shown({})]);
    expect(await settle('create', {})).toMatchObject({ status: 'done', result: { identifier: 'jobs' } });
  },
);
