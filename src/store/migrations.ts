import { FORMAT_1 } from './formats/1.ts';
import { FORMAT_2 } from './formats/2.ts';
import type { Connection } from './sqlite-driver.ts';

/**
 * Entry N takes a store from format N to N + 1. A released entry is never edited: add another, and make its
 * fixture with `npx tsx test/store/make-fixture.ts`.
 */
const MIGRATIONS: readonly string[] = [FORMAT_1, FORMAT_2];

export const FORMAT_VERSION = MIGRATIONS.length;

export function formatOf(connection: Connection): number {
  return Number(connection.prepare('PRAGMA user_version').get()?.user_version);
}

/** Brings the store to the current format in one transaction, so that a crash leaves it at the old one. */
export function migrate(connection: Connection): void {
  const missing = MIGRATIONS.slice(formatOf(connection));
  if (missing.length === 0) return;
  connection.exec(`BEGIN; ${missing.join('\n')} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT;`);
}
