import type { Event } from '../../model/event.ts';
import type { Filter, Page, PageRequest, Rows, Store, Table, Write } from '../../model/store.ts';
import { pageOfEvents } from '../event-paging.ts';
import type { Database, Result } from './database.ts';
import { indexable } from './text.ts';

const CHUNKS_PER_QUERY = 20;

function where(filter: object, equals = (parameter: string): string => parameter): string {
  const tests = Object.keys(filter).map((column, at) => `${column} = ${equals(`$${at + 1}`)}`);
  return tests.join(' AND ') || 'TRUE';
}

function valuesOf(filter: object): string[] {
  return (Object.values(filter) as string[]).map(indexable);
}

function rowOf<T extends Table>({ body }: Result): Rows[T] {
  return JSON.parse(body as string) as Rows[T];
}

/** Other servers write to the same tables, so nothing is kept in memory. */
export class PostgresStore implements Store {
  constructor(
    private readonly database: Database,
    readonly commit: (writes: readonly Write[]) => Promise<void>,
  ) {}

  async get<T extends Table>(table: T, id: string): Promise<Rows[T] | undefined> {
    const [found] = await this.database.query(`SELECT body FROM ${table} WHERE id = $1`, [indexable(id)]);
    return found && rowOf<T>(found);
  }

  async find<T extends Table>(table: T, filter: Filter<T>): Promise<Rows[T][]> {
    if (table === 'events') return (await this.page(table, filter, { limit: Infinity })).rows;
    // Ordered by the bare column, a plan could walk the whole table in that order to find a few rows.
    const sql = `SELECT body FROM ${table} WHERE ${where(filter)} ORDER BY seq + 0`;
    return (await this.database.query(sql, valuesOf(filter))).map(rowOf<T>);
  }

  async page<T extends Table>(table: T, filter: Filter<T>, request: PageRequest): Promise<Page<Rows[T]>> {
    if (table === 'events') return (await this.eventPage(filter, request)) as Page<Rows[T]>;
    const { limit } = request;
    const found = await this.range(table, filter, { ...request, limit: limit + 1 });
    const next = found.length > limit ? Number(found[limit - 1]?.seq) : undefined;
    return { rows: found.slice(0, limit).map(rowOf<T>), next };
  }

  async count<T extends Table>(table: T, filter: Filter<T>): Promise<number> {
    if (table === 'events') return (await this.find(table, filter)).length;
    const sql = `SELECT count(*) AS total FROM ${table} WHERE ${where(filter)}`;
    return Number((await this.database.query(sql, valuesOf(filter)))[0]?.total);
  }

  /** A commit returns only once it is on disk. */
  synced(): Promise<void> {
    return Promise.resolve();
  }

  private range(table: Table, filter: object, request: PageRequest): Promise<Result[]> {
    const { limit, newestFirst, after = newestFirst ? Number.MAX_SAFE_INTEGER : -1 } = request;
    const values = [...valuesOf(filter), after, limit];
    const [afterAt, limitAt] = [`$${values.length - 1}`, `$${values.length}`];
    // Given a plain equality, a plan may walk the whole table by `seq`. This way only the lookup's index has the order.
    const tests = where(filter, (parameter) => `ANY (ARRAY[${parameter}])`);
    const order = [...Object.keys(filter), 'seq'].map(
      (column) => `${column} ${newestFirst ? 'DESC' : 'ASC'}`,
    );
    const sql = `SELECT seq, body FROM ${table} WHERE ${tests} AND seq ${newestFirst ? '<' : '>'} ${afterAt}
      ORDER BY ${order.join(', ')} LIMIT ${limitAt}`;
    return this.database.query(sql, values);
  }

  private eventPage({ stackId = '' }: Filter<'events'>, request: PageRequest): Promise<Page<Event>> {
    return pageOfEvents(stackId, request, async (from, newestFirst) => {
      const after = newestFirst ? from + 1 : from - 1;
      const found = await this.range('events', { stackId }, { limit: CHUNKS_PER_QUERY, newestFirst, after });
      return found.map(({ seq, body }) => ({ seq: Number(seq), body: body as string }));
    });
  }
}
