import type { Budget } from '../budget.ts';
import { didYouMean, refuse, refuseExactly } from '../diagnostic.ts';
import {
  isJsonList,
  isJsonObject,
  isScalar,
  mapValues,
  own,
  type Json,
  type JsonObject,
  type Path,
} from '../json.ts';
import { exportRequest, outputRequest, type OutsideRequest } from '../outside.ts';
import { availabilityZonesOf } from '../place.ts';
import type { Read, ResourceReference, Scope } from '../scope.ts';
import { isKnown, isList, Unknown, type Value } from '../value.ts';
import { attributeAddress, badArgument } from './call.ts';
import { cidr } from './cidr.ts';
import { parseSub, subArguments } from './sub.ts';

/** What a function needs of the evaluation that calls it. `undefined` stands for `AWS::NoValue`. */
export interface Context {
  readonly scope: Scope;
  readonly budget: Budget;
  readonly path: Path;
  operand(node: Json | undefined): Value | undefined;
  reference(name: string): Value | undefined;
  resource(reference: ResourceReference): Value;
  outside(request: OutsideRequest): Value;
  withStoredParameters(text: string): string | Unknown;
  note(read: Read): void;
}

/** Its argument has been checked against the function's signature. */
export type Intrinsic = (argument: Json, context: Context) => Value | undefined;

function textOperand(name: string, node: Json | undefined, context: Context): string | Unknown {
  const value = context.operand(node);
  if (value instanceof Unknown) return value;
  return isScalar(value)
    ? String(value)
    : badArgument(name, context.path, 'One of its arguments is not a string.');
}

function textOperands(name: string, argument: Json, context: Context): string[] | Unknown {
  const texts = (argument as Json[]).map((node) => textOperand(name, node, context));
  return texts.every((text) => typeof text === 'string') ? texts : new Unknown({ [name]: texts });
}

export function concatenate(pieces: readonly string[], separator: string, budget: Budget): string {
  budget.spendCharacters(pieces.reduce((total, piece) => total + piece.length + separator.length, 0));
  return pieces.join(separator);
}

const getAtt: Intrinsic = (argument, context) => {
  const [logicalId, name] = attributeAddress(argument);
  const attribute = textOperand('Fn::GetAtt', name, context);
  if (typeof attribute === 'string') return context.resource({ logicalId, attribute });
  return new Unknown({ 'Fn::GetAtt': [context.resource({ logicalId }), attribute] });
};

const join: Intrinsic = (argument, context) => {
  const [first, second] = argument as Json[];
  const separator = textOperand('Fn::Join', first, context);
  const items = context.operand(second);
  if (items instanceof Unknown) {
    context.note({ kind: 'join-of-unknown-list' });
    return new Unknown({ 'Fn::Join': [separator, items] });
  }
  if (!isList(items) || !items.every((item) => isScalar(item) || item instanceof Unknown)) {
    badArgument('Fn::Join', context.path, 'Its second argument must be a flat list of strings.');
  }
  if (separator instanceof Unknown || !items.every(isScalar))
    return new Unknown({ 'Fn::Join': [separator, items] });
  return concatenate(items.map(String), separator, context.budget);
};

const split: Intrinsic = (argument, context) => {
  const texts = textOperands('Fn::Split', argument, context);
  if (texts instanceof Unknown) return texts;
  const [separator = '', text = ''] = texts;
  if (separator === '') badArgument('Fn::Split', context.path, 'The delimiter is empty.');
  // The limit keeps an absurd list from being built before the budget refuses it.
  const items = text.split(separator, 2_000_000);
  context.budget.spendNodes(items.length);
  return items;
};

const select: Intrinsic = (argument, context) => {
  const [first, second] = argument as Json[];
  const index = textOperand('Fn::Select', first, context);
  if (typeof index === 'string' && !/^\d+$/.test(index.trim())) badArgument('Fn::Select', context.path);
  // A literal list keeps its positions, even where an item is AWS::NoValue.
  const items = isJsonList(second) ? second.map((item) => context.operand(item)) : context.operand(second);
  if (items instanceof Unknown) return new Unknown({ 'Fn::Select': [index, items] });
  if (!Array.isArray(items)) badArgument('Fn::Select', context.path);
  const list = items as (Value | undefined)[];
  if (index instanceof Unknown)
    return new Unknown({ 'Fn::Select': [index, list.map((item) => item ?? null)] });
  if (Number(index) < list.length) return list[Number(index)];
  const hint = `The list has ${list.length} items, and the first is number 0.`;
  if (isJsonList(second)) badArgument('Fn::Select', context.path, hint);
  const message = `Template error: Fn::Select cannot select nonexistent value at index ${index}`;
  return refuse('bad-argument', message, context.path, hint);
};

/** The part of the mappings that a look-up may still reach. An edit to the rest cannot change its result. */
function withinReach(level: Json | undefined, [key, ...rest]: readonly (string | Unknown)[]): Json {
  if (key === undefined || !isJsonObject(level)) return level ?? null;
  if (typeof key === 'string') return withinReach(own(level, key), rest);
  return mapValues(level, (entry) => withinReach(entry, rest));
}

