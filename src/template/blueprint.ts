import { Budget } from './budget.ts';
import { checkNoCycle, unresolved } from './dependency-errors.ts';
import { refuse } from './diagnostic.ts';
import {
  evaluateOutput,
  evaluateResource,
  type EvaluatedOutput,
  type EvaluatedResource,
} from './evaluate-resource.ts';
import { Evaluation } from './evaluation.ts';
import { inDependencyOrder, type Graph } from './graph.ts';
import { own, type Path } from './json.ts';
import { QUOTAS } from './limits.ts';
import { moduleInfoIn } from './modules/uses.ts';
import type { OutsideRequest, OutsideValues } from './outside.ts';
import { unknownOutside, unknownResource, type Read, type Scope, type Surroundings } from './scope.ts';
import type { ResourceDefinition } from './template.ts';

/** A resource with everything filled in but its references to other resources. */
export interface Sketch extends EvaluatedResource {
  readonly definition: ResourceDefinition;
  readonly dependencies: readonly string[];
}

/** What a template asks for, given its parameters: the resources whose conditions hold, and their graph. */
export interface Blueprint {
  readonly scope: Scope;
  /** Each after those that it depends on. */
  readonly resources: ReadonlyMap<string, Sketch>;
  readonly graph: Graph;
  readonly outputs: readonly EvaluatedOutput[];
  /** The outside values that can be named before any resource exists. */
  readonly outside: readonly OutsideRequest[];
  /** By logical id, the attributes that some `Fn::GetAtt` reads. */
  readonly attributesRead: ReadonlyMap<string, readonly string[]>;
}

function isSwitchedOn({ condition }: { readonly condition?: string }, scope: Scope): boolean {
  return condition === undefined || scope.conditions.get(condition) !== false;
}

function resourcesAmong(reads: readonly Read[]): string[] {
  return reads.flatMap((read) => (read.kind === 'resource' ? [read.logicalId] : []));
}

function attributesAmong(reads: readonly Read[]): Map<string, string[]> {
  const attributes = new Map<string, string[]>();
  for (const read of reads) {
    if (read.kind !== 'resource' || read.attribute === undefined) continue;
    const names = attributes.get(read.logicalId) ?? [];
    if (!names.includes(read.attribute)) attributes.set(read.logicalId, [...names, read.attribute]);
  }
  return attributes;
}

function checkSwitchedOn(users: readonly (readonly [Path, readonly string[]])[], graph: Graph): void {
  const missing = new Map<string, Path>();
  for (const [path, names] of users) {
    for (const name of names) if (!graph.has(name)) missing.set(name, path);
  }
  const [first] = missing;
  if (!first) return;
  const [name, path] = first;
  unresolved(missing.keys(), path, `The condition of ${name} is false. Guard the reference with Fn::If.`);
}

function outsideRequests(reads: readonly Read[]): OutsideRequest[] {
  const requests = new Map<string, OutsideRequest>();
  const dynamicReferences = new Set<string>();
  for (const read of reads) {
    if (read.kind === 'secure') dynamicReferences.add(read.text);
    if (read.kind !== 'outside') continue;
    requests.set(read.request.key, read.request);
    if (read.request.kind === 'parameter') dynamicReferences.add(read.request.key);
  }
  if (dynamicReferences.size > QUOTAS.dynamicReferences) {
    const message = `Template format error: Number of dynamic references, ${dynamicReferences.size}, is greater than maximum allowed, ${QUOTAS.dynamicReferences}`;
    refuse('over-quota', message);
  }
  return [...requests.values()];
}

/** `DependsOn` a module names all its resources, so those that a condition leaves out are not waited for. */
function awaitedBy({ dependsOn }: ResourceDefinition, scope: Scope): readonly string[] {
  if (dependsOn.length === 0) return dependsOn;
  return dependsOn.filter((name) => {
    const other = scope.template.resources.get(name);
    return !other || isSwitchedOn(other, scope) || !moduleInfoIn(other.attributes.Metadata);
  });
}

function sketchOf(
  definition: ResourceDefinition,
  scope: Scope,
  surroundings: Surroundings,
  budget: Budget,
): Sketch {
  const { properties, attributes, reads } = evaluateResource(definition, scope, surroundings, { budget });
  const dependencies = [
    ...new Set(awaitedBy(definition, scope).concat(resourcesAmong(reads.map(({ read }) => read)))),
  ];
  return { properties, attributes, reads, definition, dependencies };
}

/**
 * Evaluates the whole template as far as it can be with no resource deployed. `known` may give the sketch of a
 * resource that has been evaluated before, in a scope that is the same.
 */
export function drawBlueprint(
  scope: Scope,
  outside: OutsideValues,
  known?: (definition: ResourceDefinition) => Sketch | undefined,
): Blueprint {
  const budget = new Budget();
  const surroundings: Surroundings = {
    resource: unknownResource,
    outside: (request) => own(outside, request.key) ?? unknownOutside(request),
  };
  const sketches = new Map<string, Sketch>();
  const graph = new Map<string, readonly string[]>();
  const allReads: Read[] = [];
  for (const definition of scope.template.resources.values()) {
    if (!isSwitchedOn(definition, scope)) continue;
    const sketch = known?.(definition) ?? sketchOf(definition, scope, surroundings, budget);
    sketches.set(definition.logicalId, sketch);
    graph.set(definition.logicalId, sketch.dependencies);
    for (const { read } of sketch.reads) allReads.push(read);
  }
  const evaluation = new Evaluation(scope, surroundings, { budget });
  const outputs = scope.template.outputs
    .filter((definition) => isSwitchedOn(definition, scope))
    .flatMap((definition) => evaluateOutput(definition, evaluation) ?? []);

  checkSwitchedOn(
    [...graph].map(([logicalId, names]) => [['Resources', logicalId], names]),
    graph,
  );
  checkSwitchedOn(
    outputs.map(({ definition, reads }) => [['Outputs', definition.name], resourcesAmong(reads)]),
    graph,
  );
  const reads = [...allReads, ...outputs.flatMap((output) => output.reads)];
  const order = inDependencyOrder(graph);
  if (order.length < graph.size) checkNoCycle(graph);
  return {
    scope,
    resources: new Map(order.map((logicalId) => [logicalId, sketches.get(logicalId) as Sketch])),
    graph,
    outputs,
    outside: outsideRequests(reads),
    attributesRead: attributesAmong(reads),
  };
}
