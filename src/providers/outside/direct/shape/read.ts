import type { TypeFacts } from '../../../../catalog/facts.ts';
import { coerceProperties } from '../../../../catalog/schema/coerce.ts';
import { withoutPath, withPath } from '../../../../catalog/schema/paths.ts';
import type { Listing, LiveResource } from '../../../../model/provider.ts';
import { own, type JsonObject } from '../../../../template/json.ts';
import { CallError } from '../../aws.ts';
import { identityOf, look, notFound } from './attempt.ts';
import type { Definition, Found, Scope, Target } from './definition.ts';
import { tagsAsProperties } from './tags.ts';
import { jsonOf } from './values.ts';

function liveOf(facts: TypeFacts, id: string, found: Found, more: JsonObject = {}): LiveResource {
  const identity = identityOf(id, found);
  let properties = { ...jsonOf(found.properties), ...more };
  for (const path of facts.readOnly) {
    const value = own(identity.attributes, path.join('.'));
    if (value !== undefined) properties = withPath(properties, path, value);
  }
  return {
    ...identity,
    properties: coerceProperties(facts, facts.writeOnly.reduce(withoutPath, properties)),
  };
}

export async function read(
  definition: Definition,
  facts: TypeFacts,
  target: Target<JsonObject>,
  inFull = false,
): Promise<LiveResource> {
  const found = await look(definition, target);
  if (!found) throw notFound(facts.type, target.id);
  if (found.withheld) throw new CallError('AccessDenied', found.withheld);
  const resource = { ...target, found };
  const settings = definition.settings.filter(
    ({ rare, properties }) =>
      inFull || !rare || properties.some((name) => target.declared[name] !== undefined),
  );
  const [tags, ...readings] = await Promise.all([
    definition.tags?.read(resource),
    ...settings.map(async (setting) => jsonOf((await setting.read?.(resource)) ?? {})),
  ]);
  const more = Object.fromEntries(readings.flatMap((reading) => Object.entries(reading)));
  const tagged = tags && facts.tagging ? tagsAsProperties(tags, facts.tagging) : {};
  return liveOf(facts, target.id, found, { ...more, ...tagged });
}

export async function list(
  definition: Definition,
  facts: TypeFacts,
  scope: Scope,
  token: string | undefined,
): Promise<Listing> {
  const { ids, nextToken } = await definition.list(scope, token);
  const looks = ids
    .filter((id) => id !== undefined)
    .map(async (id) => {
      const found = await look(definition, { ...scope, id, declared: {} });
      return found ? [liveOf(facts, id, found)] : [];
    });
  return { resources: (await Promise.all(looks)).flat(), nextToken: nextToken || undefined };
}
