import type { ChangeFeed } from '../../model/change-feed.ts';
import type { CloudStore } from '../../model/cloud-store.ts';
import type { Storage } from '../../model/storage.ts';
import type { Store, Write } from '../../model/store.ts';
import { UnusableStore } from '../open.ts';
import { PostgresCloudStore } from './cloud-store.ts';
import { Database } from './database.ts';
import { reasonOf } from './failures.ts';
import { News } from './news.ts';
import { changesFor } from './row-changes.ts';
import { Session } from './session.ts';
import { PostgresStore } from './store.ts';
import { readersOf, stacksEndedBy, workGivenBy } from './summoning.ts';
import { PostgresWorkBoard } from './work-board.ts';

export class PostgresStorage implements Storage {
  readonly store: Store;
  readonly cloudStore: CloudStore;
  readonly board: PostgresWorkBoard;
  /** Why a request may not begin new work at present, if it may not. */
  obstacleToWork: () => Error | undefined = () => undefined;
  private readonly news: News;

  private constructor(
    readonly database: Database,
    readonly session: Session,
    private readonly isShared: boolean,
  ) {
    this.news = new News(database, session);
    this.board = new PostgresWorkBoard(database, this.news);
    this.store = new PostgresStore(database, (writes) => this.commit(writes));
    this.cloudStore = new PostgresCloudStore(database, (changes) => this.board.commit(changes));
  }

  /** Makes or upgrades the tables. Unless it `isShared`, no other server can open the store meanwhile. */
  static async open(url: string, { isShared }: { isShared: boolean }): Promise<PostgresStorage> {
    const database = new Database((await import('pg')).default, url);
    const session = new Session(database, isShared);
    try {
      await session.open();
    } catch (error) {
      await database.close();
      if (error instanceof UnusableStore) throw error;
      throw new UnusableStore(
        `PostgreSQL at ${database.address} cannot be used: ${reasonOf(error)}. Nothing in it was changed. Check --database: the database must exist, and hold no tables but Formwork's.`,
      );
    }
    return new PostgresStorage(database, session, isShared);
  }

  failure(): Error | undefined {
    return this.database.failure;
  }

  failureCount(): number {
    return this.database.failureCount;
  }

  /** Nothing can be read from PostgreSQL before it is on disk. */
  durably<T>(work: () => Promise<T>): Promise<T> {
    return work();
  }

  changeFeed(): ChangeFeed {
    return this.news;
  }

  onLoss(listener: (error: Error) => void): void {
    this.database.lossListeners.push(listener);
  }

  onRecovery(listener: () => void): void {
    this.database.recoveryListeners.push(listener);
  }

  async close(): Promise<void> {
    await this.news.flush();
    await this.session.close();
    await this.database.close();
  }

  private async commit(writes: readonly Write[]): Promise<void> {
    if (writes.length === 0) return;
    await (this.isShared ? this.commitInCluster(writes) : this.database.commit(changesFor(writes)));
    this.news.noteCommit(writes);
  }

  /** A summons is part of the batch that calls for it, so no crash can leave work that nobody is told of. */
  private async commitInCluster(writes: readonly Write[]): Promise<void> {
    const { board, news, store } = this;
    const given = workGivenBy(writes, board.leased);
    const obstacle = given.length > 0 && board.leased === undefined && this.obstacleToWork();
    if (obstacle) throw obstacle;
    await board.commit(changesFor(writes), [...given, ...(await readersOf(store, writes))]);
    // A job that misses this looks at its stacks again by itself.
    for (const endedStackId of stacksEndedBy(writes)) void news.tell({ endedStackId }).catch(() => undefined);
  }
}
