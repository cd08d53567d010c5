import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StorageFailure } from '../../src/model/conflict.ts';
import { put } from '../../src/model/store.ts';
import { FORMAT_VERSION } from '../../src/store/migrations.ts';
import { openLog, openMemoryLog } from '../../src/store/open.ts';
import { connect } from '../../src/store/sqlite-driver.ts';
import { SqliteStorage } from '../../src/store/sqlite-storage.ts';
import { SqliteStore } from '../../src/store/sqlite-store.ts';
import { temporaryFolder } from '../support/folder.ts';
import { stack, testStorage } from './contract.ts';

testStorage(() => new SqliteStorage(openMemoryLog()));

test('work whose writes were lost with their group is not acknowledged', async () => {
  const log = openLog(temporaryFolder());
  const store = new SqliteStore(log);
  await log.durably(() => store.commit([put('stacks', stack('kept'))]));
  log.statement('PRAGMA max_page_count = 1').get();

  const small = log.durably(() => store.commit([put('stacks', stack('small'))]));
  const large = log.durably(() =>
    store.commit([put('stacks', { ...stack('large'), policy: 'x'.repeat(1e6) })]),
  );

  await expect(small).rejects.toThrow(StorageFailure);
  await expect(large).rejects.toThrow(StorageFailure);
  expect(await store.find('stacks', { place: '1/r' })).toMatchObject([{ id: 'kept' }]);
  log.close();
});

test('a data folder is private, and held against a second server', () => {
  const folder = join(temporaryFolder(), 'data');
  const log = openLog(folder);

  expect(() => openLog(folder)).toThrow('in use by another Formwork server');
  expect([folder, join(folder, 'formwork.db')].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  log.close();
  openLog(folder).close();
});

test('a store from a newer release is refused untouched', () => {
  const folder = temporaryFolder();
  const file = join(folder, 'formwork.db');
  openLog(folder).close();
  const connection = connect(file);
  connection.exec(`PRAGMA user_version = ${FORMAT_VERSION + 1}`);
  connection.close();
  const before = readFileSync(file);

  expect(() => openLog(folder)).toThrow('from a newer Formwork');
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a file that is not a store is reported and left alone', () => {
  const folder = temporaryFolder();
  const text = 'These are my notes. '.repeat(100);
  writeFileSync(join(folder, 'formwork.db'), text);

  expect(() => openLog(folder)).toThrow('cannot be opened');
  expect(readFileSync(join(folder, 'formwork.db'), 'utf8')).toBe(text);
});
