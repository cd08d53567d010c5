import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { migrateStore } from '../../../src/cli/cluster/migrate.ts';
import { startServer } from '../../../src/cli/server/start.ts';
import { revised } from '../../../src/model/row.ts';
import { LOOKUPS, put } from '../../../src/model/store.ts';
import { LeaseLost } from '../../../src/model/work.ts';
import { WorkShift } from '../../../src/runtime/cluster/shift.ts';
import { halt } from '../../../src/runtime/halt.ts';
import { systemClock } from '../../../src/runtime/system.ts';
import { FORMAT_VERSION } from '../../../src/store/migrations.ts';
import { openLog, STORE_FILE } from '../../../src/store/open.ts';
import { migrate } from '../../../src/store/postgres/migrate.ts';
import { PostgresStorage } from '../../../src/store/postgres/storage.ts';
import { SqliteStorage } from '../../../src/store/sqlite-storage.ts';
import { stack, testStorage } from '../../store/contract.ts';
import { temporaryFolder } from '../../support/folder.ts';
import { serve } from '../../support/server.ts';
import { gate, parameter, template } from '../../support/templates.ts';
import { sql, usePostgres } from './postgres.ts';
import { wireTo } from './wire.ts';

const PATIENCE_MS = 60_000;
const postgres = usePostgres();

async function open(url?, isShared = true) {
  const storage = await PostgresStorage.open(url ?? (await postgres.newDatabase()), { isShared });
  onTestFinished(() => storage.close());
  return storage;
}

function untilWaiting(url, count) {
  const waiting = () => sql(url, 'SELECT FROM pg_locks WHERE NOT granted');
  return vi.waitFor(async () => expect(await waiting()).toHaveLength(count), PATIENCE_MS);
}

describe('the store in PostgreSQL', () => testStorage(() => open()));

test('an object that is read in several pieces is kept whole, beside small ones', async () => {
  const { cloudStore } = await open();
  const objects = {
    small: Buffer.from('ab'),
    large: Buffer.alloc(2 ** 23 + 5, 'eleven long'),
    last: Buffer.from('c'),
  };

  await cloudStore.commit(
    Object.entries(objects).map(([key, bytes]) => ({ space: 's', key, value: 1, bytes })),
  );

  for (const [key, bytes] of Object.entries(objects))
    expect(bytes.equals(await cloudStore.bytes('s', key))).toBe(true);
});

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

  test.each(['/', '?', '#'])('a password with a bare %s is not taken for an address', async (mark) => {
    const database = `postgres://127.0.0.1:${new URL(postgres.address).port}${mark}hunter2@127.0.0.1/app`;

    await expect(startServer({ port: 0, database })).rejects.toThrow(
      /^--database must be a URL(?!.*hunter2)/,
    );
  });

  test('a server that stalls in its turn does not shut the others out', async () => {
    const url = await postgres.newDatabase();
    const stalled = await (await open(url)).database.connect();
    await new Promise((resolve) => void migrate(stalled, '', () => new Promise(resolve)));

    expect((await open(url)).failure()).toBeUndefined();
  });
});

describe('servers that share a store', () => {
  test("a driver's commit that waits for a row holds up a new lease, but not a summons", async () => {
    const url = await postgres.newDatabase();
    const [driver, other] = [await open(url), await open(url)];
    const row = stack('app');
    await other.store.commit([put('stacks', row)]);
    const lease = await driver.board.take('stack:app');
    const request = await other.database.connect();
    onTestFinished(() => request.end());
    await request.query('BEGIN; SELECT FROM stacks FOR UPDATE');
    const committing = driver.board.under(lease, vi.fn(), () =>
      driver.store.commit([put('stacks', revised(row, {}))]),
    );
    await untilWaiting(url, 1);

    await other.board.summon(['stack:app']);
    const taking = other.board.take('stack:app');
    await untilWaiting(url, 2);

    await request.query('COMMIT');
    await committing;
    expect((await taking).epoch).toBeGreaterThan(lease.epoch);
  });

  test('a commit that is the victim of a deadlock is made again', async () => {
    const url = await postgres.newDatabase();
    const { store, database } = await open(url);
    const [job, row] = [{ id: 'job', version: 1 }, stack('app')];
    await store.commit([put('jobs', job), put('stacks', row)]);
    const rival = await database.connect();
    onTestFinished(() => rival.end());
    await sql(url, `ALTER DATABASE ${url.split('/').at(-1)} SET deadlock_timeout = '5s'`);
    const victim = await open(url);
    await rival.query("SET deadlock_timeout = '1h'; BEGIN; SELECT FROM stacks FOR UPDATE");
    const committing = victim.store.commit([put('jobs', revised(job, {})), put('stacks', revised(row, {}))]);
    await untilWaiting(url, 1);

    await rival.query('SELECT FROM jobs FOR UPDATE; COMMIT');

    await committing;
    expect(await store.get('stacks', 'app')).toMatchObject({ version: 2 });
  });

  test('a notice summons its job in the same batch', async () => {
    const { store, board } = await open();

    await store.commit([put('notices', { id: 'notice', version: 1, jobId: 'publisher' })]);

    expect(await board.isAwaitingAnswer('job:publisher')).toBe(true);
  });

  test('what a stalled driver takes for a bug is not written to the stack', async () => {
    const url = await postgres.newDatabase();
    const [{ board, store }, successor] = [await open(url), await open(url)];
    await store.commit([put('stacks', stack('app'))]);
    const drive = () => successor.board.take('stack:app').then(() => Promise.reject(new Error('torn')));
    const shift = new WorkShift(board, systemClock, () => ({ drive, stop: vi.fn(), reload: vi.fn() }));

    await shift.work(await board.take('stack:app'), (bug) => halt({ store, onFault: vi.fn() }, 'app', bug));

    expect(await store.get('stacks', 'app')).toEqual(stack('app'));
  });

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

test('a server whose database goes silent says to retry, recovers, and can be stopped meanwhile', async () => {
  const wire = await wireTo(await postgres.newDatabase());
  const { server, cfn } = await serve({ memory: false, database: wire.url });
  await Promise.all([cfn.listStacks({}), cfn.listStacks({})]);

  wire.cut();
  await expect(cfn.listStacks({})).rejects.toThrow(/is not available: Connection terminated/);
  wire.mend();
  await vi.waitFor(() => cfn.listStacks({}), PATIENCE_MS);
  wire.cut();

  await server.close();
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
      for (const item of await cloudStore.scan(space, { limit: 1000 }))
        contents[`${space} ${item.key}`] = [item, Buffer.from(await cloudStore.bytes(space, item.key))];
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

  test('copies an estate whole', async () => {
    const [dataDir, database] = [fixture(`${FORMAT_VERSION}-estate`), await postgres.newDatabase()];

    await migrateStore({ dataDir, database });

    const source = new SqliteStorage(openLog(dataDir));
    const copy = await PostgresStorage.open(database, { isShared: false });
    onTestFinished(() => Promise.all([source.close(), copy.close()]));
    const contents = await contentsOf(source);
    expect(contents.setTasks).not.toEqual([]);
    expect(await contentsOf(copy)).toEqual(contents);
  });

  test('knows every table that holds anything', () => {
    const log = openLog(fixture(FORMAT_VERSION));
    onTestFinished(() => log.close());

    const tables = log.statement("SELECT name FROM sqlite_schema WHERE type = 'table'").all();

    expect(new Set(tables.map(({ name }) => name))).toEqual(
      new Set([...Object.keys(LOOKUPS), 'cloudItems', 'probes']),
    );
  });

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
