import { useState, type ReactElement } from 'react';
import { useLocation, useParams } from 'wouter';
import { allPages, type Client, type OutputOf } from '../api/client.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { inWords, StatusBadge, worstFirst } from '../ui/Badge.tsx';
import { Confirm } from '../ui/Confirm.tsx';
import { Awaiting, Empty } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { dayAndTime } from '../ui/Time.tsx';
import { concernsSets, setAddress, type SetProps } from './sets.ts';

type Operation = NonNullable<OutputOf<'ListStackSetOperations'>['Summaries']>[number];
type Result = NonNullable<OutputOf<'ListStackSetOperationResults'>['Summaries']>[number];

interface History {
  readonly operations: readonly Operation[];
  readonly shown?: Operation;
  readonly results: readonly Result[];
}

const COLUMNS: Column<Result>[] = [
  {
    title: 'Instance',
    width: '30%',
    cell: ({ Account, Region }) => (
      <span className="name">
        {Account} · {Region}
      </span>
    ),
  },
  { title: 'Status', width: '14%', cell: ({ Status = '' }) => <StatusBadge status={Status} /> },
  { title: 'Reason', cell: ({ StatusReason }) => StatusReason },
];

async function readHistory(
  client: Client,
  StackSetName: string,
  chosenId: string | undefined,
): Promise<History> {
  const { Summaries: recent = [] } = await client.cloudFormation('ListStackSetOperations', { StackSetName });
  const OperationId = chosenId ?? recent[0]?.OperationId;
  if (OperationId === undefined) return { operations: [], results: [] };
  const address = { StackSetName, OperationId };
  const { StackSetOperation: shown } = await client.cloudFormation('DescribeStackSetOperation', address);
  const results = await allPages(
    (NextToken) => client.cloudFormation('ListStackSetOperationResults', { ...address, NextToken }),
    (page) => page.Summaries,
  );
  const isRecent = recent.some((each) => each.OperationId === OperationId);
  return { operations: isRecent || !shown ? recent : [...recent, shown], shown, results };
}

function labelOf({ Action = 'UPDATE', CreationTimestamp = 0, Status = 'QUEUED' }: Operation): string {
  return `${inWords(Action)} · ${dayAndTime(CreationTimestamp * 1000)} · ${Status.toLowerCase()}`;
}

export function OperationsTab({ set: { StackSetName = '' } }: SetProps): ReactElement {
  const { detail } = useParams<{ detail?: string }>();
  const [, navigate] = useLocation();
  const { canWrite } = useServer().session;
  const [stoppedId, setStoppedId] = useState<string>();
  const loaded = useQuery(
    `${StackSetName} ${detail}`,
    (client) => readHistory(client, StackSetName, detail),
    concernsSets,
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  const { operations, shown, results } = loaded.data;
  if (!shown) return <Empty title="Nothing has been done with this stack set yet" />;
  const { OperationId, Status = '', StatusReason } = shown;
  const succeeded = results.filter((result) => result.Status === 'SUCCEEDED').length;
  return (
    <>
      <div className="row">
        <select
          aria-label="Operation"
          value={OperationId}
          onChange={(event) => navigate(setAddress(StackSetName, `operations/${event.target.value}`))}
        >
          {operations.map((operation) => (
            <option key={operation.OperationId} value={operation.OperationId}>
              {labelOf(operation)}
            </option>
          ))}
        </select>
        <span role="status" aria-label="Operation status">
          <StatusBadge status={Status} />
        </span>
        <span className="muted">
          {succeeded} of {results.length} succeeded. {StatusReason}
        </span>
        {canWrite && (Status === 'RUNNING' || Status === 'QUEUED') && (
          <button className="button push" onClick={() => setStoppedId(OperationId)}>
            Stop
          </button>
        )}
      </div>
      {results.length > 0 && (
        <Table
          label="Results"
          columns={COLUMNS}
          rows={worstFirst(results, (result) => result.Status ?? '')}
          keyOf={({ Account, Region }) => `${Account} ${Region}`}
        />
      )}
      {stoppedId !== undefined && (
        <Confirm
          title="Stop this operation?"
          verb="Stop"
          onClose={() => setStoppedId(undefined)}
          act={(client) =>
            client.cloudFormation('StopStackSetOperation', { StackSetName, OperationId: stoppedId })
          }
        >
          <p>The stacks that are under way will finish. No other is begun, and nothing is rolled back.</p>
        </Confirm>
      )}
    </>
  );
}
