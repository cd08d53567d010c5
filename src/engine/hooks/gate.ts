import type { ActiveHook, HookResult, HookTarget, Loss, TargetModel } from '../../model/hook.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import type { Run } from '../run.ts';
import { afterCall, callOf, newResult, refusalBy } from './results.ts';

export type Ruling = 'cleared' | 'waiting' | { readonly refusal: string };

export interface Hearing {
  readonly hooks: readonly ActiveHook[];
  readonly target: HookTarget;
  readonly model?: TargetModel;
  readonly losses?: readonly Loss[];
  readonly mask: (text: string) => string;
  /** Called when the hearing is to be asked for again, since a hook has ended. */
  readonly wake: () => void;
}

function keyOf(hookArn: string, target: HookTarget): string {
  const { type, action, logicalId, instanceId = '', isBeforeCleanup = false } = target;
  return `${hookArn} ${type} ${action} ${logicalId} ${instanceId} ${isBeforeCleanup}`;
}

/** The hook results of one operation. A ruling depends on them alone, so a walk can ask again after a restart. */
export class HookGate {
  private readonly results = new Map<string, HookResult>();
  /** The keys of the results that this driver has taken up. */
  private readonly taken = new Set<string>();
  private callsUnderWay = 0;

  constructor(
    private readonly run: Run,
    stored: readonly HookResult[],
  ) {
    for (const result of stored) this.results.set(keyOf(result.hook.arn, result.target), result);
  }

  get isBusy(): boolean {
    return this.callsUnderWay > 0;
  }

  hear(hearing: Hearing): Ruling {
    const results = hearing.hooks.map((hook) => {
      const key = keyOf(hook.arn, hearing.target);
      const result = this.results.get(key) ?? this.open(hook, hearing.target);
      if (result.call && !this.taken.has(key)) {
        this.taken.add(key);
        this.callWhenDue(hook, result, hearing);
      }
      return result;
    });
    if (results.some(({ call }) => call)) return 'waiting';
    const refusal = refusalBy(results);
    return refusal === undefined ? 'cleared' : { refusal };
  }

  private open(hook: ActiveHook, target: HookTarget): HookResult {
    const { journal, stack, operation, tools } = this.run;
    const about = { place: stack.place, target, askedBy: operation.id };
    const result = journal.insert(
      'hookResults',
      newResult(hook, about, { now: journal.now, entropy: tools.entropy }),
    );
    this.results.set(keyOf(hook.arn, target), result);
    this.report(result);
    return result;
  }

  private callWhenDue(hook: ActiveHook, result: HookResult, hearing: Hearing): void {
    const { run } = this;
    const { journal, phase } = run;
    const call = (): void => {
      if (run.phase !== phase) return;
      this.callsUnderWay++;
      journal.ask('hook', { hook, result, model: hearing.model, losses: hearing.losses }, (outcome) => {
        this.callsUnderWay--;
        const next = journal.update(
          'hookResults',
          result,
          afterCall(result, outcome, journal.now, hearing.mask),
        );
        this.results.set(keyOf(hook.arn, next.target), next);
        if (!next.call) this.report(next);
        if (run.phase !== phase) return;
        if (next.call) this.callWhenDue(hook, next, hearing);
        else hearing.wake();
      });
    };
    const { dueAt } = callOf(result);
    if (dueAt <= journal.now) call();
    else journal.at(dueAt, call);
  }

  private report({ id, hook, target, status, reason, mode }: HookResult): void {
    const { journal, stack, operation, holdings, tools } = this.run;
    const isStack = target.type === 'STACK';
    const physicalId = isStack ? stack.id : holdings.current(target.logicalId)?.identity?.physicalId;
    journal.report({
      id: tools.entropy.uuid(),
      version: 1,
      stackId: stack.id,
      operationId: operation.id,
      token: operation.token,
      keyName: operation.keyName,
      at: journal.now,
      logicalId: target.logicalId,
      physicalId: physicalId ?? '',
      type: isStack ? STACK_TYPE : target.name,
      status: isStack ? stack.status : `${target.action}_IN_PROGRESS`,
      hookResultId: id,
      hookType: hook.name,
      hookMode: mode,
      hookStatus: status,
      hookReason: reason,
    });
  }
}
