import assert from 'node:assert';
import type { Declaration, Instance } from '../../model/instance.ts';
import { exportId } from '../../model/export.ts';
import { STACK_TYPE, type Output } from '../../model/stack.ts';
import { deployedValue } from '../../plan/deployed-value.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { isHiddenAttribute, maskedValues } from '../../plan/masking.ts';
import { lookUpOutside } from '../../runtime/look-up.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { evaluateOutput, evaluateResource, type EvaluatedOutput } from '../../template/evaluate-resource.ts';
import { Evaluation, MASK } from '../../template/evaluation.ts';
import { own, type JsonObject } from '../../template/json.ts';
import type { OutsideRequest, OutsideValues } from '../../template/outside.ts';
import { unknownOutside, type Surroundings } from '../../template/scope.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import type { Matching } from './matching.ts';
import type { Participant } from './participants.ts';

/** A resource of a new template: the instance that it stands for, and what it would be declared as. */
export interface Resolved {
  readonly instance: Instance;
  readonly declared: Omit<Declaration, 'stackTags'>;
  /** For a nested stack that is refactored too: its new outputs, as the instance's attributes. */
  readonly attributes?: JsonObject;
}

export interface ResolvedStack {
  readonly participant: Participant;
  readonly resources: ReadonlyMap<string, Resolved>;
  readonly outputs: readonly Output[];
  readonly outside: OutsideValues;
}

/** What has been resolved of one stack so far. */
interface Draft {
  readonly participant: Participant;
  readonly resources: Map<string, Resolved>;
  readonly outside: Map<string, string>;
  outputs?: readonly Output[];
}

function instanceIn({ resources }: Draft, logicalId: string): Instance | undefined {
  const { instance, attributes } = resources.get(logicalId) ?? {};
  if (!instance?.identity || !attributes) return instance;
  return { ...instance, identity: { ...instance.identity, attributes } };
}

/**
 * Evaluates the new templates with the real values of the resources that they stand for. A resource is matched by
 * its values, which may come from another stack's new export, so each is resolved when it is first needed.
 */
export class Resolution {
  private readonly stacks: Draft[];
  private readonly underWay = new Set<Sketch | EvaluatedOutput>();

  constructor(
    private readonly backend: Backend,
    participants: readonly Participant[],
    private readonly matching: Matching,
  ) {
    this.stacks = participants.map((participant) => ({
      participant,
      resources: new Map(),
      outside: new Map(),
    }));
  }

  async resolve(): Promise<ResolvedStack[]> {
    const resolved: ResolvedStack[] = [];
    for (const draft of this.stacks) {
      const { participant, resources, outside } = draft;
      for (const logicalId of participant.after.blueprint.resources.keys())
        await this.resource(draft, logicalId);
      const outputs = await this.outputs(draft);
      resolved.push({ participant, resources, outputs, outside: Object.fromEntries(outside) });
    }
    this.matching.checkNoneLeft();
    return resolved;
  }

  private async resource(draft: Draft, logicalId: string): Promise<void> {
    if (draft.resources.has(logicalId)) return;
    const { participant } = draft;
    const { scope, resources } = participant.after.blueprint;
    const sketch = resources.get(logicalId);
    assert(sketch, `${logicalId} is not in the blueprint`);
    const current = (name: string): Instance | undefined => instanceIn(draft, name);
    const { values, masked } = await this.evaluate(draft, sketch, sketch.dependencies, (surroundings) => {
      const plain = evaluateResource(sketch.definition, scope, surroundings);
      return {
        values: plain,
        masked: maskedValues(sketch.definition, plain, { scope, surroundings, current }),
      };
    });
    const instance = this.matching.instanceFor(participant, sketch, values);
    const declared = {
      properties: values.properties as JsonObject,
      maskedProperties: masked?.properties as JsonObject | undefined,
      attributes: values.attributes as Declaration['attributes'],
      dependsOn: sketch.dependencies.flatMap((name) => current(name)?.id ?? []),
    };
    draft.resources.set(logicalId, {
      instance,
      declared,
      attributes: await this.outputsOfChild(instance),
    });
  }

