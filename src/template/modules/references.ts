import type { Budget } from '../budget.ts';
import { didYouMean, listed, refuse } from '../diagnostic.ts';
import { isJsonList, isJsonObject, mapValues, type Json, type JsonObject } from '../json.ts';
import { rewrite, type Renaming } from './rewrite.ts';

/** By the id of each expanded module, nested ones too: the ids of the resources that it made. */
export type Members = ReadonlyMap<string, readonly string[]>;

/** `Mod.Inner.Res.Arn` as `ModInnerRes.Arn`. Any other name is left as it is. */
function joined(name: string, members: Members, resources: JsonObject): string {
  const [first = '', ...rest] = name.split('.');
  let id = first;
  for (let made = members.get(id); made && !Object.hasOwn(resources, id); made = members.get(id)) {
    const names = made.map((each) => each.slice(id.length));
    const next = rest.shift();
    if (next === undefined || !names.some((each) => each.startsWith(next))) {
      const hint = (next && didYouMean(next, names)) ?? `Name one of its resources: ${listed(names)}.`;
      refuse(
        'unresolved-reference',
        `Template format error: ${name} is not a resource of module ${id}.`,
        ['Resources', first],
        hint,
      );
    }
    id += next;
  }
  return [id, ...rest].join('.');
}

/** A module stands for all its resources. */
function dependenciesOf(declared: Json, members: Members, resources: JsonObject): Json {
  const names = isJsonList(declared) ? declared : [declared];
  const expanded = names.flatMap((name): readonly Json[] => {
    if (typeof name !== 'string' || Object.hasOwn(resources, name)) return [name];
    return members.get(name.replaceAll('.', '')) ?? [joined(name, members, resources)];
  });
  return !isJsonList(declared) && expanded.length === 1 ? (expanded[0] ?? declared) : [...new Set(expanded)];
}

/** Points what a template says of its modules at the resources that they made. */
export function resolveReferences(document: JsonObject, members: Members, budget: Budget): JsonObject {
  const resources = document.Resources as JsonObject;
  const renaming: Renaming = {
    prefix: '',
    budget,
    argument: () => undefined,
    reference: (name) => joined(name, members, resources),
  };
  const resolveResource = (resource: Json): Json => {
    const resolved = rewrite(resource, renaming);
    if (!isJsonObject(resolved) || resolved.DependsOn === undefined) return resolved;
    return { ...resolved, DependsOn: dependenciesOf(resolved.DependsOn, members, resources) };
  };
  return mapValues(document, (section, name) => {
    if (name === 'Resources') return mapValues(resources, resolveResource);
    return name === 'Outputs' ? rewrite(section, renaming) : section;
  });
}
