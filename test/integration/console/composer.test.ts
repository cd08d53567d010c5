import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serve } from '../../support/server.ts';
import { inspect, openConsole } from './browser.ts';

const ORDERS = `# The orders service.
Parameters:
  TableName: { Type: String, Default: orders }
  Token: { Type: String, Default: none, NoEcho: true }

Resources:
  Table:  # Holds every order.
    Type: "AWS::DynamoDB::Table"
    Properties:
      TableName: !Ref TableName
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: id, AttributeType: S }
      KeySchema:
        - { AttributeName: id, KeyType: HASH }

  Topic:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: !Sub 'Changes to \${Table}'
`.replaceAll('\n', '\r\n');

const PATIENCE = { timeout: 30_000 };

function composerIn(page) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const verdict = page.getByRole('status', { name: 'Verdict' });
  return {
    button,
    verdict,
    editor: page.getByRole('textbox', { name: 'Template' }),
    card: (id) => page.locator(`.react-flow__node[data-id="${id}"]`),
    says: (words) => expect.poll(() => verdict.innerText(), PATIENCE).toBe(words),
    async add(query) {
      await button('Add a resource').click();
      await page.keyboard.type(query);
      await page.getByRole('dialog').getByRole('option').first().waitFor();
      await page.keyboard.press('Enter');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    },
    async enter(label, value) {
      await page.getByLabel(label, { exact: true }).fill(value);
      await page.keyboard.press('Enter');
    },
    async download() {
      const [file] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
      return readFileSync(await file.path(), 'utf8');
    },
  };
}

async function composeOrders() {
  const { server, cfn } = await serve();
  await cfn.createStack({ StackName: 'orders', TemplateBody: ORDERS });
  await cfn.describeStacks({ StackName: 'orders' });
  const page = await openConsole(server, '/composer/orders');
  const composer = composerIn(page);
  await composer.says('No changes');
  return { page, cfn, ...composer };
}

test('a deployed template is edited, survives a reload byte for byte, and goes on to its review', async () => {
  const { page, button, card, says, add, enter, download } = await composeOrders();

  await add('sqs queue');
  await enter('Logical id', 'Inbox');
  await page.getByRole('combobox', { name: 'Add a property' }).selectOption('DelaySeconds');
  await button('Add').click();
  await page.keyboard.type('5\n');

  await add('sns subscription');
  await says('2 problems');
  await enter('Protocol', 'sqs');
  await button('Connect').press('Enter');
  await page.getByLabel('Subscription depends on').selectOption('Topic');
  await page.getByRole('radio', { name: /^TopicArn/, checked: true }).press('Enter');
  await says('Safe');

  await card('Inbox').locator('.source').dragTo(card('Subscription').locator('.target'));
  await page.getByText('!GetAtt Inbox.Arn').waitFor();
  await inspect(page, 'composer-connect');
  await page.getByRole('dialog').getByRole('button', { name: 'Connect' }).click();
  await says('Safe');
  await inspect(page, 'composer');

  await page.reload();
  const added = `
  Inbox:
    Type: AWS::SQS::Queue
    Properties:
      DelaySeconds: 5

  Subscription:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: !Ref Topic
      Protocol: sqs
      Endpoint: !GetAtt Inbox.Arn
`;
  expect(await download()).toBe(ORDERS + added.replaceAll('\n', '\r\n'));
  await button('Go on to update').click();
  await button('Review changes').click();
  await page.waitForURL(/change-sets/);
  await page.getByRole('heading', { name: 'Subscription', exact: true }).waitFor();
});

test('the text and the diagram follow each other, and a mistake leaves the diagram standing', async () => {
  const { page, editor, button, card, says, download } = await composeOrders();

  await card('Table').getByRole('button').click();
  await expect.poll(() => page.locator('.cm-selected-resource').first().innerText()).toContain('Table:');
  await editor.getByText('DisplayName').click();
  await card('Topic').getByRole('button', { pressed: true }).waitFor();

  await page.keyboard.press('End');
  await page.keyboard.type(' oops');
  await page.getByRole('list', { name: 'Problems' }).getByText('Line 20').waitFor();
  expect(await card('Table').isVisible()).toBe(true);
  await inspect(page, 'composer-mistake');

  await button('Undo').click();
  await says('No changes');
  expect(await download()).toBe(ORDERS);
});

test('the verdict is withdrawn at once when the draft changes, and a late answer is dropped', async () => {
  const { page, verdict, says, editor } = await composeOrders();
  const held = [];
  await page.route('**/reviewDraft', (route) => held.push(route));
  await editor.press('Control+End');
  await page.keyboard.type('# harmless');
  expect(await verdict.innerText()).toBe('Planning');
  await expect.poll(() => held.at(-1)?.request().postData(), PATIENCE).toContain('# harmless');

  await page.getByRole('tab', { name: 'Parameters' }).click();
  await page.getByLabel('Token', { exact: true }).fill('hunter2');
  await page.getByLabel('TableName', { exact: true }).fill('renamed');
  await expect.poll(() => held.at(-1).request().postData(), PATIENCE).toContain('renamed');
  await held.pop().continue();
  await says('Destructive');
  for (const route of held) await Promise.all([page.waitForResponse('**/reviewDraft'), route.continue()]);

  await verdict.getByRole('button').click();
  await page.getByText('The data in Table will be lost.').waitFor();
  await inspect(page, 'composer-plan');
  expect(await verdict.innerText()).toBe('Destructive');
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('hunter2');
});

test('a new template starts empty and opens a file, and a refused edit keeps what was typed', async () => {
  const page = await openConsole((await serve()).server, '/composer');
  const { button, card, says, enter, download } = composerIn(page);
  await says('Nothing to plan');
  await inspect(page, 'composer-new');
  await button('Add a resource').click();
  await page
    .getByRole('option', { name: /Bucket$/ })
    .first()
    .waitFor();
  await inspect(page, 'composer-palette');
  await page.keyboard.press('Escape');

  const text = '\uFEFF{\n\t"Resources": {\n\t\t"Queue": { "Type": "AWS::SQS::Queue" }\n\t}\n}';
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'app.json', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await card('Queue').getByRole('button').click();
  await enter('Logical id', 'my-queue');
  await page.getByRole('alert').getByText('letters and digits').waitFor();
  expect(await page.getByLabel('Logical id').inputValue()).toBe('my-queue');
  await enter('Logical id', 'Inbox');

  await says('Safe');
  expect(await download()).toBe(text.replace('"Queue"', '"Inbox"'));
});
