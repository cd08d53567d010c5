import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { failureOf } from '../../../src/providers/outside/aws.ts';
import { isInDoubt, MOST_ATTEMPTS } from '../../../src/providers/outside/back-off.ts';
import { Connection } from '../../../src/providers/outside/connection.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { HastyClock, refusal } from '../../support/outside.ts';
import { relay, roleKeys, stsReply } from '../../support/relay.ts';
import { seededEntropy } from '../../support/seeded.ts';
import { HERE } from '../simulation.ts';

const ROLE = 'arn:aws:iam::123456789012:role/deployer';
const SHOP = '[shop]\naws_access_key_id = SHOP\naws_secret_access_key = s\n';

afterEach(() => vi.unstubAllEnvs());

/** A home folder with these files, a cloud, and a decoy where every other source of keys is said to be. */
async function user({ config = '', credentials = SHOP, answer = () => ({}) }) {
  const [home, clock, decoy] = [temporaryFolder(), new HastyClock(), await relay()];
  clock.moveTo(Date.now());
  mkdirSync(join(home, '.aws'));
  writeFileSync(join(home, 'token'), 'token');
  writeFileSync(join(home, '.aws', 'config'), config.replace('HOME', home));
  writeFileSync(join(home, '.aws', 'credentials'), credentials);
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  for (const name of ['EC2_METADATA_SERVICE_ENDPOINT', 'CONTAINER_CREDENTIALS_FULL_URI', 'ENDPOINT_URL'])
    vi.stubEnv(`AWS_${name}`, decoy.url);
  vi.stubEnv('AWS_DEFAULTS_MODE', 'auto');
  vi.stubEnv('AWS_PROFILE', 'shop');
  vi.stubEnv('HOME', home);

  let issued = 0;
  const cloud = await relay({
    answer(call) {
      if (call.operation === 'GetCallerIdentity')
        return stsReply(call.operation, `<Account>${HERE.account}</Account>`);
      if (!call.operation.startsWith('AssumeRole')) return answer(call);
      if (!call.body.includes('forbidden'))
        return roleKeys(call.operation, `ROLE${++issued}`, clock.now() + 3_600_000);
      const error = '<Code>AccessDenied</Code><Message>It does not trust you.</Message>';
      return { status: 403, body: `<ErrorResponse><Error>${error}</Error></ErrorResponse>` };
    },
  });
  const connection = new Connection({ endpoint: cloud.url, clock, entropy: seededEntropy(1) });
  onTestFinished(() => {
    connection.close();
    expect(decoy.calls).toEqual([]);
  });
  return {
    clock,
    list: (role?: string) => connection.aws(HERE, role).sqs('ListQueues', {}),
    signers: () => cloud.calls.filter(({ service }) => service === 'sqs').map(({ key }) => key),
  };
}

test("a profile's keys sign the calls", async () => {
  const { list, signers } = await user({});
  await list();
  expect(signers()).toEqual(['SHOP']);
});

test.each([
  ['source_profile = base', SHOP.replace('shop', 'base')],
  ['web_identity_token_file = HOME/token', ''],
])("a profile's role, with %s, is assumed at the cloud's URL and refreshed", async (source, credentials) => {
  const { list, signers, clock } = await user({
    config: `[profile shop]\nrole_arn = ${ROLE}\n${source}\n`,
    credentials,
  });
  await list();
  await list();
  clock.moveTo(clock.now() + 56 * 60_000);
  await list();
  expect(signers()).toEqual(['ROLE1', 'ROLE1', 'ROLE2']);
});

test.each([
  ['no profile', '', /no credentials for its cloud.*AWS_PROFILE/],
  ...['Ec2InstanceMetadata', 'EcsContainer'].map((source) => [
    source,
    `[profile shop]\nrole_arn = ${ROLE}\ncredential_source = ${source}\n`,
    /shop has credential_source/,
  ]),
])('with %s, no metadata service is asked', async (_what, config, words) => {
  const { list } = await user({ config, credentials: '' });
  await expect(list()).rejects.toThrow(words);
});

test("a service role that cannot be assumed fails in STS's words, and nothing is sent without it", async () => {
  const { list, signers } = await user({});
  await expect(list(`${ROLE}-forbidden`)).rejects.toThrow(/could not be assumed: It does not trust you/);
  await list(ROLE);
  expect(signers()).toEqual(['ROLE1']);
});

test('a cloud that hangs up is tried a bounded number of times', async () => {
  const { list, signers, clock } = await user({ answer: () => 'hang up' });
  await expect(list()).rejects.toThrow('did not answer sqs:ListQueues');
  expect(signers()).toHaveLength(MOST_ATTEMPTS);
  expect(clock.pauses.reduce((sum, pause) => sum + pause)).toBeLessThan(21_400);
});

test("a denial has the cloud's own message, and leaves open what an earlier attempt did", async () => {
  const denial = refusal(403, 'AccessDenied', 'User shop may not list.');
  const replies = [denial, 'hang up', denial];
  const { list } = await user({ answer: () => replies.shift() });
  const [first, second] = [await list().catch((error) => error), await list().catch((error) => error)];
  expect(failureOf(first)).toMatchObject({
    code: 'AccessDenied',
    message: expect.stringContaining('User shop may not list.'),
  });
  expect([first, second].map(isInDoubt)).toEqual([false, true]);
});
