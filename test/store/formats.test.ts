import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listOrphans } from '../../src/features/orphans/ledger.ts';
import { FORMAT_VERSION } from '../../src/store/migrations.ts';
import { openLog, openMemoryLog, STORE_FILE } from '../../src/store/open.ts';
import { temporaryFolder } from '../support/folder.ts';
import { CALLER, simulate } from '../support/simulate.ts';
import { ACCOUNTS, shop } from './estate-fixture.ts';

const FORMATS = Array.from({ length: FORMAT_VERSION }, (_, at) => at + 1);

/** If the file is missing, a migration has been added: run `npx tsx test/store/make-fixture.ts`. */
function openFixture(format) {
  const folder = temporaryFolder();
  const packed = readFileSync(new URL(`../fixtures/stores/format-${format}.db.gz`, import.meta.url));
  writeFileSync(join(folder, STORE_FILE), gunzipSync(packed));
  return openLog(folder);
}

describe.each(FORMATS)('a store of format %i', (format) => {
  test('opens with the tables of a new one, so no migration has been edited', () => {
    const schemaOf = (log) => {
      const schema = log.statement('SELECT name, sql FROM sqlite_schema ORDER BY name').all();
      log.close();
      return schema;
    };

    expect(schemaOf(openFixture(format))).toEqual(schemaOf(openMemoryLog()));
  });

  test('is carried on', async () => {
    // The fixture's ids were drawn from seed 1.
    const world = simulate({ seed: 2, pace: 100, log: openFixture(format) });
    onTestFinished(() => world.close());
    const statusOf = async (name) => (await world.describe(name)).StackStatus;
    expect(await statusOf('moving')).toBe('UPDATE_IN_PROGRESS');

    await world.restart();
    await world.advance(60_000);

    expect(await statusOf('moving')).toBe('UPDATE_COMPLETE');
    expect(await world.history('finished')).toContain('Archive DELETE_SKIPPED');
    expect(JSON.stringify(await listOrphans(world.backend, CALLER))).toContain('/archive');
    const pending = await world.api.DescribeChangeSet({ StackName: 'finished', ChangeSetName: 'pending' });
    expect((await world.execute(pending)).StackStatus).toBe('UPDATE_COMPLETE');
    expect(await world.inventory()).toMatchObject({
      '/child': { Value: expect.stringMatching(/:orders$/) },
      '/jobs': { Value: 'jobs-v2' },
      [(await world.physicalIds('finished')).Orders]: { DelaySeconds: 2 },
    });
    expect((await world.api.ListImports({ ExportName: 'orders-arn' })).Imports).toHaveLength(1);
    for (const StackName of ['parent', 'finished', 'moving'])
      expect((await world.destroy({ StackName })).StackStatus).toBe('DELETE_COMPLETE');
    expect(Object.keys(await world.inventory()).toSorted()).toEqual([
      expect.stringMatching(/\/archive$/),
      'templates',
    ]);
  });
});

test.each(FORMATS.slice(1))('an estate of format %i is carried on', async (format) => {
  const world = simulate({ seed: 2, pace: 100, log: openFixture(`${format}-estate`) });
  onTestFinished(() => world.close());
  const { api } = world;
  const set = { StackSetName: 'baseline' };
  expect((await api.ListStackSetOperations(set)).Summaries).toMatchObject([{ Status: 'RUNNING' }]);

  await world.restart();
  await world.advance(60_000);

  expect((await api.ListStackInstances(set)).Summaries).toMatchObject(
    ACCOUNTS.map((Account) => ({ Account, Status: 'CURRENT' })),
  );
  const statusAfter = async (next) => (await world.deploy(next, { StackName: 'shop' })).StackStatus;
  expect(await statusAfter(shop('orders', 3))).toBe('UPDATE_COMPLETE');
  expect(await statusAfter(shop('replaced', 3))).toBe('UPDATE_ROLLBACK_COMPLETE');
  const [{ StackRefactorId }] = (await api.ListStackRefactors({})).StackRefactorSummaries;
  await api.ExecuteStackRefactor({ StackRefactorId });
  await world.settle();
  expect(await world.physicalIds('renamed')).toEqual({ New: expect.stringMatching(/\/jobs$/) });
  expect((await api.ListResourceScans({})).ResourceScanSummaries).toMatchObject([{ Status: 'COMPLETE' }]);
  const { TemplateBody } = await api.GetGeneratedTemplate({ GeneratedTemplateName: 'found' });
  expect(TemplateBody).toContain('/by-hand');
});
