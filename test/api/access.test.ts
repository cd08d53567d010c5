import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { STS } from '@aws-sdk/client-sts';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readKeysFile } from '../../src/api/access/keys-file.ts';
import { checkOptions } from '../../src/cli/server/options.ts';
import { temporaryFolder } from '../support/folder.ts';
import { keysFile, READER, serve, WRITER } from '../support/server.ts';
import { gate, parameter, template } from '../support/templates.ts';

const NOTE = JSON.stringify(template({ Note: parameter('hello', '/note') }));
const ROLE = 'arn:aws:iam::999999999999:role/deploy';
const MINUTE = 60_000;

const textOf = (body) => (typeof body === 'string' ? body : new TextDecoder().decode(body));

const nameOf = (call) =>
  call.then(
    () => 'accepted',
    ({ name }) => name,
  );

/** A client whose requests are changed after they have been signed. */
function tampering(client, change) {
  const tamper = (next) => (call) => {
    change(call.request);
    return next(call);
  };
  client.middlewareStack.add(tamper, { step: 'deserialize' });
  return client;
}

async function assume(sts, DurationSeconds = 900) {
  const { Credentials } = await sts.assumeRole({ RoleArn: ROLE, RoleSessionName: 'test', DurationSeconds });
  const { AccessKeyId, SecretAccessKey, SessionToken } = Credentials;
  return { accessKeyId: AccessKeyId, secretAccessKey: SecretAccessKey, sessionToken: SessionToken };
}

function moveClock(milliseconds) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds });
  onTestFinished(() => vi.useRealTimers());
}

test('a request is taken only with a known key, its secret, and the right time', async () => {
  const { client } = await serve({ accessKeys: keysFile() });
  const list = (credentials, settings?) =>
    nameOf(client(CloudFormation, credentials, settings).listStacks({}));

  expect(await list(WRITER, { systemClockOffset: 3 * MINUTE })).toBe('accepted');
  expect(await list({ ...WRITER, secretAccessKey: READER.secretAccessKey })).toBe('SignatureDoesNotMatch');
  expect(await list({ ...WRITER, accessKeyId: 'constructor' })).toBe('InvalidClientTokenId');
  expect(await list(WRITER, { systemClockOffset: 20 * MINUTE })).toBe('RequestTimeTooSkewed');
  expect(await list(WRITER, { systemClockOffset: -20 * MINUTE })).toBe('RequestTimeTooSkewed');
});

test('a request that was changed after signing has no effect', async () => {
  const { client } = await serve({ accessKeys: keysFile() });
  await client(S3).createBucket({ Bucket: 'files' });
  const alterBody = (request) => void (request.body = textOf(request.body).replace('mine', 'ours'));
  const addCopySource = (request) => void (request.headers['x-amz-copy-source'] = '/files/other');
  const object = { Bucket: 'files', Key: 'key', Body: 'mine' };

  const outcomes = [
    tampering(client(SSM), alterBody).putParameter({ Name: '/mine', Type: 'String', Value: 'x' }),
    tampering(client(S3), alterBody).putObject(object),
    tampering(client(S3), addCopySource).putObject(object),
  ].map(nameOf);

  expect(await Promise.all(outcomes)).toEqual([
    'SignatureDoesNotMatch',
    'XAmzContentSHA256Mismatch',
    'AccessDenied',
  ]);
  expect((await client(SSM).describeParameters({})).Parameters).toEqual([]);
  expect((await client(S3).listObjectsV2({ Bucket: 'files' })).KeyCount).toBe(0);
});

test("the SDK's streams, odd keys and odd queries pass", async () => {
  const s3 = (await serve({ accessKeys: keysFile() })).client(S3);
  const address = { Bucket: 'files', Key: "a b/../(é)+!*'~%.txt" };
  await s3.createBucket({ Bucket: 'files' });

  const Body = Readable.from([Buffer.from('streamed')]);
  await s3.putObject({ ...address, Body, ContentLength: 8, Metadata: { note: 'two  spaces' } });

  expect(await (await s3.getObject(address)).Body.transformToString()).toBe('streamed');
  expect((await s3.listObjectsV2({ Bucket: 'files', Prefix: 'a b/../(é)+' })).KeyCount).toBe(1);
});

