import { Conflict } from '../model/conflict.ts';
import type { Event } from '../model/event.ts';
import type { Instance } from '../model/instance.ts';
import {
  LOOKUPS,
  type Filter,
  type Page,
  type PageRequest,
  type Rows,
  type Store,
  type Table,
  type Write,
} from '../model/store.ts';
import { CachedTable } from './cached-table.ts';
import { EventChunks } from './event-chunks.ts';
import { InstanceTable } from './instance-table.ts';
import type { Log } from './log.ts';
import { RowTable } from './row-table.ts';

function expectedVersionOf({ row, remove }: Write): number {
  return remove ? row.version : row.version - 1;
}

function conflictOver({ table, row }: Write): Conflict {
  return new Conflict(`${row.id} in ${table} has changed`);
}

/**
 * A write on which no unique name hangs is held back until SQLite must see it or its group is synced. It is
 * always part of the same transaction as the rest of its batch.
 */
export class SqliteStore implements Store {
  /** Set only while a change feed has listeners. */
  onCommit?: (writes: readonly Write[]) => void;
  private readonly tables: Record<Table, RowTable>;
  private readonly cached: Partial<Record<Table, CachedTable>>;
  private readonly events: EventChunks;
  private readonly instances: InstanceTable;

  constructor(private readonly log: Log) {
    this.cached = { stacks: new CachedTable(log, 'stacks'), operations: new CachedTable(log, 'operations') };
    const names = Object.keys(LOOKUPS) as Table[];
    this.tables = Object.fromEntries(
      names.map((name) => [name, this.cached[name] ?? new RowTable(log, name)]),
    ) as typeof this.tables;
    this.events = new EventChunks(log);
    this.instances = new InstanceTable(this.tables.instances);
    for (const buffer of [this.instances, this.events, ...Object.values(this.cached)]) {
      log.beforeSync(() => buffer.flush());
      log.whenRowsVanish(() => buffer.forget());
    }
  }

  async get<T extends Table>(table: T, id: string): Promise<Rows[T] | undefined> {
    return this.upToDate(table).get(id) as Rows[T] | undefined;
  }

  async find<T extends Table>(table: T, filter: Filter<T>): Promise<Rows[T][]> {
    if (table === 'events') return (await this.page(table, filter, { limit: Infinity })).rows;
    const { stackId } = filter as Filter<'instances'>;
    const isWholeStack = table === 'instances' && stackId !== undefined && Object.keys(filter).length === 1;
    return (isWholeStack ? this.instancesOf(stackId) : this.upToDate(table).find(filter)) as Rows[T][];
  }

  async page<T extends Table>(table: T, filter: Filter<T>, request: PageRequest): Promise<Page<Rows[T]>> {
    if (table !== 'events') return this.upToDate(table).page(filter, request) as Page<Rows[T]>;
    if (!this.events.isFlushed) this.log.write(() => this.events.flush());
    return (await this.events.page((filter as Filter<'events'>).stackId ?? '', request)) as Page<Rows[T]>;
  }

  async count<T extends Table>(table: T, filter: Filter<T>): Promise<number> {
    return table === 'events' ? (await this.find(table, filter)).length : this.upToDate(table).count(filter);
  }

  async commit(writes: readonly Write[]): Promise<void> {
    if (writes.length === 0) return;
    const direct: Write[] = [];
    for (const write of writes) {
      if (write.table === 'events' || this.cached[write.table]?.canHold(write)) continue;
      if (write.table !== 'instances') direct.push(write);
      else if (!this.instances.isAt(write.row.id, expectedVersionOf(write))) throw conflictOver(write);
    }
    const writeDirect = (): void => {
      for (const write of direct) {
        const { table, row, remove } = write;
        if (!this.tables[table].write(row.id, expectedVersionOf(write), remove ? undefined : row))
          throw conflictOver(write);
      }
    };
    this.log.write(writeDirect, direct.length);
    for (const write of writes) {
      if (write.table === 'instances') this.instances.hold(write, expectedVersionOf(write));
      else if (write.table === 'events') this.events.append(write.row as Event);
      else this.cached[write.table]?.accept(write, !direct.includes(write));
    }
    this.onCommit?.(writes);
  }

  synced(): Promise<void> {
    return this.log.synced();
  }

  private upToDate(table: Table): RowTable {
    if (table === 'instances') this.flushInstances();
    return this.tables[table];
  }

  private flushInstances(): void {
    if (!this.instances.isFlushed) this.log.write(() => this.instances.flush());
  }

  private instancesOf(stackId: string): Instance[] {
    const remembered = this.instances.recall(stackId);
    if (remembered) return remembered;
    this.flushInstances();
    return this.instances.load(stackId);
  }
}
