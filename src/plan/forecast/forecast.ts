import type { ResourceChange, ResourceChangeDetail } from '@aws-sdk/client-cloudformation';
import type { Forecast } from '../../model/change-set.ts';
import type { Instance } from '../../model/instance.ts';
import type { Deployment } from '../../model/revision.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { evaluateResource, type ResourceValues } from '../../template/evaluate-resource.ts';
import { own } from '../../template/json.ts';
import type { OutsideValues } from '../../template/outside.ts';
import { NOWHERE, unknownResource, type ResourceReference, type Surroundings } from '../../template/scope.ts';
import { sameValue, Unknown, type ValueObject } from '../../template/value.ts';
import { sameTags } from '../classify.ts';
import { detailsByReference } from './by-reference.ts';
import {
  contextOf,
  deployedSurroundings,
  detailsByValue,
  expectationOf,
  shownValuesOf,
  type Expectation,
} from './by-value.ts';
import { Causes } from './causes.ts';
import { addition, factsOf, modification, removal, undecided, type Comparison } from './comparison.ts';
import { NESTED_STACK_DETAIL, STACK_TAGS_DETAIL } from './details.ts';
import { movesRef } from './moving-ref.ts';

const WARNING = '[WARN] --include-property-values option can return incomplete ChangeSet data because:';

export function byLogicalId(changes: Iterable<ResourceChange>): ResourceChange[] {
  return [...changes].sort((left, right) =>
    (left.LogicalResourceId ?? '') < (right.LogicalResourceId ?? '') ? -1 : 1,
  );
}

/** In a removal AWS shows every reference to a resource as unknown, although it was deployed. */
function valuesOfRemoved(instance: Instance, before?: Deployment): ResourceValues {
  const sketch = before?.blueprint.resources.get(instance.logicalId);
  if (!before || !sketch) return shownValuesOf(instance);
  if (!instance.declared.maskedProperties) return sketch;
  return evaluateResource(sketch.definition, before.blueprint.scope, NOWHERE, { maskSecrets: true });
}

/**
 * A value can differ from what is deployed although neither template shows it: after an update that
 * failed, or a rollback that moved an attribute. Execution would act on it, so it must be listed.
 */
function unexplained(
  byValue: ResourceChangeDetail[],
  byReference: ResourceChangeDetail[],
): ResourceChangeDetail[] {
  const isExplained = ({ Target: target }: ResourceChangeDetail): boolean =>
    byReference.some(
      ({ Target }) => Target?.Attribute === target?.Attribute && Target?.Name === target?.Name,
    );
  return byValue
    .filter((each) => !isExplained(each))
    .map(({ Target, ...cause }) => ({
      Target: {
        Attribute: Target?.Attribute,
        Name: Target?.Name,
        RequiresRecreation: Target?.RequiresRecreation,
      },
      ...cause,
    }));
}

/** Says what AWS would say of an update, false alarms included, since tools rely on that. */
export class Forecaster {
  private readonly changes = new Map<string, ResourceChange>();
  private readonly changesWithValues: ResourceChange[] = [];
  private readonly movedRefs = new Set<string>();
  private readonly assumed: Record<string, string> = {};
  private readonly causes: Causes;
  private readonly surroundings: Surroundings;
  private warning?: string;

  constructor(
    readonly comparison: Comparison,
    private readonly outside: OutsideValues,
  ) {
    this.causes = new Causes(comparison, this.changes, this.movedRefs);
    const deployed = deployedSurroundings(comparison, this.changes, outside);
    this.surroundings = {
      ...deployed,
      resource: (reference) =>
        this.movedRefs.has(reference.logicalId) ? unknownResource(reference) : deployed.resource(reference),
    };
  }

  /** To be called for each resource of the new template, after those that it depends on. */
  compare(sketch: Sketch): void {
    const { logicalId } = sketch.definition;
    const expectation = expectationOf(sketch, this.comparison, this.surroundingsOf(sketch), this.outside);
    if (expectation.problem) {
      this.warning ??= `${WARNING} ChangeSet creation failed for resource [${logicalId}] because: ${expectation.problem}`;
    }
    const instance = this.comparison.deployed.get(logicalId);
    if (instance) this.compareWith(instance, sketch, expectation);
    else this.list(addition(sketch), { ...addition(sketch), AfterContext: contextOf(expectation.shown) });
  }

  /** A resource's properties, with whatever reads a change found so far left unknown. */
  certainProperties(sketch: Sketch): ValueObject {
    const surroundings: Surroundings = {
      ...this.surroundings,
      resource: (reference) =>
        this.mayChange(reference) ? unknownResource(reference) : this.surroundings.resource(reference),
    };
    return expectationOf(sketch, this.comparison, surroundings, this.outside).values.properties;
  }

