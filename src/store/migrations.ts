import { FORMAT_1_POSTGRES } from './formats/1-postgres.ts';
import { FORMAT_1, FORMAT_1_SQLITE } from './formats/1.ts';
import { FORMAT_2_POSTGRES } from './formats/2-postgres.ts';
import { FORMAT_2 } from './formats/2.ts';
import type { Connection } from './sqlite-driver.ts';

/** The SQL that every database runs, and then what one kind alone needs. */
export interface Format {
  readonly common: string;
  readonly sqlite?: string;
  readonly postgres?: string;
}

/**
 * Entry N takes a store from format N to N + 1. A released entry is never edited: add another, and make its
 * fixture with `npx tsx test/store/make-fixture.ts`.
 */
export const FORMATS: readonly Format[] = [
  { common: FORMAT_1, sqlite: FORMAT_1_SQLITE, postgres: FORMAT_1_POSTGRES },
  { common: FORMAT_2, postgres: FORMAT_2_POSTGRES },
];

export const FORMAT_VERSION = FORMATS.length;

function formatOf(connection: Connection): number {
  return Number(connection.prepare('PRAGMA user_version').get()?.user_version);
}

/** Brings the store to the current format in one transaction, so that a crash leaves it at the old one. */
export function migrate(connection: Connection): void {
  const missing = FORMATS.slice(formatOf(connection)).map(({ common, sqlite = '' }) => common + sqlite);
  if (missing.length === 0) return;
  connection.exec(`BEGIN; ${missing.join('\n')} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT;`);
}
