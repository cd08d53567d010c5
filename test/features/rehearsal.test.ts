import { expect, test, vi } from 'vitest';
import { rehearse } from '../../src/cli/rehearse/library.ts';
import { folderWith } from '../plan/planning.ts';
import {
  database,
  gate,
  getAtt,
  nestedStack,
  parameter,
  queue,
  ref,
  template,
} from '../support/templates.ts';

vi.setConfig({ testTimeout: 60_000 });

const body = (resources, sections?) => ({ body: JSON.stringify(template(resources, sections)) });
const between = (before, after, options = {}) =>
  rehearse({ before: body(before), after: body(after), ...options });
const endings = ({ runs }) =>
  runs.map(
    ({ failing, step, status }) => `${step ? `${step.action} ${step.logicalId}` : failing}: ${status}`,
  );

test('a new tag raises nothing', async () => {
  const result = await between(
    { Db: database() },
    { Db: database({ Tags: [{ Key: 'team', Value: 'pay' }] }) },
  );

  expect(result).toMatchObject({ verdict: 'reversible', irreversible: [], orphans: [], standIns: [] });
  expect(endings(result)).toEqual([
    'nothing: UPDATE_COMPLETE',
    'update Db: UPDATE_ROLLBACK_COMPLETE',
    'after-last-step: UPDATE_ROLLBACK_COMPLETE',
  ]);
});

test('gp2 to gp3 sticks the stack wherever the failure comes after it', async () => {
  const side = (StorageType, value) => ({
    Db: database({ StorageType }),
    Next: parameter(value, undefined, { DependsOn: 'Db' }),
  });

  const result = await between(side('gp2', 'a'), side('gp3', 'b'));

  expect(endings(result)).toEqual([
    'nothing: UPDATE_COMPLETE',
    'update Db: UPDATE_ROLLBACK_COMPLETE',
    'update Next: UPDATE_ROLLBACK_FAILED',
    'after-last-step: UPDATE_ROLLBACK_FAILED',
  ]);
  expect(result.verdict).toBe('rollback-fails');
  expect(result.irreversible).toMatchObject([
    { logicalId: 'Db', kind: 'rollback-fails', certain: true, property: 'StorageType' },
  ]);
});

test('grown storage stays grown, but only in the runs that reach it', async () => {
  const result = await between({ Db: database() }, { Db: database({ AllocatedStorage: '50' }) });

  expect(result.verdict).toBe('irreversible');
  expect(result.irreversible).toMatchObject([
    { kind: 'stays', message: 'AllocatedStorage stays at 50, while the template goes back to 20.' },
  ]);
  expect(result.runs.map(({ irreversible }) => irreversible)).toEqual([[], [], ['Db']]);
});

test('a rollback that only may fail is reported as such', async () => {
  const pool = (Schema) => ({ Pool: { Type: 'AWS::Cognito::UserPool', Properties: { Schema } } });

  const result = await between(pool([{ Name: 'a' }]), pool([{ Name: 'a' }, { Name: 'b' }]));

  expect(result).toMatchObject({
    verdict: 'irreversible',
    irreversible: [{ kind: 'rollback-fails', certain: false }, { kind: 'stays' }],
  });
});

test('what the cleanup deletes is listed with the fate of its data, and a failed delete orphans it', async () => {
  const result = await between(
    { Db: database(), Jobs: queue(), Kept: queue({}, { DeletionPolicy: 'Retain' }) },
    { Other: parameter('x') },
  );

  expect(result.irreversible).toMatchObject([
    { logicalId: 'Jobs', kind: 'deleted-in-cleanup', data: 'lost' },
    { logicalId: 'Db', kind: 'deleted-in-cleanup', data: 'snapshot' },
  ]);
  expect(result.orphans.map(({ logicalId, cause, after }) => `${logicalId} ${cause} ${after}`)).toEqual([
    'Db snapshot update',
    'Kept retained update',
  ]);
  expect(result.runs.at(-1)).toMatchObject({
    step: { logicalId: 'Jobs', phase: 'cleanup' },
    status: 'UPDATE_COMPLETE',
    orphans: ['Db', 'Jobs', 'Kept'],
  });
});

