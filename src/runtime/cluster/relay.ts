import { StorageFailure } from '../../model/conflict.ts';
import type { Store } from '../../model/store.ts';
import type { Dispatcher, Summons, WorkBoard, WorkId } from '../../model/work.ts';

const ROUND_EVERY_MS = 1000;
const MOST_UNDER_WAY = 200;

export interface RelayPorts {
  readonly store: Store;
  readonly board: WorkBoard;
  readonly dispatcher: Dispatcher;
  /** Told when the dispatcher goes away, and with nothing when it is back. */
  onOutage(failure: Error | undefined): void;
  onFault(subject: string, error: unknown): void;
}

/** Carries summonses from the database to the dispatcher: at once, and later for any that did not get there. */
export class Relay {
  /** Why the dispatcher cannot be reached, if it cannot. */
  failure?: Error;
  private mustSummonAll = false;
  private readonly underWay = new Set<Promise<void>>();
  private round?: Promise<void>;
  private timer?: NodeJS.Timeout;

  constructor(private readonly ports: RelayPorts) {}

  async start(): Promise<void> {
    await this.summonAll();
    this.timer = setInterval(() => {
      this.round ??= this.tolerating(this.makeRound()).finally(() => (this.round = undefined));
    }, ROUND_EVERY_MS);
  }

  /** Beyond the bound, a summons stays in the database until a round finds it. */
  carry(summons: Summons): void {
    if (this.underWay.size < MOST_UNDER_WAY) this.track(this.deliver(summons));
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([this.round, ...this.underWay]);
  }

  private track(work: Promise<void>): void {
    const tracked = this.tolerating(work).finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
  }

  /** Whatever an outage keeps from being done is done by a later round. */
  private async tolerating(work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof StorageFailure)) this.ports.onFault('the relay of work', error);
    }
  }

  private async deliver(summons: Summons): Promise<void> {
    const { board, dispatcher } = this.ports;
    await Promise.all([board.announce(summons), dispatcher.dispatch(summons.workId)]);
    await board.markDispatched(summons);
  }

  private async makeRound(): Promise<void> {
    await this.checkDispatcher();
    if (this.mustSummonAll) await this.summonAll();
    for (const summons of await this.ports.board.overdue()) this.carry(summons);
  }

  private async checkDispatcher(): Promise<void> {
    const wasAway = this.failure !== undefined;
    try {
      await this.ports.dispatcher.check();
    } catch (error) {
      this.failure = error as Error;
      // It may come back without its memory.
      this.mustSummonAll = true;
      if (!wasAway) this.ports.onOutage(this.failure);
      throw error;
    }
    this.failure = undefined;
    if (wasAway) this.ports.onOutage(undefined);
  }

  private async summonAll(): Promise<void> {
    const { store, board } = this.ports;
    const operations = await store.find('operations', { unfinished: 'yes' });
    const jobs = await store.find('jobs', { unfinished: 'yes' });
    await board.summon([
      ...operations.filter(({ nested }) => !nested).map(({ stackId }): WorkId => `stack:${stackId}`),
      ...jobs.map(({ id }): WorkId => `job:${id}`),
    ]);
    this.mustSummonAll = false;
  }
}
