import { PLAN_HOOK, type ActiveHook, type HookTarget, type Loss } from '../../model/hook.ts';
import { isHeld, type Declaration, type Instance } from '../../model/instance.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { disposalOf } from '../../plan/disposal.ts';
import { disposalFor } from '../disposal.ts';
import type { Run } from '../run.ts';
import type { Ruling } from './gate.ts';
import { hooksFor } from './targeting.ts';

// A plan is made from templates, and can miss what only the deployment finds out. So the hook that judged it is
// asked again about each loss that is really about to happen, while the update can still roll back.

function stackTarget({ stack, operation }: Run): HookTarget {
  const { id: stackId, name: logicalId } = stack;
  const { changeSetId } = operation;
  return { type: 'STACK', action: 'UPDATE', name: 'STACK', logicalId, stackId, changeSetId };
}

function planHooksOf(run: Run): ActiveHook[] {
  const hooks = (run.operation.hooks ?? []).filter(({ originalName }) => originalName === PLAN_HOOK);
  return hooksFor(hooks, stackTarget(run), run.stack);
}

function holdsData(run: Run, { type, declared }: Instance): boolean {
  return run.facts(type).holdsData(declared.properties);
}

function hear(run: Run, target: HookTarget, losses: readonly Loss[]): Ruling {
  if (!run.hooks || losses.length === 0) return 'cleared';
  return run.hooks.hear({
    hooks: planHooksOf(run),
    target,
    losses,
    mask: (text) => run.withoutSecrets(text),
    wake: () => losses.forEach(({ logicalId }) => run.stirred.add(logicalId)),
  });
}

export function consultOnReplacement(run: Run, instance: Instance, { attributes }: Declaration): Ruling {
  if (!run.hooks || !holdsData(run, instance)) return 'cleared';
  const { id: instanceId, logicalId, type, declared } = instance;
  const facts = run.facts(type);
  const disposal = facts.deletesFirst
    ? 'Delete'
    : disposalOf(facts, { properties: declared.properties, attributes }, 'replaced');
  const target: HookTarget = { ...stackTarget(run), type: 'RESOURCE', name: type, logicalId, instanceId };
  return hear(run, target, [{ action: 'replace', logicalId, type, disposal }]);
}

function lossOnRemoval(run: Run, instance: Instance): Loss[] {
  const { logicalId, type, identity, role } = instance;
  if (!identity || !isHeld(instance)) return [];
  const disposal = disposalFor(run, instance, role === 'pending' ? 'create-rolled-back' : 'removed');
  if (disposal === 'Retain') return [];
  const loss = { action: 'remove', logicalId, type, disposal } as const;
  // A nested stack whose create failed with rollback off holds what it had made by then.
  if (type === STACK_TYPE) return [{ ...loss, childId: identity.identifier }];
  return role === 'current' && holdsData(run, instance) ? [loss] : [];
}

/** Asks about what the cleanup will delete. `kept` has the logical ids of the template. */
export function consultOnRemovals(run: Run, kept: ReadonlyMap<string, unknown>): Ruling {
  if (planHooksOf(run).length === 0) return 'cleared';
  const leaving = run.holdings.all().filter(({ logicalId }) => !kept.has(logicalId));
  const losses = leaving.flatMap((instance) => lossOnRemoval(run, instance));
  return hear(run, { ...stackTarget(run), isBeforeCleanup: true }, losses);
}