test('a type that is deleted first is gone even if its own step then fails', async () => {
  const side = (SubnetId) => ({
    Link: { Type: 'AWS::EC2::SubnetRouteTableAssociation', Properties: { RouteTableId: 'rtb-1', SubnetId } },
  });

  const result = await between(side('subnet-1'), side('subnet-2'));

  expect(result).toMatchObject({
    verdict: 'caution',
    irreversible: [{ kind: 'deleted-first', data: 'unaffected' }],
  });
  expect(result.runs.filter(({ step }) => step)).toMatchObject([
    { step: { action: 'delete' }, status: 'UPDATE_ROLLBACK_COMPLETE', irreversible: [] },
    { step: { action: 'create' }, status: 'UPDATE_ROLLBACK_COMPLETE', irreversible: ['Link'] },
  ]);
});

test('what lies behind a stuck rollback is found too', async () => {
  const result = await between(
    { Db: database({ StorageType: 'gp2' }) },
    { Db: database({ StorageType: 'gp3' }), New: queue({}, { DeletionPolicy: 'Retain' }) },
  );

  expect(result.orphans).toMatchObject([{ logicalId: 'New', cause: 'retained', after: 'rollback' }]);
});

test.each([
  [
    'a fixed name',
    queue({ QueueName: 'q.fifo', FifoQueue: true }),
    queue({ QueueName: 'q.fifo' }),
    /^It: .*custom-named/,
  ],
  ['a changed type', queue(), parameter('x'), /resource type is not permitted/],
  ['an unknown property', queue(), queue({ Colour: 'red' }), /^It: .*extraneous key \[Colour\]/],
  ['shrunk storage', database(), database({ AllocatedStorage: '10' }), /^It: Invalid storage size/],
])('an update that fails on %s has one run, which says why', async (_name, before, after, reason) => {
  const result = await between({ It: before }, { It: after });

  expect(result).toMatchObject({ verdict: 'will-fail', runs: [{ reason: expect.stringMatching(reason) }] });
});

test('a stack policy is obeyed', async () => {
  const path = folderWith({
    'policy.json': { Statement: [{ Effect: 'Deny', Action: 'Update:*', Principal: '*', Resource: '*' }] },
  });

  const result = await between(
    { It: parameter('a') },
    { It: parameter('b') },
    { stackPolicy: path('policy.json') },
  );

  expect(result.runs[0].reason).toMatch(/denied by stack policy/i);
});

test('nested stacks and snippets come from files beside each side', async () => {
  const side = (StorageType) =>
    folderWith({
      'root.json': template({ Child: nestedStack('child.json') }),
      'child.json': template({ Inner: nestedStack('./inner.json') }),
      'inner.json': template({
        'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location: 'db.json' } },
      }),
      'db.json': {
        Db: database({ StorageType }),
        ...(StorageType === 'gp3' && { New: queue({}, { DeletionPolicy: 'Retain' }) }),
      },
    })('root.json');

  const result = await rehearse({ before: side('gp2'), after: side('gp3') });

  expect(result.irreversible).toMatchObject([{ logicalId: 'Child/Inner/Db', kind: 'rollback-fails' }]);
  expect(result.orphans).toMatchObject([{ logicalId: 'Child/Inner/New' }]);
  expect(endings(result)).toContain('after-last-step: UPDATE_ROLLBACK_FAILED');
});

test('what does not exist offline is made up, and listed', async () => {
  const Parameters = {
    Key: { Type: 'String', AllowedPattern: '[0-9]{4}' },
    Ids: { Type: 'AWS::SSM::Parameter::Value<List<String>>', Default: '/ids' },
  };
  const imported = (name) => ({ 'Fn::ImportValue': name });
  const side = (value) => ({
    Gate: gate({ Count: 3 }),
    Remote: nestedStack('https://elsewhere.s3.amazonaws.com/t.yaml', { Key: ref('Key') }),
    Hook: { Type: 'Custom::Hook', Properties: { ServiceToken: imported('hook') } },
    Jobs: queue({ DelaySeconds: imported('delay') }),
    Third: parameter({ 'Fn::Select': [2, { 'Fn::Split': ['||', imported('subnets')] }] }),
    Second: parameter({ 'Fn::Select': [1, ref('Ids')] }),
    Read: parameter(getAtt('Remote.Outputs.Url')),
    Db: database({
      ManageMasterUserPassword: undefined,
      MasterUserPassword: '{{resolve:secretsmanager:db:SecretString:password}}',
    }),
    Edited: parameter(value),
    [`Gate${value}`]: gate(),
  });

  const result = await rehearse({
    before: body(side('a'), { Parameters }),
    after: body(side('b'), { Parameters }),
    outside: { delay: '5' },
  });

  expect(result.verdict).toBe('reversible');
  expect(result.standIns.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'custom-resource Hook',
    'import hook',
    'import subnets',
    'nested-stack Remote',
    'parameter Key',
    'secret db',
    'signal Gate',
    'signal Gatea',
    'signal Gateb',
    'stored-parameter /ids',
  ]);
});

