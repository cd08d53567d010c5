import { waitUntil } from '../../model/clock.ts';
import { isHeld, type Instance } from '../../model/instance.ts';
import type { Deletion, Progress } from '../../model/provider.ts';
import type { Reclaim } from '../../model/reclaim.ts';
import { revised } from '../../model/row.ts';
import { ApiError } from '../../model/service.ts';
import { STACK_TYPE, stackNameIn } from '../../model/stack.ts';
import { placeKey, put, remove, type Write } from '../../model/store.ts';
import { disposalOf } from '../../plan/disposal.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { isPrivateType } from '../../template/modules/uses.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { instancesOf, type Physical } from '../import/existing.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import { BEING_DELETED, isAlive, wasTakenBack } from './ledger.ts';

const LONGEST_WAIT_MS = 60_000;
/** What a claim holds once its delete has failed. No operation has this id, so the orphan stays on the ledger. */
const UNCLAIMED = 'none';

export interface OrphanDeleteRequest {
  readonly id: string;
  /** Needed for what a policy or a person chose to keep. */
  readonly evenIfRetained: boolean;
  /** Only checks that the delete would be allowed. */
  readonly dryRun: boolean;
}

/** This is a public format. */
export interface OrphanDeletion {
  readonly result: 'succeeded' | 'failed' | 'allowed';
  readonly reason?: string;
  readonly snapshotId?: string;
}

interface Target {
  readonly instance: Instance;
  readonly physical: Physical;
  /** Every entry of the ledger for the resource. A name that was used again can have several. */
  readonly entries: readonly Instance[];
  readonly claims: readonly Reclaim[];
}

function refusal(code: string, message: string): ApiError {
  return new ApiError(code, message, 409);
}

function checkKind({ type, release }: Instance, physicalId: string): void {
  if (release?.snapshotId !== undefined) {
    throw refusal(
      'NotSupported',
      `Deleting a snapshot is not supported here. Delete ${release.snapshotId} through its own service.`,
    );
  }
  if (type === STACK_TYPE)
    throw refusal('NotSupported', `It is a stack. Delete it with: formwork destroy ${physicalId}`);
  if (!livesInCloud(type))
    throw refusal('NotSupported', `Deleting a ${type} without its stack is not supported.`);
}

/** The claim that takes the place of any earlier one. An import writes the same row, so only one of the two goes ahead. */
async function claimOn({ store }: Backend, { id, identity }: Instance): Promise<Reclaim> {
  const earlier = await store.get('reclaims', id);
  const operation = earlier && (await store.get('operations', earlier.operationId));
  if (operation && operation.phase !== 'done') {
    throw refusal('Adopted', `${identity?.physicalId} is being imported into ${operation.stackId}.`);
  }
  return { id, version: (earlier?.version ?? 0) + 1, operationId: BEING_DELETED };
}

async function targetOf(backend: Backend, place: Place, request: OrphanDeleteRequest): Promise<Target> {
  const instance = await backend.store.get('instances', request.id);
  if (instance?.role !== 'released' || !instance.identity || placeKey(instance.place) !== placeKey(place)) {
    throw new ApiError('NoSuchOrphan', `There is no orphan with this id in ${place.region}.`, 404);
  }
  const { physicalId, identifier } = instance.identity;
  checkKind(instance, physicalId);
  const physical = { place: instance.place, type: instance.type, physicalId, identifier };
  const namesakes = await instancesOf(backend, physical);
  const entries: Instance[] = [];
  for (const each of namesakes.filter(isAlive)) if (!(await wasTakenBack(backend, each))) entries.push(each);
  const holder = namesakes.find(isHeld);
  if (holder) throw refusal('Adopted', `${physicalId} now belongs to the stack ${holder.stackId}.`);
  if (!entries.some(({ id }) => id === instance.id))
    throw refusal('Adopted', `${physicalId} has been imported since.`);
  if (!request.evenIfRetained && entries.some(({ release }) => release?.cause !== 'delete-failed')) {
    throw refusal(
      'Retained',
      `${physicalId} was kept on purpose. To delete it all the same, add --retained.`,
    );
  }
  return {
    instance,
    physical,
    entries,
    claims: await Promise.all(entries.map((each) => claimOn(backend, each))),
  };
}

/** Only a policy of `Delete` goes without a snapshot, where the type can take one. */
function wantsSnapshot({ catalog }: Backend, { type, declared, replacePolicy }: Instance): boolean {
  if (isPrivateType(type)) return false;
  const facts = factsOf(catalog, type);
  const { properties } = declared;
  const attributes = { ...declared.attributes, UpdateReplacePolicy: replacePolicy };
  const disposal = disposalOf(
    facts,
    { properties, attributes },
    replacePolicy === undefined ? 'removed' : 'replaced',
  );
  return disposal !== 'Delete' && facts.takesSnapshots && !facts.skipsSnapshot?.(properties);
}

async function callProvider(backend: Backend, { instance, physical }: Target): Promise<Progress<Deletion>> {
  const { cloud, clock } = backend;
  const { stackId, logicalId, declared } = instance;
  const request = {
    ...physical,
    token: instance.id,
    properties: declared.properties,
    snapshot: wantsSnapshot(backend, instance),
    owner: { stackId, stackName: stackNameIn(stackId), logicalId, tags: declared.stackTags },
  };
  const deadline = clock.now() + LONGEST_WAIT_MS;
  let progress = await cloud.provider.delete(request);
  while (progress.status === 'pending' && progress.askAgainAt <= deadline) {
    const { askAgainAt, state } = progress;
    await waitUntil(clock, askAgainAt);
    progress = await cloud.provider.delete({ ...request, state });
  }
  return progress;
}

function struckOff(entry: Instance, snapshotId: string | undefined, now: number): Write {
  if (snapshotId !== undefined) {
    const release = {
      cause: 'snapshot',
      reason: 'A snapshot was taken before it was deleted.',
      snapshotId,
    } as const;
    return put('instances', revised(entry, { release, updatedAt: now }));
  }
  // A deleted stack goes on listing its resources.
  return entry.listed
    ? put('instances', revised(entry, { role: 'deleted', release: undefined }))
    : remove('instances', entry);
}

/** Deletes the resource behind an entry of the ledger, unless a stack has it again. */
export async function deleteOrphan(
  backend: Backend,
  place: Place,
  request: OrphanDeleteRequest,
): Promise<OrphanDeletion> {
  const { store, clock } = backend;
  const target = await targetOf(backend, place, request);
  if (request.dryRun) return { result: 'allowed' };
  const { instance, entries, claims } = target;
  await store.commit(claims.map((claim) => put('reclaims', claim)));
  if (!backend.cloud.embedded) await store.synced();

  const progress = await callProvider(backend, target);
  if (progress.status === 'pending')
    return { result: 'failed', reason: 'The delete is taking more than a minute. Try again later.' };
  if (progress.status === 'failed' && progress.code !== 'NotFound') {
    await store.commit(claims.map((claim) => put('reclaims', revised(claim, { operationId: UNCLAIMED }))));
    return { result: 'failed', reason: progress.message };
  }
  const { snapshotId } = progress.status === 'done' ? progress.result : {};
  await store.commit([
    ...claims.map((claim) => remove('reclaims', claim)),
    ...entries.map((entry) =>
      struckOff(entry, entry.id === instance.id ? snapshotId : undefined, clock.now()),
    ),
  ]);
  return { result: 'succeeded', snapshotId };
}
