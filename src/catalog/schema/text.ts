import { isScalar, memberAt, type Json } from '../../template/json.ts';

const MAX_DEPTH = 100;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A scalar as text, which is how a template may give any of them. */
export function textIn(value: Json | undefined): string | undefined {
  return isScalar(value) ? String(value) : undefined;
}

/** The member at these keys, if it is text. */
export function textAt(node: Json | undefined, ...keys: string[]): string | undefined {
  const member = memberAt(node, ...keys);
  return typeof member === 'string' ? member : undefined;
}

/** The number that the text spells, if it spells one. */
export function numberIn(text: string): number | undefined {
  return DECIMAL.test(text.trim()) ? Number(text) : undefined;
}

export function booleanIn(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}

export function nestsLikeATemplate(value: Json, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((member) => nestsLikeATemplate(member, depth + 1));
}

/** The JSON that the text spells, unless it nests deeper than a template may. */
export function jsonIn(text: string): Json | undefined {
  try {
    const value = JSON.parse(text) as Json;
    return nestsLikeATemplate(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
