import type { Answer } from '../../catalog/facts.ts';
import type { EvaluatedOutput } from '../../template/evaluate-resource.ts';
import type { Budget } from '../../template/budget.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Scope, Surroundings, Truth } from '../../template/scope.ts';
import type { Value } from '../../template/value.ts';
import type { Change } from '../classify.ts';
import type { Gaps } from './gaps.ts';
import type { PlanInputs, PlanTools, PrivateTypes, TemplateSource } from './inputs.ts';
import type { ResourceState } from './resource-state.ts';

/** What the two sides of one plan share. */
export interface Planning {
  readonly inputs: Omit<PlanInputs, 'before' | 'after'>;
  readonly tools: PlanTools;
  readonly gaps: Gaps;
  readonly account: Value;
  readonly assumptions: Set<string>;
  /** The values of `NoEcho` parameters. */
  readonly secrets: Set<string>;
  /** The new values of the SSM parameters that the update has edited so far, by the fingerprint of their names. */
  readonly editedParameters: Map<string, Value>;
  /** How many resources have been evaluated, which bounds a template that nests another many times over. */
  resourceCount: number;
}

/** How a resource gets from one side to the other, where it is on both and is not the same. */
export interface Transition {
  readonly change: Change;
  /** Whether anything differs at all. */
  readonly differs: Answer;
  readonly isReplaced: Answer;
}

export interface OutputState extends Pick<EvaluatedOutput, 'definition' | 'reads'> {
  readonly value: Value;
  readonly exportName?: Value;
  readonly exists: Truth;
}

/** A stack on one side of the update. */
export interface StackState {
  readonly source: TemplateSource;
  /** As it was written, before any transform. */
  readonly document: JsonObject;
  readonly scope: Scope;
  readonly surroundings: Surroundings;
  readonly budget: Budget;
  /** The macros and includes that could not be run. What is known of the stack is then only what they were given. */
  readonly unexpanded: readonly string[];
  /** The types of the modules that were not given. They are also the last entries of `unexpanded`. */
  readonly missingModules: readonly string[];
  readonly types?: PrivateTypes;
  readonly taintedParameters: ReadonlySet<string>;
  /** In dependency order. */
  readonly resources: Map<string, ResourceState>;
  readonly outputs: Map<string, OutputState>;
  readonly children: StackState[];
  readonly parent?: ResourceState;
  readonly previous?: StackState;
}

/** A stack's resources in dependency order, each nested stack followed by its own. */
export function allResources(stack: StackState | undefined): ResourceState[] {
  const resources = [...(stack?.resources.values() ?? [])];
  if (stack?.children.length === 0) return resources;
  return resources.flatMap((resource) => [resource, ...allResources(resource.child)]);
}

export function allStacks(stack: StackState | undefined): StackState[] {
  return stack ? [stack, ...stack.children.flatMap(allStacks)] : [];
}
