import type { Budget } from '../budget.ts';
import { refuse } from '../diagnostic.ts';
import { callOf } from '../functions/call.ts';
import { isJsonList, isJsonObject, memberAt, type Json, type JsonObject } from '../json.ts';
import type { ResourceDefinition } from '../template.ts';
import { prefixConditions, rewrite, type Renaming } from './rewrite.ts';
import { MODULE_KEY, moduleInfoIn } from './uses.ts';

export const SECTIONS = ['Mappings', 'Conditions', 'Rules', 'Resources', 'Outputs'] as const;
export type Section = (typeof SECTIONS)[number];

/** What one use of a module adds to its template, under the names that it has there. */
export type Additions = Record<Section, Map<string, Json>>;

function checkAttributes({ logicalId, attributes }: ResourceDefinition): void {
  const forbid = (what: string, attribute: string, hint?: string): never =>
    refuse(
      'bad-module',
      `Module ${logicalId} cannot have ${what}.`,
      ['Resources', logicalId, attribute],
      hint,
    );
  const hint = "Put it on the resource, in the module's fragment.";
  if (attributes.CreationPolicy !== undefined) forbid('a CreationPolicy', 'CreationPolicy', hint);
  if (attributes.UpdatePolicy !== undefined) forbid('an UpdatePolicy', 'UpdatePolicy', hint);
  if (attributes.UpdateReplacePolicy === 'Snapshot')
    forbid('UpdateReplacePolicy: Snapshot', 'UpdateReplacePolicy', hint);
  if (memberAt(attributes.Metadata, MODULE_KEY) !== undefined)
    forbid(`the reserved key ${MODULE_KEY}`, 'Metadata');
}

class Instantiation {
  readonly additions = Object.fromEntries(SECTIONS.map((section) => [section, new Map()])) as Additions;
  private readonly prefix: string;
  private readonly renaming: Renaming;

  constructor(
    private readonly use: ResourceDefinition,
    parameters: ReadonlyMap<string, Json>,
    budget: Budget,
  ) {
    const prefix = (this.prefix = use.logicalId);
    this.renaming = {
      prefix,
      budget,
      reference: (name) => (name.startsWith('AWS::') ? name : prefix + name),
      argument(name) {
        budget.spendOn(parameters.get(name));
        return parameters.get(name);
      },
    };
  }

  add(section: Section, name: string, body: Json): void {
    this.renaming.budget.spendOn(body);
    this.additions[section].set(this.prefix + name, this.converted(section, body));
  }

  private converted(section: Section, body: Json): Json {
    if (section === 'Mappings') return body;
    if (section === 'Conditions' || section === 'Rules')
      return rewrite(prefixConditions(body, this.prefix), this.renaming);
    const entry = this.conditional(rewrite(body, this.renaming) as JsonObject);
    return section === 'Resources' ? this.resource(entry) : entry;
  }

  /** An entry exists only where both its own condition and the module's hold. */
  private conditional(entry: JsonObject): JsonObject {
    const outer = this.use.condition;
    const inner = typeof entry.Condition === 'string' ? this.prefix + entry.Condition : undefined;
    if (inner === undefined || outer === undefined) {
      const only = inner ?? outer;
      return only === undefined ? entry : { ...entry, Condition: only };
    }
    const both = `${inner}And${outer}`;
    this.additions.Conditions.set(both, { 'Fn::And': [{ Condition: outer }, { Condition: inner }] });
    return { ...entry, Condition: both };
  }

  private resource(entry: JsonObject): JsonObject {
    const { DependsOn: declared = [], Metadata: metadata = {} } = entry;
    const { DeletionPolicy, UpdateReplacePolicy } = this.use.attributes;
    const within = (isJsonList(declared) ? declared : [declared]) as readonly string[];
    const DependsOn = [...within.map((name) => this.prefix + name), ...this.use.dependsOn];
    return {
      Type: entry.Type ?? null,
      ...(DeletionPolicy !== undefined && { DeletionPolicy }),
      ...(UpdateReplacePolicy !== undefined && { UpdateReplacePolicy }),
      ...entry,
      ...(DependsOn.length > 0 && { DependsOn }),
      Metadata: this.withOrigin(metadata),
    };
  }

  private withOrigin(metadata: Json): JsonObject {
    const { type, logicalId } = this.use;
    if (!isJsonObject(metadata) || callOf(metadata))
      refuse('bad-module', `The Metadata of each resource in ${type} must be a mapping.`, [
        'Resources',
        logicalId,
      ]);
    const inner = moduleInfoIn(metadata);
    const info = {
      TypeHierarchy: inner ? `${type}/${inner.TypeHierarchy}` : type,
      LogicalIdHierarchy: inner ? `${logicalId}/${inner.LogicalIdHierarchy}` : logicalId,
    };
    return { ...metadata, [MODULE_KEY]: info };
  }
}

/** One use of a fragment whose own modules have been expanded. */
export function instantiate(
  use: ResourceDefinition,
  fragment: JsonObject,
  parameters: ReadonlyMap<string, Json>,
  budget: Budget,
): Additions {
  checkAttributes(use);
  const instantiation = new Instantiation(use, parameters, budget);
  for (const section of SECTIONS) {
    const entries = fragment[section];
    for (const [name, body] of Object.entries(isJsonObject(entries) ? entries : {}))
      instantiation.add(section, name, body);
  }
  return instantiation.additions;
}
