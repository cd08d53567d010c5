import { refuse } from '../diagnostic.ts';
import { callOf } from '../functions/call.ts';
import { isScalar, type Json, type Path } from '../json.ts';

const NO_VALUE = { Ref: 'AWS::NoValue' };

export function isNoValue(node: Json): boolean {
  const call = callOf(node);
  return call?.name === 'Ref' && call.argument === NO_VALUE.Ref;
}

/** Whether no function is left in an expression. */
export function isLiteral(node: Json): boolean {
  if (node === null || isScalar(node)) return true;
  return callOf(node) === undefined && Object.values(node).every(isLiteral);
}

export function badLayout(name: string, path: Path, hint: string): never {
  refuse('bad-argument', `${name} layout is incorrect`, path, hint);
}
