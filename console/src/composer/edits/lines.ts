/** Replaces the text between two offsets. */
export interface Splice {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

export function inserting(at: number, insert: string): Splice {
  return { from: at, to: at, insert };
}

export function deleting(from: number, to: number): Splice {
  return { from, to, insert: '' };
}

/** The splices must not overlap. Two at one offset take effect in the order given. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let result = '';
  let done = 0;
  for (const { from, to, insert } of splices.toSorted((left, right) => left.from - right.from)) {
    result += text.slice(done, from) + insert;
    done = to;
  }
  return result + text.slice(done);
}

/** The one splice that turns a text into another and touches the least. */
export function spliceBetween(before: string, after: string): Splice {
  const shortest = Math.min(before.length, after.length);
  let from = 0;
  while (from < shortest && before[from] === after[from]) from++;
  let tail = 0;
  while (tail < shortest - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Before the line's break. */
export function lineEnd(text: string, offset: number): number {
  const feed = text.indexOf('\n', offset);
  if (feed < 0) return text.length;
  return text[feed - 1] === '\r' ? feed - 1 : feed;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function lineAt(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), lineEnd(text, offset));
}

export function indentationAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineAt(text, offset))?.[0] ?? '';
}

export function beginsLine(text: string, offset: number): boolean {
  return indentationAt(text, offset).length === columnOf(text, offset);
}

export function followsBlankLine(text: string, offset: number): boolean {
  const start = lineStart(text, offset);
  return start > 0 && lineAt(text, start - 1).trim() === '';
}

/** Deletes the whole lines that hold both offsets. A text that ends without a line break still does. */
export function deletingLines(text: string, first: number, last: number): Splice {
  const start = lineStart(text, first);
  return start === 0
    ? deleting(0, nextLineStart(text, last))
    : deleting(lineEnd(text, start - 1), lineEnd(text, last));
}
