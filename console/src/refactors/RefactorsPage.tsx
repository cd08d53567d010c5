import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { allPages } from '../api/client.ts';
import { useQuery } from '../api/hooks.ts';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, Empty } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { concernsRefactors, reasonOf, RefactorBadge, titleOf, type Refactor } from './refactors.tsx';

const COLUMNS: Column<Refactor>[] = [
  {
    title: 'Refactor',
    width: '34%',
    cell: (refactor) => (
      <Link className="name" href={`/refactors/${refactor.StackRefactorId}`}>
        {titleOf(refactor)}
      </Link>
    ),
  },
  { title: 'Status', width: '20%', cell: (refactor) => <RefactorBadge refactor={refactor} /> },
  { title: 'Reason', cell: reasonOf },
];

export default function RefactorsPage(): ReactElement {
  const loaded = useQuery(
    'refactors',
    (client) =>
      allPages(
        (NextToken) => client.cloudFormation('ListStackRefactors', { NextToken }),
        (page) => page.StackRefactorSummaries,
      ),
    concernsRefactors,
  );
  const refactors = loaded.data;
  return (
    <div className="page">
      <Heading title="Refactors" summary="Resources that are renamed, or moved from one stack to another." />
      {!refactors && <Awaiting loaded={loaded} />}
      {refactors?.length === 0 && (
        <Empty title="Nothing has been refactored here">
          <p>
            Propose a move with <code>aws cloudformation create-stack-refactor</code>, and review it here.
          </p>
        </Empty>
      )}
      {refactors?.[0] && (
        <Table
          label="Refactors"
          columns={COLUMNS}
          rows={refactors}
          keyOf={({ StackRefactorId = '' }) => StackRefactorId}
        />
      )}
    </div>
  );
}
