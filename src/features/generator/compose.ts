import type { Catalog } from '../../catalog/facts.ts';
import type { Blank, GeneratedTemplate, Reading } from '../../model/generated-template.ts';
import type { Instance } from '../../model/instance.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { inDependencyOrder } from '../../template/graph.ts';
import { isJsonObject, type Json, type JsonObject } from '../../template/json.ts';
import { handlesOf, mentionsIn, type Mention } from './handles.ts';
import { takeName } from './logical-ids.ts';
import { withValue } from './reading.ts';
import { References } from './references.ts';

/** The stack to whose template resources are added. */
export interface Base {
  readonly document: JsonObject;
  readonly instances: readonly Instance[];
}

interface Entry {
  readonly logicalId: string;
  readonly type: string;
  readonly reading: Reading;
  properties: JsonObject;
}

const POLICIES = { RETAIN: 'Retain', DELETE: 'Delete' } as const;
const EXPLANATIONS: Record<Blank['cause'], string> = {
  'write-only': 'It cannot be read from the resource.',
  'one-of': 'It cannot be read from the resource, and may be replaced by one of its alternatives.',
  secret: 'It looks like a secret, so it is not written here.',
};

export function sectionOf(document: JsonObject | undefined, name: string): JsonObject {
  const section = document?.[name];
  return isJsonObject(section) ? section : {};
}

/** Where a cycle must be broken, what a resource is built on keeps its reference, and a policy or a tag loses it. */
function looseness({ path }: Mention): number {
  return /polic|statement|tags|notification/i.test(path.join('/')) ? 100 + path.length : path.length;
}

function link(catalog: Catalog, entries: readonly Entry[], base: Base | undefined): References {
  const references = new References();
  for (const { logicalId, type, identity, declared } of base?.instances ?? []) {
    if (identity && !identity.noEcho)
      references.offer(logicalId, handlesOf(factsOf(catalog, type), identity, declared.properties));
  }
  for (const { logicalId, type, reading } of entries)
    references.offer(logicalId, handlesOf(factsOf(catalog, type), reading.identity, reading.properties));
  const mentions = entries
    .flatMap((entry) => mentionsIn(entry.properties).map((mention) => ({ entry, mention })))
    // A resource's own name stays as it is written: an expression there would hide what a replacement collides with.
    .filter(({ entry, mention }) => !isOwnName(catalog, entry, mention))
    .sort((left, right) => looseness(left.mention) - looseness(right.mention));
  for (const { entry, mention } of mentions) {
    const expression = references.expressionFor(entry.logicalId, mention);
    if (expression) entry.properties = withValue(entry.properties, mention.path, expression);
  }
  return references;
}

function isOwnName(catalog: Catalog, { type }: Entry, { path }: Mention): boolean {
  return (
    path.length === 1 &&
    path[0] === factsOf(catalog, type).naming?.property &&
    path[0]?.endsWith('Name') === true
  );
}

function parameterName({ logicalId }: Entry, { path, cause }: Blank): string {
  const words = path.slice(-2).filter((step) => !/^(\d+|Variables)$/.test(step));
  return `${logicalId}${words.join('').replaceAll(/[^A-Za-z\d]/g, '')}${cause === 'one-of' ? 'OneOf' : ''}`;
}

function fillBlanks(entries: readonly Entry[], taken: Set<string>): JsonObject {
  const parameters: Record<string, Json> = {};
  for (const entry of entries) {
    for (const blank of entry.reading.blanks) {
      const name = takeName(parameterName(entry, blank), taken);
      const Description = `${blank.path.join('.')} of ${entry.logicalId}. ${EXPLANATIONS[blank.cause]}`;
      parameters[name] = { Type: 'String', ...(blank.cause !== 'one-of' && { NoEcho: true }), Description };
      entry.properties = withValue(entry.properties, blank.path, { Ref: name });
    }
  }
  return parameters;
}

/** The template of the resources that have been read, each after those that it refers to. */
export function compose(
  catalog: Catalog,
  { resources, configuration }: GeneratedTemplate,
  base?: Base,
): JsonObject {
  const entries = new Map<string, Entry>();
  for (const { logicalId = '', type, reading } of resources) {
    if (reading) entries.set(logicalId, { logicalId, type, reading, properties: reading.properties });
  }
  const { dependencies } = link(catalog, [...entries.values()], base);
  const graph = new Map([...dependencies].map(([logicalId, used]) => [logicalId, [...used]]));
  const ordered = inDependencyOrder(graph).flatMap((logicalId) => entries.get(logicalId) ?? []);
  const [oldParameters, oldResources] = [
    sectionOf(base?.document, 'Parameters'),
    sectionOf(base?.document, 'Resources'),
  ];
  const taken = new Set([...Object.keys(oldParameters), ...Object.keys(oldResources), ...entries.keys()]);
  const Parameters = { ...oldParameters, ...fillBlanks(ordered, taken) };
  const added = ordered.map(({ logicalId, type, properties }): [string, Json] => [
    logicalId,
    {
      Type: type,
      DeletionPolicy: POLICIES[configuration.DeletionPolicy],
      UpdateReplacePolicy: POLICIES[configuration.UpdateReplacePolicy],
      ...(Object.keys(properties).length > 0 && { Properties: properties }),
    },
  ]);
  return {
    ...(base?.document ?? { AWSTemplateFormatVersion: '2010-09-09' }),
    ...(Object.keys(Parameters).length > 0 && { Parameters }),
    Resources: { ...oldResources, ...Object.fromEntries(added) },
  };
}
