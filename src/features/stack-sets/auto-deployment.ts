import { jobId } from '../../model/job.ts';
import type { MemberAccount, Organization } from '../../model/organization.ts';
import { revised } from '../../model/row.ts';
import type { StackSet, Target } from '../../model/stack-set.ts';
import { put, type Write } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { jobWrite, operationWrites, type Order } from './enqueue.ts';
import { arnOf, idIn, operationRowId, ROLLOUT_JOB } from './find.ts';
import { isTrusted } from './organization.ts';

/** Accounts come and go apart, so one that fails holds up no other. */
const PREFERENCES = { FailureTolerancePercentage: 100, MaxConcurrentPercentage: 100 };

interface Move {
  readonly set: StackSet;
  readonly kind: 'create' | 'delete';
  readonly operationId: string;
  readonly targets: readonly Target[];
}

/** The places that a set's units cover, by instance id. */
function coverage(set: StackSet, accounts: readonly MemberAccount[]): Map<string, Target> {
  const covered = new Map<string, Target>();
  for (const { unitId, region } of set.unitTargets) {
    for (const { id: account, path } of accounts) {
      if (account !== set.place.account && path.includes(unitId))
        covered.set(idIn(set.id, { account, region }), { account, region, unitId });
    }
  }
  return covered;
}

function movesOf(
  { entropy }: Backend,
  set: StackSet,
  before: readonly MemberAccount[],
  after: readonly MemberAccount[],
): Move[] {
  const [was, is] = [coverage(set, before), coverage(set, after)];
  const left = [...was].filter(([id]) => !is.has(id));
  // An account that moves between two of the set's units keeps its stack.
  const joined = [...is].filter(([id, { unitId }]) => was.get(id)?.unitId !== unitId);
  const moves = [
    ['delete', left],
    ['create', joined],
  ] as const;
  return moves
    .filter(([, places]) => places.length > 0)
    .map(([kind, places]) => ({
      set,
      kind,
      operationId: entropy.uuid(),
      targets: places.map(([, target]) => target),
    }));
}

function dependsOn(set: StackSet, other: StackSet): boolean {
  return set.autoDeployment?.DependsOn?.includes(arnOf(other)) ?? false;
}

/** All removals go first, since they may free names. They follow `DependsOn` backwards. */
function mustFollow(move: Move, other: Move): boolean {
  if (move.kind === 'delete') return other.kind === 'delete' && dependsOn(other.set, move.set);
  return other.kind === 'delete' || dependsOn(move.set, other.set);
}

function writesFor(backend: Backend, move: Move, all: readonly Move[]): Write[] {
  const { set, kind, targets, operationId } = move;
  const order: Order = {
    set,
    kind,
    targets,
    reason: `Automatic deployment, for accounts that ${kind === 'create' ? 'joined' : 'left'} its units.`,
    retainStacks: kind === 'delete' ? (set.autoDeployment?.RetainStacksOnAccountRemoval ?? false) : undefined,
    waitsFor: all
      .filter((other) => mustFollow(move, other))
      .map((other) => operationRowId(other.set.id, other.operationId)),
  };
  const fields = { operationId, status: 'QUEUED', requestDigest: '' } as const;
  return operationWrites(backend, order, { OperationPreferences: PREFERENCES }, fields);
}

/** Queues what follows from the accounts that have moved since the last start. Returns a line for each operation. */
export async function followOrganization(backend: Backend, organization: Organization): Promise<string[]> {
  const { store } = backend;
  const { managementAccount: id, accounts } = organization;
  const record = (await store.get('organizations', id)) ?? { id, version: 0, accounts: [] };
  if (JSON.stringify(record.accounts) === JSON.stringify(accounts)) return [];
  const sets = (await isTrusted(backend, organization))
    ? await store.find('stackSets', { autoDeploysIn: id })
    : [];
  const moves = sets.flatMap((set) => movesOf(backend, set, record.accounts, accounts));
  const moved = [...new Set(moves.map(({ set }) => set))];
  await store.commit([
    put('organizations', revised(record, { accounts })),
    ...moved.map((set) => put('stackSets', revised(set, {}))),
    ...(await Promise.all(moved.map((set) => jobWrite(backend, set)))),
    ...moves.flatMap((move) => writesFor(backend, move, moves)),
  ]);
  for (const set of moved) backend.runtime.jobs.wake(jobId(ROLLOUT_JOB, set.id));
  return moves.map(({ set, kind, targets }) => {
    const verb = kind === 'create' ? 'adds' : 'removes';
    return `The organisation has changed, so the stack set ${set.name} ${verb} ${targets.length} of its instances.`;
  });
}
