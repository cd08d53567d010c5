import type { ResourceChange, ResourceChangeDetail } from '@aws-sdk/client-cloudformation';
import type { Catalog } from '../../../catalog/facts.ts';
import type { Instance } from '../../../model/instance.ts';
import type { Repair } from '../../../model/operation.ts';
import { STACK_TYPE } from '../../../model/stack.ts';
import { classifyChange } from '../../../plan/classify.ts';
import type { Plan, PlanCause, PlanChange, PlanFailure, PlanUnknown } from '../../../plan/offline/plan.ts';
import { severityOf, verdictOf } from '../../../plan/offline/verdict.ts';
import { denialOf, parseStackPolicy, type UpdateAction } from '../../../plan/stack-policy.ts';
import { own } from '../../../template/json.ts';
import type { Part } from './recorded.ts';
import { blindsPlanner, isMild, surprisesIn } from './surprises.ts';

/** A part of a change set, with the stack that it would change. */
export interface Subject extends Part {
  readonly deployed: ReadonlyMap<string, Instance>;
  readonly policy?: string;
}

type Interruption = NonNullable<PlanChange['interruption']>;
const MILDEST_FIRST: readonly Interruption[] = ['none', 'some', 'unknown'];

function cause(message: string): PlanCause {
  return { message, because: [] };
}

function interruptionOfRepair(
  catalog: Catalog,
  instance: Instance | undefined,
  { live, leftAlone }: Repair,
): Interruption {
  const facts = instance && catalog(instance.type);
  if (!instance || !facts || !live) return 'unknown';
  const { declared, place } = instance;
  const { properties } = classifyChange(facts, { ...declared, properties: live }, declared, place.region);
  return properties.some(({ name, effect }) => effect !== 'in-place' && !leftAlone.includes(name))
    ? 'some'
    : 'none';
}

/**
 * The planner compares two templates. A change set also knows of drift, imports, stack tags and stored values,
 * and this adds what follows from those. It only ever makes a plan worse.
 */
export class Reconciliation {
  private readonly changes: Map<string, PlanChange>;
  private readonly unknowns: PlanUnknown[];
  private readonly failures: PlanFailure[];
  private readonly isBlind: boolean;

  constructor(
    private readonly plan: Plan,
    parts: readonly Part[],
    private readonly catalog: Catalog,
  ) {
    this.changes = new Map(plan.changes.map((change) => [change.logicalId, change]));
    this.unknowns = [...plan.unknowns];
    this.failures = [...plan.failures];
    this.isBlind = parts.some((part) => blindsPlanner(part, this.changes));
  }

  add(subject: Subject): void {
    const { forecast } = subject.changeSet;
    const byValue = new Map(forecast.changesWithValues.map((change) => [change.LogicalResourceId, change]));
    const byReference = new Map(forecast.changes.map((change) => [change.LogicalResourceId, change]));
    for (const [name = '', change] of new Map([...byReference, ...byValue])) {
      const holdsData = this.holdsData(subject, name);
      const witnesses = [byValue.get(name), holdsData ? byReference.get(name) : undefined];
      const isSure = witnesses.some((each) => each?.Action === 'Remove' || each?.Replacement === 'True');
      // By value, a resource that is modified keeps its attributes, so those who read them are listed by reference alone.
      const surprises =
        byValue.has(name) || this.isBlind
          ? surprisesIn(change, this.changes.get(subject.prefix + name), this.isBlind)
          : [];
      const isPossible = surprises.some(({ Target }) => (Target?.RequiresRecreation ?? 'Never') !== 'Never');
      if (isSure || isPossible) this.noteDeparture(subject, change, holdsData, isSure);
      if (!surprises.every(isMild)) this.noteUnopened(subject, name);
      if (!isSure && byValue.has(name)) this.noteChange(subject, change, surprises);
    }
  }

  result(): Plan {
    const changes = [...this.changes.values()].sort(
      (left, right) => severityOf(right.risk) - severityOf(left.risk),
    );
    const plan = { ...this.plan, changes, unknowns: this.unknowns, failures: this.failures };
    return { ...plan, verdict: verdictOf(plan) };
  }

  private holdsData({ deployed }: Subject, name: string): boolean {
    const instance = deployed.get(name);
    if (!instance) return false;
    if (instance.type === STACK_TYPE) return true;
    return this.catalog(instance.type)?.holdsData(instance.declared.properties) ?? true;
  }

