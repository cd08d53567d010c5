import type { Json } from '../../template/json.ts';

/** The parts of a JSON schema that inference reads. It passes the others through. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  required?: string[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  enum?: Json[];
  default?: Json;
  pattern?: string;
  format?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
}

export interface ResourceSchema extends Schema {
  typeName: string;
  definitions?: Record<string, Schema>;
  primaryIdentifier?: string[];
  additionalIdentifiers?: string[][];
  createOnlyProperties?: string[];
  conditionalCreateOnlyProperties?: string[];
  readOnlyProperties?: string[];
  writeOnlyProperties?: string[];
  replacementStrategy?: string;
  tagging?: { taggable?: boolean; tagProperty?: string; cloudFormationSystemTags?: boolean };
}

const NOTES = [
  '$comment',
  '$schema',
  'description',
  'documentationUrl',
  'examples',
  'lifecycle',
  'relationshipRef',
  'resourceLink',
  'sourceUrl',
  'title',
];

/** Removes, in place, the keywords that only speak to people. */
export function dropNotes(schema: Schema & Pick<ResourceSchema, 'definitions'>): void {
  for (const keyword of NOTES) Reflect.deleteProperty(schema, keyword);
  const { definitions, properties, patternProperties, items, additionalProperties } = schema;
  const named = [definitions, properties, patternProperties].flatMap((group) => Object.values(group ?? {}));
  const listed = [schema.oneOf, schema.anyOf, schema.allOf].flatMap((group) => group ?? []);
  for (const child of [...named, ...listed, items, additionalProperties]) {
    if (typeof child === 'object') dropNotes(child);
  }
}

/** Follows `$ref` to the schema that it names. */
export function resolve(root: ResourceSchema, schema: Schema): Schema {
  if (!schema.$ref) return schema;
  const [, group, name = ''] = schema.$ref.split('/');
  const target = (group === 'properties' ? root.properties : root.definitions)?.[name];
  return target ? resolve(root, target) : {};
}

export function schemaAt(root: ResourceSchema, path: readonly string[]): Schema | undefined {
  let schema: Schema | undefined = root;
  for (const key of path) {
    const child: Schema | undefined = schema?.properties?.[key];
    schema = child && resolve(root, child);
  }
  return schema;
}

/** `/properties/A/B` as `A/B`. */
export function pathsOf(pointers: readonly string[] = []): string[] {
  return pointers
    .filter((pointer) => pointer.startsWith('/properties/'))
    .map((pointer) => pointer.slice('/properties/'.length).replaceAll('/properties/', '/'));
}
