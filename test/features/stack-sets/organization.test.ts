import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readOrganizationFile } from '../../../src/cli/server/organization-file.ts';
import { followOrganization } from '../../../src/features/stack-sets/auto-deployment.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { bodyOf, CALLER } from '../../support/simulate.ts';
import { A, B, C, FIRST, overriding, withSet } from '../../support/stack-sets.ts';
import { parameter, template } from '../../support/templates.ts';

const [ROOT, PROD, EUROPE, TEST] = ['r-ab12', 'ou-ab12-prod0001', 'ou-ab12-europe01', 'ou-ab12-test0001'];
const MANAGED = { PermissionModel: 'SERVICE_MANAGED', AutoDeployment: { Enabled: true } };

function read(text) {
  const file = join(temporaryFolder(), 'organization.yaml');
  writeFileSync(file, bodyOf(text));
  return readOrganizationFile(file);
}

function described({ prod = [A], europe = [B], others = [C], ...settings } = {}) {
  const units = [
    { id: PROD, accounts: prod, units: [{ id: EUROPE, accounts: europe }] },
    { id: TEST, accounts: others },
  ];
  return read({
    managementAccount: CALLER.account,
    trustedAccess: true,
    root: { id: ROOT, accounts: [CALLER.account], units },
    ...settings,
  });
}

async function inOrganization(layout = {}, options = {}) {
  let organization;
  const set = withSet({ ...options, intercept: (parts) => ({ ...parts, organization }) });
  const restartWith = async (changed) => {
    organization = described(changed);
    await set.world.restart();
    await followOrganization(set.world.backend, organization);
    await set.world.settle();
  };
  await restartWith(layout);
  const holders = async () =>
    Object.keys(await set.settings())
      .map((place) => place.split(' ')[0])
      .toSorted();
  return { ...set, restartWith, holders };
}

const targeting = (units, others = {}) => ({
  Regions: [FIRST],
  DeploymentTargets: { OrganizationalUnitIds: units, ...others },
});

test.each([
  [targeting([ROOT]), [A, B, C]],
  [targeting([PROD]), [A, B]],
  [targeting([PROD], { Accounts: [B, C], AccountFilterType: 'INTERSECTION' }), [B]],
  [targeting([PROD], { Accounts: [B], AccountFilterType: 'DIFFERENCE' }), [A]],
  [targeting([EUROPE], { Accounts: [C], AccountFilterType: 'NONE' }), [B]],
])('units and filters choose the accounts, never the management account: %j', async (request, expected) => {
  const set = await inOrganization();
  await set.create(MANAGED);
  await set.run('CreateStackInstances', request);
  expect(await set.holders()).toEqual(expected);
});

test('UNION removes a unit and an account together, but creates nothing', async () => {
  const set = await inOrganization();
  await set.create(MANAGED);
  const union = targeting([EUROPE], { Accounts: [C], AccountFilterType: 'UNION' });
  await expect(set.call('CreateStackInstances', union)).rejects.toThrow('UNION is not supported');
  await expect(set.call('CreateStackInstances', targeting(['ou-ab12-mistyped']))).rejects.toThrow(
    'not in the file',
  );
  await set.run('CreateStackInstances', targeting([PROD, TEST]));
  await set.run('DeleteStackInstances', { ...union, RetainStacks: false });
  expect(await set.holders()).toEqual([A]);
});

test('trusted access must be on, and a delegated administrator works in the management account', async () => {
  const set = await inOrganization({ trustedAccess: false, delegatedAdministrators: [C] });
  await expect(set.create(MANAGED)).rejects.toThrow('You must enable organizations access');
  await expect(set.call('ActivateOrganizationsAccess', {}, { ...CALLER, account: C })).rejects.toThrow(
    'management account',
  );
  await set.call('ActivateOrganizationsAccess');
  await set.create({ StackSetName: 'private' });

  const delegated = (name, input, account = C) =>
    set.call(name, { CallAs: 'DELEGATED_ADMIN', ...input }, { ...CALLER, account });
  expect(await delegated('DescribeOrganizationsAccess', {})).toEqual({ Status: 'ENABLED' });
  await delegated('CreateStackSet', { ...MANAGED, TemplateBody: bodyOf(template({ P: parameter('x') })) });
  expect((await set.call('DescribeStackSet')).StackSet.StackSetARN).toContain(
    `:${CALLER.account}:stackset/base:`,
  );
  expect((await delegated('ListStackSets', {})).Summaries.map(({ StackSetName }) => StackSetName)).toEqual([
    'base',
  ]);
  await expect(delegated('DescribeStackSet', { StackSetName: 'private' })).rejects.toThrow('not found');
  await expect(delegated('ListStackSets', {}, A)).rejects.toThrow('not a delegated administrator');
});

test('a suspended account is skipped, and is no failure', async () => {
  const set = await inOrganization({ suspendedAccounts: [A] });
  await set.create(MANAGED);
  expect((await set.run('CreateStackInstances', targeting([PROD]))).Status).toBe('SUCCEEDED');
  expect(Object.values(await set.instances((each) => each.StackInstanceStatus.DetailedStatus))).toEqual([
    'SKIPPED_SUSPENDED_ACCOUNT',
    'SUCCEEDED',
  ]);
});

