import assert from 'node:assert';
import type { Declaration, Instance, Step } from '../../model/instance.ts';
import type { Progress, Updated } from '../../model/provider.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { denialOf } from '../../plan/stack-policy.ts';
import { isJsonObject, type JsonObject } from '../../template/json.ts';
import { deployChild } from '../nested/deploy.ts';
import { undoChild } from '../nested/undo.ts';
import { policyOf } from '../policy.ts';
import type { Run } from '../run.ts';
import {
  addressOf,
  keepWaiting,
  nameFor,
  newStep,
  ownerOf,
  propertiesFor,
  stepOf,
  wasOvertaken,
  whenDue,
} from './calls.ts';
import { finishCreate, stampFor } from './create.ts';
import { fail, reasonFor, settle } from './settle.ts';
import { notesFor, unreachedBy } from './unsettled.ts';

/** What the instance was declared as at the last stable state. */
export function stableDeclaration(run: Run, { stable, declared }: Instance): Declaration {
  return stable?.epoch === run.stack.epoch ? stable.declared : declared;
}

export function wasUpdated(run: Run, { attempted, stable }: Instance): boolean {
  return attempted !== undefined || stable?.epoch === run.stack.epoch;
}

/** Gives an instance a new declaration, keeping the one that a rollback would return to. */
export function redeclare(run: Run, instance: Instance, declared: Declaration): Instance {
  const stable = run.isNew(instance)
    ? undefined
    : { epoch: run.stack.epoch, declared: stableDeclaration(run, instance) };
  const formerDependsOn =
    instance.type === STACK_TYPE ? (instance.attempted ?? instance.declared).dependsOn : undefined;
  return settle(run, instance, {
    declared,
    stable,
    formerDependsOn,
    attempted: undefined,
    attemptedFrom: undefined,
  });
}

export function startUpdate(
  run: Run,
  instance: Instance,
  desired: Declaration,
  override?: Step['override'],
): void {
  const generatedName = instance.generatedName ?? nameFor(run, instance.logicalId, instance.type, desired);
  const step = newStep(run, { action: 'update', verb: 'UPDATE', desired, override });
  const updating = run.save(instance, { step, generatedName });
  callUpdate(run, run.report(updating, 'UPDATE_IN_PROGRESS', { declaration: desired }));
}

function previousOf({ step, attempted, declared }: Instance): JsonObject {
  return step?.override?.previous ?? (attempted ?? declared).properties;
}

export function callUpdate(run: Run, waiting: Instance): void {
  whenDue(run, waiting, (instance) => {
    const { token, state, reply, desired, override } = stepOf(instance);
    assert(desired, 'an update step names what it aims at');
    const then = (progress: Progress<Updated>): void =>
      onProgress(run, run.holdings.get(instance.id), desired, progress);
    if (instance.type === STACK_TYPE) {
      if (run.phase !== 'undo')
        return deployChild(run, instance, { declared: desired, verb: 'update' }, then);
      return undoChild(run, instance, { stable: stableDeclaration(run, instance), desired }, then);
    }
    const { UpdatePolicy } = desired.attributes;
    const previous = previousOf(instance);
    const { properties } = override ?? desired;
    const request = {
      ...addressOf(instance),
      identity: instance.identity,
      token,
      state,
      reply,
      owner: ownerOf(run, instance, desired),
      properties: propertiesFor(run, instance, properties),
      previous: propertiesFor(run, instance, previous),
      unreached: unreachedBy(instance, previous, properties),
      notes: notesFor(run, instance),
      previousTags: [...(instance.attempted?.stackTags ?? []), ...instance.declared.stackTags],
      updatePolicy: isJsonObject(UpdatePolicy) ? UpdatePolicy : undefined,
      rollingBack: run.phase === 'undo',
    };
    run.journal.ask('update', request, then);
  });
}

/** The provider answered an update with another resource, as a custom resource may. */
function replaced(run: Run, old: Instance, declared: Declaration, identity: Updated): void {
  const { logicalId, type } = old;
  run.save(old, { step: undefined, attempted: undefined });
  const fields = { logicalId, type, declared, identity, listed: false, ...stampFor(run) };
  const made = run.add({ ...fields, status: 'UPDATE_IN_PROGRESS' });
  // Only now is it known to be a replacement. The rollback deletes the new one, and the old one stays.
  const denial = run.phase === 'apply' && denialOf(policyOf(run), 'Update:Replace', old);
  if (denial) {
    run.save(old, { status: 'UPDATE_FAILED', statusReason: denial });
    return fail(run, made, { verb: 'UPDATE', reason: denial, declaration: declared });
  }
  const reason = 'Requested update required the provider to create a new physical resource';
  finishCreate(run, run.report(made, 'UPDATE_IN_PROGRESS', { reason, declaration: declared }), 'UPDATE');
}

function onProgress(run: Run, asked: Instance, desired: Declaration, progress: Progress<Updated>): void {
  const step = stepOf(asked);
  if (progress.status === 'pending') {
    const { notes: taken } = progress;
    const noted = taken ? run.save(asked, { notes: { epoch: run.stack.epoch, taken } }) : asked;
    return callUpdate(run, keepWaiting(run, noted, progress));
  }
  if (progress.status === 'done' && progress.result.isReplacement)
    return replaced(run, asked, desired, progress.result);
  const instance = progress.status === 'done' ? run.save(asked, { identity: progress.result }) : asked;
  if (progress.status === 'done' && !wasOvertaken(run, step)) {
    run.report(redeclare(run, instance, desired), 'UPDATE_COMPLETE', {
      reason: progress.result.note,
      declaration: desired,
    });
    return;
  }
  const reason = progress.status === 'failed' ? reasonFor(progress, step) : 'Resource update cancelled';
  const attemptedFrom = [...(asked.attemptedFrom ?? []), previousOf(asked)];
  fail(run, run.save(instance, { attempted: desired, attemptedFrom }), {
    verb: 'UPDATE',
    reason,
    declaration: desired,
  });
}
