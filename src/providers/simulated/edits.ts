import type { Refusal, TypeFacts } from '../../catalog/facts.ts';
import { coerceProperties } from '../../catalog/schema/coerce.ts';
import { carryOver, valuesAt } from '../../catalog/schema/paths.ts';
import { validateProperties } from '../../catalog/schema/validate.ts';
import type { CreateRequest, UpdateRequest } from '../../model/provider.ts';
import type { JsonObject } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import { randomFrom } from './random.ts';
import { omit, pick, Refused, type Resource } from './resource.ts';
import { mergeTags } from './tags.ts';

function problemsOf(facts: TypeFacts, properties: JsonObject): string[] {
  return validateProperties(facts, properties).map(({ message }) => message);
}

/** What `live` already has is let be: a service may store what the schema would not let a template say. */
function refuseInvalid(facts: TypeFacts, properties: JsonObject, live?: JsonObject): void {
  const found = problemsOf(facts, properties);
  if (found.length === 0) return;
  const old = live ? problemsOf(facts, live) : [];
  const problems = found.filter((problem) => !old.includes(problem));
  if (problems.length > 0)
    throw new Refused('InvalidRequest', `Model validation failed (${problems.join('\n')})`);
}

function refuseIfCertain(refusals: readonly Refusal[]): void {
  const refusal = refusals.find(({ certain }) => certain);
  if (refusal) throw new Refused('InvalidRequest', refusal.message);
}

function withName(facts: TypeFacts, { type, properties, owner, token }: CreateRequest): JsonObject {
  const { naming } = facts;
  if (!naming?.generate || (properties[naming.property] ?? '') !== '') return properties;
  const name = naming.generate({
    stackName: owner?.stackName ?? 'cloudcontrol',
    logicalId: owner?.logicalId ?? type.slice(type.lastIndexOf(':') + 1),
    properties,
    random: randomFrom(`name ${token}`),
  });
  return { ...properties, [naming.property]: name };
}

/** The properties that a new resource is stored with. Throws `Refused` as its service would refuse. */
export function propertiesToCreate(facts: TypeFacts, request: CreateRequest): JsonObject {
  const properties = coerceProperties(facts, withName(facts, request));
  refuseInvalid(facts, properties);
  refuseIfCertain(facts.refuseCreate(properties));
  return mergeTags(properties, facts.tagging, { owner: request.owner });
}

function refuseCreateOnlyChanges(facts: TypeFacts, before: JsonObject, after: JsonObject): void {
  const changed = facts.replacing.filter((path) => !sameValue(valuesAt(before, path), valuesAt(after, path)));
  if (changed.length === 0) return;
  const pointers = changed.map((path) => `/properties/${path.join('/')}`).join(', ');
  throw new Refused(
    'NotUpdatable',
    `Invalid patch update: createOnlyProperties [${pointers}] cannot be updated`,
  );
}

/** A caller that edits what it has read cannot repeat the write-only values, so they are kept for it. */
function withUnseen(facts: TypeFacts, live: JsonObject, { properties, previous }: UpdateRequest): JsonObject {
  let result = properties;
  for (const path of facts.writeOnly) {
    if (valuesAt(previous, path).length === 0) result = carryOver(result, live, path) as JsonObject;
  }
  return result;
}

/**
 * A create-only property stays as it was made, whatever has since become of the secret that it came from. So does a
 * name that the template has had wrong since an import.
 */
function fixedValues(facts: TypeFacts, live: JsonObject, request: UpdateRequest): JsonObject {
  const { reread = [], previous, properties } = request;
  const name = facts.naming?.property;
  const keptName =
    name !== undefined && name in properties && sameValue(previous[name], properties[name]) ? [name] : [];
  const isFixed = (name: string): boolean => facts.replacing.some((path) => path.join('.') === name);
  return pick(live, [...reread, ...keptName].filter(isFixed));
}

/**
 * The properties that an updated resource is stored with: what is declared now, over what is live,
 * without what was declared before and no longer is. Throws `Refused` as its service would refuse.
 */
export function propertiesToUpdate(facts: TypeFacts, resource: Resource, request: UpdateRequest): JsonObject {
  const { owner, previous, updatePolicy } = request;
  const { properties: live, stackTagKeys, place } = resource;
  const declared = coerceProperties(facts, owner ? request.properties : withUnseen(facts, live, request));
  // A resource never goes without a name, whoever made that name up.
  const name = facts.naming?.generate ? pick(live, [facts.naming.property]) : {};
  const undeclared = omit(live, [
    ...Object.keys(previous),
    ...(facts.tagging ? [facts.tagging.property] : []),
  ]);
  const tagged = mergeTags(declared, facts.tagging, { owner, live, previous, stackTagKeys });
  const after = { ...undeclared, ...name, ...tagged, ...fixedValues(facts, live, request) };
  const edit = { before: live, after, updatePolicy, region: place.region };
  if (request.rollingBack) {
    const { properties, refusals } = facts.undo(edit);
    refuseIfCertain(refusals);
    return properties;
  }
  refuseInvalid(facts, declared, owner ? undefined : live);
  if (!owner) refuseCreateOnlyChanges(facts, { ...previous, ...live }, after);
  // What has grown beyond the template, as after a rollback, is not shrunk by an update that leaves it alone.
  const outgrown = facts.undo(edit).kept.filter((key) => sameValue(previous[key], request.properties[key]));
  const result = { ...after, ...pick(live, outgrown) };
  refuseIfCertain(facts.refuseUpdate({ ...edit, after: result }));
  return result;
}
