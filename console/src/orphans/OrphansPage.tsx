import { useState, type ReactElement } from 'react';
import { Link } from 'wouter';
import type { OrphanDeletion } from '../../../src/features/orphans/delete.ts';
import type { Orphan, OrphanPage } from '../../../src/features/orphans/ledger.ts';
import { unwrapped } from '../../../src/features/stacks/failures.ts';
import { allPages, ROOT, type Client } from '../api/client.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { stackAddress } from '../shell/addresses.ts';
import { Badge } from '../ui/Badge.tsx';
import { Confirm } from '../ui/Confirm.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, Empty } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { Time } from '../ui/Time.tsx';

const CAUSES = {
  'delete-failed': ['danger', 'Delete failed'],
  abandoned: ['warn', 'Abandoned'],
  retained: ['neutral', 'Retained'],
  snapshot: ['neutral', 'Snapshot'],
} as const;

function readOrphans(client: Client): Promise<Orphan[]> {
  const read = async (nextToken: string | undefined): Promise<OrphanPage & { NextToken?: string }> => {
    const response = await client.send({
      method: 'GET',
      path: `${ROOT}/orphans`,
      query: nextToken ? { nextToken } : undefined,
    });
    const page = (await response.json()) as OrphanPage;
    return { ...page, NextToken: page.nextToken };
  };
  return allPages(read, (page) => page.orphans);
}

function DeleteDialog({
  orphan,
  onClose,
}: {
  readonly orphan: Orphan;
  readonly onClose: () => void;
}): ReactElement {
  const { id, logicalId, type, physicalId, cause } = orphan;
  const wasKept = cause !== 'delete-failed';
  const act = async (client: Client): Promise<void> => {
    const { result, reason } = await client.post<OrphanDeletion>('orphans/delete', {
      id,
      evenIfRetained: wasKept,
    });
    if (result === 'failed') throw new Error(unwrapped(reason ?? 'It could not be deleted.'));
  };
  return (
    <Confirm
      title={`Delete ${logicalId}?`}
      verb={wasKept ? 'Delete' : 'Retry delete'}
      nameToType={wasKept ? logicalId : undefined}
      act={act}
      onClose={onClose}
    >
      <p>
        This deletes the {type} <code>{physicalId}</code>, with any data in it.{' '}
        {wasKept && 'It was kept on purpose.'}
      </p>
    </Confirm>
  );
}

const COLUMNS: Column<Orphan>[] = [
  {
    title: 'Resource',
    cell: ({ logicalId, type, physicalId, snapshotId }) => (
      <>
        <span className="name">{logicalId}</span> <span className="muted">{type}</span>
        <small className="mono">{snapshotId ?? physicalId}</small>
      </>
    ),
  },
  {
    title: 'Why',
    cell: ({ cause, reason }) => (
      <>
        <Badge tone={CAUSES[cause][0]}>{CAUSES[cause][1]}</Badge>
        <small>{unwrapped(reason)}</small>
      </>
    ),
  },
  {
    title: 'Left by',
    width: '184px',
    cell: ({ stackId, stackName, releasedAt }) => (
      <>
        <Link href={stackAddress(stackId)}>{stackName}</Link>
        <small>
          <Time at={Date.parse(releasedAt)} />
        </small>
      </>
    ),
  },
];

export default function OrphansPage(): ReactElement {
  const [chosen, choose] = useState<Orphan>();
  const { canWrite } = useServer().session;
  const loaded = useQuery(
    'orphans',
    readOrphans,
    ({ tables }) => tables.includes('instances') || tables.includes('reclaims'),
  );
  const action: Column<Orphan> = {
    title: 'Action',
    width: '132px',
    cell: (orphan) =>
      orphan.snapshotId === undefined && (
        <button className="button small" onClick={() => choose(orphan)}>
          {orphan.cause === 'delete-failed' ? 'Retry delete' : 'Delete'}
          <span className="visually-hidden"> {orphan.logicalId}</span>
        </button>
      ),
  };
  const orphans = loaded.data;
  return (
    <div className="page">
      <Heading
        title="Orphans"
        summary="Resources and snapshots that no stack answers for any more. They may still cost money."
      />
      {!orphans && <Awaiting loaded={loaded} />}
      {orphans?.length === 0 && (
        <Empty title="Nothing has been left behind">
          <p>Whatever a stack retains, or fails to delete, is listed here.</p>
        </Empty>
      )}
      {orphans?.[0] && (
        <Table
          label="Orphans"
          columns={canWrite ? [...COLUMNS, action] : COLUMNS}
          rows={orphans.toReversed()}
          keyOf={({ id }) => id}
        />
      )}
      {chosen && <DeleteDialog orphan={chosen} onClose={() => choose(undefined)} />}
    </div>
  );
}
