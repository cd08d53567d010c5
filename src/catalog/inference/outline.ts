import { pathsOf, resolve, schemaAt, type ResourceSchema, type Schema } from './schema.ts';

/** What other sources know about a type, beyond its schema. A private type has none of it. */
export interface Hints {
  /** Attributes that `Fn::GetAtt` documents, with the schema of each. */
  readonly attributes?: ReadonlyMap<string, Schema>;
  readonly arnTemplate?: string;
  /** The property that the user guide lists as its custom name. */
  readonly customName?: string;
  readonly tagProperty?: string;
}

/** What the inference of names and recipes needs to know about a type. Nested names have dots. */
export interface Outline {
  readonly schema: ResourceSchema;
  /** The last part of the type's name. */
  readonly noun: string;
  readonly writable: readonly string[];
  readonly identifiedBy: readonly string[];
  readonly attributes: ReadonlyMap<string, Schema>;
  readonly arnTemplate: string | undefined;
  readonly customName: string | undefined;
}

function dotted(path: string): string {
  return path.replaceAll('/', '.');
}

function attributesOf(schema: ResourceSchema, hints: Hints): Map<string, Schema> {
  const attributes = new Map<string, Schema>();
  for (const name of pathsOf(schema.readOnlyProperties).map(dotted)) {
    const found = schemaAt(schema, name.split('.'));
    if (found) attributes.set(name, found);
  }
  for (const [name, hinted] of hints.attributes ?? []) {
    attributes.set(name, hinted);
  }
  return attributes;
}

export function outlineOf(schema: ResourceSchema, hints: Hints): Outline {
  const readOnly = pathsOf(schema.readOnlyProperties);
  return {
    schema,
    noun: schema.typeName.split('::')[2] ?? '',
    writable: Object.keys(schema.properties ?? {}).filter((name) => !readOnly.includes(name)),
    identifiedBy: pathsOf(schema.primaryIdentifier).map(dotted),
    attributes: attributesOf(schema, hints),
    arnTemplate: hints.arnTemplate,
    customName: hints.customName,
  };
}

/** Whether an attribute is an ARN, by its name or its pattern. An `Id` whose pattern allows one is still an id. */
export function isArn(outline: Outline, name: string, schema = outline.attributes.get(name) ?? {}): boolean {
  const { pattern = '' } = resolve(outline.schema, schema);
  return /Arns?$/i.test(name) || (/^[(^]*arn:/.test(pattern) && !name.endsWith('Id'));
}

/** Whether a name speaks of the resource itself: `Id`, `GroupId` and `UserGroupId` all do for a `UserGroup`. */
export function isOwn(outline: Outline, name: string, ending: RegExp): boolean {
  if (!ending.test(name)) return false;
  const stem = name.replace(ending, '').toLowerCase();
  const noun = outline.noun.toLowerCase().replace(/v\d$/, '');
  return noun.endsWith(stem) || stem.endsWith(noun) || stem === 'resource';
}