  private noteDeparture(subject: Subject, change: ResourceChange, holdsData: boolean, isSure: boolean): void {
    const logicalId = subject.prefix + (change.LogicalResourceId ?? '');
    const planned = this.changes.get(logicalId)?.action;
    if (planned === 'replace' || planned === 'remove') return;
    this.askPolicy(subject, change, change.Action === 'Remove' ? 'Update:Delete' : 'Update:Replace', isSure);
    if (this.unknowns.some((each) => each.logicalId === logicalId && each.risk === 'destructive')) return;
    const deed = `${isSure ? 'will' : 'may'} ${change.Action === 'Remove' ? 'remove' : 'replace'}`;
    this.unknowns.push({
      logicalId,
      risk: holdsData ? 'destructive' : 'disruptive',
      message: `The change set says that it ${deed} this ${change.ResourceType}${holdsData ? ', which may hold data' : ''}. The templates alone do not show why.`,
    });
  }

  /** A nested stack that is given values of which neither the planner nor a change set of its own knows. */
  private noteUnopened({ prefix, changeSet, deployed }: Subject, name: string): void {
    // A nested change set is made without regard to what its parent repairs.
    const isOpened = own(changeSet.forecast.nestedIds ?? {}, name) !== undefined && !changeSet.reversal;
    if (deployed.get(name)?.type !== STACK_TYPE || isOpened) return;
    this.unknowns.push({
      logicalId: prefix + name,
      risk: 'destructive',
      message: `${name} is given values that the templates do not show, so anything in it may be replaced.`,
    });
  }

  private noteChange(
    subject: Subject,
    change: ResourceChange,
    surprises: readonly ResourceChangeDetail[],
  ): void {
    const { LogicalResourceId: name = '', ResourceType: type = '', Action, Details = [] } = change;
    const logicalId = subject.prefix + name;
    const planned = this.changes.get(logicalId);
    const repair = own(subject.changeSet.reversal?.repairs ?? {}, name);
    if (Action === 'Import')
      return this.noteArrival(logicalId, type, 'It exists already, and is imported as it is');
    if (Action === 'Add' && repair)
      return this.noteArrival(logicalId, type, 'It was deleted outside the stack, and is made anew, empty');
    if (Action === 'Add' && !planned) return this.noteArrival(logicalId, type, 'The change set adds it');
    if (Action !== 'Modify') return;
    const drifted = Details.flatMap(({ Target }) => (Target?.Drift ? (Target.Name ?? []) : []));
    if (repair && drifted.length > 0) {
      const interruption = interruptionOfRepair(this.catalog, subject.deployed.get(name), repair);
      const causes = [...new Set(drifted)].map((each) =>
        cause(`${each} has drifted, and is set to the template's value`),
      );
      this.noteEdit(subject, change, interruption, causes);
    }
    if (surprises.length === 0) return;
    const names = new Set(surprises.map(({ Target }) => Target?.Name ?? Target?.Attribute ?? 'A property'));
    const causes = [...names].map((each) => cause(`${each} changes, by a value from outside the template`));
    this.noteEdit(subject, change, surprises.every(isMild) ? 'none' : 'unknown', causes);
  }

  private noteArrival(logicalId: string, type: string, message: string): void {
    const added = {
      logicalId,
      type,
      action: 'add',
      certain: true,
      data: 'unaffected',
      risk: 'safe',
      advice: [],
    } as const;
    const planned = this.changes.get(logicalId) ?? { ...added, causes: [] };
    this.changes.set(logicalId, { ...planned, causes: [cause(message), ...planned.causes] });
  }

  private noteEdit(
    subject: Subject,
    change: ResourceChange,
    caused: Interruption,
    causes: readonly PlanCause[],
  ): void {
    const { LogicalResourceId: name = '', ResourceType: type = '' } = change;
    const logicalId = subject.prefix + name;
    const planned = this.changes.get(logicalId);
    if (planned && planned.action !== 'modify') return;
    const interruption = MILDEST_FIRST.findLast((each) => each === caused || each === planned?.interruption);
    this.changes.set(logicalId, {
      logicalId,
      type,
      action: 'modify',
      certain: true,
      interruption,
      data: 'unaffected',
      risk: interruption === 'none' ? 'safe' : 'disruptive',
      causes: [...(planned?.causes ?? []), ...causes],
      advice: planned?.advice ?? [],
      location: planned?.location,
    });
    if (!planned) this.askPolicy(subject, change, 'Update:Modify', true);
  }

  private askPolicy(subject: Subject, change: ResourceChange, action: UpdateAction, certain: boolean): void {
    const { LogicalResourceId: name = '', ResourceType: type = '' } = change;
    const policy = parseStackPolicy(subject.policy ?? '{}');
    const denial = 'problem' in policy ? undefined : denialOf(policy, action, { logicalId: name, type });
    if (denial === undefined) return;
    const [logicalId, message] = [subject.prefix + name, denial.replace(/;$/, '.')];
    this.failures.push({ logicalId, code: 'stack-policy', certain, message, advice: [] });
  }
}
