import { createHash } from 'node:crypto';

// PostgreSQL's text cannot hold NUL, and an entry in one of its indexes has room for about 2,700 bytes.

const LONGEST_INDEXED = 300;

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

/** What stands for a value in a column that is only ever compared for equality. */
export function indexable(value: string): string {
  const fits = value.length <= LONGEST_INDEXED && !value.includes('\0') && !value.startsWith('\u0001');
  return fits ? value : `\u0001${digestOf(value)}`;
}

/** Keeps the order of texts, and which of them begin with which. */
export function withoutNul(text: string): string {
  return text.replaceAll('\u0001', '\u0001\u0002').replaceAll('\0', '\u0001\u0001');
}

export function withNul(text: string): string {
  return text
    .split('\u0001\u0001')
    .map((piece) => piece.replaceAll('\u0001\u0002', '\u0001'))
    .join('\0');
}
