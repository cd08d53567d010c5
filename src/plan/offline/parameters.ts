import { didYouMean, listed, refuse } from '../../template/diagnostic.ts';
import { isScalar } from '../../template/json.ts';
import { isListType, isStoredType } from '../../template/parameter-types.ts';
import { bindParameters, parameterValues } from '../../template/parameters.ts';
import { MatchingTime } from '../../template/pattern.ts';
import type { ParameterDefinition } from '../../template/template.ts';
import { isList, isObject, Unknown, type Value } from '../../template/value.ts';
import { fingerprint } from './gaps.ts';
import type { PrivateTypes, TemplateSource } from './inputs.ts';
import type { Planning, StackState } from './state.ts';
import type { Symbolic } from './symbolic.ts';

export interface Arguments {
  readonly source: TemplateSource;
  readonly given: ReadonlyMap<string, Value>;
  /** A nested stack takes exactly what its parent passes. */
  readonly isNested: boolean;
  /** Whether it is the side that is yet to be deployed. */
  readonly isProposed: boolean;
  readonly previous?: StackState;
  readonly types?: PrivateTypes;
}

type Definitions = ReadonlyMap<string, ParameterDefinition>;

export function refuseStrays(given: Iterable<string>, declared: ReadonlySet<string>): void {
  const strays = [...given].filter((name) => !declared.has(name));
  if (strays[0] === undefined) return;
  const message = `Parameters: ${listed(strays)} do not exist in the template`;
  refuse('unknown-parameter', message, undefined, didYouMean(strays[0], declared));
}

/** Where an undecided `Fn::If` may pass `AWS::NoValue`, the parameter may get its default. */
function withDefault(value: Value, fallback: Value): Value {
  if (value === null) return fallback;
  const operands = value instanceof Unknown && isObject(value.residue) ? value.residue['Fn::If'] : undefined;
  if (operands === undefined || !isList(operands)) return value;
  const [condition = null, ...branches] = operands;
  return new Unknown({ 'Fn::If': [condition, ...branches.map((branch) => withDefault(branch, fallback))] });
}

/** What the user would have to pass for a parameter: for an SSM type, the name and not what it holds. */
function argumentFor(
  planning: Planning,
  { name, default: fallback }: ParameterDefinition,
  call: Arguments,
): Value {
  const { source, given, isNested, isProposed, previous } = call;
  const wasDeclared = previous?.scope.template.parameters.has(name) ?? false;
  const deployed = isNested
    ? undefined
    : (source.deployed ?? (wasDeclared ? previous?.source.deployed : undefined));
  const value = given.get(name) ?? (deployed ? deployed.parameters.get(name) : fallback);
  if (value !== undefined) return fallback === undefined ? value : withDefault(value, fallback);
  if (isNested || (isProposed && !wasDeclared)) {
    const hint = isNested
      ? 'Pass it from the parent stack, or add a Default.'
      : `Pass --parameters ${name}=VALUE, or add a Default.`;
    refuse('missing-parameter', `Parameters: [${name}] must have values`, ['Parameters', name], hint);
  }
  if (!deployed)
    planning.assumptions.add(`The parameter ${name} has no value here, and is taken to keep the one it has.`);
  return planning.gaps.value(`parameter ${name}`);
}

export function storedGap({ gaps }: Planning, name: Value): Symbolic {
  return gaps.value(`stored ${fingerprint(name)}`, { isFilled: true });
}

/** For a stored parameter that the update has edited by now. Whether the old value or the new one is read depends on timing. */
export function editedGap({ gaps, editedParameters }: Planning, name: Value): Symbolic | undefined {
  const key = fingerprint(name);
  return editedParameters.has(key) ? gaps.value(`edited ${key}`, { isFilled: true }) : undefined;
}

async function storedValue(
  planning: Planning,
  { name: key, type }: ParameterDefinition,
  name: Value,
  call: Arguments,
): Promise<Value> {
  // A loop cannot run over a gap.
  const edited = isListType(type)
    ? planning.editedParameters.get(fingerprint(name))
    : editedGap(planning, name);
  if (edited !== undefined) return edited;
  const { deployed } = call.source;
  // A known value beside an unknown one would look like a change.
  const isComparable = !call.previous || call.previous.source.deployed?.resolved.has(key);
  const canLookUp = call.isProposed && typeof name === 'string' && isComparable;
  const known = canLookUp ? await planning.inputs.storedParameter?.(name) : deployed?.resolved.get(key);
  return known ?? storedGap(planning, name);
}

function asList({ gaps }: Planning, text: Value): Value {
  const items = gaps.normalise(new Unknown({ 'Fn::Split': [',', text] }));
  return isList(items) ? items.map((item) => (typeof item === 'string' ? item.trim() : item)) : items;
}

/** What `Ref` gives for each parameter. One that has no value offline is unknown, and the same on both sides. */
export async function bind(
  planning: Planning,
  definitions: Definitions,
  call: Arguments,
): Promise<Map<string, Value>> {
  const values = new Map<string, Value>();
  const time = new MatchingTime();
  for (const definition of definitions.values()) {
    const { name: key, type, noEcho } = definition;
    const alone = new Map([[key, definition]]);
    const argument = argumentFor(planning, definition, call);
    if (isScalar(argument)) bindParameters(alone, [{ key, value: String(argument) }], [], time);
    const value = isStoredType(type) ? await storedValue(planning, definition, argument, call) : argument;
    if (isScalar(value)) {
      if (noEcho) planning.secrets.add(String(value));
      values.set(key, parameterValues(alone, [{ key, value: String(value), noEcho }]).get(key) ?? '');
    } else {
      values.set(key, isListType(type) && !isList(value) ? asList(planning, value) : value);
    }
  }
  return values;
}
