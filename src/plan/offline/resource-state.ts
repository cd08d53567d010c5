import type { TypeFacts } from '../../catalog/facts.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { evaluateResource, type EvaluatedResource } from '../../template/evaluate-resource.ts';
import type { Read, Truth } from '../../template/scope.ts';
import type { ResourceDefinition } from '../../template/template.ts';
import { Unknown, type ValueObject } from '../../template/value.ts';
import type { Incarnation, Reader } from './incarnation.ts';
import { explained } from './inputs.ts';
import type { Planning, StackState, Transition } from './state.ts';

/** What other resources can read of one. It is one object for as long as nothing that they can read changes. */
export interface Presence {
  readonly read: Reader;
  readonly incarnation?: Incarnation;
}

export function existenceOf(condition: string | undefined, { scope, parent }: StackState): Truth {
  const own = condition === undefined ? true : (scope.conditions.get(condition) ?? true);
  const above = parent?.exists ?? true;
  if (own === true || above === true) return own === true ? above : own;
  return new Unknown({ 'Fn::And': [above, own] });
}

/** Whether what is read may come from a `NoEcho` parameter. */
export function isTainted(read: Read, stack: StackState): boolean {
  if (read.kind === 'parameter') return stack.taintedParameters.has(read.name);
  if (read.kind !== 'resource' || read.attribute === undefined) return false;
  const { isTainted: isSourceTainted = false, child } = stack.resources.get(read.logicalId) ?? {};
  const output = child?.outputs.get(read.attribute.replace(/^Outputs\./, ''));
  return child && output ? output.reads.some((inner) => isTainted(inner, child)) : isSourceTainted;
}

/**
 * A resource on one side of the update. Its values are normalised, so that they compare with the other side's.
 * They are worked out on demand, since most edits leave most resources alone.
 */
export class ResourceState implements EvaluatedResource {
  /** `Child/Db`. */
  readonly id: string;
  readonly definition: ResourceDefinition;
  /** Absent for a type that the catalogue lacks. */
  readonly facts?: TypeFacts;
  /** Unknown where its condition, or that of a stack above it, cannot be settled. */
  readonly exists: Truth;
  readonly isTainted: boolean;
  /** On the after side: the resource of the same logical id and type on the before side. */
  readonly previous?: ResourceState;
  transition?: Transition;
  presence: Presence = { read: () => '' };
  /** For a nested stack whose template could be read. */
  child?: StackState;
  /** Its place in the order of dependencies. */
  readonly position: number;
  private evaluated?: EvaluatedResource;

  constructor(
    private readonly planning: Planning,
    readonly stack: StackState,
    readonly sketch: Sketch,
  ) {
    const { logicalId, type, condition } = sketch.definition;
    const namesake = stack.previous?.resources.get(logicalId);
    this.id = stack.parent ? `${stack.parent.id}/${logicalId}` : logicalId;
    this.definition = sketch.definition;
    this.facts = planning.tools.catalog(type) ?? stack.types?.catalog(type);
    this.exists = existenceOf(condition, stack);
    this.isTainted = sketch.reads.some(({ read }) => isTainted(read, stack));
    this.previous = namesake?.definition.type === type ? namesake : undefined;
    this.position = stack.resources.size;
  }

  get properties(): ValueObject {
    return this.values().properties;
  }

  get attributes(): EvaluatedResource['attributes'] {
    return this.values().attributes;
  }

  get reads(): EvaluatedResource['reads'] {
    return this.values().reads;
  }

  /** Whether it is written as it was, and reads nothing that has changed. */
  get isUntouched(): boolean {
    const { resources, previous: earlier } = this.stack;
    const stays = (logicalId: string): boolean =>
      resources.get(logicalId)?.presence === earlier?.resources.get(logicalId)?.presence;
    return this.sketch === this.previous?.sketch && this.sketch.dependencies.every(stays);
  }

  private values(): EvaluatedResource {
    if (this.evaluated) return this.evaluated;
    // Its dependencies go first and in order, since recursion along a chain of hundreds would run out of stack.
    const waiting = new Set<ResourceState>([this]);
    for (const { sketch } of waiting) {
      for (const logicalId of sketch.dependencies) {
        const dependency = this.stack.resources.get(logicalId);
        if (dependency && !dependency.evaluated) waiting.add(dependency);
      }
    }
    waiting.delete(this);
    for (const dependency of [...waiting].sort((left, right) => left.position - right.position))
      dependency.evaluate();
    return this.evaluate();
  }

  private evaluate(): EvaluatedResource {
    const { sketch, stack, planning } = this;
    const isFinal = sketch.reads.every(({ read }) => read.kind === 'parameter');
    try {
      const { properties, attributes, reads } = isFinal
        ? sketch
        : evaluateResource(sketch.definition, stack.scope, stack.surroundings, { budget: stack.budget });
      this.evaluated = {
        properties: planning.gaps.normalise(properties) as ValueObject,
        attributes: planning.gaps.normalise(attributes) as ValueObject,
        reads,
      };
      return this.evaluated;
    } catch (error) {
      throw explained(error, stack.source);
    }
  }
}
