import { CST, Parser } from 'yaml';
import type { Entry, Span } from './outline.ts';

const INTRODUCERS = ['map-value-ind', 'seq-item-ind', 'anchor'];

function endOf({ offset, source }: { offset: number; source: string }): number {
  return offset + source.length;
}

function scalar(lead: number, start: number, end: number): Span {
  return { kind: 'scalar', lead, start, end, isFlow: false, entries: [] };
}

function endOfBlockScalar({ offset, props, source }: CST.BlockScalar): number {
  const header = props.map((token) => ('source' in token ? token.source : '')).join('');
  const keepsBlankLines = /^[|>]\d?\+/.test(header);
  const lines = `${header}${source}`.split('\n');
  if (lines.at(-1) === '') lines.pop();
  while (!keepsBlankLines && lines.at(-1)?.trim() === '') lines.pop();
  return offset + lines.join('\n').replace(/\r$/, '').length;
}

function pairOf({ key, sep = [], value }: CST.CollectionItem): Entry[] {
  if (!key || !sep.some(({ type }) => type === 'map-value-ind')) return [];
  return [{ key: CST.resolveAsScalar(key)?.value ?? '', start: key.offset, value: spanOf(sep, value) }];
}

function blockItemOf({ start, value }: CST.CollectionItem): Omit<Entry, 'key'>[] {
  const dash = start.find(({ type }) => type === 'seq-item-ind');
  return dash ? [{ start: dash.offset, value: spanOf(start, value) }] : [];
}

function flowItemOf(item: CST.CollectionItem): Omit<Entry, 'key'>[] {
  // `[Ref: Queue]` holds a mapping that has no braces.
  const [pair] = pairOf(item);
  if (pair) return [{ start: pair.start, value: collection('map', pair.start, [pair], true) }];
  if (!item.value) return [];
  const value = spanOf(item.start, item.value);
  return [{ start: item.start.find(({ type }) => type === 'anchor')?.offset ?? value.start, value }];
}

function numbered(items: readonly Omit<Entry, 'key'>[]): Entry[] {
  return items.map((item, key) => ({ ...item, key }));
}

function collection(kind: Span['kind'], lead: number, entries: readonly Entry[], isFlow = false): Span {
  return {
    kind,
    lead,
    start: entries[0]?.start ?? lead,
    end: entries.at(-1)?.value.end ?? lead,
    isFlow,
    entries,
  };
}

function flowCollection(lead: number, { start, items, end }: CST.FlowCollection): Span {
  const isMap = start.source === '{';
  const entries = isMap ? items.flatMap(pairOf) : numbered(items.flatMap(flowItemOf));
  const span = collection(isMap ? 'map' : 'list', lead, entries, true);
  return { ...span, start: start.offset, end: end[0] ? endOf(end[0]) : span.end };
}

function untagged(lead: number, token: CST.Token | undefined): Span {
  if (token?.type === 'block-map') return collection('map', lead, token.items.flatMap(pairOf));
  if (token?.type === 'block-seq')
    return collection('list', lead, numbered(token.items.flatMap(blockItemOf)));
  if (token?.type === 'flow-collection') return flowCollection(lead, token);
  if (token?.type === 'block-scalar') return scalar(lead, token.offset, endOfBlockScalar(token));
  return token && 'source' in token ? scalar(lead, token.offset, endOf(token)) : scalar(lead, lead, lead);
}

function spanOf(before: readonly CST.SourceToken[], token: CST.Token | undefined): Span {
  const tag = before.find(({ type }) => type === 'tag');
  const introducer = before.findLast(
    ({ type, offset }) => INTRODUCERS.includes(type) && offset < (tag?.offset ?? Infinity),
  );
  const lead = introducer ? endOf(introducer) : ((tag ?? token)?.offset ?? 0);
  if (!tag) return untagged(lead, token);
  const value = untagged(endOf(tag), token);
  if (tag.source.startsWith('!!'))
    return value.kind === 'scalar' ? scalar(lead, tag.offset, value.end) : value;
  const name = tag.source.slice(1);
  const key = name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`;
  return collection('call', lead, [{ key, start: tag.offset, value }]);
}

/** Undefined for a text that holds no value. */
export function yamlOutline(text: string): Span | undefined {
  for (const token of new Parser().parse(text)) {
    if (token.type === 'document') return token.value && spanOf(token.start, token.value);
  }
  return undefined;
}
