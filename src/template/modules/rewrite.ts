import type { Budget } from '../budget.ts';
import { attributeAddress, callOf, conditionNamedBy, fitsSignature } from '../functions/call.ts';
import { parseSub, subArguments } from '../functions/sub.ts';
import { isJsonList, isScalar, mapValues, own, setOwn, type Json } from '../json.ts';
import { escapeForSub, partialSub } from '../transforms/partial-sub.ts';

/** How the names in a template's expressions change. */
export interface Renaming {
  /** The expression that replaces a parameter. */
  argument(name: string): Json | undefined;
  /** The new spelling of what `Ref` names, or of `Resource.Attribute`. */
  reference(name: string): string;
  /** What is put before the names of conditions and mappings. */
  readonly prefix: string;
  readonly budget: Budget;
}

function rewriteSub(argument: Json, renaming: Renaming): Json {
  const [text, declared] = subArguments(argument);
  const variables = mapValues(declared, (value) => rewrite(value, renaming));
  let [isRenamed, hasArguments] = [false, false];
  const pieces = parseSub(text).map((piece) => {
    if (typeof piece === 'string') return escapeForSub(piece);
    const { variable } = piece;
    if (own(declared, variable) !== undefined) return `\${${variable}}`;
    const value = renaming.argument(variable);
    if (value !== undefined) setOwn(variables, variable, value);
    const name = value === undefined ? renaming.reference(variable) : variable;
    hasArguments ||= value !== undefined;
    isRenamed ||= name !== variable;
    return `\${${name}}`;
  });
  const renamed = pieces.join('');
  if (hasArguments) return partialSub(renamed, variables, (name) => ({ Ref: name }), renaming.budget);
  const result = isRenamed ? renamed : text;
  return { 'Fn::Sub': isJsonList(argument) ? [result, variables] : result };
}

function rewriteGetAtt(argument: Json, renaming: Renaming): Json | undefined {
  const [resource, written] = attributeAddress(argument);
  const attribute = rewrite(written, renaming);
  if (typeof attribute !== 'string') return { 'Fn::GetAtt': [renaming.reference(resource), attribute] };
  const address = `${resource}.${attribute}`;
  const renamed = renaming.reference(address);
  if (renamed === address) return undefined;
  return { 'Fn::GetAtt': renamed.includes('.') ? attributeAddress(renamed) : renamed };
}

function rewriteNamedFirst(name: string, argument: Json, renaming: Renaming): Json | undefined {
  const { prefix } = renaming;
  if (prefix === '') return undefined;
  const [first = '', ...rest] = rewrite(argument, renaming) as Json[];
  return {
    [name]: [isScalar(first) ? prefix + String(first) : { 'Fn::Join': ['', [prefix, first]] }, ...rest],
  };
}

/** Undefined where the call names nothing that changes, or is malformed, which a later check reports. */
function rewriteCall(node: Json, renaming: Renaming): Json | undefined {
  const call = callOf(node);
  if (!call || !fitsSignature(call)) return undefined;
  const { name, argument } = call;
  if (name === 'Ref')
    return renaming.argument(argument as string) ?? { Ref: renaming.reference(argument as string) };
  if (name === 'Fn::GetAtt') return rewriteGetAtt(argument, renaming);
  if (name === 'Fn::Sub') return rewriteSub(argument, renaming);
  return name === 'Fn::If' || name === 'Fn::FindInMap'
    ? rewriteNamedFirst(name, argument, renaming)
    : undefined;
}

export function rewrite(node: Json, renaming: Renaming): Json {
  renaming.budget.spendNodes(1);
  if (node === null || isScalar(node)) return node;
  if (isJsonList(node)) return node.map((item) => rewrite(item, renaming));
  return rewriteCall(node, renaming) ?? mapValues(node, (member) => rewrite(member, renaming));
}

/** In `Conditions` and `Rules`, and only there, `{Condition: Name}` names a condition. */
export function prefixConditions(node: Json, prefix: string): Json {
  if (node === null || isScalar(node)) return node;
  if (isJsonList(node)) return node.map((item) => prefixConditions(item, prefix));
  const name = conditionNamedBy(node);
  return name === undefined
    ? mapValues(node, (member) => prefixConditions(member, prefix))
    : { Condition: prefix + name };
}
