import { expect, test } from 'vitest';
import { bodyOf, parametersOf, simulate } from '../../support/simulate.ts';
import { parameter, ref, template } from '../../support/templates.ts';

const Transform = 'AWS::LanguageExtensions';
const ROLE = { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: {} } };

const forEachName = (body, NoEcho = false) =>
  template(
    { 'Fn::ForEach::Names': ['Name', ref('Names'), { 'Item${Name}': body }] },
    {
      Transform,
      Description: 'One for each name',
      Parameters: { Names: { Type: 'CommaDelimitedList', NoEcho } },
    },
  );
const flags = forEachName(parameter(ref('Name')));
const named = (Names) => ({ Parameters: parametersOf({ Names }) });

test('the processed template is what is deployed, also after a restart', async () => {
  const { api, deploy, restart, physicalIds, calls } = simulate();
  await deploy(flags, named('A,B'));
  await restart();
  calls.length = 0;

  await deploy(flags, named('B,C'));

  expect(calls.map(({ action, logicalId }) => `${action} ${logicalId}`)).toEqual([
    'create ItemC',
    'delete ItemA',
  ]);
  expect(Object.keys(await physicalIds())).toEqual(['ItemB', 'ItemC']);
  const stage = async (TemplateStage) =>
    (await api.GetTemplate({ StackName: 'app', TemplateStage })).TemplateBody;
  expect(await stage('Original')).toBe(bodyOf(flags));
  expect(JSON.parse(await stage('Processed')).Resources).toEqual({
    ItemB: parameter('B'),
    ItemC: parameter('C'),
  });
});

test('UsePreviousTemplate reuses the processed template, so a new value changes no loop', async () => {
  const { api, deploy, settle, physicalIds } = simulate();
  await deploy(flags, named('A'));

  await api.UpdateStack({ StackName: 'app', UsePreviousTemplate: true, ...named('A,B') });
  await settle();

  expect(Object.keys(await physicalIds())).toEqual(['ItemA']);
  expect((await api.GetTemplate({ StackName: 'app', TemplateStage: 'Original' })).TemplateBody).toBe(
    bodyOf(flags),
  );
});

test('only a direct call must acknowledge a transform', async () => {
  const { deploy, changeSet } = simulate();
  const input = { ...named('A'), Capabilities: [] };

  await expect(deploy(flags, input)).rejects.toThrow('Requires capabilities : [CAPABILITY_AUTO_EXPAND]');
  expect((await changeSet(flags, { ...input, ChangeSetType: 'CREATE' })).Status).toBe('CREATE_COMPLETE');
});

test('a mistake in the parameters or in the declaration is an error of the call', async () => {
  const { deploy } = simulate();

  await expect(deploy(flags)).rejects.toThrow('Parameters: [Names] must have values');
  await expect(deploy({ ...flags, Transform: { Name: ref('Names') } })).rejects.toThrow(
    'Key Name of transform definition must be a string.',
  );
});

test.each([
  [ROLE, 'Requires capabilities : [CAPABILITY_IAM]'],
  [parameter(ref('Absent')), 'Unresolved resource dependencies [Absent]'],
  [{ Type: 'AWS::No::Such' }, 'Unrecognized resource types: [AWS::No::Such]'],
  [parameter({ 'Fn::Length': 1 }), `Transform ${Transform} failed with: Fn::Length layout is incorrect`],
])('a change set fails on what is found in processing: %j', async (body, reason) => {
  const { api, changeSet } = simulate();

  const failed = await changeSet(forEachName(body), {
    ...named('A'),
    ChangeSetType: 'CREATE',
    Capabilities: [],
  });

  expect(failed).toMatchObject({
    Status: 'FAILED',
    StatusReason: expect.stringContaining(reason),
    Changes: [],
  });
  expect((await api.GetTemplate({ ChangeSetName: failed.ChangeSetId })).StagesAvailable).toEqual([
    'Original',
  ]);
});

test('an update whose transform fails is rolled back, with no resource touched and no secret told', async () => {
  const { deploy, events, calls, physicalIds } = simulate();
  await deploy(flags, named('A'));
  calls.length = 0;
  const lookUp = { 'Fn::FindInMap': ['Sizes', { 'Fn::Select': [0, ref('Names')] }, 'Disk'] };
  const secretive = { ...forEachName({}, true), Resources: { Size: parameter(lookUp) } };

  const stack = await deploy(secretive, named('hunter2'));

  expect(stack.StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(calls).toEqual([]);
  expect(Object.keys(await physicalIds())).toEqual(['ItemA']);
  expect(JSON.stringify(await events())).toContain('Unable to get mapping for Sizes::****::Disk');
  expect(JSON.stringify(await events())).not.toContain('hunter2');
});

test('a summary names the transforms without running them, and that of a stack has its real resources', async () => {
  const { api, deploy } = simulate();
  const written = { ...flags, Resources: { ...flags.Resources, Role: ROLE } };
  const common = {
    Description: 'One for each name',
    Parameters: [{ ParameterKey: 'Names' }],
    DeclaredTransforms: [Transform],
    Capabilities: ['CAPABILITY_IAM', 'CAPABILITY_AUTO_EXPAND'],
  };
  await deploy(written, named('A'));

  const ofText = await api.GetTemplateSummary({ TemplateBody: bodyOf(written) });

  expect(ofText).toMatchObject(common);
  expect(ofText.ResourceTypes).toBeUndefined();
  expect(await api.ValidateTemplate({ TemplateBody: bodyOf(written) })).toMatchObject(common);
  expect(await api.GetTemplateSummary({ StackName: 'app' })).toMatchObject({
    ...common,
    ResourceTypes: ['AWS::SSM::Parameter', 'AWS::IAM::Role'],
  });
});

test('the translator for SAM gets the values of parameters, but none that is NoEcho', async () => {
  const { api, backend, deploy } = simulate();
  const requests = [];
  backend.serverless.translate = async (_place, document, values) => {
    requests.push({ document, values });
    return { template: { ...document, Resources: { Made: parameter(ref('Password'), '/made') } } };
  };
  const Parameters = {
    Stage: { Type: 'String', Default: 'prod' },
    Password: { Type: 'String', NoEcho: true, Default: 'changeme' },
  };
  const sam = template(
    { Function: { Type: 'AWS::Serverless::Function', Properties: { Timeout: { 'Fn::Length': [1, 2] } } } },
    { Transform: [Transform, 'AWS::Serverless-2016-10-31'], Parameters },
  );

  const stack = await deploy(sam, { Parameters: parametersOf({ Password: 'hunter2' }) });

  expect(stack.StackStatus).toBe('CREATE_COMPLETE');
  expect(requests).toMatchObject([
    { values: { Stage: 'prod' }, document: { Resources: { Function: { Properties: { Timeout: 2 } } } } },
  ]);
  expect(JSON.stringify(requests)).not.toMatch(/hunter2|changeme/);
  expect(JSON.parse((await api.GetTemplate({ StackName: 'app' })).TemplateBody).Parameters).toEqual(
    Parameters,
  );
});
