import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gate, getAtt, nestedStack, parameter, queue, ref, template } from '../../support/templates.ts';
import { HOME, inspect, openConsole } from './browser.ts';
import { button, confirm, link, node, openTab, showsStatus, stage } from './stage.ts';

const REFUSED = { expectedErrors: [/status of 400/] };
const file = (name, buffer) => ({ name, mimeType: 'text/plain', buffer });

test('a newcomer creates a stack from a file, protects it and deletes it', async () => {
  const { server, cfn, reaches } = await stage();
  const page = await openConsole(server, '/_formwork/', REFUSED);
  await page.getByRole('heading', { name: 'Deploy your first stack' }).waitFor();
  expect(await page.getByRole('region', { name: 'Commands' }).textContent()).toContain(server.url);
  await inspect(page, 'empty');

  await link(page, 'Create stack').click();
  const text = readFileSync('examples/order-queue.yaml', 'utf8').replaceAll('\n', '\r\n');
  await page
    .getByLabel('Template file')
    .setInputFiles(file('orders.yaml', Buffer.from(`\uFEFF${text}`, 'utf16le')));
  await page.getByLabel('Stage').selectOption('production');
  expect(await page.getByLabel('Stack name').inputValue()).toBe('orders');
  await page.getByLabel('Stack name').fill('no_underscores');
  await button(page, 'Review changes').click();
  await page.getByRole('alert').getByText('no_underscores').waitFor();
  expect(await page.getByLabel('Stage').inputValue()).toBe('production');
  await inspect(page, 'create');

  await page.getByLabel('Stack name').fill('orders');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Safe' }).waitFor();
  await button(page, 'Details of Orders').click();
  await inspect(page, 'review-safe');
  await button(page, 'Execute').click();
  await showsStatus(page, 'Create complete');
  await node(page, /FailedOrdersAlarm.*Create complete/).waitFor();
  for (const [tab, words] of [
    ['Resources', 'AWS::CloudWatch::Alarm'],
    ['Outputs', 'QueueUrl'],
    ['Parameters', 'production'],
    ['Change sets', 'No change set is waiting'],
    ['Template', 'deadLetterTargetArn'],
  ]) {
    await openTab(page, tab);
    await page.getByRole('main').getByText(words).last().waitFor();
    await inspect(page, `stack-${tab.toLowerCase().replace(' ', '-')}`);
  }

  await button(page, 'Protect').click();
  await confirm(page, 'Protect');
  await page.getByText('Protected', { exact: true }).waitFor();
  await button(page, 'Delete').click();
  await page.getByRole('dialog').getByText('Data is lost').first().waitFor();
  await confirm(page, 'Delete stack', 'orders');
  await page.getByRole('alert').getByText('TerminationProtection is enabled').waitFor();
  expect(await page.getByLabel('to confirm').inputValue()).toBe('orders');
  await inspect(page, 'delete');
  await cfn.updateTerminationProtection({ StackName: 'orders', EnableTerminationProtection: false });
  await reaches('CREATE_COMPLETE', 'orders');
  await confirm(page, 'Delete stack');
  await showsStatus(page, 'Delete complete');
});

