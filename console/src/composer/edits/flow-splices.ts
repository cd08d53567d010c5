import type { Json } from '../../../../src/template/json.ts';
import {
  beginsLine,
  deleting,
  deletingLines,
  indentationAt,
  inserting,
  lineEnd,
  type Splice,
} from './lines.ts';
import type { Entry, Span } from './outline.ts';
import type { Source } from './source.ts';
import { inlineYaml, yamlText } from './yaml-writing.ts';

function oneLineJson(value: Json): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
}

/** A value between brackets. JSON spreads over lines where the entry at `start` has a line of its own. */
export function flowValue({ text, isJson, unit, lineBreak }: Source, value: Json, start: number): string {
  if (!isJson) return inlineYaml(value, true);
  if (!beginsLine(text, start)) return oneLineJson(value);
  return JSON.stringify(value, null, unit).replaceAll('\n', lineBreak + indentationAt(text, start));
}

function commaAfter(text: string, { value }: Entry): number | undefined {
  const padding = /(?:\s|#[^\n]*)*/y;
  padding.lastIndex = value.end;
  padding.test(text);
  return text[padding.lastIndex] === ',' ? padding.lastIndex : undefined;
}

export function appendToFlow(source: Source, parent: Span, key: string | number, value: Json): Splice[] {
  const { text, isJson, lineBreak } = source;
  const last = parent.entries.at(-1);
  const name = typeof key === 'number' ? '' : `${isJson ? JSON.stringify(key) : yamlText(key, true)}: `;
  const entry = name + flowValue(source, value, last?.start ?? parent.start);
  if (!last) return [inserting(parent.start + 1, entry)];
  const { end } = last.value;
  if (!beginsLine(text, last.start)) return [inserting(end, `, ${entry}`)];
  const line = lineBreak + indentationAt(text, last.start) + entry;
  const endOfLine = lineEnd(text, end);
  const rest = /^\s*(,?)\s*(?:#.*)?$/.exec(text.slice(end, endOfLine));
  if (!rest) return [inserting(end, `,${line}`)];
  return rest[1] ? [inserting(endOfLine, `${line},`)] : [inserting(end, ','), inserting(endOfLine, line)];
}

export function removeFromFlow({ text }: Source, parent: Span, entry: Entry): Splice[] {
  const previous = parent.entries[parent.entries.indexOf(entry) - 1];
  const surroundings = text.slice(parent.start, entry.start) + text.slice(entry.value.end, parent.end);
  if (parent.entries.length === 1 && !surroundings.includes('#'))
    return [{ from: parent.start, to: parent.end, insert: parent.kind === 'list' ? '[]' : '{}' }];

  const ownComma = commaAfter(text, entry);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const isJoined = ownComma !== undefined && text.slice(entry.value.end, ownComma).trim() === '';
  const end = isJoined ? ownComma + 1 : entry.value.end;
  const farComma = comma === undefined || isJoined ? [] : [deleting(comma, comma + 1)];
  const rest = text.slice(end, lineEnd(text, end));
  if (beginsLine(text, entry.start) && /^\s*(?:#|$)/.test(rest))
    return [...farComma, deletingLines(text, entry.start, end)];
  if (isJoined) return [deleting(entry.start, end + rest.length - rest.trimStart().length)];
  const followsComma =
    comma !== undefined && comma < entry.start && text.slice(comma + 1, entry.start).trim() === '';
  return followsComma ? [deleting(comma, end)] : [...farComma, deleting(entry.start, end)];
}
