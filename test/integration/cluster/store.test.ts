import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { migrateStore } from '../../../src/cli/cluster/migrate.ts';
import { startServer } from '../../../src/cli/server.ts';
import { revised } from '../../../src/model/row.ts';
import { LOOKUPS, put } from '../../../src/model/store.ts';
import { LeaseLost } from '../../../src/model/work.ts';
import { FORMAT_VERSION } from '../../../src/store/migrations.ts';
import { openLog, STORE_FILE } from '../../../src/store/open.ts';
import { PostgresStorage } from '../../../src/store/postgres/storage.ts';
import { SqliteStorage } from '../../../src/store/sqlite-storage.ts';
import { stack, testStorage } from '../../store/contract.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { serve } from '../../support/server.ts';
import { gate, parameter, template } from '../../support/templates.ts';
import { sql, usePostgres } from './postgres.ts';

const PATIENCE_MS = 60_000;
const postgres = usePostgres();

async function open(url?, isShared = true) {
  const storage = await PostgresStorage.open(url ?? (await postgres.newDatabase()), { isShared });
  onTestFinished(() => storage.close());
  return storage;
}

describe('the store in PostgreSQL', () => testStorage(() => open()));

describe('opening a database', () => {
  test('servers that start together make the tables once', async () => {
    const url = await postgres.newDatabase();

    const all = await Promise.all(Array.from({ length: 5 }, () => open(url)));

    expect(await sql(url, 'SELECT id, format FROM formwork')).toEqual([
      { id: all[4].session.storeId, format: FORMAT_VERSION },
    ]);
  });

  test('a server without Temporal has the store alone', async () => {
    const [alone, shared] = [await postgres.newDatabase(), await postgres.newDatabase()];
    await Promise.all([open(alone, false), open(shared, true)]);

    for (const attempt of [() => open(alone, false), () => open(alone, true), () => open(shared, false)])
      await expect(attempt()).rejects.toThrow('in use by another Formwork server');
  });

  test('a newer format is refused, and so is an upgrade under running servers', async () => {
    const url = await postgres.newDatabase();
    await open(url);

    await sql(url, `UPDATE formwork SET format = ${FORMAT_VERSION + 1}`);
    await expect(open(url)).rejects.toThrow('from a newer Formwork');
    await sql(url, `UPDATE formwork SET format = ${FORMAT_VERSION - 1}`);
    await expect(open(url)).rejects.toThrow('Stop them all');
  });

  test("another program's tables are left alone", async () => {
    const url = await postgres.newDatabase();
    await sql(url, 'CREATE TABLE events (mine TEXT)');

    await expect(open(url)).rejects.toThrow('Nothing in it was changed');

    expect(await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).toEqual([
      { tablename: 'events' },
    ]);
  });

  test('a refusal names the database, and never its password', async () => {
    const database = postgres.address.replace('@', ':hunter2@').replace(/\w+$/, 'missing');

    const { message } = await startServer({ port: 0, database }).catch((error) => error);

    expect(message).toMatch(/127.0.0.1:\d+\/missing cannot be used: database "missing" does not exist/);
    expect(message).not.toContain('hunter2');
  });
});

describe('servers that share a store', () => {
  test('one that has lost its lease can write neither rows nor resources', async () => {
    const url = await postgres.newDatabase();
    const [stalled, successor] = [await open(url), await open(url)];
    const [row, onLost] = [stack('app'), vi.fn()];
    const lease = await stalled.board.take('stack:app');
    const under = (work) => stalled.board.under(lease, onLost, work);
    await under(() => stalled.store.commit([put('stacks', row)]));

    await successor.board.remove(await successor.board.take('stack:app'), 0);
    await successor.board.take('stack:app');

    await expect(under(() => stalled.store.commit([put('stacks', revised(row, {}))]))).rejects.toThrow(
      LeaseLost,
    );
    await expect(
      under(() => stalled.cloudStore.commit([{ space: 's', key: 'k', value: 1 }])),
    ).rejects.toThrow(LeaseLost);
    expect(onLost).toHaveBeenCalled();
    expect(await successor.store.get('stacks', 'app')).toEqual(row);
    expect(await successor.cloudStore.get('s', 'k')).toBeUndefined();
  });

  test('work whose server died before it told anyone is found by another', async () => {
    const url = await postgres.newDatabase();
    const [doomed, other] = [await open(url), await open(url)];

    await doomed.store.commit([
      put('operations', { id: 'op', version: 1, stackId: 'app', phase: 'prepare' }),
    ]);

    await vi.waitFor(
      async () => expect(await other.board.overdue()).toMatchObject([{ workId: 'stack:app' }]),
      PATIENCE_MS,
    );
  });

  test("each hears of the other's commits", async () => {
    const url = await postgres.newDatabase();
    const [writer, watcher] = [await open(url), await open(url)];
    const heard = new Promise((resolve) => watcher.changeFeed().subscribe(resolve));

    await writer.store.commit([put('stacks', stack('app'))]);

    expect(await heard).toEqual({ stackIds: ['app'], tables: ['stacks'] });
  });
});

