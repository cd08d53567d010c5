import {
  beginsLine,
  columnOf,
  deletingLines,
  followsBlankLine,
  indentationAt,
  inserting,
  lineAt,
  lineEnd,
  lineStart,
  nextLineStart,
  type Splice,
} from './lines.ts';
import type { Entry, Span } from './outline.ts';
import type { Source } from './source.ts';
import { afterDash, entryLines, indentedBy, type Block } from './yaml-writing.ts';

function below({ lineBreak }: Source, indentation: string, lines: readonly string[]): string {
  return indentedBy(indentation, lines)
    .map((line) => lineBreak + line)
    .join('');
}

function isComment(line: string): boolean {
  return line.trimStart().startsWith('#');
}

/** Comments that follow an entry and are indented further belong to it. */
function endWithComments(text: string, { start, value }: Entry): number {
  let end = lineEnd(text, value.end);
  for (let next = nextLineStart(text, end); next < text.length; next = nextLineStart(text, next)) {
    const line = lineAt(text, next);
    if (line.trim() === '') continue;
    if (!isComment(line) || indentationAt(text, next).length <= columnOf(text, start)) break;
    end = lineEnd(text, next);
  }
  return end;
}

/** Whether blank lines set the entries apart, judged by the last two. */
function isAiry(text: string, { entries }: Span): boolean {
  const [previous, last] = entries.slice(-2);
  return Boolean(previous && last && /\n[ \t\r]*\n/.test(text.slice(previous.value.end, last.start)));
}

export function appendToBlock(source: Source, parent: Span, key: string | number, block: Block): Splice[] {
  const { text, unit } = source;
  const last = parent.entries.at(-1);
  const lines = [...(isAiry(text, parent) ? [''] : []), ...entryLines(key, block, unit)];
  const indentation = ' '.repeat(columnOf(text, parent.start));
  return [inserting(last ? endWithComments(text, last) : parent.end, below(source, indentation, lines))];
}

export function replaceInBlock(source: Source, { key, start, value: old }: Entry, block: Block): Splice[] {
  const { text, unit } = source;
  const isItem = typeof key === 'number';
  const { head, body } = isItem ? afterDash(block) : block;
  const spacedHead = head && ` ${head}`;
  const rest = below(source, ' '.repeat(columnOf(text, start)) + (isItem ? '  ' : unit), body);
  const endOfFirstLine = lineEnd(text, old.lead);
  if (old.start > endOfFirstLine) {
    return [inserting(old.lead, spacedHead), { ...deletingLines(text, old.start, old.end), insert: rest }];
  }
  const keepsSpacing = head !== '' && old.start > old.lead;
  const first = keepsSpacing ? { from: old.start, insert: head } : { from: old.lead, insert: spacedHead };
  if (old.end <= endOfFirstLine) return [{ ...first, to: old.end }, inserting(endOfFirstLine, rest)];
  const comment = /^(?:!\w+ +)?[|>][\d+-]*( +#.*)/.exec(text.slice(old.start, endOfFirstLine))?.[1] ?? '';
  return [{ ...first, to: old.end }, inserting(lineEnd(text, old.end), comment + rest)];
}

export function removeFromBlock({ text }: Source, parent: Span, entry: Entry): Splice[] {
  const { start, value } = entry;
  const next = parent.entries[parent.entries.indexOf(entry) + 1];
  const brackets = parent.kind === 'list' ? '[]' : '{}';
  const emptied = parent.entries.length > 1 ? '' : brackets;
  if (!beginsLine(text, start)) {
    // It shares its line with the dash of the list item that it begins.
    const end = lineEnd(text, value.end);
    const isNextAdjacent = next && text.slice(end, next.start).trim() === '';
    return [{ from: start, to: isNextAdjacent ? next.start : end, insert: emptied }];
  }
  const after = nextLineStart(text, value.end);
  const isSetApart = followsBlankLine(text, start) && (!next || lineAt(text, after).trim() === '');
  const lines = deletingLines(text, isSetApart ? lineStart(text, start) - 1 : start, value.end);
  return emptied ? [inserting(parent.lead, ` ${emptied}`), lines] : [lines];
}
