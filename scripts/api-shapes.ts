/**
 * Writes data/api/*.json: the shapes that drive the wire codecs. They come from the SDK's schemas, which
 * take too long to import at start-up. The SDK has no constraints, so CloudFormation's come from botocore.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { NormalizedSchema } from '@smithy/core/schema';
import type { Constraints, ServiceShapes, Shape } from '../src/api/shapes.ts';

type SchemaRef = Parameters<typeof NormalizedSchema.of>[0];
type Exports = Record<string, unknown>;

interface BotocoreShape extends Omit<Constraints, 'required'> {
  readonly required?: string[];
  readonly members?: Record<string, { shape: string }>;
  readonly member?: { shape: string };
}

const SERVICES = {
  cloudformation: ['cloudformation', 'http://cloudformation.amazonaws.com/doc/2010-05-15/'],
  sts: ['sts', 'https://sts.amazonaws.com/doc/2011-06-15/'],
  rds: ['rds', 'http://rds.amazonaws.com/doc/2014-10-31/'],
  cloudwatch: ['cloudwatch', 'http://monitoring.amazonaws.com/doc/2010-08-01/'],
  ssm: ['ssm', ''],
  secretsmanager: ['secrets-manager', ''],
  cloudcontrol: ['cloudcontrol', ''],
} as const;

/** Where the service's own error quotes another pattern than its model has. */
const RECORDED_PATTERNS = new Map([
  ['StackNameOrId', '[a-zA-Z][-a-zA-Z0-9]*|arn:[-a-zA-Z0-9:/._+]*'],
  ['ChangeSetNameOrId', '[a-zA-Z][-a-zA-Z0-9]*|arn:[-a-zA-Z0-9:/._+]*'],
  // AWS's guide activates its own hooks under the publisher `aws-hooks`, which the model's patterns would refuse.
  ['PublisherId', '[-0-9a-zA-Z]{1,40}'],
  [
    'ThirdPartyTypeArn',
    'arn:aws[A-Za-z0-9-]{0,64}:cloudformation:[A-Za-z0-9-]{1,64}::type/.+/[-0-9a-zA-Z]{1,40}/.+',
  ],
]);

const OPERATION_SCHEMA = 9;

function botocoreShapes(): Record<string, BotocoreShape> {
  const program = `import botocore.session, json
print(json.dumps(botocore.session.get_session().get_service_data('cloudformation')['shapes']))`;
  const json = execFileSync('python3', ['-c', program], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return JSON.parse(json) as Record<string, BotocoreShape>;
}

function scalarType(schema: NormalizedSchema): Shape['type'] {
  if (schema.isBooleanSchema()) return 'boolean';
  if (schema.isNumericSchema()) return 'number';
  if (schema.isTimestampSchema()) return 'timestamp';
  if (schema.isBlobSchema()) return 'blob';
  return schema.isDocumentSchema() ? 'document' : 'string';
}

class Collector {
  readonly structures: Record<string, Record<string, Shape>> = {};

  constructor(
    private readonly sdk: Exports,
    private readonly models: Record<string, BotocoreShape>,
  ) {}

  shapeOf(schema: NormalizedSchema, modelName = ''): Shape {
    const { xmlName } = schema.getMemberTraits();
    const common = { xmlName, ...this.constraintsOf(modelName) };
    if (schema.isStructSchema()) return { type: 'structure', name: this.structure(schema), ...common };
    if (!schema.isListSchema() && !schema.isMapSchema()) return { type: scalarType(schema), ...common };
    const item = this.shapeOf(schema.getValueSchema(), this.models[modelName]?.member?.shape);
    return { type: schema.isListSchema() ? 'list' : 'map', item, ...common };
  }

  structure(schema: NormalizedSchema): string {
    const name = schema.getName() ?? 'Unit';
    if (this.structures[name]) return name;
    const members: Record<string, Shape> = (this.structures[name] = {});
    const model = this.models[name];
    for (const [key, member] of schema.isUnitSchema() ? [] : schema.structIterator()) {
      const required = model?.required?.includes(key) || undefined;
      members[key] = { ...this.shapeOf(member, model?.members?.[key]?.shape), required };
    }
    return name;
  }

  private constraintsOf(modelName: string): Constraints {
    const { min, max, pattern, enum: values } = this.models[modelName] ?? {};
    // The SDK is newer than botocore, so its list of values wins.
    const newer = values && (this.sdk[modelName] as Record<string, string> | undefined);
    return {
      min,
      max,
      pattern: RECORDED_PATTERNS.get(modelName) ?? pattern,
      enum: newer ? Object.values(newer) : values,
    };
  }
}

async function shapesOf(client: string, namespace: string): Promise<ServiceShapes> {
  const sdk = (await import(`@aws-sdk/client-${client}`)) as Exports;
  const collector = new Collector(sdk, client === 'cloudformation' ? botocoreShapes() : {});
  const operations: Record<string, [string, string]> = {};
  for (const schema of Object.values(sdk)) {
    if (!Array.isArray(schema) || schema[0] !== OPERATION_SCHEMA) continue;
    const [, , name, , input, output] = schema as [number, string, string, unknown, SchemaRef, SchemaRef];
    operations[name] = [
      collector.structure(NormalizedSchema.of(input)),
      collector.structure(NormalizedSchema.of(output)),
    ];
  }
  return { namespace, operations, structures: collector.structures };
}

/** One entry a line keeps a regenerated file reviewable. */
function lines(entries: object): string {
  return Object.entries(entries)
    .map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`)
    .join(',\n');
}

const folder = new URL('../data/api/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [service, [client, xmlNamespace]] of Object.entries(SERVICES)) {
  const { namespace, operations, structures } = await shapesOf(client, xmlNamespace);
  const text = `{"namespace":"${namespace}",\n"operations":{\n${lines(operations)}},\n"structures":{\n${lines(structures)}}}\n`;
  writeFileSync(new URL(`${service}.json`, folder), text);
}
