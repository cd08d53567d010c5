import { DEFAULT_SCHEMA, dump, Type } from 'js-yaml';
import { isJsonList, isJsonObject, mapValues, type Json, type JsonObject } from '../../template/json.ts';

class ShortForm {
  constructor(
    readonly tag: string,
    readonly text: string,
  ) {}
}

const SCHEMA = DEFAULT_SCHEMA.extend(
  ['!Ref', '!GetAtt', '!Sub'].map(
    (tag) =>
      new Type(tag, {
        kind: 'scalar',
        predicate: (value) => value instanceof ShortForm && value.tag === tag,
        represent: (value) => (value as ShortForm).text,
      }),
  ),
);

function withShortForms(node: Json): unknown {
  if (isJsonList(node)) return node.map(withShortForms);
  if (!isJsonObject(node)) return node;
  const {
    Ref: name,
    'Fn::Sub': text,
    'Fn::GetAtt': address,
  } = Object.keys(node).length === 1 ? node : ({} as JsonObject);
  if (typeof name === 'string') return new ShortForm('!Ref', name);
  if (typeof text === 'string') return new ShortForm('!Sub', text);
  if (isJsonList(address) && address.every((part) => typeof part === 'string'))
    return new ShortForm('!GetAtt', address.join('.'));
  return mapValues(node, withShortForms);
}

/** As people write it: with short forms, and a blank line before each section and each resource. */
export function asYaml(document: JsonObject): string {
  const write = (value: Json): string =>
    dump(withShortForms(value), { schema: SCHEMA, lineWidth: -1, noRefs: true });
  const sections = Object.entries(document).map(([name, section]) => {
    if (name !== 'Resources' || !isJsonObject(section) || Object.keys(section).length === 0)
      return write({ [name]: section });
    const resources = Object.entries(section).map(([logicalId, resource]) =>
      write({ Resources: { [logicalId]: resource } }).slice('Resources:\n'.length),
    );
    return `Resources:\n${resources.join('\n')}`;
  });
  return sections.join('\n');
}
