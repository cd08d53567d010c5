import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { S3 } from '@aws-sdk/client-s3';
import { expect, test } from 'vitest';
import { gate, nestedStack, parameter, queue, template } from '../../support/templates.ts';
import { inspect, openConsole } from './browser.ts';
import { button, confirm, link, node, openTab, showsStatus, stage } from './stage.ts';

test('a rollback leads with its root cause, from inside a nested stack', async () => {
  const { server, cfn, create, update, upload } = await stage({ pace: 100 });
  const Orders = (VisibilityTimeout) => queue({ VisibilityTimeout });
  await create(template({ Orders: Orders(30) }));
  const page = await openConsole(server, '/stacks/app');
  const Workers = { ...nestedStack(await upload('child', template({ Boot: gate() }))), DependsOn: 'Orders' };
  await update(template({ Orders: Orders(60), Workers }), 'UPDATE_IN_PROGRESS');
  await node(page, 'Resources of Workers').click();
  await node(page, /^Boot.*in progress/).waitFor();

  const { StackName } = (await cfn.describeStacks({})).Stacks.find(({ ParentId }) => ParentId);
  await cfn.signalResource({ StackName, LogicalResourceId: 'Boot', UniqueId: 'i-1', Status: 'FAILURE' });

  await showsStatus(page, 'Update rollback complete');
  expect(await page.getByRole('alert').textContent()).toMatch(/^Root cause: Workers\/Boot.*i-1/);
  await openTab(page, 'Timeline');
  await page.getByRole('region', { name: 'Timeline' }).getByText('Rollback', { exact: true }).waitFor();
  await inspect(page, 'rollback');
});

test('an update is cancelled, and its stuck rollback continued', async () => {
  const { server, client, create, update, physicalId, statusOf } = await stage();
  await create(template({ Orders: queue({ VisibilityTimeout: 30 }) }));
  const Ready = gate(undefined, { DependsOn: 'Orders' });
  await update(template({ Orders: queue({ VisibilityTimeout: 60 }), Ready }), 'UPDATE_IN_PROGRESS');
  const page = await openConsole(server, '/stacks/app');
  await node(page, /^Ready.*in progress/).waitFor();
  await client(CloudControl).deleteResource({
    TypeName: 'AWS::SQS::Queue',
    Identifier: await physicalId('Orders'),
  });

  await button(page, 'Cancel update').click();
  await confirm(page, 'Cancel update');
  await showsStatus(page, 'Update rollback failed');
  expect(await page.getByRole('alert').textContent()).toMatch(/The update was cancelled.*Orders/);
  await inspect(page, 'rollback-failed');
  await button(page, 'Continue rollback').click();
  await page.getByRole('checkbox', { name: 'Orders' }).check();
  await inspect(page, 'continue-rollback');
  await confirm(page, 'Continue rollback');

  await showsStatus(page, 'Update rollback complete');
  expect(await statusOf()).toBe('UPDATE_ROLLBACK_COMPLETE');
});

test('an orphan whose delete failed is retried until it goes', async () => {
  const { server, client, create, update } = await stage();
  const [s3, object] = [client(S3), { Bucket: 'receipts', Key: 'one' }];
  const Receipts = { Type: 'AWS::S3::Bucket', Properties: { BucketName: 'receipts' } };
  await create(
    template({ Receipts, Archive: queue({}, { DeletionPolicy: 'Retain' }), Stays: parameter('x') }),
  );
  await s3.putObject({ ...object, Body: 'paid' });
  const page = await openConsole(server, '/stacks');
  await link(page, 'Orphans').click();
  await page.getByText('Nothing has been left behind').waitFor();
  await update(template({ Stays: parameter('x') }));

  await button(page, 'Retry delete Receipts').waitFor();
  await inspect(page, 'orphans');
  await button(page, 'Retry delete Receipts').click();
  await confirm(page, 'Retry delete');
  await page.getByRole('alert').getByText('not empty').waitFor();
  await s3.deleteObject(object);
  await confirm(page, 'Retry delete');

  await button(page, 'Retry delete Receipts').waitFor({ state: 'detached' });
  expect((await s3.listBuckets({})).Buckets).toEqual([]);
  expect(await button(page, 'Delete Archive').count()).toBe(1);
});
