import { expect, test } from 'vitest';
import { connect } from '../../src/cli/client/connect.ts';
import { findStack } from '../../src/cli/client/stacks.ts';
import { chooseTarget } from '../../src/cli/client/target.ts';
import { startServer } from '../../src/cli/server/start.ts';

const PROFILES = {
  work: { region: 'eu-west-1', aws_access_key_id: 'WORK', aws_secret_access_key: 'w' },
  role: { region: 'eu-west-2', role_arn: 'arn:aws:iam::1:role/r', credential_source: 'Ec2InstanceMetadata' },
};
const choose = (options = {}, env = {}) =>
  chooseTarget(options, { env, profiles: new Map(Object.entries(PROFILES)) });

test('with nothing said, the target is the local server, with dummy keys', () => {
  expect(choose()).toEqual({
    kind: 'server',
    endpoint: 'http://127.0.0.1:4566',
    region: 'us-east-1',
    keys: { accessKeyId: 'test', secretAccessKey: 'test' },
  });
});

test('an option beats a variable, and a variable beats a profile', () => {
  const env = {
    AWS_ENDPOINT_URL: 'http://localhost:1/',
    AWS_PROFILE: 'work',
    AWS_DEFAULT_REGION: 'ap-south-1',
    AWS_ACCESS_KEY_ID: 'ENV',
    AWS_SECRET_ACCESS_KEY: 'e',
  };
  expect(choose({}, { AWS_PROFILE: 'work' })).toMatchObject({
    region: 'eu-west-1',
    keys: { accessKeyId: 'WORK' },
  });
  expect(choose({}, env)).toMatchObject({
    endpoint: 'http://localhost:1',
    region: 'ap-south-1',
    keys: { accessKeyId: 'ENV' },
  });
  expect(
    choose({ endpointUrl: 'http://localhost:2', region: 'us-west-2', profile: 'work' }, env),
  ).toMatchObject({
    endpoint: 'http://localhost:2',
    region: 'us-west-2',
    keys: { accessKeyId: 'WORK' },
  });
});

test('only --aws reaches AWS, be it for an endpoint or for credentials', () => {
  const endpointUrl = 'https://cloudformation.us-east-1.amazonaws.com';
  expect(() => choose({ endpointUrl })).toThrow('add --aws');
  expect(() => choose({}, { AWS_ENDPOINT_URL: endpointUrl })).toThrow('add --aws');
  expect(choose({ profile: 'role' })).toMatchObject({ kind: 'server', keys: { accessKeyId: 'test' } });
  expect(choose({ aws: true, profile: 'role' }, { AWS_ENDPOINT_URL: 'http://localhost:1' })).toEqual({
    kind: 'aws',
    region: 'eu-west-2',
    profile: 'role',
  });
});

test.each([
  [{ profile: 'wrok' }, 'no profile "wrok" in your AWS config files. They have work, role.'],
  [{ endpointUrl: 'localhost:4566' }, 'is not a URL'],
  [{ region: 'US East' }, 'not the name of a region'],
  [{ aws: true }, 'needs a region'],
])('%j is refused', (options, message) => {
  expect(() => choose(options)).toThrow(message);
});

test('a server that has gone is named, with the way to start one', async () => {
  const server = await startServer({ port: 0, memory: true });
  const client = await connect({ endpointUrl: server.url });
  expect(await findStack(client, 'app')).toBeUndefined();
  await server.close();

  await expect(findStack(client, 'app')).rejects.toThrow(
    /No server answers at .*\nStart one with "formwork serve"/,
  );
});
