import assert from 'node:assert';
import type {
  PolicyAction,
  Replacement,
  ResourceChange,
  ResourceChangeDetail,
} from '@aws-sdk/client-cloudformation';
import type { Catalog, TypeFacts } from '../../catalog/facts.ts';
import type { Instance } from '../../model/instance.ts';
import type { Deployment } from '../../model/revision.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { moduleInfoIn } from '../../template/modules/uses.ts';
import type { OutsideValues } from '../../template/outside.ts';
import { disposalOf, safer } from '../disposal.ts';

/** What a nested stack's own change set says of it. */
export interface ChildOutlook {
  readonly changeSetId: string;
  readonly changesAnything: boolean;
  /** The attributes, such as `Outputs.Url`, that are sure to keep their values. */
  readonly keptOutputs: ReadonlySet<string>;
}

/** A stack as it is, beside what it is asked to become. */
export interface Comparison {
  readonly catalog: Catalog;
  /** The revision that the stack shows. A stack in review has none. */
  readonly before?: Deployment;
  readonly after: Deployment;
  /** The current instances, by logical id. */
  readonly deployed: ReadonlyMap<string, Instance>;
  /** By logical id, for a change set that includes nested stacks. */
  readonly children?: ReadonlyMap<string, ChildOutlook>;
  /** An import leaves nested stacks and the stack's tags alone. */
  readonly isImport?: boolean;
  /** Today's values of the SSM parameters whose names the stack builds from its resources. */
  readonly lateValues?: OutsideValues;
}

export function factsOf(catalog: Catalog, type: string): TypeFacts {
  const facts = catalog(type);
  assert(facts, `${type} should have been refused as an unknown type`);
  return facts;
}

/** The worst detail wins. */
function replacementOf(details: readonly ResourceChangeDetail[]): Replacement {
  let worst: Replacement = 'False';
  for (const { Target, Evaluation } of details) {
    if (Target?.RequiresRecreation === 'Always' && Evaluation === 'Static') return 'True';
    if (Target?.RequiresRecreation !== 'Never') worst = 'Conditional';
  }
  return worst;
}

export function addition({ definition }: Sketch): ResourceChange {
  return {
    Action: 'Add',
    LogicalResourceId: definition.logicalId,
    ResourceType: definition.type,
    ModuleInfo: moduleInfoIn(definition.attributes.Metadata),
    Scope: [],
    Details: [],
  };
}

export function removal(facts: TypeFacts, instance: Instance): ResourceChange {
  return {
    Action: 'Remove',
    LogicalResourceId: instance.logicalId,
    PhysicalResourceId: instance.identity?.physicalId,
    ResourceType: instance.type,
    PolicyAction: disposalOf(facts, instance.declared, 'removed'),
    ModuleInfo: moduleInfoIn(instance.declared.attributes.Metadata),
    Scope: [],
    Details: [],
  };
}

export function modification(
  facts: TypeFacts,
  instance: Instance,
  sketch: Sketch,
  details: ResourceChangeDetail[],
): ResourceChange {
  const replacement = replacementOf(details);
  const disposal = facts.deletesFirst ? 'Delete' : disposalOf(facts, sketch, 'replaced');
  const policyAction: PolicyAction = `ReplaceAnd${disposal}`;
  return {
    Action: 'Modify',
    LogicalResourceId: instance.logicalId,
    PhysicalResourceId: instance.identity?.physicalId,
    ResourceType: instance.type,
    Replacement: replacement,
    ModuleInfo: moduleInfoIn(sketch.definition.attributes.Metadata),
    PolicyAction: replacement === 'False' ? undefined : policyAction,
    Scope: [...new Set(details.flatMap(({ Target }) => Target?.Attribute ?? []))],
    Details: details,
  };
}

/** For a resource whose condition is not known yet: it is removed, or else changed as `ifKept` says. */
export function undecided(
  facts: TypeFacts,
  instance: Instance,
  sketch: Sketch,
  ifKept?: ResourceChange,
): ResourceChange {
  const ifRemoved = disposalOf(facts, instance.declared, 'removed');
  const ifReplaced = facts.deletesFirst ? 'Delete' : disposalOf(facts, sketch, 'replaced');
  const isReplacementWorse = safer(ifRemoved, ifReplaced) !== ifReplaced;
  const PolicyAction = (isReplacementWorse ? ifKept?.PolicyAction : undefined) ?? ifRemoved;
  return { ...removal(facts, instance), ...ifKept, Action: 'Dynamic', PolicyAction };
}
