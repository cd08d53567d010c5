import { expect, onTestFinished, test, vi } from 'vitest';
import { LOOKUPS } from '../../../src/model/store.ts';
import { SESSION_SETTINGS } from '../../../src/store/postgres/database.ts';
import { PostgresStorage } from '../../../src/store/postgres/storage.ts';
import { sql, usePostgres } from './postgres.ts';

const ROWS = 10_000;
const STACKS = Number(process.env.FORMWORK_PLAN_STACKS ?? ROWS);
/** Reading any of the tables whole takes more pages than this. */
const MOST_PAGES = 40;

/** These are indexed only behind the lookup that they are always used with. */
const USED_WITH = {
  'stacks.liveName': 'livePlace',
  'stacks.alias': 'livePlace',
  'instances.listedAs': 'stackId',
  'operations.token': 'stackId',
  'changeSets.name': 'listedIn',
  'scans.token': 'place',
  'generatedTemplates.name': 'place',
  'stackSets.liveName': 'livePlace',
  'stackInstances.region': 'setId',
  'typeRegistrations.clientToken': 'typeArn',
};
const UNIQUE = /\.(id|liveName|alias|token|clientToken|name)$|scans\.runningIn|stackInstances\.stackId/;
/** Its one lookup is of all its rows. */
const TABLES = Object.keys(LOOKUPS).filter((table) => table !== 'jobs');

const postgres = usePostgres();

/** A lookup has as few values as it can, which is what tempts a plan to walk a whole table. */
function filling(table) {
  const columns = [...(table === 'events' ? [] : ['id']), ...Object.keys(LOOKUPS[table])];
  const values = columns.map((column) => (UNIQUE.test(`${table}.${column}`) ? 'n' : 'n % 3'));
  const [version, one] = table === 'events' ? ['', ''] : ['version,', '1,'];
  return `INSERT INTO ${table} (${version} body, ${columns.join()}) SELECT ${one} '{}', ${values.join()}
    FROM generate_series(1, ${table === 'stacks' ? STACKS : ROWS}) n;`;
}

const FILL = `SET session_replication_role = replica; ${TABLES.map(filling).join('')}
  INSERT INTO cloudItems (path, space, key, version, value) SELECT n, 's' || n % 3, n, 1, '1' FROM generate_series(1, ${ROWS}) n;
  INSERT INTO work (id) SELECT n FROM generate_series(1, ${ROWS}) n; ANALYZE`;

async function readEveryWay({ store, cloudStore, board }) {
  for (const table of TABLES) {
    if (table !== 'events') await store.get(table, 'rare');
    for (const lookup of Object.keys(LOOKUPS[table])) {
      const filter = { [USED_WITH[`${table}.${lookup}`] ?? lookup]: 'rare', [lookup]: 'rare' };
      await store.find(table, filter);
      await store.count(table, filter);
      for (const newestFirst of [false, true]) await store.page(table, filter, { limit: 100, newestFirst });
    }
  }
  await store.find('stacks', { livePlace: '1', liveName: 'rare' });
  await store.find('stacks', { livePlace: '1', alias: 'rare' });
  for (const filter of [{}, { place: '1' }, { livePlace: '1' }])
    await store.page('stacks', filter, { limit: 100, newestFirst: true, after: 5000 });
  await cloudStore.get('s1', 'rare');
  await cloudStore.bytes('s1', 'rare');
  await cloudStore.scan('s1', { prefix: '5', limit: 5 });
  await cloudStore.spaces('s');
  await board.overdue();
  await board.isAwaitingAnswer('stack:rare');
}

test('no read walks a large table', async () => {
  const url = await postgres.newDatabase();
  const storage = await PostgresStorage.open(url, { isShared: true });
  onTestFinished(() => storage.close());
  const { database } = storage;
  const spy = vi.spyOn(database, 'query');
  await readEveryWay(storage);
  const reads = [...new Map(spy.mock.calls.map((call) => [JSON.stringify(call), call])).values()];
  await sql(url, FILL);

  const client = await database.connect();
  onTestFinished(() => client.end());
  await client.query(SESSION_SETTINGS);
  const pages = new Map();
  for (const [text, values = []] of reads) {
    const given = values.map((value) =>
      typeof value === 'string' ? client.escapeLiteral(value) : JSON.stringify(value),
    );
    const execute = `EXECUTE one${given.length > 0 ? `(${given.join()})` : ''}`;
    const results = await client.query(
      `PREPARE one AS ${text}; EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${execute}; DEALLOCATE one`,
    );
    const [{ Plan }] = results[1].rows[0]['QUERY PLAN'];
    pages.set(`${text} ${given.join()}`, Plan['Shared Hit Blocks'] + Plan['Shared Read Blocks']);
  }

  expect(pages.size).toBeGreaterThan(TABLES.length);
  expect([...pages].filter(([, count]) => count > MOST_PAGES)).toEqual([]);
});
