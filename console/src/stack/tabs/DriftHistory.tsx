import type { ReactNode } from 'react';
import type { DriftSpell } from '../../../../src/features/console/drift-history.ts';
import { anyOf, useQuery } from '../../api/hooks.ts';
import { DriftMark } from '../../stacks/Marks.tsx';
import { ErrorNotice } from '../../ui/Notice.tsx';
import { Table, type Column } from '../../ui/Table.tsx';
import { Time } from '../../ui/Time.tsx';
import type { StackProps } from '../use-stack.ts';

const COLUMNS: Column<DriftSpell>[] = [
  { title: 'Status', cell: ({ status }) => <DriftMark status={status} /> },
  { title: 'First seen', cell: ({ firstAt }) => <Time at={firstAt} /> },
  { title: 'Last seen', cell: ({ lastAt }) => <Time at={lastAt} /> },
  { title: 'Checks', width: '96px', cell: ({ checks }) => checks },
];

/** Absent until the status has changed. */
export function DriftHistory({ stack }: StackProps): ReactNode {
  const { data, error } = useQuery(
    stack.id,
    (client) => client.query('driftHistory', { stack: stack.id }),
    anyOf(stack.id),
  );
  if (!data || data.spells.length < 2) return <ErrorNotice error={error} />;
  return (
    <>
      <h2>Changes of status</h2>
      <Table label="Changes of drift status" columns={COLUMNS} rows={data.spells} keyOf={({ id }) => id} />
    </>
  );
}
