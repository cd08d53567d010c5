import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../../scripts/chromium.ts';

export const HOME = '/_formwork/123456789012/us-east-1';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const LOOKS = [
  ['light', 'light', { width: 1280, height: 800 }],
  ['dark', 'dark', { width: 1280, height: 800 }],
  ['narrow', 'light', { width: 390, height: 800 }],
] as const;

let launched;
afterAll(async () => (await launched)?.close());

async function seriousFindings(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

/**
 * Opens the built console. The test fails if the page logs an error that `expectedErrors` does not match, or asks
 * anything of another host. Chromium logs every refused request as an error.
 */
export async function openConsole(server, address = '/stacks', { expectedErrors = [] } = {}) {
  launched ??= launchChromium();
  const context = await (await launched).newContext({ viewport: LOOKS[0][2], reducedMotion: 'reduce' });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => {
    if (
      !request
        .url()
        .replace(/^blob:/, '')
        .startsWith(server.url)
    )
      errors.push(`Asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)))).toEqual([]);
  });
  await page.goto(server.url + (address.startsWith('/_formwork') ? address : HOME + address));
  return page;
}

/**
 * Checks the view in both themes and at a narrow width: no serious accessibility finding, and nothing wider than
 * the window. Screenshots go to the folder in FORMWORK_SCREENSHOTS, if there is one.
 */
export async function inspect(page, name) {
  const folder = process.env.FORMWORK_SCREENSHOTS;
  if (folder) mkdirSync(folder, { recursive: true });
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  for (const [look, colorScheme, viewport] of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    if (folder) await page.screenshot({ path: join(folder, `${name}-${look}.png`), fullPage: true });
    expect.soft(await seriousFindings(page), `${name}, ${look}`).toEqual([]);
    const overflow = await page.evaluate('document.documentElement.scrollWidth - innerWidth');
    expect.soft(overflow, `${name}, ${look}: pixels beyond the window`).toBeLessThanOrEqual(0);
  }
  await page.setViewportSize(LOOKS[0][2]);
}
