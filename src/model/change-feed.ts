import type { Write } from './store.ts';

/** Says where to look again. It holds no row, so a listener reads what it needs as any other reader does. */
export interface Changes {
  readonly stackIds: readonly string[];
  /** The tables that were written, for rows that belong to no stack. */
  readonly tables: readonly string[];
  /** Set where the lists are incomplete: anything may have changed. */
  readonly everything?: boolean;
}

/** Tells of commits once they are on disk, many at a time. */
export interface ChangeFeed {
  /** Every commit from now on is told of. Returns the way to stop listening. */
  subscribe(listener: (changes: Changes) => void): () => void;
}

export const EVERYTHING: Changes = { stackIds: [], tables: [], everything: true };

const MOST_STACKS_NAMED = 200;

/** Gathers changes in bounded memory. */
export class PendingChanges {
  private readonly stackIds = new Set<string>();
  private readonly tables = new Set<string>();
  private everything = false;

  get isEmpty(): boolean {
    return !this.everything && this.stackIds.size === 0 && this.tables.size === 0;
  }

  addStack(stackId: string): void {
    if (this.stackIds.has(stackId)) return;
    if (this.stackIds.size < MOST_STACKS_NAMED) this.stackIds.add(stackId);
    else this.everything = true;
  }

  addTable(table: string): void {
    this.tables.add(table);
  }

  add({ stackIds, tables, everything = false }: Changes): void {
    for (const stackId of stackIds) this.addStack(stackId);
    for (const table of tables) this.addTable(table);
    this.everything ||= everything;
  }

  addWrites(writes: readonly Write[]): void {
    for (const { table, row } of writes) {
      const stackId = table === 'stacks' ? row.id : (row as { stackId?: string }).stackId;
      if (stackId !== undefined) this.addStack(stackId);
      this.addTable(table);
    }
  }

  take(): Changes {
    const changes = this.everything ? EVERYTHING : { stackIds: [...this.stackIds], tables: [...this.tables] };
    this.stackIds.clear();
    this.tables.clear();
    this.everything = false;
    return changes;
  }
}
