import type { ReactElement } from 'react';
import { Link, useParams } from 'wouter';
import { counted } from '../../../src/cli/plan/output/wording.ts';
import { allPages, type Client, type OutputOf } from '../api/client.ts';
import { useAction, useQuery, useServer } from '../api/hooks.ts';
import '../review/review.css';
import { nameIn, stackAddress } from '../shell/addresses.ts';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, ErrorNotice, Notice } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { concernsRefactors, reasonOf, RefactorBadge, titleOf, type Refactor } from './refactors.tsx';

type Action = NonNullable<OutputOf<'ListStackRefactorActions'>['StackRefactorActions']>[number];
type Location = NonNullable<Action['ResourceMapping']>['Source'];

interface Proposal {
  readonly refactor: Refactor;
  readonly moves: readonly Action[];
  readonly newStackIds: readonly string[];
}

const TRAIL = [{ label: 'Refactors', address: '/refactors' }];

async function readProposal(client: Client, StackRefactorId: string): Promise<Proposal> {
  const refactor = await client.cloudFormation('DescribeStackRefactor', { StackRefactorId });
  const actions = await allPages(
    (NextToken) => client.cloudFormation('ListStackRefactorActions', { StackRefactorId, NextToken }),
    (page) => page.StackRefactorActions,
  );
  return {
    refactor,
    moves: actions.filter(({ Action }) => Action === 'MOVE'),
    newStackIds: actions.flatMap((each) => (each.Entity === 'STACK' && each.PhysicalResourceId) || []),
  };
}

/** The `aws:` tags always follow a resource, and would bury the ones that a team has chosen. */
function tagEditsOf({ TagResources = [], UntagResources = [] }: Action): string[] {
  const added = TagResources.filter(({ Key = '' }) => !Key.startsWith('aws:'));
  const removed = UntagResources.filter(
    (key) => !key.startsWith('aws:') && !added.some(({ Key }) => Key === key),
  );
  return [
    ...added.map(({ Key, Value }) => `Gets the tag ${Key}=${Value}`),
    ...removed.map((key) => `Loses the tag ${key}`),
  ];
}

function columnsFor({ refactor, newStackIds }: Proposal): Column<Action>[] {
  const placeOf = (location: Location): ReactElement => {
    const { StackName: stackId = '', LogicalResourceId } = location ?? {};
    const isUnmade = newStackIds.includes(stackId) && refactor.ExecutionStatus !== 'EXECUTE_COMPLETE';
    return (
      <p>
        {isUnmade ? nameIn(stackId) : <Link href={stackAddress(stackId)}>{nameIn(stackId)}</Link>} /{' '}
        <span className="name">{LogicalResourceId}</span>
        {isUnmade && <small>A new stack</small>}
      </p>
    );
  };
  return [
    { title: 'From', cell: ({ ResourceMapping }) => placeOf(ResourceMapping?.Source) },
    { title: 'To', cell: ({ ResourceMapping }) => placeOf(ResourceMapping?.Destination) },
    {
      title: 'Resource',
      width: '44%',
      cell: (move) => (
        <>
          <span className="mono">{move.PhysicalResourceId}</span>
          <small>{tagEditsOf(move).join('. ')}</small>
        </>
      ),
    },
  ];
}

function Outcome({ refactor, moves }: Proposal): ReactElement {
  const [reason, resources] = [reasonOf(refactor), counted(moves.length, 'resource')];
  if (reason !== undefined) {
    return (
      <Notice tone={refactor.ExecutionStatus === 'OBSOLETE' ? 'warn' : 'danger'} title="Nothing has moved">
        <p className="verbatim">{reason}</p>
      </Notice>
    );
  }
  if (refactor.ExecutionStatus === 'EXECUTE_COMPLETE')
    return <Notice tone="ok" title={`${resources} moved`} />;
  return (
    <Notice tone="neutral" title={`${resources} to move`}>
      <p>No resource is made or deleted, and only tags change. All of them move, or none does.</p>
    </Notice>
  );
}

export default function RefactorPage(): ReactElement {
  const { id: StackRefactorId = '' } = useParams<{ id?: string }>();
  const { canWrite } = useServer().session;
  const { run, error, isBusy } = useAction();
  const loaded = useQuery(
    StackRefactorId,
    (client) => readProposal(client, StackRefactorId),
    concernsRefactors,
  );
  const proposal = loaded.data;
  if (!proposal) {
    return (
      <div className="page slim">
        {loaded.error !== undefined && <Heading title="This refactor cannot be shown" trail={TRAIL} />}
        <Awaiting loaded={loaded} />
      </div>
    );
  }
  const { refactor, moves } = proposal;
  const execute = (): void =>
    run((client) => client.cloudFormation('ExecuteStackRefactor', { StackRefactorId }));
  const badge = (
    <span role="status" aria-label="Refactor status">
      <RefactorBadge refactor={refactor} />
    </span>
  );
  return (
    <div className="page slim">
      <Heading title={titleOf(refactor)} trail={TRAIL} badges={badge} />
      <Outcome {...proposal} />
      {moves.length > 0 && (
        <Table
          label="Moves"
          columns={columnsFor(proposal)}
          rows={moves}
          keyOf={({ ResourceMapping }) => JSON.stringify(ResourceMapping)}
        />
      )}
      <ErrorNotice error={error ?? loaded.error} />
      {canWrite && refactor.ExecutionStatus === 'AVAILABLE' && (
        <div className="decision row">
          <button className="button primary push" onClick={execute} aria-busy={isBusy}>
            Execute
          </button>
        </div>
      )}
    </div>
  );
}
