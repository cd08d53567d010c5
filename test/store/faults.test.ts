import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { SSM } from '@aws-sdk/client-ssm';
import { describe, expect, test, vi } from 'vitest';
import { backUp } from '../../src/cli/backup.ts';
import { StorageFailure } from '../../src/model/conflict.ts';
import { Log } from '../../src/store/log.ts';
import { openLog } from '../../src/store/open.ts';
import { SqliteCloudStore } from '../../src/store/sqlite-cloud-store.ts';
import { connect } from '../../src/store/sqlite-driver.ts';
import { temporaryFolder } from '../support/folder.ts';
import { keysFile, serve } from '../support/server.ts';
import { gate, parameter, template } from '../support/templates.ts';

const PATIENCE_MS = 30_000;
const SIGNAL = { StackName: 'app', LogicalResourceId: 'Gate', UniqueId: '1', Status: 'SUCCESS' };

const notes = (prefix, attributes?) =>
  Object.fromEntries(
    Array.from({ length: 20 }, (_, at) => [
      `${prefix}${at}`,
      parameter('x'.repeat(1000), undefined, attributes),
    ]),
  );

/** A server in the middle of an update, which adds twenty parameters more once its gate is signalled. */
async function midUpdate(options) {
  const site = await serve(options);
  const { cfn, statusOf } = site;
  await cfn.createStack({
    StackName: 'app',
    TemplateBody: JSON.stringify(template({ Old: parameter('old') })),
  });
  await statusOf();
  const resources = { ...notes('Early'), Gate: gate(), ...notes('Late', { DependsOn: 'Gate' }) };
  const TemplateBody = JSON.stringify(template(resources));
  await cfn.updateStack({ StackName: 'app', TemplateBody });
  expect(await statusOf()).toBe('UPDATE_IN_PROGRESS');
  return site;
}

async function expectUpdatedWithNothingLeaked({ cfn, client, statusOf }) {
  await vi.waitFor(async () => expect(await statusOf()).toBe('UPDATE_COMPLETE'), PATIENCE_MS);
  const TypeName = 'AWS::SSM::Parameter';
  const live = (await client(CloudControl).listResources({ TypeName, MaxResults: 100 })).ResourceDescriptions;
  const { StackResources } = await cfn.describeStackResources({ StackName: 'app' });
  const held = StackResources.filter(({ ResourceType }) => ResourceType === TypeName);
  expect(held).toHaveLength(40);
  expect(live.map((each) => each.Identifier).toSorted()).toEqual(
    held.map((each) => each.PhysicalResourceId).toSorted(),
  );
}

/** SQLite answers as it does on a full disk once its file may not grow. */
function limitPages(log, count) {
  log.statement(`PRAGMA max_page_count = ${count}`).get();
}

describe('a full disk', () => {
  test('in the middle of an update refuses new work, answers reads, and is recovered from', async () => {
    const watching = vi.spyOn(Log.prototype, 'onRecovery');
    const site = await midUpdate({ dataDir: temporaryFolder() });
    const { server, cfn, client, statusOf, logged } = site;
    const [storage] = watching.mock.contexts;
    const health = async () => (await fetch(`${server.url}/_formwork/health`)).status;
    const putParameter = () => client(SSM).putParameter({ Name: '/new', Type: 'String', Value: 'new' });

    // The disk fills once the signal is acknowledged, as the cloud makes what was waiting for it.
    const commit = SqliteCloudStore.prototype.commit;
    const filling = vi
      .spyOn(SqliteCloudStore.prototype, 'commit')
      .mockImplementation(async function (writes) {
        await acknowledged;
        limitPages(storage, 1);
        return commit.call(this, writes);
      });
    const acknowledged = cfn.signalResource(SIGNAL);
    await acknowledged;
    expect(await statusOf()).toBe('UPDATE_IN_PROGRESS');

    expect(await health()).toBe(503);
    await expect(putParameter()).rejects.toThrow(/disk is full.*Make room/);
    expect((await cfn.describeStackResources({ StackName: 'app' })).StackResources.length).toBeGreaterThan(
      20,
    );
    filling.mockRestore();
    limitPages(storage, 1_000_000);
    await vi.waitFor(async () => expect(await health()).toBe(200), PATIENCE_MS);
    await expectUpdatedWithNothingLeaked(site);
    await putParameter();
    expect(logged).toEqual([expect.stringContaining('disk is full'), 'The store can be written again.']);
  });

  test('lets no write follow one that was lost, however small', async () => {
    const log = openLog(temporaryFolder());
    const cloud = new SqliteCloudStore(log);
    const write = (key, value) => cloud.commit([{ space: 'space', key, value }]);
    limitPages(log, 1);

    await write('step', 'token');
    await expect(write('large', 'x'.repeat(1e6))).rejects.toThrow(StorageFailure);

    await expect(write('resource', 'rests on the step')).rejects.toThrow(StorageFailure);
    log.close();
  });
});

