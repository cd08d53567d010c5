import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, onTestFinished, test } from 'vitest';
import { startFormwork, startTemporal } from '../../../scripts/cluster/services.ts';
import { gate, queue, template } from '../../support/templates.ts';
import { openConsole } from '../console/browser.ts';
import { button, confirm, link, node, showsStatus } from '../console/stage.ts';
import { clientOf } from './load.ts';
import { usePostgres } from './postgres.ts';

const postgres = usePostgres();

const bodyOf = (QueueName) => JSON.stringify(template({ Ready: gate(), Orders: queue({ QueueName }) }));

test("one server's console follows the work that is asked of another", async () => {
  const [database, temporal] = await Promise.all([postgres.newDatabase(), startTemporal()]);
  onTestFinished(() => temporal.service.stop('SIGKILL'));
  const start = async () => {
    const server = await startFormwork(['--database', database, '--temporal', temporal.address]);
    onTestFinished(() => server.service.stop('SIGKILL'));
    return server;
  };
  const [watched, other] = await Promise.all([start(), start()]);
  const cfn = clientOf(CloudFormation, other);
  const page = await openConsole({ url: watched.address });
  await page.getByText('Live', { exact: true }).waitFor();

  await cfn.createStack({ StackName: 'app', TemplateBody: bodyOf('old') });
  await link(page, 'app').click();
  await node(page, /^Ready.*in progress/).waitFor();
  await cfn.signalResource({
    StackName: 'app',
    LogicalResourceId: 'Ready',
    UniqueId: '1',
    Status: 'SUCCESS',
  });
  await showsStatus(page, 'Create complete');

  // Either server may have driven the stack. These two need no driver, so only the other server has written them.
  await cfn.updateTerminationProtection({ StackName: 'app', EnableTerminationProtection: true });
  await page.getByText('Protected', { exact: true }).waitFor();
  await link(page, 'Stacks').first().click();
  await link(page, 'app').waitFor();
  await cfn.createChangeSet({ StackName: 'app', ChangeSetName: 'rename', TemplateBody: bodyOf('new') });
  await link(page, 'A change awaits review').click();

  await button(page, 'Execute…').click();
  await confirm(page, 'Execute', 'app');
  await showsStatus(page, 'Update complete');
  const { StackResourceDetail } = await cfn.describeStackResource({
    StackName: 'app',
    LogicalResourceId: 'Orders',
  });
  expect(StackResourceDetail.PhysicalResourceId).toMatch(/\/new$/);
});
