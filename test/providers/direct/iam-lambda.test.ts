import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { inTurn, refuse, scripted } from './scripted-compute.ts';

const FUNCTION = 'AWS::Lambda::Function';
const WORKER = {
  FunctionName: 'worker',
  Role: 'arn',
  Runtime: 'python3.13',
  Code: { ZipFile: 'import cfnresponse' },
};
const DOCUMENT = { Statement: [{ Effect: 'Allow', Action: 's3:*', Resource: '*' }] };

test('a function outlasts a role that Lambda cannot assume yet, and the state Pending', async () => {
  const made = inTurn(undefined, { FunctionName: 'worker' });
  const state = inTurn(undefined, undefined, 'Pending', 'Active');
  const cloud = await scripted(FUNCTION, {
    GetFunction: () => ({ Configuration: { State: state() ?? refuse('ResourceNotFoundException') } }),
    CreateFunction: () =>
      made() ?? refuse('InvalidParameterValueException', 'The role cannot be assumed by Lambda.'),
  });
  expect(await cloud.create(WORKER)).toMatchObject({ result: { physicalId: 'worker' } });
  expect(cloud.inputsOf('GetFunction')).toHaveLength(4);
  const { ZipFile } = cloud.inputsOf('CreateFunction')[1]!.Code as { ZipFile: Uint8Array };
  expect(Object.keys(unzipSync(ZipFile))).toEqual(['index.py', 'cfnresponse.py']);
});

test('a rollback mends a function whose last update failed, one change at a time', async () => {
  let status = inTurn('Failed');
  const begin = () => {
    if (status() === 'InProgress') throw new Error('Two updates at once');
    status = inTurn('InProgress', 'InProgress', 'Successful');
  };
  const cloud = await scripted(FUNCTION, {
    GetFunction: () => ({ Configuration: { LastUpdateStatus: status() } }),
    UpdateFunctionConfiguration: begin,
    UpdateFunctionCode: begin,
  });
  const failed = { ...WORKER, Code: { ZipFile: 'pass' }, Layers: ['layer'], KmsKeyArn: 'key' };
  expect((await cloud.update('worker', failed, WORKER, true)).status).toBe('done');
  expect(cloud.changes()).toEqual(['UpdateFunctionConfiguration', 'UpdateFunctionCode']);
  expect(cloud.inputsOf('UpdateFunctionConfiguration')).toEqual([
    { FunctionName: 'worker', Layers: [], KMSKeyArn: '' },
  ]);
});

test('a property that cannot be applied is named before any call', async () => {
  const cloud = await scripted(FUNCTION, {});
  expect(await cloud.create({ ...WORKER, DurableConfig: { ExecutionTimeout: 1 } })).toMatchObject({
    message: expect.stringContaining('DurableConfig'),
  });
});

test('a renamed inline policy is put before the old one is deleted', async () => {
  const cloud = await scripted('AWS::IAM::Policy', { PutRolePolicy() {}, DeleteRolePolicy() {} });
  const named = (PolicyName: string) => ({ PolicyName, PolicyDocument: DOCUMENT, Roles: ['worker'] });
  await cloud.update('id', named('old'), named('new'));
  expect(cloud.changes()).toEqual(['PutRolePolicy', 'DeleteRolePolicy']);
  expect(cloud.inputsOf('DeleteRolePolicy')).toEqual([{ RoleName: 'worker', PolicyName: 'old' }]);
});

test('a managed policy with five versions gives up its oldest', async () => {
  const Versions = ['v12', 'v11', 'v10', 'v9', 'v8'].map((VersionId, at) => ({
    VersionId,
    IsDefaultVersion: at === 0,
  }));
  const cloud = await scripted('AWS::IAM::ManagedPolicy', {
    GetPolicy: () => ({ Policy: { DefaultVersionId: 'v12' } }),
    GetPolicyVersion: () => ({ PolicyVersion: { Document: '%7B%7D' } }),
    ListPolicyVersions: () => ({ Versions }),
    DeletePolicyVersion() {},
    CreatePolicyVersion() {},
  });
  await cloud.update('arn', { PolicyDocument: {} }, { PolicyDocument: DOCUMENT });
  expect(cloud.changes()).toEqual(['DeletePolicyVersion', 'CreatePolicyVersion']);
  expect(cloud.inputsOf('DeletePolicyVersion')).toEqual([{ PolicyArn: 'arn', VersionId: 'v8' }]);
});

test('an edit to the second copy of an inline policy shows in a read', async () => {
  const cloud = await scripted('AWS::IAM::Policy', {
    GetRolePolicy: ({ RoleName }) => ({
      PolicyDocument: encodeURIComponent(JSON.stringify(RoleName === 'one' ? DOCUMENT : { Statement: [] })),
    }),
  });
  const live = await cloud.read('id', { PolicyName: 'p', PolicyDocument: DOCUMENT, Roles: ['one', 'two'] });
  expect(live).toMatchObject({ result: { properties: { PolicyDocument: { Statement: [] } } } });
});

test('a log level that leaves the template is reset', async () => {
  const cloud = await scripted(FUNCTION, {
    GetFunction: () => ({ Configuration: {} }),
    UpdateFunctionConfiguration() {},
  });
  const logging = (more: object) => ({ ...WORKER, LoggingConfig: { LogFormat: 'JSON', ...more } });
  await cloud.update('worker', logging({ ApplicationLogLevel: 'TRACE' }), logging({}));
  expect(cloud.inputsOf('UpdateFunctionConfiguration')).toMatchObject([
    { LoggingConfig: { ApplicationLogLevel: 'INFO' } },
  ]);
});

test('variables that Lambda could not decrypt fail a read, and are not taken for removed', async () => {
  const Environment = { Error: { ErrorCode: 'KMSAccessDeniedException', Message: 'No access to the key' } };
  const cloud = await scripted('AWS::Lambda::Function', {
    GetFunction: () => ({ Configuration: { Environment } }),
  });
  expect((await cloud.read('worker')).message).toContain('No access to the key');
});

test('an imported permission reads as its template names the function, by name or by ARN', async () => {
  const arn = 'arn:aws:lambda:us-east-1:123456789012:function:worker';
  const Policy = JSON.stringify({ Statement: [{ Sid: 'open', Action: 'lambda:*', Principal: '*' }] });
  const cloud = await scripted('AWS::Lambda::Permission', { GetPolicy: () => ({ Policy }) });
  const named = (FunctionName: string) => ({ result: { properties: { FunctionName } } });

  expect(await cloud.read('worker|open', { FunctionName: arn })).toMatchObject(named(arn));
  expect(await cloud.read(`${arn}|open`, { FunctionName: 'worker' })).toMatchObject(named('worker'));
  expect(await cloud.read('worker|open', { FunctionName: `${arn}-2` })).toMatchObject(named('worker'));
});
