import { expect, test } from 'vitest';
import { News } from '../../src/store/postgres/news.ts';

test('changes that one server could not announce are announced once it reaches the database again', async () => {
  const told = [];
  const database = {
    isAway: true,
    recoveryListeners: [],
    async query(_sql, [, payload]) {
      if (this.isAway) throw new Error('No connection is free.');
      told.push(JSON.parse(payload));
    },
  };
  const news = new News(database, { channel: 'formwork', listeners: [] });
  news.noteCommit([{ table: 'stacks', row: { id: 'shop' } }]);
  await news.flush();

  database.isAway = false;
  for (const listener of database.recoveryListeners) listener();

  expect(told).toEqual([{ changes: { stackIds: ['shop'], tables: ['stacks'] } }]);
});
