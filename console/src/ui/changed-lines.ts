/** Beyond this many pairs of lines, all that lies between the common start and end is marked. */
const MOST_PAIRS = 1_000_000;

export interface Line {
  readonly text: string;
  readonly isChanged: boolean;
}

/** The places, on each side, of the longest series of lines that both have in the same order. */
function commonPlaces(before: readonly string[], after: readonly string[]): [Set<number>, Set<number>] {
  const places: [Set<number>, Set<number>] = [new Set(), new Set()];
  if (before.length * after.length > MOST_PAIRS) return places;
  const width = after.length + 1;
  const lengths = new Uint16Array((before.length + 1) * width);
  const lengthFrom = (left: number, right: number): number => lengths[left * width + right] ?? 0;
  for (let left = before.length - 1; left >= 0; left--) {
    for (let right = after.length - 1; right >= 0; right--) {
      lengths[left * width + right] =
        before[left] === after[right]
          ? lengthFrom(left + 1, right + 1) + 1
          : Math.max(lengthFrom(left + 1, right), lengthFrom(left, right + 1));
    }
  }
  let [left, right] = [0, 0];
  while (left < before.length && right < after.length) {
    if (before[left] === after[right]) {
      places[0].add(left++);
      places[1].add(right++);
    } else if (lengthFrom(left + 1, right) >= lengthFrom(left, right + 1)) left++;
    else right++;
  }
  return places;
}

function sharedStart(before: readonly string[], after: readonly string[]): number {
  const at = before.findIndex((line, index) => line !== after[index]);
  return at < 0 ? before.length : at;
}

function linesOf(text: string | undefined): string[] {
  return text?.split('\n') ?? [];
}

/** In JSON, a line gains a comma when another is added after it. */
function withoutComma(line: string): string {
  return line.replace(/,$/, '');
}

/**
 * Marks the lines that tell two values apart. Their order counts: an `Allow` that becomes a `Deny` is a change, though
 * both words stand elsewhere too. Values that differ and read the same, as masked secrets do, are marked whole.
 */
export function changedLines(before?: string, after?: string): Record<'before' | 'after', Line[]> {
  const [old, next] = [linesOf(before).map(withoutComma), linesOf(after).map(withoutComma)];
  const isSame = old.join('\n') === next.join('\n');
  const head = sharedStart(old, next);
  const tail = sharedStart(old.slice(head).toReversed(), next.slice(head).toReversed());
  const middleOf = (lines: string[]): string[] => lines.slice(head, lines.length - tail);
  const [keptBefore, keptAfter] = commonPlaces(middleOf(old), middleOf(next));
  const marked = (lines: string[], kept: ReadonlySet<number>): Line[] =>
    lines.map((text, at) => {
      const isInMiddle = at >= head && at < lines.length - tail;
      return { text, isChanged: isSame || (isInMiddle && !kept.has(at - head)) };
    });
  return { before: marked(linesOf(before), keptBefore), after: marked(linesOf(after), keptAfter) };
}
