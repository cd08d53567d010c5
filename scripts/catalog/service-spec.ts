import { loadAwsServiceSpecSync } from '@aws-cdk/aws-service-spec';
import { resolve, type ResourceSchema, type Schema } from '../../src/catalog/inference/schema.ts';

const database = loadAwsServiceSpecSync();

/** The `AWS::Serverless` types are left out: a transform consumes them, and nothing provisions them. */
export const specResources = database.all('resource').filter((resource) => !resource.cloudFormationTransform);

export type SpecResource = (typeof specResources)[number];
type SpecProperties = SpecResource['properties'];
type SpecType = SpecProperties[string]['type'];

const TAG: Schema = { type: 'object', properties: { Key: { type: 'string' }, Value: { type: 'string' } } };

function objectSchema(root: ResourceSchema, properties: SpecProperties): Schema {
  const entries = Object.entries(properties);
  const required = entries.filter(([, property]) => property.required).map(([name]) => name);
  return {
    type: 'object',
    additionalProperties: false,
    properties: Object.fromEntries(entries.map(([name, { type }]) => [name, schemaOfType(root, type)])),
    ...(required.length > 0 && { required }),
  };
}

/** Writes a type of the service spec as a schema, adding to `root` the definitions that it needs. */
export function schemaOfType(root: ResourceSchema, type: SpecType): Schema {
  switch (type.type) {
    case 'string':
    case 'integer':
    case 'number':
      return { type: type.type, ...('allowedValues' in type && { enum: type.allowedValues }) };
    case 'boolean':
      return { type: 'boolean' };
    case 'date-time':
      return { type: 'string', format: 'date-time' };
    case 'json':
      return { type: ['object', 'string'] };
    case 'tag':
      return TAG;
    case 'array':
      return { type: 'array', items: schemaOfType(root, type.element) };
    case 'map':
      return { type: 'object', additionalProperties: schemaOfType(root, type.element) };
    case 'union':
      return { anyOf: type.types.map((member) => schemaOfType(root, member)) };
    case 'ref': {
      const { name, properties } = database.get('typeDefinition', type.reference.$ref);
      const definitions = (root.definitions ??= {});
      if (!definitions[name]) {
        // Claimed first, since a definition may refer to itself.
        definitions[name] = {};
        definitions[name] = objectSchema(root, properties);
      }
      return { $ref: `#/definitions/${name}` };
    }
    default:
      return {};
  }
}

/** A schema for a type that only the service spec has. */
export function synthesiseSchema(resource: SpecResource): ResourceSchema {
  const root: ResourceSchema = { typeName: resource.cloudFormationType };
  const { properties = {}, required } = objectSchema(root, resource.properties);
  const readOnly = Object.keys(resource.attributes).filter((name) => !resource.properties[name]);
  for (const [name, { type }] of Object.entries(resource.attributes)) {
    if (!name.includes('.')) properties[name] ??= schemaOfType(root, type);
  }
  const pointer = (name: string): string => `/properties/${name.replaceAll('.', '/')}`;
  return Object.assign(root, {
    additionalProperties: false,
    properties,
    required,
    primaryIdentifier: resource.primaryIdentifier?.map(pointer),
    readOnlyProperties: readOnly.map(pointer),
  });
}

/**
 * Adds, in place, the properties and allowed values that only the service spec has. It is the newer source, and
 * refusing a template that AWS accepts is worse than the reverse.
 */
export function widenSchema(root: ResourceSchema, resource: SpecResource): void {
  const seen = new Set<Schema>();
  const widenObject = ({ properties }: Schema, known: SpecProperties): void => {
    if (!properties) return;
    for (const [name, { type }] of Object.entries(known)) {
      if (properties[name]) widen(resolve(root, properties[name]), type);
      else properties[name] = schemaOfType(root, type);
    }
  };
  const widen = (schema: Schema, type: SpecType): void => {
    if (seen.has(schema)) return;
    seen.add(schema);
    if (type.type === 'ref')
      widenObject(schema, database.get('typeDefinition', type.reference.$ref).properties);
    if (type.type === 'array' && schema.items) widen(resolve(root, schema.items), type.element);
    if (type.type === 'string' && schema.enum) {
      schema.enum = [...new Set([...schema.enum, ...(type.allowedValues ?? [])])];
    }
  };
  widenObject(root, resource.properties);
}

export interface Marked {
  readonly path: string;
  readonly verdict: 'yes' | 'maybe';
}

function markedIn(properties: SpecProperties, prefix: string, above: readonly string[]): Marked[] {
  return Object.entries(properties).flatMap(([name, { causesReplacement, type }]): Marked[] => {
    const path = prefix + name;
    if (causesReplacement === 'yes' || causesReplacement === 'maybe')
      return [{ path, verdict: causesReplacement }];
    const isCollection = type.type === 'array' || type.type === 'map';
    const inner = isCollection ? type.element : type;
    if (inner.type !== 'ref' || above.includes(inner.reference.$ref)) return [];
    const definition = database.get('typeDefinition', inner.reference.$ref);
    return markedIn(definition.properties, isCollection ? `${path}/*/` : `${path}/`, [
      ...above,
      definition.$id,
    ]);
  });
}

/** The ids of the definitions used anywhere below the top-level properties that are themselves marked. */
export function definitionsUnderMarks(resource: SpecResource): string[] {
  const found = new Set<string>();
  const visit = (type: SpecType): void => {
    if (type.type === 'array' || type.type === 'map') visit(type.element);
    if (type.type !== 'ref' || found.has(type.reference.$ref)) return;
    found.add(type.reference.$ref);
    const { properties } = database.get('typeDefinition', type.reference.$ref);
    for (const property of Object.values(properties)) visit(property.type);
  };
  for (const { type, causesReplacement = 'no' } of Object.values(resource.properties)) {
    if (causesReplacement !== 'no') visit(type);
  }
  return [...found];
}

/** The topmost paths that the service spec marks as causing replacement, outside the `skipped` definitions. */
export function replacementMarks(resource: SpecResource, skipped: readonly string[] = []): Marked[] {
  const additional = resource.additionalReplacementProperties ?? [];
  return [
    ...markedIn(resource.properties, '', skipped),
    ...additional.map((path): Marked => ({ path: path.join('/'), verdict: 'yes' })),
  ];
}
