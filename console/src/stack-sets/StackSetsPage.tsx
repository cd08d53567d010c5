import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { allPages, type OutputOf } from '../api/client.ts';
import { useQuery } from '../api/hooks.ts';
import { DriftMark } from '../stacks/Marks.tsx';
import { inWords } from '../ui/Badge.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, Empty } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { concernsSets, setAddress } from './sets.ts';

type Summary = NonNullable<OutputOf<'ListStackSets'>['Summaries']>[number];

const COLUMNS: Column<Summary>[] = [
  {
    title: 'Stack set',
    cell: ({ StackSetName, Description }) => (
      <>
        <Link className="name" href={setAddress(StackSetName)}>
          {StackSetName}
        </Link>
        <small className="clipped">{Description}</small>
      </>
    ),
  },
  {
    title: 'Permissions',
    width: '22%',
    cell: ({ PermissionModel = 'SELF_MANAGED' }) => inWords(PermissionModel),
  },
  { title: 'Drift', width: '22%', cell: ({ DriftStatus }) => <DriftMark status={DriftStatus} /> },
];

export default function StackSetsPage(): ReactElement {
  const loaded = useQuery(
    'sets',
    (client) =>
      allPages(
        (NextToken) => client.cloudFormation('ListStackSets', { Status: 'ACTIVE', NextToken }),
        (page) => page.Summaries,
      ),
    concernsSets,
  );
  const sets = loaded.data;
  return (
    <div className="page">
      <Heading title="Stack sets" summary="One template, deployed to many accounts and regions." />
      {!sets && <Awaiting loaded={loaded} />}
      {sets?.length === 0 && (
        <Empty title="No stack set is run from here">
          <p>
            Make one with <code>aws cloudformation create-stack-set</code>, and watch it roll out here.
          </p>
        </Empty>
      )}
      {sets?.[0] && (
        <Table label="Stack sets" columns={COLUMNS} rows={sets} keyOf={({ StackSetId = '' }) => StackSetId} />
      )}
    </div>
  );
}
