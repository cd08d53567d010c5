import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { failureOf } from '../../../src/providers/outside/aws.ts';
import { MOST_ATTEMPTS } from '../../../src/providers/outside/back-off.ts';
import { CALLS_AT_ONCE, Connection } from '../../../src/providers/outside/connection.ts';
import { ownCredentials } from '../../../src/providers/outside/credentials.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { fakeNetwork, HastyClock, KEYS, refusal } from '../../support/outside.ts';
import { seededEntropy } from '../../support/seeded.ts';
import { HERE } from '../simulation.ts';

const ENDPOINT = 'http://localhost:5000';
const ROLE = 'arn:aws:iam::123456789012:role/deployer';

afterEach(() => vi.unstubAllEnvs());

function connected(answer, { account, ...options } = {}) {
  const clock = new HastyClock();
  // The SDK compares the expiry of keys with the real time.
  clock.moveTo(Date.now());
  const network = fakeNetwork(answer, { account, now: () => clock.now() });
  const connection = new Connection({
    endpoint: ENDPOINT,
    clock,
    entropy: seededEntropy(1),
    credentials: async () => KEYS,
    requestHandler: network.requestHandler,
    ...options,
  });
  return { ...network, clock, connection, aws: connection.aws(HERE) };
}

async function callAround(aws) {
  await aws.s3('DeleteBucket', { Bucket: 'uploads' });
  await aws.sqs('DeleteQueue', { QueueUrl: 'http://localhost:6000/123456789012/jobs' });
}

test('with a URL every call goes there, whatever the environment or a queue URL says', async () => {
  vi.stubEnv('AWS_ENDPOINT_URL_S3', 'http://localhost:6000');
  vi.stubEnv('AWS_USE_FIPS_ENDPOINT', 'true');
  const { aws, calls } = connected(() => ({ body: '' }));
  await callAround(aws);
  expect(calls.map(({ host, path }) => host + path)).toEqual([
    'localhost:5000/',
    'localhost:5000/uploads/',
    'localhost:5000/',
  ]);
});

test("for AWS, calls are addressed to each service's own host and not to AWS_ENDPOINT_URL", async () => {
  vi.stubEnv('AWS_ENDPOINT_URL', 'http://localhost:6000');
  const { aws, calls } = connected(() => ({ body: '' }), { endpoint: undefined });
  await callAround(aws);
  expect(calls.map(({ host }) => host)).toEqual([
    'sts.us-east-1.amazonaws.com',
    'uploads.s3.us-east-1.amazonaws.com',
    'sqs.us-east-1.amazonaws.com',
  ]);
});

test.each([
  [400, 'ThrottlingException', MOST_ATTEMPTS, MOST_ATTEMPTS],
  [503, 'ServiceUnavailable', MOST_ATTEMPTS, 1],
  [501, 'NotImplemented', 1, 1],
  [403, 'AccessDeniedException', 1, 1],
])(
  '%i %s is tried %i times, and %i for a call that must not act twice',
  async (status, code, usual, once) => {
    for (const [options, attempts] of [
      [{}, usual],
      [{ once: true }, once],
    ]) {
      const { aws, made } = connected(() => refusal(status, code, 'In its own words.'));
      const failed = await aws.ssm('GetParameter', { Name: 'a' }, options).catch(failureOf);
      expect(failed.message).toContain('In its own words.');
      expect(made()).toHaveLength(attempts);
    }
  },
);

test('pauses grow, differ and stay within five seconds', async () => {
  const { aws, clock } = connected(() => refusal(400, 'ThrottlingException'));
  await expect(aws.ssm('GetParameter', { Name: 'a' })).rejects.toThrow('No.');
  expect(new Set(clock.pauses).size).toBe(MOST_ATTEMPTS - 1);
  expect(clock.pauses[0]).toBeLessThanOrEqual(100);
  expect(Math.max(...clock.pauses)).toBeLessThanOrEqual(5000);
  expect(clock.pauses.reduce((sum, pause) => sum + pause)).toBeGreaterThan(10_000);
});

test('a lost connection is tried again, and is in the end a failure and not a bug', async () => {
  const { aws, made } = connected(() => {
    throw Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
  });
  expect(await aws.ssm('GetParameter', { Name: 'a' }).catch(failureOf)).toMatchObject({
    code: 'GeneralServiceException',
    message: `${ENDPOINT} did not answer ssm:GetParameter: socket hang up`,
  });
  expect(made()).toHaveLength(MOST_ATTEMPTS);
});

test("an emulator's error page is reported as an operation that it may lack", async () => {
  const { aws, made } = connected(() => ({ status: 500, body: '<!doctype html>' }));
  const failed = await aws.cloudcontrol('ListResources', { TypeName: 'A::B::C' }).catch(failureOf);
  expect(failed.message).toMatch(/cloudcontrol:ListResources.*may lack that operation.*direct providers/);
  expect(made()).toHaveLength(4);

  await aws.cloudcontrol('DeleteResource', { TypeName: 'A::B::C', Identifier: 'a' }).catch(failureOf);
  expect(made()).toHaveLength(4 + MOST_ATTEMPTS);
});

test('calls to one service wait their turn, and do not hold up another service', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { aws, made } = connected(({ service }) => (service === 'ssm' ? held : {}));
  const all = Promise.all(Array.from({ length: 20 }, () => aws.ssm('GetParameter', { Name: 'a' })));
  await vi.waitUntil(() => made().length >= CALLS_AT_ONCE, 30_000);
  await aws.sqs('ListQueues', {});
  expect(made()).toHaveLength(CALLS_AT_ONCE + 1);
  release({});
  await all;
  expect(made()).toHaveLength(21);
});

test('a role is assumed once for many calls, and again before its keys expire', async () => {
  const { connection, clock, made } = connected(() => ({}));
  const call = () => connection.aws(HERE, ROLE).sqs('ListQueues', {});
  await Promise.all([call(), call()]);
  clock.moveTo(clock.now() + 56 * 60_000);
  await call();
  await connection.aws(HERE).sqs('ListQueues', {});
  expect(made().map(({ key }) => key)).toEqual(['ROLE1', 'ROLE1', 'ROLE2', 'test']);
});

test("no call is made for a place in another account than the credentials'", async () => {
  const { aws, made } = connected(() => ({}), { account: '999999999999' });
  await expect(aws.sqs('ListQueues', {})).rejects.toThrow(/account 123456789012.* are for 999999999999/);
  expect(made()).toEqual([]);
});

function withProfiles(text) {
  const file = join(temporaryFolder(), 'config');
  writeFileSync(file, text);
  vi.stubEnv('AWS_CONFIG_FILE', file);
  vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', `${file}-absent`);
  vi.stubEnv('AWS_ACCESS_KEY_ID', '');
  vi.stubEnv('AWS_PROFILE', 'shop');
}

test("with a URL, a profile's keys are used", async () => {
  withProfiles('[profile shop]\naws_access_key_id = SHOP\naws_secret_access_key = s\n');
  expect(await ownCredentials({ endpoint: ENDPOINT })).toMatchObject({ accessKeyId: 'SHOP' });
});

test('with a URL, a profile that leads to a credential source is refused', async () => {
  // This source reads only the environment, so nothing is called even if the refusal is lost.
  withProfiles('[profile shop]\nsource_profile = base\n[profile base]\ncredential_source = Environment\n');
  await expect(ownCredentials({ endpoint: ENDPOINT })).rejects.toThrow(
    /base has credential_source.*AWS_ACCESS_KEY_ID/,
  );
});
