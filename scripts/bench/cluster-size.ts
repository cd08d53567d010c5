import pg from 'pg';

const TABLES = `SELECT relname AS name, pg_total_relation_size(relid)::float AS bytes FROM pg_stat_user_tables`;

/** Prints what each stack takes in PostgreSQL, indexes included, once dead rows are gone. */
export async function reportSize(url: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query('VACUUM FULL');
    const [counted] = (await client.query<{ stacks: number }>('SELECT count(*)::int AS stacks FROM stacks'))
      .rows;
    const { rows } = await client.query<{ name: string; bytes: number }>(`${TABLES} ORDER BY bytes DESC`);
    const kilobytesOf = (bytes: number): string => (bytes / (counted?.stacks ?? 1) / 1000).toFixed(1);
    const total = rows.reduce((sum, { bytes }) => sum + bytes, 0);
    const largest = rows.slice(0, 7).map(({ name, bytes }) => `${name} ${kilobytesOf(bytes)}`);
    console.log(`  kB in PostgreSQL for each stack: ${kilobytesOf(total)} (${largest.join(', ')})`);
  } finally {
    await client.end();
  }
}
