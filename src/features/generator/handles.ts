import type { Identity, TypeFacts } from '../../catalog/facts.ts';
import { isJsonList, isJsonObject, isScalar, type Json, type JsonObject } from '../../template/json.ts';

/** A text by which other resources may name one, and which `Ref` or `Fn::GetAtt` gives. */
export interface Handle {
  readonly text: string;
  /** Absent for `Ref`. */
  readonly attribute?: string;
  /** Set for a name that a person chose, which could mean anything. It counts only under a key with this word. */
  readonly noun?: string;
}

/** A text in a resource's properties. */
export interface Mention {
  readonly text: string;
  readonly path: readonly string[];
  /** The key that it stands under: in a list of names and values, the name beside it. */
  readonly key: string;
  /** The words of that key, which tell what kind of thing a plain name stands for. */
  readonly nouns: readonly string[];
}

const IDENTIFYING_ATTRIBUTE = /(arn|id|identifier|url|uri|name|endpoint|address)$/i;
/** These tell of the resource's surroundings, or are the same for many. */
const SHARED_ATTRIBUTE = /^(Canonical)?HostedZone(Name)?I[dD]$|\.HostedZoneId$|^(Owner|Account|Aws)\w*Id$/;
const SHORTEST_DISTINCTIVE = 8;

/** Whether chance or AWS had a part in it, so that finding it elsewhere is no accident. */
function isDistinctive(text: string, isChosen: boolean): boolean {
  if (/^(arn:|https?:\/\/)/.test(text)) return true;
  if (isChosen) return /[-_](?=[a-z]*[\dA-Z])[A-Za-z\d]{12,13}(\.fifo)?$/.test(text);
  return text.length >= SHORTEST_DISTINCTIVE && !/^\d+$/.test(text);
}

/** In lower case and without the ending of a plural, so that `Roles` and `ROLE_NAME` have a word in common. */
function nounsIn(name: string): string[] {
  const words = name.match(/[A-Z]?[a-z]+|[A-Z]{2,}(?![a-z])/g) ?? [];
  return words.map((word) => word.toLowerCase().replace(/(ies|y|s)$/, ''));
}

export function mentionsIn(value: Json, path: readonly string[] = [], key = ''): Mention[] {
  if (typeof value === 'string') return [{ text: value, path, key, nouns: nounsIn(key) }];
  if (isJsonList(value)) return value.flatMap((item, at) => mentionsIn(item, [...path, String(at)], key));
  if (!isJsonObject(value)) return [];
  const label = value.Name ?? value.Key;
  return Object.entries(value).flatMap(([name, member]) =>
    mentionsIn(member, [...path, name], name === 'Value' && isScalar(label) ? String(label) : name),
  );
}

/** `properties` are those that a template would set. An id among them, its own name aside, is another resource's. */
export function handlesOf(facts: TypeFacts, identity: Identity, properties: JsonObject): Handle[] {
  const isOwnName = ({ path }: Mention): boolean => path.length === 1 && path[0] === facts.naming?.property;
  const mentions = mentionsIn(properties);
  const name = mentions.find(isOwnName)?.text;
  const borrowed = new Set(mentions.filter(({ path }) => path.length === 1).map(({ text }) => text));
  const attributes = facts.attributes.filter(
    (each) => IDENTIFYING_ATTRIBUTE.test(each) && !SHARED_ATTRIBUTE.test(each),
  );
  const handles = new Map<string, Handle>();
  for (const attribute of [undefined, ...attributes]) {
    const text = attribute === undefined ? identity.physicalId : identity.attributes[attribute];
    if (typeof text !== 'string' || text === '' || handles.has(text)) continue;
    const isChosen = text === name;
    if (!isChosen && borrowed.has(text)) continue;
    if (isDistinctive(text, isChosen)) handles.set(text, { text, attribute });
    else if (isChosen) handles.set(text, { text, attribute, noun: nounsIn(facts.type).at(-1) });
  }
  return [...handles.values()];
}

const LONGEST_HANDLE = 2048;
const MOST_PIECES_JOINED = 24;

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Each part of a text that could be a whole id, ARN or URL, from the left and longest first. */
export function spansIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index: offset } of text.matchAll(/[^\s"',;{}[\]()<>\\]+/g)) {
    if (run.length > LONGEST_HANDLE) continue;
    const pieces = [...run.matchAll(/[\w-]+\*?|\*/g)].map(({ 0: piece, index }) => ({
      start: offset + index,
      end: offset + index + piece.length,
    }));
    for (const [at, { start }] of pieces.entries()) {
      for (const { end } of pieces.slice(at, at + MOST_PIECES_JOINED).toReversed()) {
        if (end - start >= SHORTEST_DISTINCTIVE) spans.push({ start, end });
      }
    }
  }
  return spans;
}
