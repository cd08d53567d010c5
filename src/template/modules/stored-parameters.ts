import { refuse } from '../diagnostic.ts';
import { callOf, fitsSignature } from '../functions/call.ts';
import { parseSub, subArguments } from '../functions/sub.ts';
import type { Json, JsonObject } from '../json.ts';
import { isStoredType } from '../parameter-types.ts';
import { readParameters } from '../sections/parameters.ts';

const DECIDING_SECTIONS = ['Conditions', 'Rules'];
const TEXT_READERS = ['Fn::FindInMap', 'Fn::Split', 'Fn::Base64', 'Fn::Cidr'];

function namesReadBy(node: Json): Json[] {
  const call = callOf(node);
  if (call?.name === 'Ref') return [call.argument];
  if (call?.name !== 'Fn::Sub' || !fitsSignature(call)) return [];
  const [text] = subArguments(call.argument);
  return parseSub(text).flatMap((piece) => (typeof piece === 'string' ? [] : [piece.variable]));
}

/** `reader` is the section or function around the node that acts on its text, if there is one. */
function checkWithin(node: Json, stored: readonly string[], reader: string | undefined): void {
  if (typeof node !== 'object' || node === null) return;
  const read = reader === undefined ? [] : namesReadBy(node);
  const name = stored.find((each) => read.includes(each));
  if (name !== undefined) {
    refuse(
      'bad-module',
      `A module cannot use its SSM parameter ${name} in ${reader}.`,
      ['Parameters', name],
      'Make it a String here. Declare the SSM parameter in the template, and pass its value.',
    );
  }
  for (const [key, child] of Object.entries(node))
    checkWithin(child, stored, TEXT_READERS.includes(key) ? key : reader);
}

/**
 * A module's parameter of an SSM type becomes a dynamic reference, which is resolved last. Whatever acted on it
 * sooner would see the reference's text: a condition would silently take the wrong branch.
 */
export function checkStoredParameters(fragment: JsonObject): void {
  const stored = [...readParameters(fragment).values()]
    .filter(({ type }) => isStoredType(type))
    .map(({ name }) => name);
  if (stored.length === 0) return;
  for (const [section, body] of Object.entries(fragment))
    checkWithin(body, stored, DECIDING_SECTIONS.includes(section) ? section : undefined);
}