test('a deployment by another client is watched as it goes, into its nested stack', async () => {
  const { server, cfn, create, upload, physicalId } = await stage({ pace: 150 });
  const page = await openConsole(server);
  await page.getByText('Live', { exact: true }).waitFor();
  const child = await upload('child', template({ Jobs: queue(), JobsUrl: parameter(ref('Jobs')) }));
  const resources = {
    Network: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: '10.0.0.0/16' } },
    Subnet: { Type: 'AWS::EC2::Subnet', Properties: { VpcId: ref('Network'), CidrBlock: '10.0.1.0/24' } },
    Workers: { ...nestedStack(child), DependsOn: 'Network' },
    Alerts: { Type: 'AWS::SNS::Topic' },
    Ready: gate(undefined, { DependsOn: ['Workers', 'Subnet'] }),
    Address: parameter(getAtt('Network.CidrBlock'), undefined, { DependsOn: 'Ready' }),
  };
  const Description = '<img src=x onerror=alert(1)> stays text';
  await create(template(resources, { Description }), {}, 'CREATE_IN_PROGRESS');

  await page.getByText(Description).waitFor();
  await link(page, 'app').click();
  await node(page, /^Ready.*Create in progress/).waitFor();
  await node(page, /^Address.*Waiting/).waitFor();
  await node(page, 'Resources of Workers').press('Enter');
  await node(page, /^JobsUrl.*Create complete/).waitFor();
  await inspect(page, 'stack-diagram');
  await node(page, /^JobsUrl/).press('Enter');
  await page.getByRole('region', { name: 'Properties' }).getByText('https://sqs').waitFor();
  expect(page.url()).toContain('resource=Workers%2FJobsUrl');
  await inspect(page, 'stack-resource');
  await button(page, 'Close the details').press('Enter');
  expect(await page.locator(':focus').textContent()).toMatch(/^JobsUrl/);

  await cfn.signalResource({
    StackName: 'app',
    LogicalResourceId: 'Ready',
    UniqueId: '1',
    Status: 'SUCCESS',
  });
  await showsStatus(page, 'Create complete');
  await openTab(page, 'Timeline');
  const chart = page.getByRole('region', { name: 'Timeline' });
  await chart.waitFor();
  await inspect(page, 'stack-timeline');
  await chart.getByRole('button', { name: 'Critical path' }).click();
  await page.reload();
  await chart.waitFor();
  const path = await chart.locator('.span-name').allTextContents();
  expect(path.map((text) => text.split(' ')[0])).toEqual(['Network', 'Workers', 'Ready', 'Address']);

  await link(page, 'Stacks').first().click();
  await link(page, (await physicalId('Workers')).split('/')[1]).waitFor();
  await inspect(page, 'stacks');
  await page.getByLabel('Search stacks').pressSequentially('workers');
  await link(page, 'app').waitFor({ state: 'detached' });
  expect(page.url()).toBe(`${server.url}${HOME}/stacks?q=workers`);
});

test('an update keeps a secret that is not typed again, and uploads a template too large to send', async () => {
  const { server, cfn, create } = await stage();
  const Parameters = { Token: { Type: 'String', NoEcho: true }, Size: { Type: 'Number', MaxValue: 9 } };
  const given = [
    { ParameterKey: 'Token', ParameterValue: 'hunter2' },
    { ParameterKey: 'Size', ParameterValue: '1' },
  ];
  const resources = { Secret: parameter(ref('Token')), Sized: parameter(ref('Size')) };
  await create(template(resources, { Parameters }), { Parameters: given });
  const page = await openConsole(server, '/stacks/app/update');

  await page.getByPlaceholder('Keeps its value').waitFor();
  await button(page, 'Review changes').click();
  await page.getByRole('alert').getByText("didn't contain changes").waitFor();
  await inspect(page, 'update');
  await page.getByLabel('Size').fill('2');
  const large = JSON.stringify(template(resources, { Parameters, Metadata: { Pad: 'x'.repeat(60_000) } }));
  await page.getByLabel('Template file').setInputFiles(file('large.json', Buffer.from(large)));
  await expect.poll(() => page.getByLabel('Template text').inputValue()).toBe(large);
  await button(page, 'Review changes').click();
  await page.getByRole('article', { name: 'Sized' }).waitFor();
  expect(await page.getByRole('article').count()).toBe(1);
  await button(page, 'Execute').click();
  await showsStatus(page, 'Update complete');

  expect((await cfn.getTemplate({ StackName: 'app' })).TemplateBody).toBe(large);
  expect((await cfn.listChangeSets({ StackName: 'app' })).Summaries).toEqual([]);
});
