import { gzipSync } from 'node:zlib';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../support/folder.ts';
import { keysFile, READER, WRITER } from '../../support/server.ts';
import { queue, template } from '../../support/templates.ts';
import { HOME, inspect, openConsole } from './browser.ts';
import { button, link, node, showsStatus, stage } from './stage.ts';

const ONE_QUEUE = template({ Orders: queue() });

async function signIn(page, { accessKeyId, secretAccessKey }) {
  await page.getByLabel('Access key ID').fill(accessKeyId);
  await page.getByLabel('Secret access key').fill(secretAccessKey);
  await page.keyboard.press('Enter');
}

async function switchTo(page, account, region) {
  await page.getByTitle('Switch account or region').click();
  await page.getByLabel('Account', { exact: true }).fill(account);
  await page.getByLabel('Region', { exact: true }).fill(region);
  await button(page, 'Switch').click();
}

test('the first page is under 250 kB, gzipped', async () => {
  const { server, create } = await stage();
  await create(ONE_QUEUE);
  const page = await openConsole(server, '/_formwork/');
  await link(page, 'app').waitFor();

  const loaded = await page.evaluate('performance.getEntriesByType("resource").map(({ name }) => name)');
  const files = [page.url(), ...new Set(loaded.filter((url) => !url.includes('/console/')))];
  const sizes = await Promise.all(
    files.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  );

  expect(files.filter((url) => url.endsWith('.js'))).not.toEqual([]);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});

test('an address that names no view says so', async () => {
  const { server } = await stage();
  const page = await openConsole(server, '/nowhere');

  await page.getByRole('heading', { name: 'There is nothing at this address' }).waitFor();
  await inspect(page, 'not-found');
  await link(page, 'Go to the stacks').click();

  expect(page.url()).toBe(`${server.url}${HOME}/stacks`);
});

test('each account and region has its own stacks', async () => {
  const { server, client } = await stage();
  const elsewhere = client(
    CloudFormation,
    { ...WRITER, accessKeyId: '222222222222' },
    { region: 'eu-west-1' },
  );
  await elsewhere.createStack({ StackName: 'abroad', TemplateBody: JSON.stringify(ONE_QUEUE) });
  const page = await openConsole(server);

  await page.getByRole('link', { name: '222222222222 · eu-west-1' }).click();
  await link(page, 'abroad').waitFor();
  await page.getByTitle('Switch account or region').click();
  await inspect(page, 'switch');
  await page.keyboard.press('Escape');
  await switchTo(page, '222222222222', 'us-west-2');

  await page.getByText('There is none in us-west-2 of account 222222222222').waitFor();
  expect(page.url()).toBe(`${server.url}/_formwork/222222222222/us-west-2/stacks`);
});

test('what happened while the connection was lost is shown once it is back', async () => {
  const dataDir = temporaryFolder();
  const first = await stage({ dataDir });
  await first.create(ONE_QUEUE);
  const page = await openConsole(first.server, '/stacks/app', {
    expectedErrors: [/net::ERR_/, /status of 503/],
  });
  await node(page, /^Orders/).waitFor();

  await first.server.close();
  await page.getByText('Reconnecting').waitFor();
  const unseen = await stage({ dataDir });
  await unseen.update(template({ Orders: queue({ DelaySeconds: 1 }) }));
  await unseen.server.close();
  await stage({ dataDir, port: Number(new URL(first.server.url).port) });

  await showsStatus(page, 'Update complete');
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a diagram whose script is lost with the connection spares the page, and is drawn once that is back', async () => {
  const dataDir = temporaryFolder();
  const first = await stage({ dataDir });
  await first.create(ONE_QUEUE);
  const page = await openConsole(first.server, '/stacks/app/outputs', {
    expectedErrors: [/net::ERR_/, /status of 503/, /could not be laid out/],
  });
  await page.context().route(/layout\.worker/, (route) => route.abort());

  await link(page, 'Diagram').click();
  await page.getByText('The diagram could not be shown').waitFor();
  await showsStatus(page, 'Create complete');
  await page.context().unrouteAll();
  await first.server.close();
  await stage({ dataDir, port: Number(new URL(first.server.url).port) });

  await node(page, /^Orders/).waitFor();
  await expect.poll(() => page.getByRole('alert').count()).toBe(0);
});

test('with access keys it asks for one, never sends its secret, and offers a read key no action', async () => {
  const { server, create } = await stage({ accessKeys: keysFile() });
  await create(ONE_QUEUE);
  const page = await openConsole(server, '/stacks/app', { expectedErrors: [/status of 403/] });
  const sent = [];
  page.on('request', (request) => sent.push(request.url(), request.postData(), request.headers()));
  // As on plain HTTP off loopback.
  await page.evaluate('Object.defineProperty(crypto, "subtle", { value: undefined })');

  await signIn(page, { ...READER, secretAccessKey: 'wrong' });
  await page.getByRole('alert').getByText('signature').waitFor();
  await inspect(page, 'sign-in');
  await signIn(page, READER);
  await showsStatus(page, 'Create complete');
  expect(await button(page, 'Delete').count()).toBe(0);
  await inspect(page, 'read-only');

  await page.getByRole('button', { name: 'Sign out' }).click();
  await signIn(page, WRITER);
  await button(page, 'Delete').waitFor();
  await page.reload();
  await switchTo(page, '222222222222', 'eu-west-1');
  await page.getByText('There is none in eu-west-1 of account 222222222222').waitFor();
  await page.getByText('Live', { exact: true }).waitFor();

  expect(JSON.stringify(sent)).toContain('Credential=WRITERKEY');
  expect(JSON.stringify(sent)).not.toMatch(/(?:writer|reader)(?:\/|%2F)secret/);
});
