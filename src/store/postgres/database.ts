import type { Client, ClientBase, Pool } from 'pg';
import { StorageFailure } from '../../model/conflict.ts';
import { LeaseLost } from '../../model/work.ts';
import { failureOf, isDeadlock, VERSION_CHANGED } from './failures.ts';

export type Driver = Pick<typeof import('pg'), 'Client' | 'Pool'>;

/** Columns come back in lower case, and 64-bit integers as text. */
export type Result = Record<string, unknown>;

/** One part of a batch. Its parameters are numbered from `$1`, and it returns a row for each that it touches. */
export interface Change {
  readonly sql: string;
  readonly values: readonly unknown[];
  /** The batch fails unless this many rows are touched. */
  readonly expected?: number;
  /** The SQLSTATE to fail with, if not that of a changed version. */
  readonly otherwise?: string;
}

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 10_000;
const QUERY_TIMEOUT_MS = 30_000;
const KEEP_ALIVE_AFTER_MS = 10_000;
const GOODBYE_TIMEOUT_MS = 2000;
const MOST_ATTEMPTS = 5;
const MOST_PREPARED_STATEMENTS = 1000;

/** Every query has an index, but a plan is made once, and perhaps while its table is still small. */
export const SESSION_SETTINGS = `SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
  SET jit = off; SET plan_cache_mode = force_generic_plan; SET statement_timeout = '25s';
  SET default_transaction_isolation = 'read committed';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/** The host, port and database of a URL, which may also hold a password. */
export function addressOf(url: string): string {
  const { host, pathname, searchParams } = new URL(url);
  return `${searchParams.get('host') ?? host}${pathname}`;
}

/** Ends a connection, though the other side may never answer. */
export async function hangUp(client: Client): Promise<void> {
  const timer = setTimeout(() => client.connection.stream.destroy(), GOODBYE_TIMEOUT_MS);
  await client.end();
  clearTimeout(timer);
}

/** A pool of connections to one PostgreSQL database, and whether that is answering. */
export class Database {
  readonly address: string;
  failure?: Error;
  failureCount = 0;
  readonly lossListeners: ((error: Error) => void)[] = [];
  readonly recoveryListeners: (() => void)[] = [];
  private readonly pool: Pool;
  private readonly pooled = new Set<Client>();
  private readonly preparedSessions = new WeakSet<ClientBase>();
  private readonly statementNames = new Map<string, string>();

  constructor(
    private readonly driver: Driver,
    private readonly url: string,
  ) {
    this.address = addressOf(url);
    this.pool = new driver.Pool({ ...this.settings, max: CONNECTIONS, query_timeout: QUERY_TIMEOUT_MS });
    // A connection that breaks is dropped by the pool, and the query that was on it says what happened.
    this.pool.on('error', () => undefined);
    this.pool.on('connect', (client) => {
      this.pooled.add(client);
      client.on('error', () => undefined).on('end', () => this.pooled.delete(client));
    });
  }

  private get settings(): object {
    return {
      connectionString: this.url,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: KEEP_ALIVE_AFTER_MS,
      fallback_application_name: 'formwork',
    };
  }

  /** A connection outside the pool, for what belongs to a session: locks, notifications, long transactions. */
  async connect(queryTimeoutMs?: number): Promise<Client> {
    const client = new this.driver.Client({ ...this.settings, query_timeout: queryTimeoutMs });
    client.on('error', () => undefined);
    await client.connect();
    return client;
  }

  async query(text: string, values: readonly unknown[] = []): Promise<Result[]> {
    for (let attempts = 1; ; attempts++) {
      if (this.failure) throw this.failure;
      try {
        return await this.send(text, values);
      } catch (error) {
        // Callers take a conflict to mean that another writer has won, which a deadlock does not.
        if (isDeadlock(error) && attempts < MOST_ATTEMPTS) continue;
        const failure = failureOf(error, this.address);
        if (failure instanceof StorageFailure && !(failure instanceof LeaseLost)) this.lose(failure);
        throw failure;
      }
    }
  }

  /**
   * Makes all of the changes, in order, or none, and returns the last one's rows. They go as one statement:
   * that is one round trip, and a server that stalls cannot be holding a lock.
   */
  async commit(changes: readonly Change[]): Promise<Result[]> {
    const values: unknown[] = [];
    const parts: string[] = [];
    const checks: string[] = [];
    for (const [at, { sql, values: own, expected, otherwise = VERSION_CHANGED }] of changes.entries()) {
      const offset = values.length;
      parts.push(`part${at} AS (${sql.replaceAll(/\$(\d+)/g, (_, place) => `$${offset + Number(place)}`)})`);
      values.push(...own, expected ?? null);
      checks.push(`expect_rows((SELECT count(*) FROM part${at}), $${values.length}, '${otherwise}')`);
    }
    const last = `(SELECT json_agg(part) FROM part${changes.length - 1} part) AS last`;
    const [result] = await this.query(
      `WITH ${parts.join(', ')} SELECT ${checks.join(', ')}, ${last}`,
      values,
    );
    return (result?.last as Result[] | null) ?? [];
  }

  /** Refuses every query from now until `recover`. */
  lose(failure: Error): void {
    const isNews = !this.failure;
    this.failure = failure;
    if (!isNews) return;
    this.failureCount++;
    for (const listener of this.lossListeners) listener(failure);
  }

  /** Fails the queries under way, which a database that hangs would keep until each had timed out. */
  dropConnections(): void {
    for (const client of this.pooled) client.connection.stream.destroy();
  }

  recover(): void {
    if (!this.failure) return;
    this.failure = undefined;
    for (const listener of this.recoveryListeners) listener();
  }

  async close(): Promise<void> {
    this.failure = new StorageFailure('The server is stopping. Try again.');
    const timer = setTimeout(() => this.dropConnections(), GOODBYE_TIMEOUT_MS);
    await this.pool.end();
    clearTimeout(timer);
  }

  private async send(text: string, values: readonly unknown[]): Promise<Result[]> {
    const client = await this.pool.connect();
    let isBroken = false;
    try {
      // It may have waited long for its turn.
      if (this.failure) throw this.failure;
      if (!this.preparedSessions.has(client)) await client.query(SESSION_SETTINGS);
      this.preparedSessions.add(client);
      return (await client.query<Result>({ name: this.nameOf(text), text, values: [...values] })).rows;
    } catch (error) {
      isBroken = (error as { severity?: string }).severity !== 'ERROR';
      throw error;
    } finally {
      client.release(isBroken);
    }
  }

  /** A named statement is compiled once on each connection. */
  private nameOf(text: string): string | undefined {
    const { statementNames: names } = this;
    if (!names.has(text) && names.size < MOST_PREPARED_STATEMENTS) names.set(text, `formwork${names.size}`);
    return names.get(text);
  }
}