  /** The outputs that are sure to keep their values, as attributes of the stack. */
  keptOutputs(): Set<string> {
    const { before, after } = this.comparison;
    const kept = after.blueprint.outputs.filter(({ definition, value, reads }) => {
      const old = before?.blueprint.outputs.find((output) => output.definition.name === definition.name);
      return (
        sameValue(old?.value, value) &&
        !reads.some((read) => read.kind === 'resource' && this.mayChange(read))
      );
    });
    return new Set(kept.map(({ definition }) => `Outputs.${definition.name}`));
  }

  /** Adds the resources that leave, and gives the whole forecast. */
  finish(): Forecast {
    const { catalog, before, after, deployed, children } = this.comparison;
    for (const [logicalId, instance] of deployed) {
      if (after.blueprint.resources.has(logicalId)) continue;
      const change = removal(factsOf(catalog, instance.type), instance);
      this.list(change, { ...change, BeforeContext: contextOf(valuesOfRemoved(instance, before)) });
    }
    const { changes, changesWithValues, warning } = this;
    return {
      changes: byLogicalId(changes.values()),
      changesWithValues: byLogicalId(changesWithValues),
      warning,
      assumed: this.assumed,
      nestedIds:
        children &&
        Object.fromEntries([...children].map(([logicalId, { changeSetId }]) => [logicalId, changeSetId])),
    };
  }

  /** A parameter that the update may itself write, through a resource that the reader waits for, stays unknown. */
  private surroundingsOf({ dependencies }: Sketch): Surroundings {
    const {
      surroundings,
      comparison: { lateValues },
    } = this;
    if (!lateValues || dependencies.some((logicalId) => this.changes.has(logicalId))) return surroundings;
    const outside: Surroundings['outside'] = (request) => {
      const value = own(lateValues, request.key);
      if (value !== undefined) this.assumed[request.key] = value;
      return value ?? surroundings.outside(request);
    };
    return { ...surroundings, outside };
  }

  private mayChange(reference: ResourceReference): boolean {
    return (
      !this.comparison.deployed.has(reference.logicalId) || this.causes.ofReference(reference) !== undefined
    );
  }

  private compareWith(instance: Instance, sketch: Sketch, expectation: Expectation): void {
    const { comparison, causes } = this;
    const { catalog, after, children } = comparison;
    const facts = factsOf(catalog, instance.type);
    const retagged = facts.tagging && !sameTags(instance.declared.stackTags, after.revision.tags);
    const isNested =
      instance.type === STACK_TYPE && children?.get(instance.logicalId)?.changesAnything !== false;
    const others = comparison.isImport
      ? []
      : [...(retagged ? [STACK_TAGS_DETAIL] : []), ...(isNested ? [NESTED_STACK_DETAIL] : [])];
    const byReference = detailsByReference(facts, instance, sketch, comparison, causes);
    const byValue = detailsByValue(facts, instance, sketch, expectation, causes);
    const plain = [
      ...byReference,
      ...unexplained(expectation.problem ? [] : byValue, byReference),
      ...others,
    ];
    const change = plain.length > 0 ? modification(facts, instance, sketch, plain) : undefined;
    const isEditedInPlace = change?.Replacement === 'False' && change.Scope?.includes('Properties');
    if (isEditedInPlace && movesRef(facts, instance, expectation.values.properties))
      this.movedRefs.add(instance.logicalId);
    if (after.blueprint.scope.conditions.get(sketch.definition.condition ?? '') instanceof Unknown) {
      // Whether it stays at all hangs on a parameter that its parent does not know yet.
      const dynamic = undecided(facts, instance, sketch, change);
      return this.list(dynamic, dynamic);
    }
    if (!change) return;
    if (byValue.length + others.length === 0) return this.list(change);
    this.list(change, {
      ...modification(facts, instance, sketch, [...byValue, ...others]),
      BeforeContext: contextOf(shownValuesOf(instance)),
      AfterContext: contextOf(expectation.shown),
    });
  }

  private list(change: ResourceChange, withValues?: ResourceChange): void {
    const logicalId = change.LogicalResourceId ?? '';
    const ChangeSetId = this.comparison.children?.get(logicalId)?.changeSetId;
    this.changes.set(logicalId, { ...change, ChangeSetId });
    if (withValues) this.changesWithValues.push({ ...withValues, ChangeSetId });
  }
}

export function forecast(comparison: Comparison, outside: OutsideValues): Forecast {
  const forecaster = new Forecaster(comparison, outside);
  for (const sketch of comparison.after.blueprint.resources.values()) forecaster.compare(sketch);
  return forecaster.finish();
}
