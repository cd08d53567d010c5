import { isJsonList, isJsonObject, memberAt, own, type Json, type JsonObject } from '../../template/json.ts';
import { problemsAgainst, problemsAsSchema } from './json-schema.ts';

const POINTERS = { type: 'array', minItems: 1, items: { type: 'string', pattern: '^/properties/.' } };
const NAMED = {
  type: 'object',
  propertyNames: { pattern: '^[A-Za-z0-9]{1,64}$' },
  additionalProperties: { type: 'object' },
};
const TEXT = { type: 'string' };
const PERMISSIONS = { type: 'array', items: TEXT };
const POINTER_LISTS = [
  'primaryIdentifier',
  'readOnlyProperties',
  'writeOnlyProperties',
  'createOnlyProperties',
  'conditionalCreateOnlyProperties',
  'deprecatedProperties',
  'nonPublicProperties',
];

function each(names: readonly string[], schema: Json): JsonObject {
  return Object.fromEntries(names.map((name) => [name, schema]));
}

const COMMON = {
  ...each(
    ['$schema', '$id', '$comment', 'title', 'typeName', 'description', 'sourceUrl', 'documentationUrl'],
    TEXT,
  ),
  definitions: NAMED,
  typeConfiguration: { type: 'object' },
  remote: { type: 'object' },
  additionalProperties: { const: false },
};

/** The top level of a schema, by the rules of the CloudFormation CLI's guide. */
const RESOURCE_SCHEMA = {
  properties: {
    ...COMMON,
    ...each(POINTER_LISTS, POINTERS),
    ...each(['required', 'allOf', 'anyOf', 'oneOf', 'nonPublicDefinitions'], { type: 'array' }),
    ...each(['propertyTransform', 'resourceLink', 'tagging'], { type: 'object' }),
    type: { const: 'RESOURCE' },
    properties: { ...NAMED, minProperties: 1 },
    additionalIdentifiers: { type: 'array', items: POINTERS },
    replacementStrategy: { enum: ['create_then_delete', 'delete_then_create'] },
    taggable: { type: 'boolean' },
    tagging: { type: 'object', properties: { taggable: { type: 'boolean' }, tagProperty: TEXT } },
    handlers: {
      type: 'object',
      properties: each(['create', 'read', 'update', 'delete', 'list'], {
        type: 'object',
        properties: {
          permissions: PERMISSIONS,
          timeoutInMinutes: { type: 'integer', minimum: 2, maximum: 2160 },
        },
      }),
      additionalProperties: false,
    },
  },
  required: ['typeName', 'description', 'properties', 'primaryIdentifier', 'additionalProperties'],
  additionalProperties: false,
};

const HOOK_SCHEMA = {
  properties: {
    ...COMMON,
    handlers: {
      type: 'object',
      minProperties: 1,
      properties: each(['preCreate', 'preUpdate', 'preDelete'], {
        type: 'object',
        properties: { targetNames: { type: 'array', minItems: 1, items: TEXT }, permissions: PERMISSIONS },
        required: ['targetNames'],
      }),
      additionalProperties: false,
    },
  },
  required: ['typeName', 'description', 'handlers'],
};

/** What a `$ref` ends at. Undefined if it leaves the schema, names nothing or goes round. */
function followed(root: JsonObject, start: Json | undefined): JsonObject | undefined {
  const seen = new Set<Json>();
  let node = start;
  while (isJsonObject(node) && !seen.has(node)) {
    if (typeof node.$ref !== 'string') return node;
    if (!node.$ref.startsWith('#/')) return undefined;
    seen.add(node);
    node = memberAt(root, ...node.$ref.split('/').slice(1));
  }
  return undefined;
}

const NOT_SCHEMAS = new Set(['default', 'examples', 'enum', 'const']);

function brokenReferences(root: JsonObject, node: Json, at: string): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if (isJsonObject(node) && typeof node.$ref === 'string' && !followed(root, node))
    return [`${at}: $ref ${node.$ref} leads to no definition in this schema`];
  return Object.entries(node).flatMap(([key, child]) =>
    NOT_SCHEMAS.has(key) ? [] : brokenReferences(root, child, `${at}/${key}`),
  );
}

function pointersAt(schema: JsonObject, keyword: string): readonly string[] {
  const pointers = schema[keyword];
  return isJsonList(pointers) ? (pointers as readonly string[]) : [];
}

function pointerProblems(schema: JsonObject): string[] {
  const properties = schema.properties as JsonObject;
  const readOnly = pointersAt(schema, 'readOnlyProperties');
  const dangling = POINTER_LISTS.flatMap((keyword) =>
    pointersAt(schema, keyword)
      .filter((pointer) => own(properties, pointer.split('/')[2] ?? '') === undefined)
      .map((pointer) => `#/${keyword}: ${pointer} is not one of the properties`),
  );
  const contradictory = ['createOnlyProperties', 'writeOnlyProperties'].flatMap((keyword) =>
    pointersAt(schema, keyword)
      .filter((pointer) => readOnly.includes(pointer))
      .map((pointer) => `#/${keyword}: ${pointer} is also read-only`),
  );
  const hidden = pointersAt(schema, 'primaryIdentifier')
    .filter((pointer) => pointersAt(schema, 'writeOnlyProperties').includes(pointer))
    .map((pointer) => `#/primaryIdentifier: ${pointer} is write-only`);
  return [...dangling, ...contradictory, ...hidden];
}

/** What is wrong with the schema of a resource type or a hook. Each check relies on those before it. */
export function problemsWithSchema(kind: 'RESOURCE' | 'HOOK', schema: JsonObject): string[] {
  const { type: _kind, ...asJsonSchema } = schema;
  const checks = [
    () => problemsAgainst(kind === 'HOOK' ? HOOK_SCHEMA : RESOURCE_SCHEMA, schema),
    () => problemsAsSchema(asJsonSchema),
    () =>
      problemsAsSchema(isJsonObject(schema.typeConfiguration) ? schema.typeConfiguration : {}).map(
        (problem) => problem.replace('#', '#/typeConfiguration'),
      ),
    () => brokenReferences(schema, schema, '#'),
    () => (kind === 'HOOK' ? [] : pointerProblems(schema)),
  ];
  for (const check of checks) {
    const problems = check();
    if (problems.length > 0) return problems;
  }
  return [];
}
