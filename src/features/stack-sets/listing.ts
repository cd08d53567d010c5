import type { Filter, Rows, Store, Table } from '../../model/store.ts';
import { cursorIn, PAGE_SIZE, tokenFor } from '../requests/paging.ts';

export interface Paged {
  readonly NextToken?: string;
  readonly MaxResults?: number;
}

export interface Listing<T extends Table> {
  readonly table: T;
  readonly filter: Filter<T>;
  readonly newestFirst?: boolean;
  readonly keep?: (row: Rows[T]) => boolean;
}

/** A page of no more than `MaxResults` rows. */
export async function boundedPage<T extends Table>(
  store: Store,
  { table, filter, newestFirst, keep = () => true }: Listing<T>,
  { NextToken, MaxResults = PAGE_SIZE }: Paged,
): Promise<{ rows: Rows[T][]; NextToken?: string }> {
  const listing = table + JSON.stringify(filter);
  const cursor = cursorIn(listing, NextToken);
  let after = cursor === undefined ? undefined : Number(cursor);
  const rows: Rows[T][] = [];
  do {
    const page = await store.page(table, filter, { limit: MaxResults - rows.length, newestFirst, after });
    rows.push(...page.rows.filter(keep));
    after = page.next;
  } while (after !== undefined && rows.length < MaxResults);
  return { rows, NextToken: tokenFor(listing, after) };
}
