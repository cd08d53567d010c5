import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { allPages, type OutputOf } from '../../api/client.ts';
import { anyOf, useQuery } from '../../api/hooks.ts';
import { StandingBadge } from '../../review/standing.tsx';
import { reviewAddress } from '../../shell/addresses.ts';
import { Awaiting, Empty } from '../../ui/Notice.tsx';
import { Table, type Column } from '../../ui/Table.tsx';
import { Time } from '../../ui/Time.tsx';
import type { StackProps } from '../use-stack.ts';

type Summary = NonNullable<OutputOf<'ListChangeSets'>['Summaries']>[number];

const COLUMNS: Column<Summary>[] = [
  {
    title: 'Change set',
    cell: ({ ChangeSetId = '', ChangeSetName, Description }) => (
      <>
        <Link className="name" href={reviewAddress(ChangeSetId)}>
          {ChangeSetName}
        </Link>
        <small>{Description}</small>
      </>
    ),
  },
  {
    title: 'Status',
    cell: ({ Status = '', ExecutionStatus = '', StatusReason }) => (
      <>
        <StandingBadge status={Status} executionStatus={ExecutionStatus} />
        <small>{StatusReason}</small>
      </>
    ),
  },
  { title: 'Made', width: '200px', cell: ({ CreationTime = 0 }) => <Time at={CreationTime * 1000} /> },
];

export function ChangeSetsTab({ stack }: StackProps): ReactElement {
  const loaded = useQuery(
    stack.id,
    (client) =>
      allPages(
        (NextToken) => client.cloudFormation('ListChangeSets', { StackName: stack.id, NextToken }),
        (page) => page.Summaries,
      ),
    anyOf(stack.id),
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  if (loaded.data.length === 0) {
    return (
      <Empty title="No change set is waiting">
        <p>
          A change set appears here for review, whether it is made in this console, by the AWS CLI or by the
          CDK.
        </p>
      </Empty>
    );
  }
  return (
    <Table
      label="Change sets"
      columns={COLUMNS}
      rows={loaded.data.toReversed()}
      keyOf={({ ChangeSetId = '' }) => ChangeSetId}
    />
  );
}