test('a presigned URL works for its own object until it expires', async () => {
  const { client, server } = await serve({ accessKeys: keysFile() });
  const s3 = client(S3);
  await s3.createBucket({ Bucket: 'files' });
  await s3.putObject({ Bucket: 'files', Key: 'kept', Body: 'kept' });
  const headers = { host: new URL(server.url).host, 'x-amz-content-sha256': 'UNSIGNED-PAYLOAD' };
  const signer = await s3.config.signer();
  const { query } = await signer.presign(
    { method: 'GET', path: '/files/kept', headers },
    { expiresIn: 3600 },
  );
  const statusOf = async (key, init?) =>
    (await fetch(`${server.url}/files/${key}?${new URLSearchParams(query)}`, init)).status;

  expect([await statusOf('other'), await statusOf('kept', { method: 'DELETE' })]).toEqual([403, 403]);
  moveClock(59 * MINUTE);
  expect(await statusOf('kept')).toBe(200);
  moveClock(2 * MINUTE);
  expect(await statusOf('kept')).toBe(403);
});

test('a read key reads every service, and changes none', async () => {
  const { client, cfn, statusOf, signed } = await serve({ accessKeys: keysFile() });
  await cfn.createStack({ StackName: 'app', TemplateBody: NOTE });
  await client(S3).createBucket({ Bucket: 'files' });
  await statusOf();
  const [stacks, ssm, s3, control] = [CloudFormation, SSM, S3, CloudControl].map((each) =>
    client(each, READER),
  );
  const note = { TypeName: 'AWS::SSM::Parameter', Identifier: '/note' };

  const writes = [
    stacks.deleteStack({ StackName: 'app' }),
    stacks.detectStackDrift({ StackName: 'app' }),
    ssm.deleteParameter({ Name: '/note' }),
    s3.deleteBucket({ Bucket: 'files' }),
    control.deleteResource(note),
  ];
  expect(await Promise.all(writes.map(nameOf))).toEqual(writes.map(() => 'AccessDenied'));
  expect(
    (await fetch(await signed('/_formwork/reset', { method: 'POST', credentials: READER }))).status,
  ).toBe(403);

  const reads = [
    stacks.describeStacks({ StackName: 'app' }),
    ssm.getParameter({ Name: '/note' }),
    s3.headBucket({ Bucket: 'files' }),
    control.getResource(note),
  ];
  expect(await Promise.all(reads.map(nameOf))).toEqual(reads.map(() => 'accepted'));
});

test('a session reaches its account with the rights of its key, and cannot be altered or prolonged', async () => {
  const { client } = await serve({ accessKeys: keysFile() });
  const [writing, reading] = [await assume(client(STS)), await assume(client(STS, READER))];
  const create = (session) =>
    nameOf(client(CloudFormation, session).createStack({ StackName: 'app', TemplateBody: NOTE }));

  expect((await client(STS, reading).getCallerIdentity({})).Account).toBe('999999999999');
  expect(await create(reading)).toBe('AccessDenied');
  expect(await create({ ...reading, sessionToken: writing.sessionToken })).toBe('SignatureDoesNotMatch');
  expect(await create(writing)).toBe('accepted');
  const chained = await assume(client(STS, writing), 43_200);
  moveClock(16 * MINUTE);
  expect([await create(writing), await create(chained)]).toEqual(['ExpiredToken', 'ExpiredToken']);
});

test('a session outlives a restart, but not its key', async () => {
  const temporary = { name: 'temp', access: 'read', accessKeyId: 'TEMP', secretAccessKey: 'for now' };
  const session = await assume((await serve({ accessKeys: keysFile(temporary) })).client(STS, temporary));
  const askOf = async (accessKeys) =>
    nameOf((await serve({ accessKeys })).client(STS, session).getCallerIdentity({}));

  expect(await askOf(keysFile(temporary))).toBe('accepted');
  expect(await askOf(keysFile())).toBe('InvalidClientTokenId');
});

