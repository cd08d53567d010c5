import { didYouMean, listed, refuse } from '../diagnostic.ts';
import { callOf } from '../functions/call.ts';
import { isJsonList, isScalar, own, type Json } from '../json.ts';
import { isListType, isNumberType, isStoredType } from '../parameter-types.ts';
import type { ParameterDefinition, ResourceDefinition } from '../template.ts';
import { isNoValue } from '../transforms/expressions.ts';

type Definitions = ReadonlyMap<string, ParameterDefinition>;

const TEXT_FUNCTIONS = ['Fn::Sub', 'Fn::Join', 'Fn::Base64', 'Fn::ImportValue', 'Fn::GetStackOutput'];
const NOT_TEXT = ['AWS::NoValue', 'AWS::NotificationARNs'];

/** Whether an expression of the using template is sure to give text, not a list. */
function givesText(node: Json, outer: Definitions): boolean {
  const call = callOf(node);
  if (call?.name !== 'Ref') return TEXT_FUNCTIONS.includes(call?.name ?? '');
  if (typeof call.argument !== 'string') return false;
  const parameter = outer.get(call.argument);
  return parameter ? !isListType(parameter.type) : !NOT_TEXT.includes(call.argument);
}

function isNumeric(item: Json): boolean {
  if (!isScalar(item) || String(item).includes('{{resolve:')) return true;
  return String(item).trim() !== '' && Number.isFinite(Number(String(item)));
}

/** What `Ref` gives for a value, as it would for a template's parameter. Undefined if it is not of the type. */
function asType(value: Json, type: string, outer: Definitions): Json | undefined {
  const isCall = callOf(value) !== undefined;
  if (!isCall && !isScalar(value) && !(isJsonList(value) && isListType(type))) return undefined;
  if (isStoredType(type)) {
    return isScalar(value)
      ? `{{resolve:ssm:${value}}}`
      : { 'Fn::Join': ['', ['{{resolve:ssm:', value, '}}']] };
  }
  if (isCall) return isListType(type) && givesText(value, outer) ? { 'Fn::Split': [',', value] } : value;
  const text = isScalar(value) ? String(value) : '';
  let items: readonly Json[] = [text];
  if (isJsonList(value)) items = value;
  else if (isListType(type)) items = text.split(',').map((item) => item.trim());
  if (isNumberType(type) && !items.every(isNumeric)) return undefined;
  return isListType(type) ? items : text;
}

function argumentFor(
  use: ResourceDefinition,
  { name, type, default: fallback }: ParameterDefinition,
  given: Json,
  outer: Definitions,
): Json {
  const call = callOf(given);
  // A branch that gives no value leaves the parameter at its default.
  if (call?.name === 'Fn::If' && isJsonList(call.argument)) {
    const [condition = null, ...branches] = call.argument;
    const definition = { name, type, default: fallback, noEcho: false };
    return {
      'Fn::If': [condition, ...branches.map((branch) => argumentFor(use, definition, branch, outer))],
    };
  }
  const value = asType(isNoValue(given) ? (fallback ?? given) : given, type, outer);
  if (value !== undefined) return value;
  const path = ['Resources', use.logicalId, 'Properties', name];
  return refuse(
    'bad-module-parameter',
    `Parameter '${name}' of module ${use.logicalId} must be of type ${type}.`,
    path,
  );
}

/** The expression that stands for each of a module's parameters. As on AWS, constraints are not enforced. */
export function argumentsOf(
  use: ResourceDefinition,
  definitions: Definitions,
  outer: Definitions,
): Map<string, Json> {
  const { logicalId, type, properties } = use;
  const strays = Object.keys(properties).filter((name) => !definitions.has(name));
  if (strays[0] !== undefined) {
    refuse(
      'bad-module-parameter',
      `Parameters: ${listed(strays)} do not exist in module ${logicalId} (${type}).`,
      ['Resources', logicalId, 'Properties', strays[0]],
      didYouMean(strays[0], definitions.keys()) ?? `It has ${listed(definitions.keys())}.`,
    );
  }
  const bound = new Map<string, Json>();
  const missing: string[] = [];
  for (const definition of definitions.values()) {
    const given = own(properties, definition.name) ?? definition.default;
    if (given === undefined) missing.push(definition.name);
    else bound.set(definition.name, argumentFor(use, definition, given, outer));
  }
  if (missing.length === 0) return bound;
  const message = `Parameters: ${listed(missing)} of module ${logicalId} (${type}) must have values.`;
  return refuse('bad-module-parameter', message, ['Resources', logicalId], 'Give them under Properties.');
}
