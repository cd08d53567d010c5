import type { Instance, Release } from '../../model/instance.ts';
import { stackNameIn } from '../../model/stack.ts';
import { placeKey, put, type Write } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { holderOf, instancesOf, type Physical } from '../import/existing.ts';
import { pageOf } from '../requests/paging.ts';
import { invalid } from '../requests/refusals.ts';

/** Stands in an orphan's reclaim, in place of an operation's id, while the orphan is being deleted. */
export const BEING_DELETED = 'being-deleted';

/** An entry of the ledger. This is a public format: members and causes are only ever added. */
export interface Orphan {
  readonly id: string;
  readonly cause: Release['cause'];
  /** For people. Its wording may change. */
  readonly reason: string;
  /** ISO 8601, in UTC. */
  readonly releasedAt: string;
  readonly stackId: string;
  readonly stackName: string;
  readonly logicalId: string;
  readonly type: string;
  readonly physicalId: string;
  /** As Cloud Control and an import know the resource. */
  readonly identifier: string;
  /** Present if the cause is `snapshot`. The resource itself is gone. */
  readonly snapshotId?: string;
}

export interface OrphanPage {
  readonly orphans: readonly Orphan[];
  readonly nextToken?: string;
}

/** A snapshot stays an orphan whatever becomes of the name of its resource. */
export function isAlive({ role, release }: Instance): boolean {
  return role === 'released' && release?.snapshotId === undefined;
}

export async function wasTakenBack(backend: Backend, instance: Instance): Promise<boolean> {
  const { id, place, type, identity } = instance;
  if (!identity || !isAlive(instance)) return false;
  const reclaim = await backend.store.get('reclaims', id);
  if (!reclaim) return false;
  const operation = await backend.store.get('operations', reclaim.operationId);
  return (
    operation?.succeeded === true || (await holderOf(backend, { ...identity, place, type })) !== undefined
  );
}

async function entryFor(backend: Backend, instance: Instance): Promise<Orphan[]> {
  const { id, stackId, logicalId, type, identity, release, updatedAt } = instance;
  if (!identity || !release || (await wasTakenBack(backend, instance))) return [];
  const { cause, reason, snapshotId } = release;
  const { physicalId, identifier } = identity;
  const releasedAt = new Date(updatedAt).toISOString();
  const stackName = stackNameIn(stackId);
  return [
    {
      id,
      cause,
      reason,
      releasedAt,
      stackId,
      stackName,
      logicalId,
      type,
      physicalId,
      identifier,
      snapshotId,
    },
  ];
}

/** What stacks have let go of in one account and region, but for what has been imported since. */
export async function listOrphans(backend: Backend, place: Place, token?: string): Promise<OrphanPage> {
  const query = { table: 'instances', filter: { orphanedIn: placeKey(place) }, token } as const;
  const { rows, NextToken } = await pageOf(backend.store, query);
  const entries = await Promise.all(rows.map((instance) => entryFor(backend, instance)));
  return { orphans: entries.flat(), nextToken: NextToken };
}

/** Gives the writes that take resources off the ledger, for good once the operation that imports them succeeds. */
export async function reclaiming(
  backend: Backend,
  resources: readonly Physical[],
): Promise<(operationId: string) => Write[]> {
  const rows: { id: string; version: number }[] = [];
  for (const resource of resources) {
    for (const orphan of (await instancesOf(backend, resource)).filter(isAlive)) {
      if (await wasTakenBack(backend, orphan)) continue;
      const earlier = await backend.store.get('reclaims', orphan.id);
      if (earlier?.operationId === BEING_DELETED) {
        throw invalid(`${resource.physicalId} is being deleted, so it cannot be imported.`);
      }
      rows.push({ id: orphan.id, version: (earlier?.version ?? 0) + 1 });
    }
  }
  return (operationId) => rows.map((row) => put('reclaims', { ...row, operationId }));
}
