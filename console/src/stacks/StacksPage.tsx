import type { ReactElement } from 'react';
import { Link } from 'wouter';
import type { StackRow } from '../../../src/features/console/stack-list.ts';
import type { Client } from '../api/client.ts';
import { useQuery, type Since } from '../api/hooks.ts';
import { nameIn, reviewAddress, stackAddress } from '../shell/addresses.ts';
import { StatusBadge, toneOf } from '../ui/Badge.tsx';
import { Choice, matches, SearchBox, useSetting } from '../ui/Filter.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Icon } from '../ui/Icon.tsx';
import { Awaiting, Empty, ErrorNotice } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { Time } from '../ui/Time.tsx';
import { FirstSteps } from './FirstSteps.tsx';
import { DriftMark, Protections } from './Marks.tsx';

const MOST_DELETED = 5000;

function isDeleted({ status }: StackRow): boolean {
  return status === 'DELETE_COMPLETE';
}

function needsAttention({ status, drift, waiting }: StackRow): boolean {
  if (status === 'DELETE_COMPLETE') return false;
  return /ROLLBACK|FAILED/.test(status) || drift === 'DRIFTED' || waiting?.held !== undefined;
}

const FILTERS = [
  { value: '', label: 'All', keeps: (stack: StackRow) => !isDeleted(stack) },
  { value: 'busy', label: 'In progress', keeps: (stack: StackRow) => toneOf(stack.status) === 'busy' },
  { value: 'review', label: 'To review', keeps: (stack: StackRow) => stack.waiting !== undefined },
  { value: 'attention', label: 'Needs attention', keeps: needsAttention },
  { value: 'deleted', label: 'Deleted', keeps: isDeleted },
];

const COLUMNS: Column<StackRow>[] = [
  {
    title: 'Stack',
    cell: (stack) => (
      <div className={stack.parentId && 'nested'}>
        <Link className="name" href={stackAddress(isDeleted(stack) ? stack.id : stack.name)}>
          {stack.name}
        </Link>
        <small className="clipped">
          {stack.parentId ? `Nested in ${nameIn(stack.parentId)}` : stack.description}
        </small>
      </div>
    ),
  },
  {
    title: 'Status',
    width: '20%',
    cell: ({ status, waiting }) => (
      <>
        <StatusBadge status={status} />
        {waiting && (
          <small>
            <Link href={reviewAddress(waiting.changeSetId)}>
              {waiting.held ? 'A commit is held' : 'A change awaits review'}
            </Link>
          </small>
        )}
      </>
    ),
  },
  { title: 'Drift', width: '11%', cell: ({ drift }) => <DriftMark status={drift} /> },
  {
    title: 'Protections',
    width: '17%',
    cell: (stack) =>
      stack.isProtected || stack.hasPolicy ? (
        <span className="row">
          <Protections stack={stack} />
        </span>
      ) : (
        <span className="muted">None</span>
      ),
  },
  {
    title: 'Changed',
    width: '200px',
    cell: ({ changedAt }) => (
      <span className="muted">
        <Time at={changedAt} />
      </span>
    ),
  },
];

/** The last to change comes first, and nested stacks follow their parent. */
function inTreeOrder(stacks: ReadonlyMap<string, StackRow>): StackRow[] {
  const children = new Map<string, StackRow[]>();
  for (const stack of [...stacks.values()].sort((left, right) => right.changedAt - left.changedAt)) {
    const parentId = stack.parentId !== undefined && stacks.has(stack.parentId) ? stack.parentId : '';
    const siblings = children.get(parentId) ?? [];
    siblings.push(stack);
    children.set(parentId, siblings);
  }
  const below = (id: string): StackRow[] =>
    children.get(id)?.flatMap((stack) => [stack, ...below(stack.id)]) ?? [];
  return below('');
}

/** After the first read, only the stacks that have changed are asked for. */
async function readStacks(
  client: Client,
  withDeleted: boolean,
  since?: Since<StackRow[]>,
): Promise<StackRow[]> {
  const stacks = new Map(since?.data.map((stack) => [stack.id, stack]));
  let after: number | undefined;
  do {
    const page = await client.query('stacks', { ids: since?.changes.stackIds, withDeleted, after });
    for (const stack of page.rows) stacks.set(stack.id, stack);
    after = page.next;
  } while (after !== undefined && !(withDeleted && stacks.size >= MOST_DELETED));
  return inTreeOrder(stacks);
}

export function StacksPage(): ReactElement {
  const [search] = useSetting('q');
  const [shown, show] = useSetting('show');
  const withDeleted = shown === 'deleted';
  const loaded = useQuery<StackRow[]>(
    `stacks ${withDeleted}`,
    (client, since) => readStacks(client, withDeleted, since),
    ({ stackIds }) => stackIds.length > 0,
  );
  const stacks = loaded.data ?? [];
  const isUnused = loaded.data?.every(isDeleted) === true && shown === '';
  const options = FILTERS.map(({ value, label, keeps }) => {
    const count = value === 'deleted' || withDeleted ? 0 : stacks.filter(keeps).length;
    return { value, label, count };
  });
  const keeps = FILTERS.find(({ value }) => value === shown)?.keeps ?? (() => true);
  const rows = stacks.filter(
    (stack) => keeps(stack) && matches(search, stack.name, stack.description, stack.status),
  );
  return (
    <div className="page">
      <Heading title="Stacks">
        {!isUnused && (
          <Link className="button primary" href="/create">
            <Icon name="plus" /> Create stack
          </Link>
        )}
      </Heading>
      {!isUnused && (
        <div className="row">
          <SearchBox label="Search stacks" />
          <Choice label="Show" options={options} value={shown} onChange={show} />
        </div>
      )}
      {loaded.data ? <ErrorNotice error={loaded.error} /> : <Awaiting loaded={loaded} />}
      {isUnused && <FirstSteps />}
      {rows.length > 0 && <Table label="Stacks" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />}
      {loaded.data && !isUnused && rows.length === 0 && <Empty title="No stack matches" />}
    </div>
  );
}
