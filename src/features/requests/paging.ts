import { createHash } from 'node:crypto';
import type { Filter, Rows, Store, Table } from '../../model/store.ts';
import { invalid } from './refusals.ts';

export const PAGE_SIZE = 100;
/** A filter that few rows pass gives a short page and a token, sooner than read a whole table in one request. */
const MOST_ROWS_READ = 10_000;

/** A token names a place in one listing. Its checksum ties it to that listing; it is not a secret. */
export function tokenFor(listing: string, cursor: string | number | undefined): string | undefined {
  if (cursor === undefined) return undefined;
  const checksum = createHash('sha256').update(`${listing}\n${cursor}`).digest('hex').slice(0, 16);
  return Buffer.from(`${checksum}${cursor}`).toString('base64url');
}

export function cursorIn(listing: string, token: string | undefined): string | undefined {
  if (token === undefined) return undefined;
  const cursor = Buffer.from(token, 'base64url').toString().slice(16);
  if (tokenFor(listing, cursor) === token) return cursor;
  throw invalid('Invalid NextToken. Pass the one from the previous page of the same request, or none.');
}

export interface PageQuery<T extends Table> {
  readonly table: T;
  readonly filter: Filter<T>;
  readonly newestFirst?: boolean;
  readonly token: string | undefined;
  /** Rows that fail it are passed over, and do not count towards the page. */
  readonly keep?: (row: Rows[T]) => boolean;
}

export async function pageOf<T extends Table>(
  store: Store,
  { table, filter, newestFirst, token, keep = () => true }: PageQuery<T>,
): Promise<{ rows: Rows[T][]; NextToken?: string }> {
  const listing = table + JSON.stringify(filter);
  const cursor = cursorIn(listing, token);
  let after = cursor === undefined ? undefined : Number(cursor);
  const rows: Rows[T][] = [];
  let read = 0;
  do {
    const page = await store.page(table, filter, { limit: PAGE_SIZE, newestFirst, after });
    rows.push(...page.rows.filter(keep));
    read += page.rows.length;
    after = page.next;
  } while (after !== undefined && rows.length < PAGE_SIZE && read < MOST_ROWS_READ);
  return { rows, NextToken: tokenFor(listing, after) };
}

/** A page of items that are in memory, in the order of a unique key, so that it holds while items come and go. */
export function pageByKey<T>(
  listing: string,
  items: readonly T[],
  keyOf: (item: T) => string,
  token: string | undefined,
  size = PAGE_SIZE,
): { rows: T[]; NextToken?: string } {
  const after = cursorIn(listing, token) ?? '';
  const rest = items
    .filter((item) => keyOf(item) > after)
    .sort((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
  const rows = rest.slice(0, size);
  const last = rows.at(-1);
  return { rows, NextToken: last && rest.length > size ? tokenFor(listing, keyOf(last)) : undefined };
}
