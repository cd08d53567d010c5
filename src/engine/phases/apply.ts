import assert from 'node:assert';
import type { Declaration, Instance } from '../../model/instance.ts';
import { replaces } from '../../plan/classify.ts';
import { denialOf, type StackPolicy } from '../../plan/stack-policy.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { own } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import {
  changeFrom,
  create,
  modify,
  needsCall,
  progressOn,
  refuseResource,
  replace,
  withDeclaration,
} from '../converge.ts';
import { declare, sketchOf } from '../declare.ts';
import { consultOnResource } from '../hooks/consult.ts';
import type { Ruling } from '../hooks/gate.ts';
import { consultOnRemovals, consultOnReplacement } from '../hooks/losses.ts';
import { policyOf } from '../policy.ts';
import { forwardOverride, repairOf } from '../repairs.ts';
import type { Run } from '../run.ts';
import { startImport } from '../steps/adopt.ts';
import { redeclare } from '../steps/update.ts';
import { Traversal, type Visit } from '../traversal.ts';
import { abort, targetOf, type BeginPhase } from './phase.ts';
import { watchAlarms, watchDeadline } from './watch.ts';

const NO_REPLACEMENT_WITHOUT_ROLLBACK =
  'Replacement type updates not supported on stack with disable-rollback.';

function heldBy(ruling: Ruling, run: Run, sketch: Sketch, desired: Declaration): Visit | undefined {
  if (ruling === 'cleared') return undefined;
  return ruling === 'waiting' ? ruling : refuseResource(run, sketch, ruling.refusal, desired);
}

/** Undefined once the hooks have cleared a create, or the update of `instance`. */
function heldByHooks(run: Run, sketch: Sketch, desired: Declaration, instance?: Instance): Visit | undefined {
  if (!run.hooks) return undefined;
  const { logicalId, type } = sketch.definition;
  return heldBy(consultOnResource(run, { logicalId, type, instance, desired }), run, sketch, desired);
}

function bringTo(run: Run, policy: StackPolicy, sketch: Sketch, desired: Declaration): Visit {
  const { logicalId, type } = sketch.definition;
  const current = run.holdings.current(logicalId);
  if (!current) {
    const identifier = own(run.operation.adopt ?? {}, logicalId);
    if (identifier === undefined) return heldByHooks(run, sketch, desired) ?? create(run, sketch, desired);
    startImport(run, { logicalId, type, declared: desired }, identifier);
    return 'waiting';
  }
  const repair = repairOf(run, logicalId);
  if (repair && !repair.live) {
    // It was deleted by hand. Its record stays until the new one is made, for a rollback to return to.
    return heldByHooks(run, sketch, desired) ?? create(run, sketch, desired);
  }
  if (run.operation.course === 'IMPORT') {
    const unchanged = { ...current.declared, dependsOn: desired.dependsOn };
    if (!sameValue(current.declared.dependsOn, desired.dependsOn)) redeclare(run, current, unchanged);
    return 'done';
  }
  const override = forwardOverride(repair, desired);
  const change = changeFrom(run, type, current.declared, desired);
  const isReplaced = replaces(change);
  const isCalledFor = isReplaced || needsCall(run, current, desired, change, override);
  if (isCalledFor || change.attributes.length > 0) {
    const denial = denialOf(policy, isReplaced ? 'Update:Replace' : 'Update:Modify', current);
    if (denial) return refuseResource(run, sketch, denial, desired);
  }
  const held = isCalledFor ? heldByHooks(run, sketch, desired, current) : undefined;
  if (held) return held;
  if (!isReplaced) return modify(run, current, desired, change, override);
  if (run.operation.onFailure === 'keep')
    return refuseResource(run, sketch, NO_REPLACEMENT_WITHOUT_ROLLBACK, desired);
  const ruling = consultOnReplacement(run, current, desired);
  return heldBy(ruling, run, sketch, desired) ?? replace(run, sketch, current, desired);
}

/** Removals are judged now, while the update can still roll back. Cleanup consults nothing. */
function deniedRemoval(run: Run, policy: StackPolicy): string | undefined {
  const { resources } = targetOf(run).blueprint;
  return run.holdings
    .all()
    .filter(({ role, logicalId }) => role === 'current' && !resources.has(logicalId))
    .map((instance) => denialOf(policy, 'Update:Delete', instance))
    .find(Boolean);
}

/** Creates and updates in dependency order. Nothing old is deleted here, but by delete-then-create types. */
export const apply: BeginPhase = (run) => {
  const target = targetOf(run);
  const policy = policyOf(run);
  const visit = (logicalId: string): Visit => {
    const sketch = sketchOf(target, logicalId);
    return (
      progressOn(run, logicalId) ??
      withDeclaration(run, sketch, declare(run, target, sketch), (desired) =>
        bringTo(run, policy, sketch, desired),
      )
    );
  };
  const traversal = new Traversal(run, target.blueprint.graph, visit);
  const hasFailed = (): boolean => run.operation.failures.length > 0;
  // With rollback off, each independent path runs on to its own first failure.
  const mustStop = (): boolean => hasFailed() && run.operation.onFailure !== 'keep';
  watchDeadline(run);
  watchAlarms(run);

  return () => {
    const hasMore = traversal.proceed(mustStop);
    if (mustStop() || (traversal.isOver && hasFailed())) {
      run.setOperation({ phase: 'drain' });
    } else if (traversal.isOver) {
      assert(traversal.isComplete, 'a walk with no failure reaches every resource');
      const denial = deniedRemoval(run, policy);
      const ruling = denial ? { refusal: denial } : consultOnRemovals(run, target.blueprint.resources);
      if (ruling === 'cleared') run.setOperation({ phase: 'monitor' });
      else if (ruling !== 'waiting') abort(run, ruling.refusal);
    }
    return hasMore;
  };
};