test('a lone server outlives a crash of PostgreSQL, and says to retry meanwhile', async () => {
  const { server, cfn, statusOf } = await serve({ memory: false, database: await postgres.newDatabase() });
  const TemplateBody = JSON.stringify(
    template({ Gate: gate(), Note: parameter('x', undefined, { DependsOn: 'Gate' }) }),
  );
  await cfn.createStack({ StackName: 'app', TemplateBody });
  expect(await statusOf()).toBe('CREATE_IN_PROGRESS');

  await postgres.service.stop('SIGQUIT');
  const refusal = await statusOf().catch((error) => error);
  expect(refusal).toMatchObject({ name: 'ServiceUnavailable', $metadata: { httpStatusCode: 503 } });
  expect(refusal.message).toMatch(/^PostgreSQL at .* is not available/);
  expect((await fetch(`${server.url}/_formwork/health`)).status).toBe(503);
  await postgres.service.start();

  await vi.waitFor(
    () =>
      cfn.signalResource({ StackName: 'app', LogicalResourceId: 'Gate', UniqueId: '1', Status: 'SUCCESS' }),
    PATIENCE_MS,
  );
  await vi.waitFor(async () => expect(await statusOf()).toBe('CREATE_COMPLETE'), PATIENCE_MS);
});

describe('formwork migrate', () => {
  function fixture(format) {
    const dataDir = temporaryFolder();
    const packed = readFileSync(new URL(`../../fixtures/stores/format-${format}.db.gz`, import.meta.url));
    writeFileSync(join(dataDir, STORE_FILE), gunzipSync(packed));
    return dataDir;
  }

  async function contentsOf({ store, cloudStore }) {
    const contents = {};
    for (const table of Object.keys(LOOKUPS).filter((name) => name !== 'events'))
      contents[table] = await store.find(table, {});
    for (const { id } of contents.stacks) contents[id] = await store.find('events', { stackId: id });
    for (const space of await cloudStore.spaces(''))
      contents[space] = await cloudStore.scan(space, { limit: 1000 });
    return contents;
  }

  test.each([1, FORMAT_VERSION])(
    'copies a store of format %i whole, and its work goes on',
    async (format) => {
      const [dataDir, database] = [fixture(format), await postgres.newDatabase()];

      await migrateStore({ dataDir, database });

      const [source, copy] = [
        new SqliteStorage(openLog(dataDir)),
        await PostgresStorage.open(database, { isShared: false }),
      ];
      expect(await contentsOf(copy)).toEqual(await contentsOf(source));
      await Promise.all([source.close(), copy.close()]);
      const { cfn, statusOf, client } = await serve({ memory: false, database });
      await vi.waitFor(async () => expect(await statusOf('moving')).toBe('UPDATE_COMPLETE'), PATIENCE_MS);
      expect((await client(SSM).getParameter({ Name: '/jobs' })).Parameter.Value).toBe('jobs-v2');
      // It updates a stack with a child, whose template is an object in the cloud.
      await cfn.updateStack({
        StackName: 'parent',
        UsePreviousTemplate: true,
        Tags: [{ Key: 'moved', Value: 'yes' }],
      });
      await vi.waitFor(async () => expect(await statusOf('parent')).toBe('UPDATE_COMPLETE'), PATIENCE_MS);
      expect((await client(S3).listObjectsV2({ Bucket: 'templates' })).KeyCount).toBe(1);
    },
  );

  test('refuses a database that holds a store, and a folder that is being served', async () => {
    const [dataDir, database] = [fixture(FORMAT_VERSION), await postgres.newDatabase()];
    await migrateStore({ dataDir, database });
    const before = await sql(database, 'SELECT * FROM cloudItems ORDER BY path');

    await expect(migrateStore({ dataDir, database })).rejects.toThrow('already holds a store');
    await serve({ dataDir });
    await expect(migrateStore({ dataDir, database })).rejects.toThrow('in use by another Formwork server');

    expect(await sql(database, 'SELECT * FROM cloudItems ORDER BY path')).toEqual(before);
  });
});
