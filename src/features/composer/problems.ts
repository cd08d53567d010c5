import { awsTypeNames } from '../../catalog/catalog.ts';
import type { Catalog, TypeFacts } from '../../catalog/facts.ts';
import { shapeOf } from '../../catalog/schema/shape.ts';
import { validateProperties } from '../../catalog/schema/validate.ts';
import { checkResourcePolicies } from '../../plan/resource-policies.ts';
import { didYouMean, TemplateError, type Position } from '../../template/diagnostic.ts';
import { locatorOf, parseDocument } from '../../template/document.ts';
import {
  isJsonList,
  isJsonObject,
  mapValues,
  type Json,
  type JsonObject,
  type Path,
} from '../../template/json.ts';
import { isObject, Unknown, type Value } from '../../template/value.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';

/** Something that stands between a draft and its deployment. */
export interface Problem {
  readonly message: string;
  readonly position?: Position;
}

interface Fault {
  /** From the top of the resource. */
  readonly path: Path;
  readonly message: string;
}

const MOST_PROBLEMS = 100;

function withFunctionsUnknown(node: Json): Value {
  if (isJsonList(node)) return node.map(withFunctionsUnknown);
  if (!isJsonObject(node)) return node;
  const isComputed = Object.keys(node).some((key) => key === 'Ref' || key.startsWith('Fn::'));
  return isComputed ? new Unknown(null) : mapValues(node, withFunctionsUnknown);
}

function propertyFaults(facts: TypeFacts, written: Json): Fault[] {
  const properties = withFunctionsUnknown(written);
  if (!isObject(properties) || !livesInCloud(facts.type)) return [];
  // The composer writes empty text for a required property that it has no value for.
  const blanks = shapeOf(facts.schema).required.filter((name) => properties[name] === '');
  return [
    ...validateProperties(facts, properties).map(({ path, message }) => ({
      path,
      message: message.replace(/^#:? ?\/?/, ''),
    })),
    ...blanks.map((name) => ({ path: [name], message: `${name} is required, and is empty.` })),
  ].map(({ path, message }) => ({ path: ['Properties', ...path], message }));
}

function faultsOf(catalog: Catalog, body: Json): Fault[] {
  if (!isJsonObject(body) || typeof body.Type !== 'string') return [];
  const { Type: type, Properties: properties = {}, ...attributes } = body;
  const facts = catalog(type);
  if (facts)
    return [
      ...propertyFaults(facts, properties),
      ...checkResourcePolicies(type, mapValues(attributes, withFunctionsUnknown)),
    ];
  if (!/^AWS::(?!Serverless::)/.test(type)) return [];
  const message = `There is no type ${type}. ${didYouMean(type, awsTypeNames()) ?? ''}`;
  return [{ path: ['Type'], message: message.trim() }];
}

function documentOrProblem(text: string): { document: JsonObject } | Problem {
  try {
    return { document: parseDocument(text) };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const { message, hint, position } = error.diagnostic;
    return { message: [message, hint].filter(Boolean).join('\n'), position };
  }
}

/** What a deployment would refuse although the planner takes it: aliases, and values that break a schema. */
export function problemsBeyondPlan(
  catalog: Catalog,
  text: string,
  logicalIds: ReadonlySet<string>,
): Problem[] {
  const read = documentOrProblem(text);
  if (!('document' in read)) return [read];
  const { Resources: resources } = read.document;
  const faults = Object.entries(isJsonObject(resources) ? resources : {})
    .filter(([logicalId]) => logicalIds.has(logicalId))
    .flatMap(([logicalId, body]) => faultsOf(catalog, body).map((fault) => ({ logicalId, ...fault })))
    .slice(0, MOST_PROBLEMS);
  if (faults.length === 0) return [];
  const locate = locatorOf(text);
  return faults.map(({ logicalId, path, message }) => ({
    message: `${logicalId}: ${message}`,
    position: locate(['Resources', logicalId, ...path]),
  }));
}
