import { parseTree, type Node } from 'jsonc-parser';
import type { Entry, Span } from './outline.ts';

const KINDS: Partial<Record<Node['type'], Span['kind']>> = { object: 'map', array: 'list' };

function entryOf(child: Node, index: number): Entry {
  const [key, value] = child.type === 'property' ? (child.children ?? []) : [];
  return { key: key ? String(key.value) : index, start: child.offset, value: spanOf(value ?? child) };
}

function spanOf({ type, offset, length, children = [] }: Node): Span {
  const kind = KINDS[type] ?? 'scalar';
  const entries = children.map(entryOf);
  return { kind, lead: offset, start: offset, end: offset + length, isFlow: kind !== 'scalar', entries };
}

export function jsonOutline(text: string): Span | undefined {
  const tree = parseTree(text);
  return tree && spanOf(tree);
}