  private async outputsOfChild({ type, identity }: Instance): Promise<JsonObject | undefined> {
    const child = this.stacks.find(({ participant }) => participant.stack.id === identity?.identifier);
    if (type !== STACK_TYPE || !child) return undefined;
    return Object.fromEntries((await this.outputs(child)).map(({ key, value }) => [`Outputs.${key}`, value]));
  }

  private async outputs(draft: Draft): Promise<readonly Output[]> {
    if (draft.outputs) return draft.outputs;
    const outputs: Output[] = [];
    for (const sketch of draft.participant.after.blueprint.outputs)
      outputs.push(...(await this.output(draft, sketch)));
    return (draft.outputs = outputs);
  }

  private async output(draft: Draft, sketch: EvaluatedOutput): Promise<Output[]> {
    const { definition, reads } = sketch;
    const needed = reads.flatMap((read) => (read.kind === 'resource' ? [read.logicalId] : []));
    const output = await this.evaluate(draft, sketch, needed, (surroundings) =>
      evaluateOutput(definition, new Evaluation(draft.participant.after.blueprint.scope, surroundings)),
    );
    if (!output) return [];
    const { value, exportName } = output as { value: string; exportName?: string };
    const isHidden = output.reads.some((read) => isHiddenAttribute(read, (name) => instanceIn(draft, name)));
    return [
      {
        key: definition.name,
        value: isHidden ? MASK : value,
        description: definition.description,
        exportName,
      },
    ];
  }

  private async evaluate<T>(
    draft: Draft,
    subject: Sketch | EvaluatedOutput,
    needed: readonly string[],
    evaluate: (surroundings: Surroundings) => T,
  ): Promise<T> {
    if (this.underWay.has(subject))
      throw invalid(
        `The stack ${draft.participant.stack.name} would depend on itself, by way of the values that it imports.`,
      );
    this.underWay.add(subject);
    for (const logicalId of needed) await this.resource(draft, logicalId);
    const requests: OutsideRequest[] = [];
    const surroundings: Surroundings = {
      resource: ({ logicalId, attribute }) => {
        const instance = instanceIn(draft, logicalId);
        assert(instance, `${logicalId} should have been resolved first`);
        return deployedValue(factsOf(this.backend.catalog, instance.type), instance, attribute);
      },
      outside: (request) => {
        if (!draft.outside.has(request.key)) requests.push(request);
        return draft.outside.get(request.key) ?? unknownOutside(request);
      },
    };
    // The name of one outside value may be built from another.
    let value = evaluate(surroundings);
    for (; requests.length > 0; value = evaluate(surroundings)) {
      for (const request of requests.splice(0))
        draft.outside.set(request.key, await this.outside(draft, request));
    }
    this.underWay.delete(subject);
    return value;
  }

  /** The value that one of the refactored stacks would offer. */
  private async offered({ participant }: Draft, request: OutsideRequest): Promise<string | undefined> {
    const { region: home } = participant.stack.place;
    for (const draft of this.stacks) {
      const { stack, after } = draft.participant;
      const sketch = after.blueprint.outputs.find(({ exportName, definition }) => {
        if (request.kind === 'export') return exportName === request.name;
        if (request.kind !== 'output' || request.roleArn !== undefined) return false;
        return (
          request.stackName === stack.name &&
          request.outputName === definition.name &&
          (request.region ?? home) === home
        );
      });
      if (sketch) return (await this.output(draft, sketch))[0]?.value;
    }
    return undefined;
  }

  private async outside(draft: Draft, request: OutsideRequest): Promise<string> {
    const { name, place } = draft.participant.stack;
    const offered = await this.offered(draft, request);
    if (offered !== undefined) return offered;
    if (request.kind === 'export') {
      const exported = await this.backend.store.get('exports', exportId(place, request.name));
      if (exported) return exported.value;
    }
    const [deployedWith] = [draft, ...this.stacks].flatMap(
      ({ participant }) => own(participant.stack.stable?.outside ?? {}, request.key) ?? [],
    );
    if (deployedWith !== undefined) return deployedWith;
    const found = await lookUpOutside(this.backend, place, request);
    if ('problem' in found) throw invalid(`Stack ${name}: ${found.problem}`);
    return found.value;
  }
}
