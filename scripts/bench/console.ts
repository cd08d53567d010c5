import { gzipSync } from 'node:zlib';
import type { Browser, CDPSession, Page } from 'playwright-core';
import { launchChromium } from '../chromium.ts';
import { concurrently, median, report, timed, type Ratio } from './measure.ts';
import { withFormwork, type Server } from './servers.ts';
import { wide } from './templates.ts';

const ROUNDS = 3;
const HOME = '/_formwork/123456789012/us-east-1';
const PATIENCE_MS = 60_000;

interface Estate {
  readonly stacks: number;
  /** Of its largest stack. */
  readonly resources: number;
}

const LARGE: Estate = { stacks: 2000, resources: 500 };
const SMALL: Estate = { stacks: 20, resources: 5 };

/** In milliseconds. */
interface Cost {
  readonly elapsed: number;
  /** The processor time of the page's main thread, which other work on the machine inflates far less. */
  readonly page: number;
}

type Step = readonly [what: string, act: () => Promise<unknown>, selectorOfResult: string];

async function busyMs(session: CDPSession): Promise<number> {
  const { metrics } = await session.send('Performance.getMetrics');
  return (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN) * 1000;
}

/** Waits for the end of the first frame that has an element. */
async function painted(page: Page, selector: string): Promise<void> {
  await page.evaluate(`new Promise((resolve, reject) => {
    const selector = ${JSON.stringify(selector)};
    const look = () => (document.querySelector(selector) ? setTimeout(resolve) : requestAnimationFrame(look));
    requestAnimationFrame(look);
    setTimeout(() => reject(new Error(selector + ' did not appear')), ${PATIENCE_MS});
  })`);
}

/** One reader's visit. The selectors are plain CSS, since finding by role would cost more than the page does. */
function visit(page: Page, { url, client }: Server, { stacks, resources }: Estate, round: number): Step[] {
  const click = (selector: string) => () => page.dispatchEvent(selector, 'click');
  const tab = (name: string): string => `.tabs a[href$="/${name}"]`;
  const lastStack = `a[href$="/stack-${stacks - 2}"]`;
  const propose = async (): Promise<void> => {
    await client.propose('largest', await client.sourceOf(wide(resources, round % 2 === 0 ? resources : 0)));
  };
  return [
    ['Load the list of stacks', () => page.goto(`${url}${HOME}/stacks`), 'tbody tr'],
    ['Search it', () => page.fill('[type=search]', `stack-${stacks - 2}`), `tr:only-child ${lastStack}`],
    ['Clear the search', () => page.fill('[type=search]', ''), 'tbody tr + tr'],
    ['Open the diagram', click('a[href$="/largest"]'), '.react-flow__edge'],
    ['Select a resource in it', click('.node-face'), '.resource-panel'],
    ['Be told of a change set', propose, `${tab('change-sets')} .count`],
    ['Open the resources', click(tab('resources')), '[aria-label=Resources] tbody tr'],
    ['Open the timeline', click(tab('timeline')), '.span'],
    ['Open the change sets', click(tab('change-sets')), '[aria-label="Change sets"] a'],
    ['Review edits to a fifth of the resources', click('[aria-label="Change sets"] a'), '.verdict'],
  ];
}

async function costsOfVisit(
  browser: Browser,
  server: Server,
  estate: Estate,
  round: number,
): Promise<Map<string, Cost>> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const costs = new Map<string, Cost>();
  // The page's count starts again when a document is loaded, which only the first step does.
  let pageBefore = 0;
  for (const [what, act, selector] of visit(page, server, estate, round)) {
    const elapsed = await timed(async () => {
      await act();
      await painted(page, selector);
    });
    const pageAfter = await busyMs(session);
    costs.set(what, { elapsed, page: pageAfter - pageBefore });
    pageBefore = pageAfter;
  }
  await page.close();
  await server.client.execute('largest');
  return costs;
}

async function firstPageBytes(browser: Browser, { url }: Server): Promise<number> {
  const page = await browser.newPage();
  const files = new Set<string>();
  page.on('request', (request) => request.method() === 'GET' && files.add(request.url()));
  await page.goto(`${url}/_formwork/`);
  await page.waitForSelector('tbody tr');
  await page.close();
  let bytes = 0;
  for (const file of files) bytes += gzipSync(await (await fetch(file)).arrayBuffer()).length;
  return bytes;
}

function visitsTo(browser: Browser, estate: Estate): Promise<Map<string, Cost>[]> {
  return withFormwork([], async (server) => {
    const { client } = server;
    await concurrently(estate.stacks - 1, (at) => client.create(`stack-${at}`, { TemplateBody: wide(5) }));
    await client.create('largest', await client.sourceOf(wide(estate.resources)));
    if (estate === LARGE)
      console.log(`\nThe console's first page: ${await firstPageBytes(browser, server)} bytes, gzipped`);
    const visits = [];
    for (let round = 0; round < ROUNDS; round++)
      visits.push(await costsOfVisit(browser, server, estate, round));
    return visits;
  });
}

export async function benchConsole(): Promise<void> {
  const browser = await launchChromium();
  try {
    const [large, small] = [await visitsTo(browser, LARGE), await visitsTo(browser, SMALL)];
    for (const figure of ['elapsed', 'page'] as const) {
      const typical = (visits: readonly Map<string, Cost>[], what: string): number =>
        median(visits.map((costs) => costs.get(what)?.[figure] ?? Number.NaN));
      const ratios = [...(large[0]?.keys() ?? [])].map((what): Ratio => ({
        what,
        ours: typical(large, what),
        yardstick: typical(small, what),
      }));
      report(`The console, ${figure} ms: 2,000 stacks and one of 500 resources, 20 and 5, ratio`, ratios);
    }
  } finally {
    await browser.close();
  }
}
