import { expect, test } from 'vitest';
import { Conflict } from '../../src/model/conflict.ts';
import { revised } from '../../src/model/row.ts';
import { put, remove } from '../../src/model/store.ts';
import { seededEntropy } from '../support/seeded.ts';

const place = { account: '1', region: 'r' };
export const stack = (id, name = id, status = 'CREATE_COMPLETE') => ({ id, version: 1, name, place, status });

const { uuid } = seededEntropy(1);
/** It does not compress, so it is too long for any index. */
const LONG = Array.from({ length: 200 }, () => uuid()).join('');
const AWKWARD = [
  "it's",
  '\\',
  '"{a,b}"',
  'NULL',
  '',
  'é😀',
  '\u0001',
  '\u0001\u0001',
  `${LONG}a`,
  `${LONG}b`,
];

async function winnersOf(attempts) {
  const outcomes = await Promise.allSettled(attempts);
  for (const { reason } of outcomes.filter(({ status }) => status === 'rejected'))
    expect(reason).toBeInstanceOf(Conflict);
  return outcomes.filter(({ status }) => status === 'fulfilled').length;
}

function testRows(open) {
  test('a batch whose version does not hold changes nothing, and spares the batches before it', async () => {
    const { store } = await open();
    const first = stack('first');
    await store.commit([put('stacks', first)]);
    await store.commit([put('stacks', revised(first, { status: 'UPDATE_COMPLETE' }))]);
    const event = { id: 'e', version: 1, stackId: 'first' };

    await expect(
      store.commit([put('stacks', stack('second')), put('events', event), put('stacks', revised(first, {}))]),
    ).rejects.toThrow(Conflict);
    await expect(store.commit([remove('stacks', first)])).rejects.toThrow(Conflict);

    expect(await store.find('stacks', { place: '1/r' })).toMatchObject([
      { id: 'first', status: 'UPDATE_COMPLETE' },
    ]);
    expect(await store.count('events', { stackId: 'first' })).toBe(0);
  });

  test('of writers that race for one version, one wins', async () => {
    const { store } = await open();
    const row = stack('app');
    await store.commit([put('stacks', row)]);

    const attempts = Array.from({ length: 8 }, (_, epoch) =>
      store.commit([put('stacks', revised(row, { epoch }))]),
    );

    expect(await winnersOf(attempts)).toBe(1);
  });

  test('a name is unique among live stacks only', async () => {
    const { store } = await open();
    await store.commit([
      put('stacks', stack('1', 'app', 'DELETE_COMPLETE')),
      put('stacks', stack('2', 'app')),
    ]);

    await expect(store.commit([put('stacks', stack('3', 'app'))])).rejects.toThrow(Conflict);
  });

  test('a name can be given up and taken in one batch', async () => {
    const { store } = await open();
    const old = stack('old', 'app');
    await store.commit([put('stacks', old)]);

    await store.commit([
      put('stacks', revised(old, { status: 'DELETE_COMPLETE' })),
      put('stacks', stack('new', 'app')),
    ]);

    expect(await store.find('stacks', { livePlace: '1/r', liveName: 'app' })).toMatchObject([{ id: 'new' }]);
  });

  test('an alias cannot be a live name, whichever comes first', async () => {
    const { store } = await open();
    const [first, second] = [stack('first'), stack('second')];
    await store.commit([put('stacks', first), put('stacks', second)]);
    await store.commit([put('stacks', revised(first, { alias: 'third' }))]);

    await expect(store.commit([put('stacks', stack('third'))])).rejects.toThrow(Conflict);
    await expect(store.commit([put('stacks', revised(second, { alias: 'first' }))])).rejects.toThrow(
      Conflict,
    );
    const aliasing = store.commit([put('stacks', revised(second, { alias: 'fourth' }))]);
    expect(await winnersOf([aliasing, store.commit([put('stacks', stack('fourth'))])])).toBe(1);
  });

  test('a page holds its place while rows arrive', async () => {
    const { store } = await open();
    await store.commit(['a', 'b', 'c'].map((id) => put('stacks', stack(id))));
    const request = { limit: 2, newestFirst: true };
    const first = await store.page('stacks', { place: '1/r' }, request);

    await store.commit([put('stacks', stack('d'))]);
    const second = await store.page('stacks', { place: '1/r' }, { ...request, after: first.next });

    expect([...first.rows, ...second.rows].map(({ id }) => id)).toEqual(['c', 'b', 'a']);
    expect(second.next).toBeUndefined();
  });

  test.each([false, true])(
    'events are paged in order across batches (newest first: %s)',
    async (newestFirst) => {
      const { store } = await open();
      const written = [];
      for (const size of [250, ...Array.from({ length: 30 }, () => 1), 100]) {
        const events = Array.from({ length: size }, (_, at) => ({
          id: `e${written.length + at}`,
          version: 1,
          stackId: 'app',
        }));
        await store.commit(
          [...events, { id: 'other', version: 1, stackId: 'other' }].map((event) => put('events', event)),
        );
        await store.synced();
        written.push(...events);
      }

      const read = [];
      let after;
      do {
        const page = await store.page('events', { stackId: 'app' }, { limit: 70, newestFirst, after });
        read.push(...page.rows);
        after = page.next;
      } while (after !== undefined);

      expect(read).toEqual(newestFirst ? written.toReversed() : written);
    },
  );

  test('any text can be stored, and be found by', async () => {
    const { store } = await open();
    const rows = AWKWARD.map((physicalId, at) => ({
      id: `i${at}`,
      version: 1,
      stackId: 'app',
      place,
      identity: { physicalId },
      statusReason: '\0\ud800',
    }));
    await store.commit(rows.map((row) => put('instances', row)));

    for (const row of rows) expect(await store.find('instances', row.identity)).toEqual([row]);
  });
}