test('a key hands a stack only its own roles, but may use the one that a stack has', async () => {
  const arn = (name) => `arn:aws:iam::123456789012:role/${name}`;
  const team = {
    name: 'team',
    access: 'write',
    accessKeyId: 'TEAM',
    secretAccessKey: 's',
    roles: [arn('team/*')],
  };
  const { client, cfn, statusOf } = await serve({ accessKeys: keysFile(team) });
  const Statement = [
    { Effect: 'Allow', Principal: { Service: 'cloudformation.amazonaws.com' }, Action: 'sts:AssumeRole' },
  ];
  const role = (RoleName, Path) => ({
    Type: 'AWS::IAM::Role',
    Properties: { RoleName, Path, AssumeRolePolicyDocument: { Statement } },
  });
  const roles = JSON.stringify(template({ Admin: role('admin', '/'), Small: role('small', '/team/') }));
  await cfn.createStack({ StackName: 'roles', TemplateBody: roles, Capabilities: ['CAPABILITY_NAMED_IAM'] });
  await statusOf('roles');
  await cfn.createStack({ StackName: 'app', TemplateBody: NOTE, RoleARN: arn('admin') });
  await statusOf();
  const limited = client(CloudFormation, team);
  const request = (name) => ({ StackName: 'mine', TemplateBody: NOTE, RoleARN: arn(name) });

  for (const refused of [
    () => limited.createStack(request('admin')),
    () => limited.createStack(request('team/admin')),
    () => limited.createChangeSet({ ...request('admin'), ChangeSetName: 'first', ChangeSetType: 'CREATE' }),
    () => limited.deleteStack({ StackName: 'roles', RoleARN: arn('admin') }),
  ])
    await expect(refused()).rejects.toThrow('User: team is not authorized to perform: iam:PassRole');
  expect(await nameOf(limited.deleteStack({ StackName: 'app' }))).toBe('accepted');
  expect(await nameOf(limited.createStack(request('team/small')))).toBe('accepted');
});

test('each event names the key that caused it', async () => {
  const other = { name: 'on call', access: 'write', accessKeyId: 'OTHER', secretAccessKey: 's' };
  const { client, cfn, statusOf, signed } = await serve({ accessKeys: keysFile(other) });
  await cfn.createStack({ StackName: 'app', TemplateBody: NOTE });
  await statusOf();
  const gated = template({ Note: parameter('hello', '/note'), Gate: gate() });
  await cfn.updateStack({ StackName: 'app', TemplateBody: JSON.stringify(gated) });
  await statusOf();
  await client(CloudFormation, other).cancelUpdateStack({ StackName: 'app' });
  await statusOf();

  const reply = await fetch(
    await signed('/_formwork/events', { query: { stack: 'app' }, credentials: READER }),
  );

  const { StackEvents } = await reply.json();
  const story = StackEvents.map(
    (event) => `${event.LogicalResourceId} ${event.ResourceStatus} ${event.KeyName}`,
  );
  expect(story[0]).toBe('app UPDATE_ROLLBACK_COMPLETE on call');
  expect(story).toContain('app UPDATE_IN_PROGRESS deployer');
  expect(story).toContain('Note CREATE_COMPLETE deployer');
  expect(StackEvents.filter(({ KeyName }) => !KeyName)).toEqual([]);
});

