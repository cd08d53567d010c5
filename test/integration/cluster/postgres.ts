import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { startPostgres } from '../../../scripts/cluster/services.ts';

export async function sql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** A real PostgreSQL for the tests of one file. */
export function usePostgres() {
  let folder;
  let databases = 0;
  const postgres = {
    /** Returns the URL of a new, empty database. */
    async newDatabase() {
      const name = `test${databases++}`;
      await sql(postgres.address, `CREATE DATABASE ${name}`);
      return postgres.address.replace(/\w+$/, name);
    },
  };
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'formwork-postgres-'));
    chmodSync(folder, 0o711);
    Object.assign(postgres, await startPostgres(folder));
  });
  afterAll(async () => {
    await postgres.service?.stop();
    rmSync(folder, { recursive: true, force: true });
  });
  return postgres;
}
