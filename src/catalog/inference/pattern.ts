import { ALPHABETS } from '../draw.ts';
import { matchWhole } from '../../template/pattern.ts';

const TOKEN =
  /\[(?:\\.|[^\]\\])*\]|\\p\{\w+\}|\\u\w{4}|\\.|\(\?(?:[:=!]|<[=!]|<\w+>)|\{\d+(?:,\s?\d*)?\}\??|[*+?]\??|./gs;
const QUANTIFIER = /^(?:[*+?]|\{\d)/;
const CLASS = /^(?:\[|\.$|\\[dwS]$|\\p)/;
const UUID = /<\w+:8>-<\w+:4>-<\w+:4>-<\w+:4>-<\w+:12>/g;
const PREFERRED = [
  'lower',
  'upper',
  'hex',
  'upperHex',
  'base32',
  'letters',
  'upperLetters',
  'digits',
] as const;
const ONE_DRAW = /^<\w+:1>$/;
const USUAL_LENGTH = 12;

/** How often to repeat what a quantifier follows, given how often we would like to. */
function countOf(quantifier: string | undefined, wanted: number): number {
  if (!quantifier) return 1;
  if (quantifier.startsWith('?')) return 0;
  const [, least = quantifier.startsWith('+') ? '1' : '0', comma, most] =
    /\{(\d+)(,)?\s?(\d*)/.exec(quantifier) ?? [];
  if (quantifier.startsWith('{') && !comma) return Number(least);
  return Math.max(Number(least), Math.min(wanted, most ? Number(most) : wanted));
}

function drawFrom(characterClass: string, count: number): string {
  const accepts = (text: string): boolean => matchWhole(`${characterClass}+`, text) === 'yes';
  const alphabet = PREFERRED.find((name) => accepts(ALPHABETS[name]));
  if (alphabet) return count > 0 ? `<${alphabet}:${count}>` : '';
  const character = `${ALPHABETS.mixed}-_.:/`.split('').find(accepts) ?? '';
  return character.repeat(Math.min(count, USUAL_LENGTH));
}

function repeatDraw(draw: string, quantifier: string | undefined): string {
  const count = countOf(quantifier, USUAL_LENGTH);
  return count > 0 ? draw.replace(':1>', `:${count}>`) : '';
}

/** Consumes tokens to the end of the current group, and writes the first of its alternatives that says anything. */
function readGroup(tokens: string[]): string {
  let chosen = '';
  let text = '';
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      chosen ||= text;
      text = '';
      continue;
    }
    const inner = token.startsWith('(') ? readGroup(tokens) : undefined;
    const quantifier = QUANTIFIER.test(tokens[0] ?? '') ? tokens.shift() : undefined;
    if (/^(?:\(\?<?[=!]|[$^]|\\[AbzZ])$/.test(token)) continue;
    if (CLASS.test(token)) text += drawFrom(token, countOf(quantifier, USUAL_LENGTH));
    else if (inner !== undefined && ONE_DRAW.test(inner)) text += repeatDraw(inner, quantifier);
    else text += (inner ?? token.replace(/^\\/, '')).repeat(countOf(quantifier, 0));
  }
  return chosen || text;
}

/** A recipe for text that is likely to match a pattern. The caller must check that it does. */
export function recipeOfPattern(pattern: string): string {
  return readGroup([...(pattern.match(TOKEN) ?? [])]).replace(UUID, '<uuid>');
}

/** Whether what a recipe draws would match a pattern. Gaps that stand for other values get plausible text. */
export function fitsPattern(recipe: string, pattern: string): boolean {
  const sample = sampleOf(recipe);
  return matchWhole(`.*(?:${pattern}).*`, sample) === 'yes';
}

export function sampleOf(recipe: string): string {
  return recipe
    .replace(/<arn:([\w.-]+)>/, 'arn:aws:$1:us-east-1:123456789012')
    .replace(/<global-arn:([\w.-]+)>/, 'arn:aws:$1::123456789012')
    .replaceAll('<partition>', 'aws')
    .replaceAll('<region>', 'us-east-1')
    .replaceAll('<account>', '123456789012')
    .replaceAll('<domain>', 'amazonaws.com')
    .replaceAll('<time>', '2025-01-31T12:00:00.000Z')
    .replaceAll('<uuid>', '0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d')
    .replace(/\{[\w.:]+\}/g, 'name')
    .replace(/<(\w+):(\d+)>/g, (_, name: keyof typeof ALPHABETS, length: string) => {
      const alphabet = ALPHABETS[name];
      // Both ends of the alphabet, so that a sample which matches is not a lucky one.
      return `${alphabet.at(-1)}${alphabet[0]}`.repeat(Number(length)).slice(0, Number(length));
    });
}