function contentsOf(folder) {
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name)).toString('base64')]);
}

describe('a damaged store is reported and left untouched', () => {
  const overwrite = (from, to) => (file) => writeFileSync(file, readFileSync(file).fill(0x55, from, to));
  const damages = {
    'its header': overwrite(0, 100),
    'pages in the middle': overwrite(8192, 16_384),
    'its end': (file) => truncateSync(file, statSync(file).size - 8192),
  };

  test.each(Object.keys(damages))('%s', async (part) => {
    const dataDir = temporaryFolder();
    await (await midUpdate({ dataDir })).server.close();
    damages[part](join(dataDir, 'formwork.db'));
    const before = contentsOf(dataDir);

    expect(() => openLog(dataDir)).toThrow(/is damaged.*left untouched.*formwork backup/s);
    expect(contentsOf(dataDir)).toEqual(before);
  });

  test('with the log that a crash left beside it', async () => {
    const [dataDir, crashed] = [temporaryFolder(), temporaryFolder()];
    await (await midUpdate({ dataDir })).server.close();
    const log = openLog(dataDir);
    await log.durably(() => new SqliteCloudStore(log).commit([{ space: 'space', key: 'key', value: 1 }]));
    cpSync(dataDir, crashed, { recursive: true });
    log.close();
    damages['pages in the middle'](join(crashed, 'formwork.db'));
    const before = contentsOf(crashed);

    expect(() => openLog(crashed)).toThrow('is damaged');
    expect(contentsOf(crashed)).toEqual(before);
    expect(before.map(([name]) => name)).toContain('formwork.db-wal');
  });

  test("and so is another program's database", () => {
    const dataDir = temporaryFolder();
    const connection = connect(join(dataDir, 'formwork.db'));
    connection.exec('CREATE TABLE recipes (name TEXT)');
    connection.close();

    expect(() => openLog(dataDir)).toThrow("another program's database");
  });
});

describe('a backup', () => {
  test.each(['running', 'stopped'])('of a %s server restores, and its update goes on', async (state) => {
    const [dataDir, copy] = [temporaryFolder(), join(temporaryFolder(), 'é copy')];
    const original = await midUpdate({ dataDir, accessKeys: keysFile() });
    if (state === 'stopped') await original.server.close();

    const file = await backUp(dataDir, copy);

    expect(statSync(file).mode & 0o077).toBe(0);
    const restored = await serve({ dataDir: copy });
    await restored.cfn.signalResource(SIGNAL);
    await expectUpdatedWithNothingLeaked(restored);
  });

  test('overwrites nothing, and needs a store to copy', async () => {
    const dataDir = temporaryFolder();
    await expect(backUp(dataDir, temporaryFolder())).rejects.toThrow('There is no store');
    await serve({ dataDir });

    await expect(backUp(dataDir, dataDir)).rejects.toThrow('already holds a store');
  });

  test('is refused to whoever cannot read the data folder', async () => {
    const [{ server }, elsewhere] = [await serve({ dataDir: temporaryFolder() }), temporaryFolder()];
    const body = JSON.stringify({ token: 'guess', file: join(elsewhere, 'copy.db') });

    expect((await fetch(`${server.url}/_formwork/backup`, { method: 'POST', body })).status).toBe(403);
    expect(readdirSync(elsewhere)).toEqual([]);
  });
});

test('a large store that is damaged opens for reading, and takes no write', async () => {
  const folder = temporaryFolder();
  const file = join(folder, 'formwork.db');
  const first = openLog(folder);
  const filler = { space: 's', key: 'filler', value: 1, bytes: new Uint8Array(34 * 2 ** 20) };
  await new SqliteCloudStore(first).commit([filler]);
  first.close();
  const damaged = readFileSync(file).fill(0xff, 20 * 2 ** 20, 21 * 2 ** 20);
  writeFileSync(file, damaged);

  const log = openLog(folder);
  const store = new SqliteCloudStore(log);

  expect(await store.get('s', 'filler')).toMatchObject({ value: 1 });
  await expect(store.commit([{ space: 's', key: 'new', value: 2 }])).rejects.toThrow('`formwork backup`');
  expect(log.failure).toBeInstanceOf(StorageFailure);
  log.close();
  const HEADER_BYTES = 100;
  expect(readFileSync(file).subarray(HEADER_BYTES).equals(damaged.subarray(HEADER_BYTES))).toBe(true);
});