test('what a stand-in hides is never called reversible', async () => {
  const sections = {
    Parameters: { Env: { Type: 'String' } },
    Conditions: { IsLive: { 'Fn::Equals': [ref('Env'), 'live'] } },
  };
  const side = (Version) => ({
    Hook: {
      Type: 'Custom::Hook',
      Properties: { ServiceToken: 'arn:aws:lambda:us-east-1:123456789012:function:f', Version },
    },
    Remote: nestedStack(`https://elsewhere.s3.amazonaws.com/${Version}.yaml`),
    ...(Version === 1 && { Removed: nestedStack('https://elsewhere.s3.amazonaws.com/data.yaml') }),
    Jobs: queue({ DelaySeconds: { 'Fn::ImportValue': 'delay' } }),
  });

  const result = await rehearse({
    before: body(side(1), sections),
    after: body(side(2), sections),
    region: 'us-east-1',
  });

  expect(result.verdict).toBe('caution');
  expect(result.irreversible.map(({ logicalId, kind }) => `${logicalId} ${kind}`).sort()).toEqual([
    'Env unknown',
    'Hook unknown',
    'Remote unknown',
    'Removed unknown',
  ]);
});

test('a NoEcho value is in no message', async () => {
  const side = body(
    { Db: database({ AllocatedStorage: ref('Size') }) },
    { Parameters: { Size: { Type: 'Number', NoEcho: true } } },
  );

  const result = await rehearse({
    before: side,
    after: side,
    parameters: { Size: '4321' },
    beforeParameters: { Size: '1234' },
  });

  expect(result.irreversible).toMatchObject([{ kind: 'stays' }]);
  expect(JSON.stringify(result)).not.toMatch(/4321|1234/);
});

test('a large update fails a sample of its steps, says so, and still finds its one danger', async () => {
  const side = (value, StorageType) => ({
    ...Object.fromEntries(Array.from({ length: 149 }, (_, at) => [`P${at}`, queue({ DelaySeconds: value })])),
    Db: database({ StorageType }),
  });

  const result = await between(side(1, 'gp2'), side(2, 'gp3'));

  expect(result.stepsNotFailed).toBeGreaterThan(0);
  expect(result.runs.length - 2 + result.stepsNotFailed).toBe(150);
  expect(endings(result)).toContain('update Db: UPDATE_ROLLBACK_COMPLETE');
  expect(result.verdict).toBe('rollback-fails');
});

test('the same input gives the same report', async () => {
  const run = () =>
    between(
      { Db: database(), Jobs: queue({ QueueName: 'a' }), Gate: gate() },
      { Jobs: queue({ QueueName: 'b' }), Later: gate() },
    );

  expect(await run()).toEqual(await run());
});

test('input that cannot be used is an error that names its file', async () => {
  const good = body({ It: queue() });

  expect(await rehearse({ before: good, after: good })).toMatchObject({ verdict: 'no-changes' });
  await expect(rehearse({ before: good, after: { body: '' } })).rejects.toThrow(/^after/);
  await expect(rehearse({ before: good, after: body({ It: parameter(ref('Nope')) }) })).rejects.toThrow(
    /^after.*Nope/,
  );
  await expect(
    rehearse({ before: good, after: body({ Child: nestedStack('missing.yaml') }) }),
  ).rejects.toThrow('missing.yaml: There is no such file.');
  await expect(rehearse({ before: body({ It: queue({ Colour: 'red' }) }), after: good })).rejects.toThrow(
    /^before: It cannot be deployed.*\nIt: .*Colour/,
  );
  await expect(rehearse({ before: good, after: good, parameters: { Typo: '1' } })).rejects.toThrow(
    'parameter Typo',
  );
});
