import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nestedStack, queue, template } from '../../support/templates.ts';
import { inspect, openConsole } from './browser.ts';
import { button, link, openTab, showsStatus, stage } from './stage.ts';

const example = (name) => readFileSync(`examples/${name}.yaml`, 'utf8');

test("a destructive change set leads with its verdict, and needs the stack's name typed", async () => {
  const { server, create, propose, physicalId } = await stage();
  const StackName = 'payments';
  await create(example('payments-database'), { StackName });
  const before = await physicalId('PaymentsDb', StackName);
  const page = await openConsole(server, '/stacks/payments/change-sets');
  await propose(example('payments-encrypted'), { StackName, ChangeSetName: 'encrypt' });
  await link(page, 'encrypt').waitFor();
  await inspect(page, 'change-sets');
  await link(page, 'encrypt').click();

  await page.getByRole('heading', { name: 'Destructive' }).waitFor();
  const card = page.getByRole('article').first();
  expect(await card.textContent()).toMatch(
    /Replace.*PaymentsDb.*survives only as a snapshot.*forces replacement/,
  );
  expect(await card.getByRole('row').last().textContent()).toBe('StorageEncryptedfalsetrue');
  await button(page, 'Details of DbHost').click();
  await page.getByText('because PaymentsDb is replaced').waitFor();
  await inspect(page, 'review');

  await button(page, 'Execute…').click();
  await page.keyboard.type('payment');
  await page.keyboard.press('Enter');
  expect(await button(page, 'Execute').isDisabled()).toBe(true);
  await inspect(page, 'review-confirm');
  expect(await physicalId('PaymentsDb', StackName)).toBe(before);
  await page.keyboard.type('s');
  await page.keyboard.press('Enter');
  await showsStatus(page, 'Update complete');
  expect(await physicalId('PaymentsDb', StackName)).not.toBe(before);

  await page.goBack();
  await link(page, 'See what happened').waitFor();
  await inspect(page, 'review-executed');
});

test('a policy that is written in the console answers the next review', async () => {
  const { server, cfn, create, propose } = await stage();
  await create(example('payments-database'));
  await propose(example('payments-encrypted'));
  const page = await openConsole(server, '/stacks/app/policy', { expectedErrors: [/status of 400/] });

  await button(page, 'Write a policy').click();
  const suggested = await page.getByLabel('Stack policy').inputValue();
  await page.getByLabel('Stack policy').fill('{"Statement": 1}');
  await button(page, 'Save policy').click();
  await page
    .getByRole('alert')
    .getByText(/Invalid stack policy\s+Every statement must be an object/)
    .waitFor();
  await inspect(page, 'policy-editing');
  await page.getByLabel('Stack policy').fill(suggested);
  await button(page, 'Save policy').click();
  await button(page, 'Edit policy').waitFor();
  await inspect(page, 'policy');

  await openTab(page, 'Change sets');
  await link(page, 'edit').click();
  await page.getByRole('heading', { name: 'Will fail' }).waitFor();
  await page.getByText('stands in the way of PaymentsDb').waitFor();
  await inspect(page, 'review-denied');
  await button(page, 'Discard').click();
  await page.getByText('No change set is waiting').waitFor();
  expect((await cfn.listChangeSets({ StackName: 'app' })).Summaries).toEqual([]);
});

test('drift is shown as expected beside actual, and repaired', async () => {
  const { server, create, editByHand } = await stage();
  await create(template({ Orders: queue({ VisibilityTimeout: 30 }), Receipts: queue() }));
  await editByHand('AWS::SQS::Queue', 'Orders', '/VisibilityTimeout', 900);
  const page = await openConsole(server, '/stacks/app/drift');

  await button(page, 'Check for drift').click();
  const row = page.getByRole('table', { name: 'Drift of Orders' }).getByRole('row').last();
  await row.waitFor();
  expect(await row.getByRole('cell').allTextContents()).toEqual(['30', '900']);
  await button(page, 'Review a repair').waitFor();
  await inspect(page, 'drift');
  await button(page, 'Review a repair').click();
  await button(page, 'Details of Orders').click();
  await page.getByText('VisibilityTimeout has drifted').waitFor();
  await inspect(page, 'review-repair');
  await button(page, 'Execute').click();
  await showsStatus(page, 'Update complete');

  await openTab(page, 'Drift');
  await button(page, 'Check for drift').click();
  await page.getByText('2 resources in sync').waitFor();
});

test('a review that has become untrue since it was opened is shown again, and not executed', async () => {
  const { server, create, propose, upload, statusOf } = await stage();
  const child = (properties) =>
    upload('child', template({ Jobs: queue({ QueueName: 'jobs', ...properties }) }));
  const parent = template({ Data: nestedStack(await child({})) });
  await create(parent);
  await child({ DelaySeconds: 1 });
  await propose(parent);
  const page = await openConsole(server, '/stacks/app/change-sets');
  await page.getByText('Live', { exact: true }).waitFor();
  await link(page, 'edit').click();
  await page.getByRole('heading', { name: 'Safe' }).waitFor();

  await child({ QueueName: 'renamed' });
  await button(page, 'Execute').click();

  await page.getByRole('alert').getByText('nothing was executed').waitFor();
  await page.getByText('The data in Data/Jobs will be lost.').waitFor();
  await button(page, 'Execute…').waitFor();
  expect(await statusOf()).toBe('CREATE_COMPLETE');
});
