import type { Instance } from '../../model/instance.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { listed } from '../../template/diagnostic.ts';
import type { ResourceValues } from '../../template/evaluate-resource.ts';
import { own } from '../../template/json.ts';
import { RESOURCE_ATTRIBUTES } from '../../template/template.ts';
import { sameValue } from '../../template/value.ts';
import { invalid } from '../requests/refusals.ts';
import type { Participant } from './participants.ts';

/** Metadata reaches no resource, and the CDK keeps a construct's path in it, which a move changes. */
const FIXED_ATTRIBUTES = RESOURCE_ATTRIBUTES.filter((name) => name !== 'Metadata');

/** Decides which deployed resource each resource of the new templates stands for. */
export class Matching {
  /** Those that a mapping or an unchanged logical id settles. */
  private readonly settled: Map<Sketch, Instance>;
  private readonly leaving: Instance[];
  /** The type and logical id of each resource that is new to its stack. */
  private readonly arriving = new Set<string>();
  private readonly taken = new Map<Instance, string>();

  constructor(
    private readonly participants: readonly Participant[],
    mapped: ReadonlyMap<Sketch, Instance>,
  ) {
    this.settled = new Map(mapped);
    const spokenFor = new Set(mapped.values());
    for (const { after, instances } of participants) {
      for (const [logicalId, sketch] of after.blueprint.resources) {
        if (mapped.has(sketch)) continue;
        const instance = instances.get(logicalId);
        if (instance?.type === sketch.definition.type && !spokenFor.has(instance)) {
          this.settled.set(sketch, instance);
          spokenFor.add(instance);
        } else {
          this.arriving.add(`${sketch.definition.type} ${logicalId}`);
        }
      }
    }
    this.leaving = participants
      .flatMap(({ instances }) => [...instances.values()])
      .filter((each) => !spokenFor.has(each));
  }

  /** `values` are the resource's own, evaluated with the real values of what it refers to. */
  instanceFor({ stack }: Participant, sketch: Sketch, values: ResourceValues): Instance {
    const { logicalId, type } = sketch.definition;
    const where = `${stack.name}/${logicalId}`;
    const instance = this.settled.get(sketch) ?? this.detect(where, sketch, values);
    if (instance.type !== type)
      throw invalid(
        `${this.nameOf(instance)} is an ${instance.type}, so it cannot become ${where}, an ${type}.`,
      );
    const edited = this.differences(instance, values);
    if (edited.length > 0) {
      throw invalid(
        `A refactor cannot modify a resource, and ${where} would differ in ${listed(edited)}. Make that change in an update, before or after.`,
      );
    }
    const rival = this.taken.get(instance);
    if (rival !== undefined)
      throw invalid(
        `Both ${rival} and ${where} match ${this.nameOf(instance)}. A resource can go to one place only.`,
      );
    this.taken.set(instance, where);
    return instance;
  }

  /** To be called once every resource of the new templates has been matched. */
  checkNoneLeft(): void {
    const left = this.leaving.filter((instance) => !this.taken.has(instance));
    if (left.length === 0) return;
    throw invalid(
      `A refactor cannot delete resources, and ${this.namesOf(left)} would be in no stack. Keep each in a template.`,
    );
  }

  private detect(where: string, { definition }: Sketch, values: ResourceValues): Instance {
    const ofType = this.leaving.filter(({ type }) => type === definition.type);
    const alike = ofType.filter((instance) => this.differences(instance, values).length === 0);
    const namesakes = alike.filter(({ logicalId }) => logicalId === definition.logicalId);
    const unclaimed = alike.filter(({ type, logicalId }) => !this.arriving.has(`${type} ${logicalId}`));
    const candidates = [namesakes, unclaimed, alike].find(({ length }) => length > 0) ?? [];
    const [only, second] = candidates;
    if (only && !second) return only;
    if (only) {
      throw invalid(
        `The mapping is ambiguous: ${where} could be any of ${this.namesOf(candidates)}. Say which in ResourceMappings.`,
      );
    }
    const nearest =
      ofType.find(({ logicalId }) => logicalId === definition.logicalId) ??
      ofType.find((each) => !this.taken.has(each));
    const hint = nearest
      ? `${this.nameOf(nearest)} differs from it in ${listed(this.differences(nearest, values))}. A value that comes from AWS::StackName or AWS::StackId differs in another stack.`
      : 'Add it in an update, before or after.';
    throw invalid(`A refactor cannot create resources, and ${where} matches none that exists. ${hint}`);
  }

  /** Names alone, since a value may be a secret. */
  private differences(
    { declared, type, identity }: Instance,
    { properties, attributes }: ResourceValues,
  ): string[] {
    const names = new Set([...Object.keys(declared.properties), ...Object.keys(properties)]);
    // A nested stack that is itself refactored has a new template, at a new URL.
    if (type === STACK_TYPE && this.participants.some(({ stack }) => stack.id === identity?.identifier))
      names.delete('TemplateURL');
    return [
      ...[...names].filter((name) => !sameValue(own(declared.properties, name), own(properties, name))),
      ...FIXED_ATTRIBUTES.filter((name) => !sameValue(declared.attributes[name], attributes[name])),
    ];
  }

  private nameOf({ stackId, logicalId }: Instance): string {
    return `${this.participants.find(({ stack }) => stack.id === stackId)?.stack.name}/${logicalId}`;
  }

  private namesOf(instances: readonly Instance[]): string {
    return listed(instances.map((instance) => this.nameOf(instance)));
  }
}
