import type { Rows, Store, Table } from '../../model/store.ts';
import { cursorIn, PAGE_SIZE, tokenFor, type PageQuery } from './paging.ts';
import { invalid } from './refusals.ts';

/** The members of a request whose caller chooses the size of its pages. */
export interface SizedRequest {
  readonly NextToken?: string;
  readonly MaxResults?: number;
}

export interface SizedPage<Item> {
  readonly items: Item[];
  readonly NextToken?: string;
}

function sizeOf({ MaxResults: size = PAGE_SIZE }: SizedRequest): number {
  if (Number.isInteger(size) && size >= 1 && size <= PAGE_SIZE) return size;
  throw invalid(`MaxResults must be between 1 and ${PAGE_SIZE}, and not ${size}.`);
}

/** A page of a list that never changes. */
export function pageOfItems<Item>(
  listing: string,
  all: readonly Item[],
  request: SizedRequest,
): SizedPage<Item> {
  const start = Number(cursorIn(listing, request.NextToken) ?? 0);
  const end = start + sizeOf(request);
  return { items: all.slice(start, end), NextToken: tokenFor(listing, end < all.length ? end : undefined) };
}

/** A page of what `show` makes of a table's rows. Those for which it gives nothing do not count. */
export async function pageOfKept<T extends Table, Item>(
  store: Store,
  { table, filter, newestFirst }: Pick<PageQuery<T>, 'table' | 'filter' | 'newestFirst'>,
  request: SizedRequest,
  show: (row: Rows[T]) => Promise<Item | undefined> | Item | undefined,
): Promise<SizedPage<Item>> {
  const listing = table + JSON.stringify(filter);
  const size = sizeOf(request);
  const cursor = cursorIn(listing, request.NextToken);
  let after = cursor === undefined ? undefined : Number(cursor);
  const items: Item[] = [];
  do {
    const page = await store.page(table, filter, { limit: size - items.length, newestFirst, after });
    for (const row of page.rows) {
      const item = await show(row);
      if (item !== undefined) items.push(item);
    }
    after = page.next;
  } while (after !== undefined && items.length < size);
  return { items, NextToken: tokenFor(listing, after) };
}
