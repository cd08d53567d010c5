import { parseSub } from './functions/sub.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject, type Path } from './json.ts';

export type ReferenceKind = 'Ref' | 'GetAtt' | 'Sub' | 'DependsOn';

/** A place where a template names a resource or a parameter, as written and whatever its conditions are. */
export interface Reference {
  readonly kind: ReferenceKind;
  readonly target: string;
  readonly attribute?: string;
  /** The function that holds it, or the entry of `DependsOn`. */
  readonly path: Path;
  /** The text that holds the name. */
  readonly textPath: Path;
}

function splitAtDot(text: string): Pick<Reference, 'target' | 'attribute'> {
  const dot = text.indexOf('.');
  return dot < 0 ? { target: text } : { target: text.slice(0, dot), attribute: text.slice(dot + 1) };
}

function inGetAtt(argument: Json | undefined, path: Path): Reference[] {
  const textPath = [...path, 'Fn::GetAtt'];
  if (typeof argument === 'string') return [{ kind: 'GetAtt', ...splitAtDot(argument), path, textPath }];
  const [target, ...names] = isJsonList(argument) ? argument : [];
  if (typeof target !== 'string') return [];
  const attribute = names.every((name) => typeof name === 'string') ? names.join('.') : undefined;
  return [{ kind: 'GetAtt', target, attribute, path, textPath: [...textPath, 0] }];
}

function inSub(argument: Json | undefined, path: Path): Reference[] {
  const [text, variables] = isJsonList(argument) ? argument : [argument];
  if (typeof text !== 'string') return [];
  const textPath = isJsonList(argument) ? [...path, 'Fn::Sub', 0] : [...path, 'Fn::Sub'];
  return parseSub(text).flatMap((piece): Reference[] => {
    if (typeof piece === 'string') return [];
    if (isJsonObject(variables) && Object.hasOwn(variables, piece.variable)) return [];
    return [{ kind: 'Sub', ...splitAtDot(piece.variable), path, textPath }];
  });
}

function madeBy(call: JsonObject, path: Path): Reference[] {
  if (Object.keys(call).length !== 1) return [];
  if (typeof call.Ref === 'string')
    return [{ kind: 'Ref', target: call.Ref, path, textPath: [...path, 'Ref'] }];
  return [...inGetAtt(call['Fn::GetAtt'], path), ...inSub(call['Fn::Sub'], path)];
}

/** The references that functions make at or below `node`, which is at `path`. What is malformed is passed over. */
export function referencesIn(node: Json | undefined, path: Path): Reference[] {
  if (isJsonList(node)) return node.flatMap((item, index) => referencesIn(item, [...path, index]));
  if (!isJsonObject(node)) return [];
  const below = Object.entries(node).flatMap(([key, member]) => referencesIn(member, [...path, key]));
  return [...madeBy(node, path), ...below];
}

function dependsOn(declared: Json | undefined, path: Path): Reference[] {
  if (isJsonList(declared)) return declared.flatMap((name, index) => dependsOn(name, [...path, index]));
  return typeof declared === 'string' ? [{ kind: 'DependsOn', target: declared, path, textPath: path }] : [];
}

/** All that one resource refers to, `DependsOn` included. */
export function referencesOfResource(logicalId: string, body: JsonObject): Reference[] {
  const path = ['Resources', logicalId];
  return [...referencesIn(body, path), ...dependsOn(body.DependsOn, [...path, 'DependsOn'])];
}
