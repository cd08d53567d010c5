import type { Path } from '../../../../src/template/json.ts';

/** Where one value is written. A short form such as `!Ref` is a `call`, whose one entry is its argument. */
export interface Span {
  readonly kind: 'scalar' | 'map' | 'list' | 'call';
  /** Just after what introduces it: a colon or a dash, and any anchor. */
  readonly lead: number;
  readonly start: number;
  readonly end: number;
  /** Whether its entries stand between brackets. */
  readonly isFlow: boolean;
  readonly entries: readonly Entry[];
}

export interface Entry {
  readonly key: string | number;
  /** Of its key or its dash. */
  readonly start: number;
  readonly value: Span;
}

export interface Descent {
  /** The last value along the path that is written out. */
  readonly span: Span;
  /** The entries that lead to it. */
  readonly trail: readonly Entry[];
  readonly isInFlow: boolean;
}

/** Follows a path as far as the text goes. Of two equal keys the last counts, as on AWS. */
export function descend(root: Span, path: Path): Descent {
  const trail: Entry[] = [];
  let span = root;
  let isInFlow = false;
  for (const step of path) {
    const entry = span.entries.findLast(({ key }) => key === step);
    if (!entry) break;
    isInFlow ||= span.isFlow;
    trail.push(entry);
    span = entry.value;
  }
  return { span, trail, isInFlow };
}
