import { expect, test } from 'vitest';
import { A, B, FIRST, overriding, SECOND, withSet } from '../../support/stack-sets.ts';

const DAY = 24 * 3_600_000;

test('an operation tells its progress, as a whole and in each region', async () => {
  const { create, run, putSetting } = withSet();
  await create();
  await putSetting(B, FIRST, 'taken');

  const { StatusDetails, RegionalStatusDetails } = await run('CreateStackInstances', {
    Accounts: [A, B],
    Regions: [FIRST, SECOND],
  });

  expect(StatusDetails).toMatchObject({ TotalAccountsCount: 2, TotalStackInstancesCount: 4 });
  expect(StatusDetails.Stages.StackInstancesDeployment).toMatchObject({
    Status: 'PARTIAL_SUCCESS',
    SucceededStackInstancesCount: 1,
    FailedStackInstancesCount: 1,
    CancelledStackInstancesCount: 2,
    PercentageCompleted: 100,
  });
  expect(RegionalStatusDetails[SECOND].Stages.RegionalStackInstancesDeployment).toMatchObject({
    Status: 'FAILED',
    TotalStackInstancesCount: 2,
  });
});

test('an operation that finds nothing to do says so, and an empty set is not called in sync', async () => {
  const { create, run, call } = withSet();
  await create();

  const removal = await run('DeleteStackInstances', { Accounts: [A], Regions: [FIRST], RetainStacks: false });
  await run('DetectStackSetDrift');

  expect(removal).toMatchObject({
    Status: 'SUCCEEDED',
    StatusReason: expect.stringContaining('nothing to do'),
  });
  const { StackSet } = await call('DescribeStackSet');
  expect(StackSet.StackSetDriftDetectionDetails.DriftStatus).toBe('NOT_CHECKED');
});

test('operations are forgotten after 90 days, but for the last hundred', async () => {
  const { create, run, operation, world, settings } = withSet();
  const stored = (table) => world.backend.store.count(table, {});
  await create();
  const first = await run('CreateStackInstances', { Accounts: [A], Regions: [FIRST] });
  for (let made = 0; made < 102; made++) await run('UpdateStackSet', { UsePreviousTemplate: true });
  expect(await stored('setOperations')).toBe(103);

  await world.advance(91 * DAY);
  await run('UpdateStackInstances', { Accounts: [A], Regions: [FIRST], ...overriding({ Text: 'still' }) });

  const tables = ['setOperations', 'setSelections', 'setTasks', 'setDefinitions'];
  expect(await Promise.all(tables.map(stored))).toEqual([100, 100, 100, 99]);
  await expect(operation(first.OperationId)).rejects.toThrow('not found');
  expect(Object.values(await settings())).toEqual(['still']);
});