function testCloud(open) {
  test("the cloud's items have versions, and a batch of them is all or nothing", async () => {
    const { cloudStore } = await open();
    const at = (key, rest) => ({ space: 's', key, ...rest });
    await cloudStore.commit([
      at('a', { expectedVersion: 0, value: 1, bytes: new Uint8Array([0, 92, 255]) }),
      at('b', { value: 2 }),
    ]);

    for (const stale of [
      { expectedVersion: 0, value: 9 },
      { expectedVersion: 0 },
      { expectedVersion: 2, value: 9 },
      { expectedVersion: 2 },
    ])
      await expect(cloudStore.commit([at('b', { value: 9 }), at('a', stale)])).rejects.toThrow(Conflict);
    expect([...(await cloudStore.bytes('s', 'a'))]).toEqual([0, 92, 255]);
    await cloudStore.commit([
      at('a', { expectedVersion: 1, value: 3 }),
      at('b', {}),
      at('b', { expectedVersion: 0, value: 4 }),
    ]);

    expect(await cloudStore.scan('s', { limit: 9 })).toEqual([
      { key: 'a', version: 2, value: 3 },
      { key: 'b', version: 1, value: 4 },
    ]);
    expect(await cloudStore.bytes('s', 'a')).toHaveLength(0);
    expect(await cloudStore.bytes('s', 'c')).toBeUndefined();
  });

  test("the cloud's keys are scanned in the order of their bytes, however long", async () => {
    const { cloudStore } = await open();
    const space = `s/${LONG}`;
    await cloudStore.commit([
      ...AWKWARD.map((key) => ({ space, key, value: key })),
      { space: 't', key: 'k', value: 1 },
    ]);
    const keysIn = async (range) =>
      (await cloudStore.scan(space, { limit: 99, ...range })).map(({ key }) => key);

    expect(await keysIn({})).toEqual(
      AWKWARD.toSorted((one, other) => Buffer.compare(Buffer.from(one), Buffer.from(other))),
    );
    expect(await keysIn({ prefix: LONG, after: `${LONG}a` })).toEqual([`${LONG}b`]);
    expect(await cloudStore.spaces('s/')).toEqual([space]);
  });
}

/** What every kind of database must do. `open` gives an empty one. */
export function testStorage(open) {
  testRows(open);
  testCloud(open);
}
