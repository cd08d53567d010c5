import { coerceProperties } from '../../catalog/schema/coerce.ts';
import type { ActiveHook, HookAction, HookTarget } from '../../model/hook.ts';
import type { Declaration, Instance } from '../../model/instance.ts';
import { isScalar, type Json, type JsonObject } from '../../template/json.ts';
import { withoutSecrets } from '../../template/masking.ts';
import type { Run } from '../run.ts';
import type { Ruling } from './gate.ts';
import { hooksFor } from './targeting.ts';

const SETS_UP_A_HOOK = /^AWS::CloudFormation::(\w*Hook\w*|TypeActivation)$/;

export interface ResourceCase {
  readonly logicalId: string;
  readonly type: string;
  /** Absent for a create. */
  readonly instance?: Instance;
  /** Absent for a delete. */
  readonly desired?: Declaration;
}

/** The ARN of a hook, of its versions and of its configuration all hold its name. */
function setsUp({ type, identity }: Instance, hook: ActiveHook): boolean {
  return (
    SETS_UP_A_HOOK.test(type) && `${identity?.physicalId}/`.includes(`/hook/${hook.arn.split('/').at(-1)}/`)
  );
}

/** No hook may stand in the way of its own repair. */
function competent(run: Run, target: HookTarget, instance?: Instance): ActiveHook[] {
  const hooks = hooksFor(run.operation.hooks ?? [], target, run.stack);
  return hooks.filter((hook) => !instance || !setsUp(instance, hook));
}

/** Those that judge the delete of a stack with these resources. A hook does not judge its own removal. */
export function hooksBeside(instances: readonly Instance[], hooks: readonly ActiveHook[]): ActiveHook[] {
  return hooks.filter((hook) => !instances.some((instance) => setsUp(instance, hook)));
}

/** The hooks of an operation that a nested stack is asked for. Rollbacks and cleanups have none. */
export function inheritedHooks({
  operation: { hooks, course },
  phase,
}: Run): readonly ActiveHook[] | undefined {
  return phase === 'apply' || (phase === 'teardown' && course === 'DELETE') ? hooks : undefined;
}

function scalarsIn(node: Json): string[] {
  if (node === null) return [];
  return isScalar(node) ? [String(node)] : Object.values(node).flatMap(scalarsIn);
}

/** A hook is given the real values, and may quote them. */
function maskFor(run: Run, declarations: readonly (Declaration | undefined)[]): (text: string) => string {
  return (text) => {
    const hidden = declarations.flatMap((each) => {
      if (!each?.maskedProperties) return [];
      const shown = new Set(scalarsIn(each.maskedProperties));
      return scalarsIn(each.properties).filter((value) => !shown.has(value));
    });
    const secrets = hidden.map((value) => ({ key: '', value, noEcho: true }));
    return withoutSecrets(run.withoutSecrets(text), secrets);
  };
}

/** Asks the hooks about a resource. The walk looks at it again when they have answered. */
export function consultOnResource(run: Run, { logicalId, type, instance, desired }: ResourceCase): Ruling {
  if (!run.hooks) return 'cleared';
  const change = desired ? 'UPDATE' : 'DELETE';
  const action = instance ? change : 'CREATE';
  const { id: stackId } = run.stack;
  const { changeSetId } = run.operation;
  const target: HookTarget = {
    type: 'RESOURCE',
    action,
    name: type,
    logicalId,
    instanceId: instance?.id,
    stackId,
    changeSetId,
  };
  const hooks = competent(run, target, instance);
  if (hooks.length === 0) return 'cleared';
  const typed = (declaration: Declaration | undefined): JsonObject | undefined =>
    declaration && coerceProperties(run.facts(type), declaration.properties);
  return run.hooks.hear({
    hooks,
    target,
    model: { properties: typed(desired), previous: typed(instance?.declared) },
    mask: maskFor(run, [desired, instance?.declared]),
    wake: () => run.stirred.add(action === 'DELETE' && instance ? instance.id : logicalId),
  });
}

function actionOn({ operation: { course, type } }: Run): HookAction {
  if (course === 'DELETE') return 'DELETE';
  return type === 'CREATE_STACK' ? 'CREATE' : 'UPDATE';
}

/** Asks the hooks about the stack as a whole, and goes on with their refusal, if there is one. */
export function consultOnStack(run: Run, then: (refusal?: string) => void): void {
  if (!run.hooks) return then();
  const { id: stackId, name: logicalId, stable } = run.stack;
  const { changeSetId, revisionId } = run.operation;
  const action = actionOn(run);
  const previousRevisionId = action === 'UPDATE' ? stable?.revisionId : undefined;
  const target: HookTarget = {
    type: 'STACK',
    action,
    name: 'STACK',
    logicalId,
    stackId,
    changeSetId,
    revisionId,
    previousRevisionId,
  };
  const wake = (): void => consultOnStack(run, then);
  const ruling = run.hooks.hear({ hooks: competent(run, target), target, mask: maskFor(run, []), wake });
  if (ruling !== 'waiting') then(ruling === 'cleared' ? undefined : ruling.refusal);
}
