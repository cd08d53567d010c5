import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inferRecord } from '../../src/catalog/inference/record.ts';
import { schemaAt, type ResourceSchema } from '../../src/catalog/inference/schema.ts';
import { recordPathOf, type TypeRecord } from '../../src/catalog/record.ts';
import { isJsonObject, type Json, type JsonObject } from '../../src/template/json.ts';
import { loadLintSchemas } from './cfn-lint.ts';
import { guide } from './guide.ts';
import { OWN_SCHEMAS } from './own-schemas.ts';
import { replacementPaths } from './replacement.ts';
import {
  schemaOfType,
  specResources,
  synthesiseSchema,
  widenSchema,
  type SpecResource,
} from './service-spec.ts';

const FOLDER = fileURLToPath(new URL('../../data/catalog', import.meta.url));
const ONE_LINE_A_MEMBER = new Set(['values', 'schema', 'properties', 'definitions']);

function spansRegions(type: string, resource: SpecResource | undefined): boolean {
  const hasNoRegion = /^arn:[^:]+:[^:]+::/.test(resource?.arnTemplate ?? '');
  return hasNoRegion || /^AWS::(?:IAM|CloudFront|Route53|Organizations)::/.test(type);
}

function recordOf(type: string, published?: ResourceSchema, resource?: SpecResource): TypeRecord {
  const { replacing, mayReplace } = replacementPaths(type, published, resource);
  if (published && resource) widenSchema(published, resource);
  const schema = published ?? (resource ? synthesiseSchema(resource) : { typeName: type });
  const attributes = Object.entries(resource?.attributes ?? {}).filter(([name]) => !name.includes('*'));
  return inferRecord(schema, {
    replacing,
    mayReplace,
    interrupting: guide.interrupting[type],
    notUpdatable: guide.notUpdatable[type],
    ref: resource?.cfnRefIdentifier,
    takesSnapshots: guide.snapshotTypes.includes(type),
    holdsData: resource?.isStateful,
    scope: spansRegions(type, resource) ? 'account' : undefined,
    attributes: new Map(
      attributes.map(([name, attribute]) => [
        name,
        schemaAt(schema, name.split('.')) ?? schemaOfType(schema, attribute.type),
      ]),
    ),
    arnTemplate: resource?.arnTemplate,
    customName: guide.customNames[type],
    tagProperty: resource?.tagInformation?.tagPropertyName,
  });
}

function saysSomething(value: Json | undefined): boolean {
  if (typeof value === 'object' && value !== null) return Object.keys(value).length > 0;
  return value !== undefined && value !== false;
}

/** Compact JSON with a line for each fact, property and definition, so that a change reads well in a diff. */
function layOut(entries: [string, Json | undefined][], depth: number): string {
  const lines = entries
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const opens = depth < 2 && ONE_LINE_A_MEMBER.has(key) && isJsonObject(value);
      return `${JSON.stringify(key)}:${opens ? layOut(Object.entries(value), depth + 1) : JSON.stringify(value)}`;
    });
  return `{\n${lines.join(',\n')}\n}`;
}

function write(path: string, text: string): void {
  const file = join(FOLDER, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${text}\n`);
}

const schemas = loadLintSchemas();
const resources = new Map(specResources.map((resource) => [resource.cloudFormationType, resource]));
for (const schema of OWN_SCHEMAS) {
  schemas.set(schema.typeName, schema);
  resources.delete(schema.typeName);
}
const types = [...new Set([...schemas.keys(), ...resources.keys()])].toSorted();
const records = types.map((type) => recordOf(type, schemas.get(type), resources.get(type)));

rmSync(FOLDER, { recursive: true, force: true });
for (const record of records) {
  const facts = Object.entries(record as unknown as JsonObject).filter(([, value]) => saysSomething(value));
  write(recordPathOf(record.type), layOut(facts, 0));
}
write('types.txt', types.join('\n'));
console.log(`Wrote ${types.length} types to data/catalog.`);
