import { AsyncLocalStorage } from 'node:async_hooks';
import {
  LeaseLost,
  type Lease,
  type Summons,
  type WorkBoard,
  type WorkId,
  type WorkListener,
} from '../../model/work.ts';
import type { Change, Database, Result } from './database.ts';
import { LEASE_LOST } from './failures.ts';
import type { News } from './news.ts';

const NEXT = "nextval('work_numbers')";
const SUMMON = `INSERT INTO work (id, summoned) SELECT id, ${NEXT} FROM unnest($1::text[]) AS id ORDER BY id
  ON CONFLICT (id) DO UPDATE SET summoned = ${NEXT}, summonedAt = now() RETURNING id, summoned`;
const OVERDUE = `SELECT id, summoned FROM work
  WHERE summoned > dispatched AND summonedAt < now() - interval '2 seconds' ORDER BY summonedAt LIMIT 200`;
const TAKE = `INSERT INTO work (id, epoch) VALUES ($1, ${NEXT})
  ON CONFLICT (id) DO UPDATE SET epoch = ${NEXT} RETURNING epoch, summoned`;
/**
 * The epoch stays locked until the commit, so the lease cannot be taken between the check and the writes. A lock on
 * the whole row would deadlock with a request that holds the operation's row and is writing its summons.
 */
const FENCE = 'SELECT 1 FROM work WHERE id = $1 AND epoch = $2 FOR KEY SHARE';
/** Losing one of these in a crash means only that something is looked at twice. */
const UNSYNCED = "set_config('synchronous_commit', 'off', true) = 'off'";

function summonsOf({ id, summoned }: Result): Summons {
  return { workId: id as WorkId, number: Number(summoned) };
}

/** The `work` table: one row for each stack or job that has work, with its lease and its last summons. */
export class PostgresWorkBoard implements WorkBoard {
  /** Told of each summons that this server has committed. */
  onSummons?: (summons: Summons) => void;
  /** A lease follows the calls made under it, so that the simulated cloud's commits are fenced as the engine's are. */
  private readonly context = new AsyncLocalStorage<{ lease: Lease; onLost: () => void }>();

  constructor(
    private readonly database: Database,
    private readonly news: News,
  ) {}

  /** The work on whose behalf the present call is made. */
  get leased(): WorkId | undefined {
    return this.context.getStore()?.lease.workId;
  }

  /** Commits the changes under the caller's lease, if it has one, together with a summons for each of `workIds`. */
  async commit(changes: readonly Change[], workIds: readonly WorkId[] = []): Promise<void> {
    const held = this.context.getStore();
    const batch = [...changes];
    if (held)
      batch.unshift({
        sql: FENCE,
        values: [held.lease.workId, held.lease.epoch],
        expected: 1,
        otherwise: LEASE_LOST,
      });
    if (workIds.length > 0) batch.push({ sql: SUMMON, values: [[...new Set(workIds)]] });
    try {
      const last = await this.database.commit(batch);
      if (workIds.length > 0) for (const row of last) this.onSummons?.(summonsOf(row));
    } catch (error) {
      if (error instanceof LeaseLost) held?.onLost();
      throw error;
    }
  }

  async summon(workIds: readonly WorkId[]): Promise<void> {
    if (workIds.length > 0) await this.commit([], workIds);
  }

  async overdue(): Promise<Summons[]> {
    return (await this.database.query(OVERDUE)).map(summonsOf);
  }

  announce(summons: Summons): Promise<void> {
    return this.news.tell({ summons });
  }

  async markDispatched({ workId, number }: Summons): Promise<void> {
    const sql = `UPDATE work SET dispatched = $2 WHERE id = $1 AND dispatched < $2 AND summoned >= $2 AND ${UNSYNCED}`;
    await this.database.query(sql, [workId, number]);
  }

  async take(workId: WorkId): Promise<Lease> {
    const [row] = await this.database.query(TAKE, [workId]);
    return { workId, epoch: Number(row?.epoch), summoned: Number(row?.summoned) };
  }

  under<T>(lease: Lease, onLost: () => void, work: () => Promise<T>): Promise<T> {
    return this.context.run({ lease, onLost }, work);
  }

  async markAnswered({ workId, epoch }: Lease, number: number): Promise<void> {
    const sql = `UPDATE work SET answered = $3 WHERE id = $1 AND epoch = $2 AND answered < $3 AND ${UNSYNCED}`;
    await this.database.query(sql, [workId, epoch, number]);
  }

  async remove({ workId, epoch }: Lease, number: number): Promise<void> {
    const sql = `DELETE FROM work WHERE id = $1 AND epoch = $2 AND summoned <= $3 AND ${UNSYNCED}`;
    await this.database.query(sql, [workId, epoch, number]);
  }

  async isAwaitingAnswer(workId: WorkId): Promise<boolean> {
    return (
      (await this.database.query('SELECT 1 FROM work WHERE id = $1 AND summoned > answered', [workId]))
        .length > 0
    );
  }

  listen(listener: WorkListener): void {
    this.news.workListener = listener;
  }
}
