import { expect, test } from 'vitest';
import { serve } from '../../support/server.ts';
import { HOME, inspect, openConsole } from './browser.ts';

test('an address that names no view says so, and the console connects all the same', async () => {
  const { server } = await serve();
  const page = await openConsole(server, '/nowhere');

  await page.getByRole('heading', { name: 'There is nothing at this address' }).waitFor();
  await page.getByText('Live', { exact: true }).waitFor();
  await inspect(page, 'not-found');
  await page.getByRole('link', { name: 'Go to the stacks' }).click();

  expect(page.url()).toBe(`${server.url}${HOME}/stacks`);
});
