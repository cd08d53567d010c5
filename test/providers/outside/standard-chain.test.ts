import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { ownCredentials } from '../../../src/providers/outside/credentials.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { relay, roleKeys } from '../../support/relay.ts';

const ROLE = 'arn:aws:iam::123456789012:role/deployer';
const KEYS = { AWS_ACCESS_KEY_ID: 'ENVIRONMENT', AWS_SECRET_ACCESS_KEY: 's' };
const SHOP = { AWS_PROFILE: 'shop' };
const STATIC = 'aws_access_key_id = STATIC\naws_secret_access_key = s';
const PROCESS = `credential_process = "${process.execPath}" HERE/keys.cjs`;

afterEach(() => vi.unstubAllEnvs());

/** A machine with a container's role on loopback, and an STS that is answered here, with nothing sent. */
async function machine(environment, config) {
  const home = temporaryFolder();
  const keys = { Version: 1, AccessKeyId: 'PROCESS', SecretAccessKey: 's' };
  writeFileSync(join(home, 'keys.cjs'), `console.log(${JSON.stringify(JSON.stringify(keys))})`);
  writeFileSync(join(home, 'token'), 'token');
  writeFileSync(join(home, 'config'), config.replaceAll('HERE', home));
  const body = {
    AccessKeyId: 'CONTAINER',
    SecretAccessKey: 's',
    Token: 't',
    Expiration: '2999-01-01T00:00:00Z',
  };
  const container = await relay({ answer: () => ({ body }) });
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  const variables = {
    HOME: home,
    AWS_CONFIG_FILE: 'HERE/config',
    AWS_REGION: 'eu-west-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONTAINER_CREDENTIALS_FULL_URI: container.url,
    AWS_ENDPOINT_URL: container.url,
    ...environment,
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value.replace('HERE', home));

  async function handle({ hostname, headers, body: sent }) {
    expect(hostname).toBe('sts.eu-west-1.amazonaws.com');
    const action = new URLSearchParams(String(Buffer.from(sent))).get('Action');
    const signer = /Credential=([^/]+)/.exec(headers.authorization ?? '')?.[1] ?? 'TOKEN';
    const reply = Readable.from([Buffer.from(roleKeys(action, `ROLE-OF-${signer}`).body)]);
    return { response: { statusCode: 200, headers: {}, body: reply } };
  }
  return { container, keys: () => ownCredentials({ requestHandler: { handle } }) };
}

const roleFrom = (source) => `[profile shop]\nrole_arn = ${ROLE}\n${source}`;

test.each([
  ['ENVIRONMENT', KEYS, `[default]\n${STATIC}`],
  ['STATIC', {}, `[default]\n${STATIC}`],
  ['STATIC', { ...KEYS, ...SHOP }, `[profile shop]\n${STATIC}`],
  ['PROCESS', SHOP, `[profile shop]\n${PROCESS}`],
  ['CONTAINER', {}, ''],
  ['ROLE-OF-STATIC', SHOP, roleFrom(`source_profile = base\n[profile base]\n${STATIC}`)],
  ['ROLE-OF-PROCESS', SHOP, roleFrom(`source_profile = base\n[profile base]\n${PROCESS}`)],
  ['ROLE-OF-ENVIRONMENT', { ...KEYS, ...SHOP }, roleFrom('credential_source = Environment')],
  ['ROLE-OF-CONTAINER', SHOP, roleFrom('credential_source = EcsContainer')],
  ['ROLE-OF-TOKEN', SHOP, roleFrom('web_identity_token_file = HERE/token')],
  ['ROLE-OF-TOKEN', { AWS_ROLE_ARN: ROLE, AWS_WEB_IDENTITY_TOKEN_FILE: 'HERE/token' }, ''],
])('the standard chain finds %s, given %j', async (accessKeyId, environment, config) => {
  const { keys } = await machine(environment, config);
  expect(await keys()).toMatchObject({ accessKeyId });
});

test.each([
  ['is mistyped', `[profile shops]\n${STATIC}`],
  ['has a process that fails', `[profile shop]\n${PROCESS}-missing`],
])("a named profile that %s does not give way to the machine's own role", async (_what, config) => {
  const { keys, container } = await machine(SHOP, config);
  await expect(keys()).rejects.toThrow('The server has no credentials for its cloud');
  expect(container.calls).toEqual([]);
});
