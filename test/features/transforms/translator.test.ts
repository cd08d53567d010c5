import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { serverlessTranslator } from '../../../src/providers/serverless/translator.ts';
import { CALLER } from '../../support/simulate.ts';

const folder = mkdtempSync(join(tmpdir(), 'formwork-translator-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Stands in for Python, so that these tests need Node alone. The real one is in the integration tests. */
const STAND_IN = join(folder, 'python.cjs');
writeFileSync(
  STAND_IN,
  `#!${process.execPath}
  require('node:readline').createInterface(process.stdin).on('line', (line) => {
    const { template } = JSON.parse(line);
    if (template.exit) process.exit(template.exit);
    if (!template.hang) console.log(JSON.stringify({ template: { ...template, pid: process.pid, env: process.env } }));
  });`,
  { mode: 0o755 },
);

function start(options = {}) {
  const translator = serverlessTranslator({ python: STAND_IN, ...options });
  onTestFinished(() => translator.close());
  return {
    close: () => translator.close(),
    translate: (template) => translator.translate(CALLER, template, {}),
  };
}

test('one process answers every request in turn, sees no credentials, and ends on close', async () => {
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'a-test-value');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { translate, close } = start();

  const [first, second] = await Promise.all([translate({ n: 1 }), translate({ n: 2 })]);
  await close();

  expect(first.template.n).toBe(1);
  expect(second.template).toMatchObject({ n: 2, pid: first.template.pid });
  expect(first.template.env).not.toHaveProperty('AWS_SECRET_ACCESS_KEY');
  expect(() => process.kill(first.template.pid, 0)).toThrow('ESRCH');
  expect(await translate({})).toEqual({ error: 'The server is stopping.' });
});

test('a process that dies fails one request, and the next gets a new one', async () => {
  const { translate } = start();

  const [crashed, next] = await Promise.all([translate({ exit: 1 }), translate({ n: 1 })]);

  expect(crashed.error).toContain('ended unexpectedly (status 1)');
  expect(next.template.n).toBe(1);
});

test('a translation that does not end is given up', async () => {
  expect((await start({ timeLimitMs: 50 }).translate({ hang: true })).error).toContain(
    'more than 0.05 seconds',
  );
});

test('without Python or without the package, the error gives the install command', async () => {
  const advice = /pip install aws-sam-translator==.*FORMWORK_PYTHON/;

  expect((await start({ python: join(folder, 'absent') }).translate({})).error).toMatch(advice);
  expect((await start().translate({ exit: 3 })).error).toMatch(advice);
});
