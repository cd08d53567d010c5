import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { allPages, type OutputOf } from '../api/client.ts';
import { useQuery } from '../api/hooks.ts';
import { placeAddress, stackAddress } from '../shell/addresses.ts';
import { DriftMark } from '../stacks/Marks.tsx';
import { StatusBadge, worstFirst } from '../ui/Badge.tsx';
import { matches, SearchBox, useSetting } from '../ui/Filter.tsx';
import { Awaiting, Empty } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { concernsSets, type SetProps } from './sets.ts';

type Instance = NonNullable<OutputOf<'ListStackInstances'>['Summaries']>[number];

/** Its last operation says more than `OUTDATED` does, unless that succeeded. */
function statusOf({ Status = 'OUTDATED', StackInstanceStatus }: Instance): string {
  const detailed = StackInstanceStatus?.DetailedStatus ?? 'SUCCEEDED';
  return detailed === 'SUCCEEDED' ? Status : detailed;
}

function placeOf({ Account, Region }: Instance): string {
  return `${Account} · ${Region}`;
}

const COLUMNS: Column<Instance>[] = [
  {
    title: 'Instance',
    width: '30%',
    cell(instance) {
      const { Account: account = '', Region: region = '', StackId } = instance;
      if (!StackId) return <span className="name">{placeOf(instance)}</span>;
      return (
        <Link className="name" href={`~${placeAddress({ account, region })}${stackAddress(StackId)}`}>
          {placeOf(instance)}
        </Link>
      );
    },
  },
  { title: 'Status', width: '14%', cell: (instance) => <StatusBadge status={statusOf(instance)} /> },
  { title: 'Drift', width: '14%', cell: ({ DriftStatus }) => <DriftMark status={DriftStatus} /> },
  { title: 'Reason', cell: ({ StatusReason }) => StatusReason },
];

export function InstancesTab({ set: { StackSetName = '' } }: SetProps): ReactElement {
  const [search] = useSetting('q');
  const loaded = useQuery(
    StackSetName,
    (client) =>
      allPages(
        (NextToken) => client.cloudFormation('ListStackInstances', { StackSetName, NextToken }),
        (page) => page.Summaries,
      ),
    concernsSets,
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  const rows = worstFirst(loaded.data, statusOf).filter((each) =>
    matches(search, placeOf(each), statusOf(each), each.DriftStatus),
  );
  return (
    <>
      <div className="row">
        <SearchBox label="Search instances" />
      </div>
      {rows.length === 0 ? (
        <Empty title="No instance to show" />
      ) : (
        <Table label="Instances" columns={COLUMNS} rows={rows} keyOf={placeOf} />
      )}
    </>
  );
}