test('of our own routes, only health and the URLs that were handed out need no key', async () => {
  const { server, cfn, statusOf } = await serve({ accessKeys: keysFile() });
  const handle = template({ Handle: { Type: 'AWS::CloudFormation::WaitConditionHandle' } });
  await cfn.createStack({ StackName: 'app', TemplateBody: JSON.stringify(handle) });
  await statusOf();
  const [{ PhysicalResourceId: url }] = (await cfn.describeStackResources({ StackName: 'app' }))
    .StackResources;
  const statusAt = async (route, init?) => (await fetch(`${server.url}/_formwork/${route}`, init)).status;
  const basic = (password) => ({
    headers: { authorization: `Basic ${btoa(`${READER.accessKeyId}:${password}`)}` },
  });
  const signal = JSON.stringify({ Status: 'SUCCESS', UniqueId: '1', Reason: 'up', Data: 'up' });

  expect(await statusAt('health')).toBe(200);
  expect((await fetch(url, { method: 'PUT', body: signal })).status).toBe(200);
  for (const route of ['metrics', 'orphans', 'events?stack=app']) expect(await statusAt(route)).toBe(403);
  for (const route of ['reset', 'backup']) expect(await statusAt(route, { method: 'POST' })).toBe(403);
  expect(await statusAt('metrics', basic(READER.secretAccessKey))).toBe(200);
  expect(await statusAt('metrics', basic('wrong'))).toBe(403);
  expect(await statusAt('orphans', basic(READER.secretAccessKey))).toBe(400);
});

test('with keys the server may go by any name, in a TemplateURL too', async () => {
  const { client, statusOf } = await serve({ accessKeys: keysFile() });
  await client(S3).createBucket({ Bucket: 'files' });
  await client(S3).putObject({ Bucket: 'files', Key: 'note.json', Body: NOTE });
  const renamed = client(CloudFormation);
  // Only the header's text changes: the connection still goes to loopback.
  const rename = (next) => (call) => {
    call.request.headers.host = 'shared.invalid:4566';
    return next(call);
  };
  renamed.middlewareStack.add(rename, { step: 'build', priority: 'low' });

  await renamed.createStack({ StackName: 'app', TemplateURL: 'https://shared.invalid:4566/files/note.json' });

  expect(await statusOf()).toBe('CREATE_COMPLETE');
});

test('options that would leave the server open, or that contradict each other, are refused', () => {
  for (const host of ['0.0.0.0', '::', '', '127.0.0.1.invalid']) {
    expect(() => checkOptions({ host })).toThrow('needs --access-keys');
    expect(() => checkOptions({ host, accessKeys: 'keys.json' })).not.toThrow();
  }
  expect(() => checkOptions({ tlsCert: 'cert.pem' })).toThrow('both --tls-cert and --tls-key');
  expect(() => checkOptions({ publicUrl: 'shared.invalid' })).toThrow('a scheme and a host');
});

const KEY = { name: 'one', access: 'read', accessKeyId: 'ONE', secretAccessKey: 'hush' };

test.each([
  ['[{"secretAccessKey": hush}]', 'not valid JSON'],
  [[], 'lists no keys'],
  [[{ ...KEY, access: 'admin' }], 'Key 1 needs an "access" of "read" or "write"'],
  [[{ ...KEY, secretAccessKey: '' }], 'Key 1 needs a "secretAccessKey"'],
  [[{ ...KEY, role: ['arn:aws:iam::123456789012:role/one'] }], 'Key 1 has an unknown member'],
  [[{ ...KEY, roles: 'hush' }], 'not a list of role ARNs'],
  [[KEY, KEY], 'Key 2 has the "accessKeyId" of an earlier one'],
])('a bad keys file is explained, and not quoted: %j', (content, problem) => {
  const file = join(temporaryFolder(), 'keys.json');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));

  expect(() => readKeysFile(file)).toThrow(problem);
  expect(() => readKeysFile(file)).not.toThrow('hush');
});

test.each(['utf8', 'utf16le'])('a keys file may be %s with a byte order mark', (encoding) => {
  const file = join(temporaryFolder(), 'keys.json');
  writeFileSync(file, `\ufeff${JSON.stringify([KEY])}\r\n`, encoding);

  expect(readKeysFile(file)).toMatchObject([{ accessKeyId: 'ONE' }]);
});
