import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openLog } from '../../src/store/open.ts';
import { temporaryFolder } from '../support/folder.ts';
import { WRITER } from '../support/server.ts';
import { bodyOf, simulate } from '../support/simulate.ts';
import { accounts, expectOneOwnerEach, FIRST, member, SECOND } from '../support/stack-sets.ts';
import { queue } from '../support/templates.ts';
import { serveProcess } from './support/serve-process.ts';

const PATIENCE = { timeout: 120_000, interval: 10 };

async function start(folder, pace) {
  const { endpoint, end } = await serveProcess(['--data-dir', folder, '--pace', String(pace)]);
  const cfn = new CloudFormation({ endpoint, region: 'us-east-1', credentials: { ...WRITER } });
  return { cfn, end };
}

test('a stack set operation that is killed finishes, and every resource has one owner', async () => {
  const folder = temporaryFolder();
  const address = { StackSetName: 'base', OperationId: 'deploy' };
  const first = await start(folder, 200);
  await first.cfn.createStackSet({
    StackSetName: 'base',
    TemplateBody: bodyOf(member({ Unnamed: queue() })),
  });
  const OperationPreferences = { MaxConcurrentCount: 3, FailureToleranceCount: 2 };
  await first.cfn.createStackInstances({
    ...address,
    Accounts: accounts(45),
    Regions: [FIRST, SECOND],
    OperationPreferences,
  });
  await vi.waitFor(async () => {
    const { Summaries } = await first.cfn.listStackSetOperationResults(address);
    expect(new Set(Summaries.map(({ Status }) => Status))).toEqual(
      new Set(['SUCCEEDED', 'RUNNING', 'PENDING']),
    );
  }, PATIENCE);
  await first.end('SIGKILL');

  const second = await start(folder, 0);
  await vi.waitFor(async () => {
    const { StackSetOperation } = await second.cfn.describeStackSetOperation(address);
    expect(StackSetOperation).toMatchObject({
      Status: 'SUCCEEDED',
      StatusDetails: { FailedStackInstancesCount: 0 },
    });
  }, PATIENCE);
  await second.end('SIGTERM');

  const world = simulate({ log: openLog(folder) });
  onTestFinished(() => world.close());
  const inventory = await world.cloud.inventory();
  expect(inventory).toHaveLength(180);
  await expectOneOwnerEach(world.store, inventory);
});
