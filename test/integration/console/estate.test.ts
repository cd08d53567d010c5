import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { expect, test } from 'vitest';
import { shell } from '../../cli/shell.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { database, queue, template } from '../../support/templates.ts';
import { inspect, openConsole } from './browser.ts';
import { button, confirm, link, showsStatus, stage } from './stage.ts';

test('a refactor is reviewed and executed, and one that cannot be says why', async () => {
  const { server, cfn, create, physicalId } = await stage();
  const [Orders, Archive] = [queue({ QueueName: 'orders' }), queue({ QueueName: 'archive' })];
  await create(template({ Orders, Archive }), { Tags: [{ Key: 'team', Value: 'shop' }] });
  const archive = await physicalId('Archive');
  const page = await openConsole(server, '/refactors');
  await page.getByText('Nothing has been refactored here').waitFor();
  const propose = (Description, stacks) =>
    cfn.createStackRefactor({
      Description,
      EnableStackCreation: true,
      StackDefinitions: Object.entries(stacks).map(([StackName, resources]) => ({
        StackName,
        TemplateBody: JSON.stringify(template(resources)),
      })),
    });
  await propose('Drop the archive', { app: { Orders } });
  await propose('Split off the archive', { app: { Orders }, data: { Archive } });
  await link(page, 'Split off the archive').waitFor();
  expect(await page.getByRole('row', { name: 'Drop the archive' }).textContent()).toMatch(/Failed.*Archive/);
  await inspect(page, 'refactors');

  await link(page, 'Split off the archive').click();
  const move = page.getByRole('table', { name: 'Moves' }).getByRole('row').last();
  expect(await move.textContent()).toMatch(
    /app \/ Archive.*data \/ Archive.*A new stack.*Loses the tag team/,
  );
  await inspect(page, 'refactor');
  await button(page, 'Execute').click();
  await page.getByText('1 resource moved').waitFor();
  await link(page, 'data').click();

  await showsStatus(page, 'Create complete');
  expect(await physicalId('Archive', 'data')).toBe(archive);
});

test('resources that belong to no stack are found, written as a template and imported', async () => {
  const { server, client, create, physicalId } = await stage();
  await create(template({ Orders: queue({ QueueName: 'orders' }) }));
  const byHand = (TypeName, state) =>
    client(CloudControl).createResource({ TypeName, DesiredState: JSON.stringify(state) });
  const { ProgressEvent } = await byHand('AWS::SQS::Queue', { QueueName: 'invoices' });
  await byHand('AWS::SecretsManager::Secret', { Name: 'invoices-key', SecretString: 'hunter2' });
  await byHand('AWS::SQS::Queue', { QueueName: 'scratch' });
  const page = await openConsole(server, '/adopt');

  await button(page, 'Scan this region').click();
  await page.getByRole('checkbox', { name: /scratch/ }).waitFor();
  expect(await page.getByRole('checkbox', { name: /orders/ }).count()).toBe(0);
  await page.getByRole('searchbox').fill('invoices');
  await button(page, 'Choose all').click();
  await page.getByRole('searchbox').fill('');
  await inspect(page, 'scan');
  await button(page, 'Write a template…').click();
  await page.getByLabel('Template name').fill('billing');
  await confirm(page, 'Write');

  await page.getByRole('region', { name: 'Template' }).getByText('QueueName: invoices').waitFor();
  expect(await page.getByRole('main').textContent()).not.toMatch(/scratch|hunter2/);
  expect(await page.getByRole('row', { name: 'invoices-key' }).textContent()).toContain('SecretString');
  await inspect(page, 'generated');
  await button(page, 'Import…').click();
  await button(page, 'Review changes').click();
  await page.getByRole('heading', { name: 'Import into billing' }).waitFor();
  await button(page, 'Execute').click();
  await showsStatus(page, 'Import complete');
  expect(await physicalId('InvoicesQueue', 'billing')).toBe(ProgressEvent.Identifier);

  await link(page, 'Adopt').click();
  await page.getByRole('table', { name: 'Scans' }).waitFor();
  await inspect(page, 'adopt');
  await link(page, 'billing').click();
  await button(page, 'Discard').click();
  await confirm(page, 'Discard');
  await page.getByRole('table', { name: 'Scans' }).waitFor();
  expect(await link(page, 'billing').count()).toBe(0);
});

test('a commit that Git sync holds is flagged on the first page, and approved by its review', async () => {
  const { url, formwork } = await shell();
  const [folder, state] = [temporaryFolder(), temporaryFolder()];
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args) =>
    execFileSync('git', ['-C', folder, ...settings.flatMap((each) => ['-c', each]), ...args]);
  const options = ['--branch', 'main', '--deployment-file', 'deploy.yaml', '--stack', 'app', '--once'];
  const sync = async () => (await formwork('sync', folder, ...options, '--state-dir', state)).status;
  const commit = (Db) => {
    writeFileSync(join(folder, 'app.json'), JSON.stringify(template({ Db })));
    git('add', '--all');
    git('commit', '--message', 'An edit');
  };
  git('init', '--initial-branch=main');
  writeFileSync(join(folder, 'deploy.yaml'), 'template-file-path: app.json');
  commit(database());
  expect(await sync()).toBe(0);
  const page = await openConsole({ url });
  commit(database({ StorageEncrypted: true }));
  expect(await sync()).toBe(2);

  await link(page, 'A commit is held').waitFor();
  await inspect(page, 'stacks-held');
  await link(page, 'app').click();
  await page.getByText(`Git sync holds commit ${String(git('rev-parse', 'HEAD')).slice(0, 12)}`).waitFor();
  await inspect(page, 'stack-held');
  await link(page, 'Review the commit').click();
  await page.getByText('Executing this change set approves it').waitFor();
  await inspect(page, 'review-held');
  await button(page, 'Execute…').click();
  await confirm(page, 'Execute', 'app');
  await showsStatus(page, 'Update complete');

  expect(await page.getByText('Git sync holds').count()).toBe(0);
  expect(await sync()).toBe(0);
});

test("the schedule's findings arrive unasked, and each change of status is kept", async () => {
  const { server, cfn, create, editByHand } = await stage({ driftEvery: '1s' });
  await create(template({ Orders: queue({ VisibilityTimeout: 30 }) }));
  const page = await openConsole(server);
  const row = page.getByRole('row', { name: 'app' });
  await row.getByText('In sync').waitFor();

  await editByHand('AWS::SQS::Queue', 'Orders', '/VisibilityTimeout', 900);
  await row.getByText('Drifted').waitFor();
  await page.goto(`${page.url()}/app/drift`);

  const history = page.getByRole('table', { name: 'Changes of drift status' });
  await history.waitFor();
  expect(await history.locator('.badge').allTextContents()).toEqual(['Drifted', 'In sync']);
  await page.getByText('The server checks every 1 s').waitFor();
  await inspect(page, 'drift-history');
  expect((await cfn.describeStacks({})).Stacks[0].DriftInformation.StackDriftStatus).toBe('DRIFTED');
});