test.each([
  [{ Enabled: true }, { [B]: 'own', [C]: 'hello' }, [B, C]],
  [{ Enabled: true, RetainStacksOnAccountRemoval: true }, { [A]: 'own', [B]: 'own', [C]: 'hello' }, [B, C]],
  [{ Enabled: false }, { [A]: 'own', [B]: 'own' }, [A, B]],
])('accounts that move between starts are followed as %j says', async (AutoDeployment, values, instances) => {
  const set = await inOrganization();
  await set.create({ ...MANAGED, AutoDeployment });
  await set.run('CreateStackInstances', { ...targeting([PROD]), ...overriding({ Text: 'own' }) });
  expect((await set.call('ListStackSetAutoDeploymentTargets')).Summaries).toEqual([
    { OrganizationalUnitId: PROD, Regions: [FIRST] },
  ]);

  await set.restartWith({ prod: [B], europe: [C], others: [A] });
  expect(await set.settings()).toEqual(
    Object.fromEntries(Object.entries(values).map(([account, text]) => [`${account} ${FIRST}`, text])),
  );
  expect(Object.values(await set.instances(({ Account }) => Account))).toEqual(instances);
});

test('automatic deployment follows DependsOn, which may not go round', async () => {
  const set = await inOrganization({}, { pace: 100 });
  const reader = template({ Copy: parameter('{{resolve:ssm:/setting}}', '/copy') });
  await set.create({ ...MANAGED, StackSetName: 'reader', TemplateBody: bodyOf(reader) });
  await set.create(MANAGED);
  const dependOn = async (StackSetName, other) => {
    const DependsOn = [(await set.call('DescribeStackSet', { StackSetName: other })).StackSet.StackSetARN];
    await set.call('UpdateStackSet', {
      StackSetName,
      UsePreviousTemplate: true,
      AutoDeployment: { Enabled: true, DependsOn },
    });
    await set.world.settle();
  };
  await dependOn('reader', 'base');
  await expect(dependOn('base', 'reader')).rejects.toThrow('leads back');
  for (const StackSetName of ['base', 'reader']) {
    await set.call('CreateStackInstances', { StackSetName, ...targeting([EUROPE]) });
    await set.world.settle();
  }

  await set.restartWith({ europe: [B, C], others: [] });
  expect(Object.values(await set.instances(undefined, { StackSetName: 'reader' }))).toEqual([
    'CURRENT',
    'CURRENT',
  ]);
});

test('an account id keeps its leading zeros, with or without quotes', () => {
  const { managementAccount, accounts } = read(
    'managementAccount: 012345670123\nroot: {id: r-ab12, accounts: [111111111111]}',
  );
  expect([managementAccount, accounts[0].id]).toEqual(['012345670123', '111111111111']);
});

test.each([
  [{ managementAccount: '1' }, 'managementAccount must be an account id'],
  [{ managementAccount: A }, 'root must be an object'],
  [{ managementAccount: A, root: { id: ROOT, acounts: [] } }, 'unknown key "acounts"'],
  [
    { managementAccount: A, root: { id: ROOT, units: [{ id: 'prod' }] } },
    'root.units[0].id must have the form',
  ],
  [
    { managementAccount: A, root: { id: ROOT, accounts: [B], units: [{ id: PROD, accounts: [B] }] } },
    'appears twice',
  ],
  [{ managementAccount: A, delegatedAdministrators: [B], root: { id: ROOT } }, 'not under root'],
  ['root: [', 'not well-formed'],
])('a bad description says what is wrong: %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each(['UpdateStackInstances', 'DeleteStackInstances'])('%s refuses a mistyped unit', async (name) => {
  const { create, run, call } = await inOrganization();
  await create(MANAGED);
  await run('CreateStackInstances', targeting([PROD]));

  await expect(call(name, targeting(['ou-ab12-prod0002']))).rejects.toThrow('[ou-ab12-prod0002] are not in');
});

test('without an organisation, instances for a unit are refused', async () => {
  const { create, call } = withSet();
  await call('ActivateOrganizationsAccess');
  await create(MANAGED);

  await expect(call('CreateStackInstances', targeting([PROD]))).rejects.toThrow('--organization');
  expect((await call('ListStackSetOperations')).Summaries).toEqual([]);
});

test.each(['ExecutionRoleTemplateBody', 'ExecutionRoleTemplateUrl', 'StackSetOutputBucket'])(
  '%s is refused, unless the default role is asked for',
  async (member) => {
    const { create, run } = await inOrganization();
    const update = { UsePreviousTemplate: true, [member]: 'custom' };

    await expect(create({ ...MANAGED, [member]: 'custom' })).rejects.toThrow(`${member} is not supported`);
    await create(MANAGED);
    await expect(run('UpdateStackSet', update)).rejects.toThrow(`${member} is not supported`);
    expect((await run('UpdateStackSet', { ...update, UseAdminExecutionRole: true })).Status).toBe(
      'SUCCEEDED',
    );
  },
);
