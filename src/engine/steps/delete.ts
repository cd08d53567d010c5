import type { Declaration, Instance, Release, Step } from '../../model/instance.ts';
import type { DeleteRequest, Deletion, Progress } from '../../model/provider.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { merged } from '../../template/json.ts';
import { deleteChild } from '../nested/delete.ts';
import type { Run } from '../run.ts';
import { addressOf, keepWaiting, newStep, ownerOf, propertiesFor, stepOf, whenDue } from './calls.ts';
import { startCreate } from './create.ts';
import { fail, reasonFor } from './settle.ts';

const CLEANUP_ATTEMPTS = 3;
const SNAPSHOT_TAKEN = { cause: 'snapshot', reason: 'A snapshot was taken before it was deleted.' } as const;

/** A deleted stack goes on listing its resources. One that lives on forgets those that leave it. */
function staysListed(run: Run, instance: Instance): boolean {
  return run.phase === 'teardown' && instance.listed && instance.identity !== undefined;
}

/** Lets go of a resource, or of its snapshot, and enters it in the orphan ledger. */
function release(run: Run, instance: Instance, entry: Release): void {
  run.save(instance, {
    role: 'released',
    release: entry,
    listed: staysListed(run, instance),
    step: undefined,
  });
}

export function skipDelete(run: Run, instance: Instance, entry: Release): void {
  release(run, run.report(instance, 'DELETE_SKIPPED'), entry);
}

export function forget(run: Run, instance: Instance): void {
  if (!staysListed(run, instance)) return run.drop(instance);
  // Of its declaration, a describe shows only the metadata.
  const declared = { properties: {}, attributes: instance.declared.attributes, stackTags: [], dependsOn: [] };
  run.save(instance, { role: 'deleted', step: undefined, settled: undefined, stable: undefined, declared });
}

export function startDelete(
  run: Run,
  instance: Instance,
  { snapshot, undoesCreate }: Pick<Step, 'snapshot' | 'undoesCreate'>,
): void {
  const step = newStep(run, { action: 'delete', verb: 'DELETE', snapshot, undoesCreate });
  // In a cleanup the properties are no longer the template's, and AWS leaves them out.
  const declaration = run.phase === 'teardown' ? instance.declared : undefined;
  callDelete(run, run.report(instance, 'DELETE_IN_PROGRESS', { declaration, changes: { step } }));
}

/** Deletes a resource that stands in the way of its successor, and then creates that. */
export function startDeleteThenCreate(
  run: Run,
  instance: Instance,
  desired: Declaration,
  snapshot = false,
): void {
  const verb = instance.role === 'current' ? 'UPDATE' : 'CREATE';
  const deleting = run.save(instance, { step: newStep(run, { action: 'delete', verb, desired, snapshot }) });
  const reason =
    'Requested update requires the replacement of the existing resource; deleting existing resource, then creating a new one.';
  const reported =
    verb === 'UPDATE'
      ? run.report(deleting, 'UPDATE_IN_PROGRESS', { reason, declaration: desired })
      : run.report(deleting, 'DELETE_IN_PROGRESS');
  callDelete(run, reported);
}

/** A queue has one policy, so a new resource overwrites what an older one wrote. */
function survivorsOf(run: Run, { type, step }: Instance): DeleteRequest['survivors'] {
  if (type !== 'AWS::SQS::QueuePolicy' || !step?.undoesCreate || run.phase !== 'undo-cleanup')
    return undefined;
  return run.holdings
    .all()
    .filter((each) => each.type === type && each.role === 'current' && !run.isNew(each))
    .flatMap(({ identity, declared: { properties } }) =>
      identity ? [{ identifier: identity.identifier, properties }] : [],
    );
}

export function callDelete(run: Run, waiting: Instance): void {
  whenDue(run, waiting, (instance) => {
    const then = (progress: Progress<Deletion>): void =>
      onProgress(run, run.holdings.get(instance.id), progress);
    if (instance.type === STACK_TYPE) return deleteChild(run, instance, then);
    const { token, state, reply, snapshot = false } = stepOf(instance);
    const request = merged(addressOf(instance), {
      token,
      state,
      reply,
      snapshot,
      owner: ownerOf(run, instance, instance.declared),
      properties: propertiesFor(run, instance, instance.declared.properties),
      survivors: survivorsOf(run, instance),
    });
    run.journal.ask('delete', request, then);
  });
}

function onProgress(run: Run, instance: Instance, progress: Progress<Deletion>): void {
  if (progress.status === 'pending') return callDelete(run, keepWaiting(run, instance, progress));
  if (progress.status === 'done') return onDeleted(run, instance, progress.result);
  if (progress.code === 'NotFound') return onDeleted(run, instance, {});
  onRefused(run, instance, reasonFor(progress, stepOf(instance)));
}

function onDeleted(run: Run, instance: Instance, { snapshotId, note }: Deletion): void {
  const { verb, desired } = stepOf(instance);
  const { logicalId, type } = instance;
  if (desired) {
    if (verb === 'CREATE') run.report(instance, 'DELETE_COMPLETE');
    if (snapshotId === undefined) run.drop(instance);
    else release(run, instance, { ...SNAPSHOT_TAKEN, snapshotId });
    // After a failure elsewhere nothing new is begun. The rollback makes the old one anew.
    if (run.phase !== 'drain')
      startCreate(run, { logicalId, type, declared: desired, verb: verb as 'CREATE' | 'UPDATE' });
    return;
  }
  const declaration = run.phase === 'teardown' ? instance.declared : undefined;
  const deleted = run.report(instance, 'DELETE_COMPLETE', { reason: note, declaration });
  if (snapshotId === undefined) return forget(run, deleted);
  release(run, deleted, { ...SNAPSHOT_TAKEN, snapshotId });
}

/** Fails the delete of a stack's resource before any call is made for it. A forced delete leaves it behind. */
export function refuseDelete(run: Run, instance: Instance, reason: string): void {
  if (!run.operation.force) return fail(run, instance, { verb: 'DELETE', reason });
  skipDelete(run, run.report(instance, 'DELETE_FAILED', { reason }), { cause: 'abandoned', reason });
}

function onRefused(run: Run, instance: Instance, reason: string): void {
  const step = stepOf(instance);
  const isCleanup = run.phase === 'cleanup' || run.phase === 'undo-cleanup';
  if (!isCleanup && !run.operation.force) return fail(run, instance, { verb: step.verb, reason });

  const failedAttempts = (step.failedAttempts ?? 0) + 1;
  const refused = run.report(instance, 'DELETE_FAILED', { reason });
  if (!isCleanup) return skipDelete(run, refused, { cause: 'abandoned', reason });
  if (failedAttempts < CLEANUP_ATTEMPTS) {
    const retry = newStep(run, {
      ...step,
      state: undefined,
      reply: undefined,
      askAgainAt: undefined,
      failedAttempts,
    });
    return callDelete(run, run.report(run.save(refused, { step: retry }), 'DELETE_IN_PROGRESS'));
  }
  // A cleanup never rolls back: the resource leaves the stack, alive.
  release(run, refused, { cause: 'delete-failed', reason });
  run.setOperation({
    failures: [...run.operation.failures, { logicalId: instance.logicalId, verb: 'delete' }],
  });
}