const findInMap: Intrinsic = (argument, context) => {
  const keys = (argument as Json[]).slice(0, 3).map((node) => textOperand('Fn::FindInMap', node, context));
  const fallback = (argument as JsonObject[])[3]?.DefaultValue;
  const { mappings } = context.scope.template;
  if (!keys.every((key) => typeof key === 'string')) {
    const candidates = withinReach(mappings, keys);
    context.budget.spendOn(candidates);
    return new Unknown({ 'Fn::FindInMap': [keys, candidates, context.operand(fallback) ?? null] });
  }
  let found: Json = mappings;
  for (const key of keys) {
    const level: JsonObject = isJsonObject(found) ? found : {};
    const entry = own(level, key);
    // A default stands in for a missing key, but not for a missing mapping.
    if (entry === undefined && fallback !== undefined && level !== mappings) return context.operand(fallback);
    found =
      entry ??
      refuseExactly(
        'missing-mapping',
        `Template error: Unable to get mapping for ${keys.join('::')}`,
        context.path,
        didYouMean(key, Object.keys(level)) ?? `There is no key ${key}.`,
      );
  }
  context.budget.spendOn(found);
  return found;
};

function subVariable(name: string, value: Value | undefined, path: Path): string | Unknown {
  if (value === undefined) return '';
  if (value instanceof Unknown) return value;
  if (isScalar(value)) return String(value);
  const message = `Template error: variable ${name} in Fn::Sub expression does not resolve to a string`;
  return refuse('bad-argument', message, path, 'Turn a list into text with Fn::Join.');
}

const sub: Intrinsic = (argument, context) => {
  const [text, declared] = subArguments(argument);
  const variables = new Map(Object.entries(declared).map(([name, node]) => [name, context.operand(node)]));
  const lookUp = (name: string): Value | undefined => {
    if (variables.has(name)) return variables.get(name);
    return name.includes('.') ? getAtt(name, context) : context.reference(name);
  };
  const pieces = parseSub(text).map((piece) =>
    typeof piece === 'string' ? piece : subVariable(piece.variable, lookUp(piece.variable), context.path),
  );
  if (pieces.every((piece) => typeof piece === 'string')) return concatenate(pieces, '', context.budget);

  // The residue repeats a variable as often as the text does, so comparing it must be paid for now.
  for (const piece of pieces) context.budget.spendNodes(piece instanceof Unknown ? piece.size : 1);
  const unknownInMap = [...variables.values()].some((value) => value !== undefined && !isKnown(value));
  return new Unknown({ 'Fn::Sub': mergeText(pieces, context.budget) }, unknownInMap ? undefined : pieces);
};

/** Joins neighbouring known pieces, so that two ways to write the same text compare equal. */
function mergeText(pieces: readonly (string | Unknown)[], budget: Budget): (string | Unknown)[] {
  const merged: (string | Unknown)[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (typeof piece === 'string') budget.spendCharacters(piece.length);
    if (typeof piece === 'string' && typeof last === 'string') merged[merged.length - 1] = last + piece;
    else if (piece !== '') merged.push(piece);
  }
  return merged;
}

const base64: Intrinsic = (argument, context) => {
  const operand = textOperand('Fn::Base64', argument, context);
  const text = operand instanceof Unknown ? operand : context.withStoredParameters(operand);
  if (text instanceof Unknown) return new Unknown({ 'Fn::Base64': text });
  context.budget.spendCharacters(text.length * 2);
  return Buffer.from(text).toString('base64');
};

const cidrBlocks: Intrinsic = (argument, context) => {
  const texts = textOperands('Fn::Cidr', argument, context);
  if (texts instanceof Unknown) return texts;
  const [block = '', count, bits] = texts;
  const blocks = cidr(block, Number(count), bits === undefined ? undefined : Number(bits));
  if (!blocks)
    badArgument('Fn::Cidr', context.path, 'Check that the block is valid and holds that many subnets.');
  context.budget.spendOn(blocks);
  return blocks;
};

const getAzs: Intrinsic = (argument, context) => {
  const region = textOperand('Fn::GetAZs', argument, context);
  if (region instanceof Unknown) return new Unknown({ 'Fn::GetAZs': region });
  return availabilityZonesOf(region || context.scope.stack.place.region);
};

const importValue: Intrinsic = (argument, context) => {
  const name = textOperand('Fn::ImportValue', argument, context);
  return name instanceof Unknown
    ? new Unknown({ 'Fn::ImportValue': name })
    : context.outside(exportRequest(name));
};

const getStackOutput: Intrinsic = (argument, context) => {
  const { StackName, OutputName, Region, RoleArn } = argument as JsonObject;
  const parts = [StackName, OutputName, Region, RoleArn].map((node) => context.operand(node) ?? '');
  if (!parts.every(isScalar)) return new Unknown({ 'Fn::GetStackOutput': parts });
  return context.outside(outputRequest(parts));
};

/** The functions that compute values. `Fn::If` and the logical ones are the evaluator's own. */
export const INTRINSICS = new Map<string, Intrinsic>([
  ['Ref', (name, context) => context.reference(name as string)],
  ['Fn::GetAtt', getAtt],
  ['Fn::Join', join],
  ['Fn::Split', split],
  ['Fn::Select', select],
  ['Fn::FindInMap', findInMap],
  ['Fn::Sub', sub],
  ['Fn::Base64', base64],
  ['Fn::Cidr', cidrBlocks],
  ['Fn::GetAZs', getAzs],
  ['Fn::ImportValue', importValue],
  ['Fn::GetStackOutput', getStackOutput],
]);
