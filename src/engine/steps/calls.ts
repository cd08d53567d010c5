import assert from 'node:assert';
import type { Declaration, Instance, Step } from '../../model/instance.ts';
import type { ReplyMessage } from '../../model/message.ts';
import type { Owner, Pending, ResourceAddress } from '../../model/provider.ts';
import { customNameOf } from '../../plan/replacement.ts';
import { merged, type JsonObject } from '../../template/json.ts';
import type { Run } from '../run.ts';

export function stepOf(instance: Instance): Step {
  assert(instance.step, `${instance.logicalId} has no step under way`);
  return instance.step;
}

export function newStep(run: Run, fields: Omit<Step, 'token'>): Step {
  return merged(fields, { token: run.tools.entropy.uuid() });
}

export function addressOf({ place, type, identity, logicalId }: Instance): ResourceAddress {
  assert(identity, `${logicalId} has no physical resource`);
  return { place, type, identifier: identity.identifier };
}

function tagsInForce({ phase, target, stable }: Run): Owner['tags'] {
  const isUndoing = phase === 'undo' || phase === 'undo-cleanup';
  return ((isUndoing ? stable : target) ?? stable)?.revision.tags ?? [];
}

export function ownerOf(run: Run, { logicalId, type }: Instance, declaration: Declaration): Owner {
  const { stack, target, stable } = run;
  const { roleArn } = stack.settings;
  const privateType = run.privateTypes?.(type);
  const attributesRead = [target, stable].flatMap(
    (each) => each?.blueprint.attributesRead.get(logicalId) ?? [],
  );
  return {
    stackId: stack.id,
    stackName: stack.name,
    logicalId,
    // A handler may use its stack's tags although its schema has no place for them.
    tags: privateType && !privateType.tagging ? tagsInForce(run) : declaration.stackTags,
    roleArn,
    attributesRead,
    typeVersion: privateType?.versionArn,
  };
}

/** The name to make up for a resource, if its type needs one and its template gives none. */
export function nameFor(
  run: Run,
  logicalId: string,
  type: string,
  { properties }: Declaration,
): string | undefined {
  const facts = run.facts(type);
  if (customNameOf(facts, properties) !== undefined) return undefined;
  const { random } = run.tools.entropy;
  return facts.naming?.generate?.({ stackName: run.stack.name, logicalId, properties, random });
}

/** The properties that the provider is given. */
export function propertiesFor(
  run: Run,
  { type, generatedName }: Instance,
  properties: JsonObject,
): JsonObject {
  const facts = run.facts(type);
  if (generatedName === undefined || !facts.naming || customNameOf(facts, properties) !== undefined)
    return properties;
  return { ...properties, [facts.naming.property]: generatedName };
}

/** Makes a step's call, now or at the time that its provider named. */
export function whenDue(run: Run, instance: Instance, call: (instance: Instance) => void): void {
  const { askAgainAt = 0 } = stepOf(instance);
  if (askAgainAt <= run.journal.now) return call(instance);
  const wake = (): void => {
    if (run.sleepingSteps.get(instance.id) !== wake) return;
    run.sleepingSteps.delete(instance.id);
    call(run.holdings.get(instance.id));
  };
  run.sleepingSteps.set(instance.id, wake);
  run.journal.at(askAgainAt, wake);
}

/** Hands a reply to the step that sleeps on it. Returns false to keep one whose step is still in its call. */
export function deliverReply(run: Run, { to, reply }: ReplyMessage): boolean {
  const instance = run.holdings.all().find(({ step }) => step?.token === to);
  if (!instance || instance.step?.reply !== undefined) return true;
  const wake = run.sleepingSteps.get(instance.id);
  if (!wake) return false;
  run.save(instance, { step: { ...stepOf(instance), reply, askAgainAt: run.journal.now } });
  wake();
  return true;
}

export function keepWaiting(run: Run, instance: Instance, { state, askAgainAt }: Pending): Instance {
  return run.save(instance, { step: { ...stepOf(instance), state, askAgainAt } });
}

/** AWS reports slow work that was under way beside a failure as cancelled, however it ends. */
export function wasOvertaken(run: Run, step: Step): boolean {
  return run.phase === 'drain' && step.askAgainAt !== undefined;
}
