import type { Position } from '../diagnostic.ts';
import type { Path } from '../json.ts';

/** The offset of the node at `path`, or of the nearest one above it that the text has. */
export type OffsetFinder = (path: Path) => number | undefined;

/** A number only where that loses nothing: `1.10`, `007` and a 20-digit id keep their text. */
export function numberOrText(text: string): number | string {
  const number = Number(text);
  return Number.isFinite(number) && String(number) === text ? number : text;
}

export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0];
  for (const { 0: ending, index } of text.matchAll(/\r\n?|\n/g)) starts.push(index + ending.length);
  return (offset) => {
    let [first, last] = [0, starts.length - 1];
    while (first < last) {
      const middle = Math.ceil((first + last) / 2);
      if ((starts[middle] ?? 0) <= offset) first = middle;
      else last = middle - 1;
    }
    return { line: first + 1, column: offset - (starts[first] ?? 0) + 1 };
  };
}

export function positionAt(text: string, offset: number): Position {
  return positionsIn(text)(offset);
}
