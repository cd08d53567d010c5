import type { Client } from 'pg';
import { StorageFailure } from '../../model/conflict.ts';
import { StoreInUse, UnusableStore } from '../open.ts';
import { hangUp, type Database } from './database.ts';
import { failureOf } from './failures.ts';
import { lockKey, migrate } from './migrate.ts';

const CHECK_EVERY_MS = 1000;
const CHECK_TIMEOUT_MS = 10_000;
/** PostgreSQL then drops the session, and its lock, within half a minute of its machine's death. */
const KEEP_ALIVE =
  'SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3';

export interface SessionListener {
  heard(payload: string): void;
  /** Whatever was said while it was away has been missed. */
  rejoined(): void;
}

/**
 * A server's standing connection. It holds the lock that says who may use the store, hears what other servers
 * say, and finds out when a database that was away is back.
 */
export class Session {
  storeId = '';
  readonly listeners: SessionListener[] = [];
  private client?: Client;
  private timer?: NodeJS.Timeout;
  private checking?: Promise<void>;

  constructor(
    private readonly database: Database,
    /** The servers of a cluster share the store. Any other has it alone. */
    private readonly isShared: boolean,
  ) {}

  get channel(): string {
    return `formwork_${this.storeId.replaceAll('-', '')}`;
  }

  async open(): Promise<void> {
    await this.join();
    this.timer = setInterval(() => {
      this.checking ??= this.check().finally(() => (this.checking = undefined));
    }, CHECK_EVERY_MS);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.checking;
    await this.leave();
  }

  /** The first time has no time limit, since an upgrade may take long. */
  private async join(queryTimeoutMs?: number): Promise<void> {
    const client = await this.database.connect(queryTimeoutMs);
    try {
      this.storeId = await migrate(client, this.database.address, () => this.lock(client));
      await client.query(`${KEEP_ALIVE}; LISTEN ${this.channel}`);
    } catch (error) {
      await hangUp(client);
      throw error;
    }
    client.on('notification', ({ payload = '' }) => this.listeners.forEach((each) => each.heard(payload)));
    client.on('error', (error) => this.lose(error));
    this.client = client;
  }

  private async lock(client: Client): Promise<void> {
    const take = this.isShared ? 'pg_try_advisory_lock_shared' : 'pg_try_advisory_lock';
    const { rows } = await client.query<{ taken: boolean }>(
      `SELECT ${take}(${lockKey('membership')}) AS taken`,
    );
    if (rows[0]?.taken) return;
    throw new StoreInUse(
      `The store at ${this.database.address} is in use by another Formwork server. Stop that one, or give every server the same --temporal, so that they can share it.`,
    );
  }

  private async leave(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    if (client) await hangUp(client);
  }

  private lose(error: unknown): void {
    const failure = error instanceof UnusableStore ? error : failureOf(error, this.database.address);
    this.database.lose(new StorageFailure((failure as Error).message, { cause: error }));
  }

  private async check(): Promise<void> {
    const wasAway = this.client === undefined;
    try {
      const ping = { text: 'SELECT 1', query_timeout: CHECK_TIMEOUT_MS };
      await (this.client ? this.client.query(ping) : this.join(CHECK_TIMEOUT_MS));
    } catch (error) {
      this.lose(error);
      this.database.dropConnections();
      return this.leave();
    }
    this.database.recover();
    if (wasAway) for (const listener of this.listeners) listener.rejoined();
  }
}
