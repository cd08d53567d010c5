import type { Changes } from '../../../src/model/change-feed.ts';
import type { Table } from '../../../src/model/store.ts';
import type { OutputOf } from '../api/client.ts';

export type StackSet = NonNullable<OutputOf<'DescribeStackSet'>['StackSet']>;

export interface SetProps {
  readonly set: StackSet;
}

const TABLES: readonly Table[] = ['stackSets', 'stackInstances', 'setOperations', 'setTasks'];

export function concernsSets({ tables }: Changes): boolean {
  return TABLES.some((table) => tables.includes(table));
}

export function setAddress(name = '', tab = ''): string {
  return `/stack-sets/${name}${tab && `/${tab}`}`;
}
