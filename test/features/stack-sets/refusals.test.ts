import { expect, test } from 'vitest';
import { bodyOf, CALLER } from '../../support/simulate.ts';
import { A, FIRST, member, overriding, withSet } from '../../support/stack-sets.ts';
import { parameter, template } from '../../support/templates.ts';

const ONE = { Accounts: [A], Regions: [FIRST] };

test.each([
  ['CreateStackSet', { TemplateBody: bodyOf(member()) }, 'already exists'],
  ['CreateStackSet', { StackSetName: '1st', TemplateBody: bodyOf(member()) }, 'stackSetName'],
  [
    'CreateStackSet',
    { StackSetName: 'b', TemplateBody: bodyOf(template({ R: { Type: 'AWS::IAM::Role' } })) },
    'CAPABILITY_IAM',
  ],
  [
    'CreateStackSet',
    {
      StackSetName: 'b',
      TemplateBody: bodyOf(template({ P: parameter('x') }, { Parameters: { X: { Type: 'String' } } })),
    },
    'must have values',
  ],
  ['CreateStackInstances', { ...ONE, StackSetName: 'none' }, 'StackSet none not found'],
  ['CreateStackInstances', { Regions: [FIRST] }, 'at least one value'],
  ['CreateStackInstances', { ...ONE, Regions: ['mars'] }, 'Region mars is not supported'],
  ['CreateStackInstances', { ...ONE, ...overriding({ Other: 'x' }) }, '[Other] do not exist'],
  [
    'CreateStackInstances',
    { ...ONE, OperationPreferences: { MaxConcurrentCount: 1, MaxConcurrentPercentage: 1 } },
    'Exactly one of',
  ],
  [
    'CreateStackInstances',
    { Regions: [FIRST], DeploymentTargets: { OrganizationalUnitIds: ['r-ab12'] } },
    'only have accounts',
  ],
  ['UpdateStackInstances', ONE, 'not found in StackSet base'],
  ['DescribeStackSetOperation', { OperationId: 'none' }, 'Operation none not found'],
  ['ImportStacksToStackSet', { StackIds: ['arn:none'] }, 'not found'],
])('%s refuses bad input %#, and starts nothing', async (name, input, message) => {
  const set = withSet();
  await set.create();
  await expect(set.call(name, input)).rejects.toThrow(message);
  expect((await set.call('ListStackSetOperations')).Summaries).toEqual([]);
});

test('on an outside cloud, other accounts and named roles are refused', async () => {
  const set = withSet({ intercept: (parts) => ({ ...parts, cloud: { ...parts.cloud, embedded: false } }) });
  await expect(set.create({ ExecutionRoleName: 'narrow' })).rejects.toThrow("server's own credentials");
  await set.create();
  await expect(set.call('CreateStackInstances', ONE)).rejects.toThrow(`cannot reach [${A}]`);
  await set.run('CreateStackInstances', { Accounts: [CALLER.account], Regions: [FIRST] });
  expect(await set.settings()).toEqual({ [`${CALLER.account} ${FIRST}`]: 'hello' });
});
