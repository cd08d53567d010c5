import { TemplateError } from '../../../../src/template/diagnostic.ts';
import { parseDocument } from '../../../../src/template/document.ts';
import { isJsonList, isJsonObject, type Json, type Path } from '../../../../src/template/json.ts';
import { appendToBlock, removeFromBlock, replaceInBlock } from './block-splices.ts';
import { isCall, isSameJson, pathText, valueAt, withValue } from './documents.ts';
import { appendToFlow, flowValue, removeFromFlow } from './flow-splices.ts';
import { inserting, spliced, type Splice } from './lines.ts';
import { descend, type Span } from './outline.ts';
import { EditError, sourceToEdit, type Source } from './source.ts';
import { blockYaml, doubleQuoted, inlineYaml, singleQuoted, type Block } from './yaml-writing.ts';

function means(text: string, expected: Json | undefined): boolean {
  try {
    return isSameJson(parseDocument(text, 'expand'), expected);
  } catch (error) {
    if (error instanceof TemplateError) return false;
    throw error;
  }
}

/**
 * The text after the first of the attempts that gives the expected document, by the server's own parser. So an
 * edit that would also change something else, as one to an anchored value does, is refused.
 */
export function verified(
  source: Source,
  attempts: readonly Splice[][],
  expected: Json | undefined,
  path: Path,
): string {
  for (const splices of attempts) {
    const text = spliced(source.text, splices);
    if (means(text, expected)) return source.mark + text;
  }
  throw new EditError(
    `${pathText(path)} cannot be changed from here without changing something else. ` +
      'It may be shared through an anchor, written twice, or indented unusually. Edit it in the text.',
  );
}

/** Block style first. One line is the way out where the lines that follow would run into a block. */
function waysToWrite(value: Json, { unit }: Source): Block[] {
  return [blockYaml(value, unit), { head: inlineYaml(value), body: [] }];
}

function inSameQuotes({ text, isJson }: Source, { start, end }: Span, value: Json): Splice[][] {
  if (isJson || typeof value !== 'string' || value.includes('\n')) return [];
  // Empty text has quotes because it must, and not as a style.
  if (end - start === 2) return [];
  if (text[start] === '"') return [[{ from: start, to: end, insert: doubleQuoted(value) }]];
  return text[start] === "'" ? [[{ from: start, to: end, insert: singleQuoted(value) }]] : [];
}

function replacing(source: Source, root: Span, path: Path, value: Json): Splice[][] {
  const { span, trail, isInFlow } = descend(root, path);
  const entry = trail.at(-1);
  const holder = trail.at(-2)?.value;
  const quoted = inSameQuotes(source, span, value);
  if (isInFlow || !entry) {
    const gap = span.start === span.end ? ' ' : '';
    const insert = gap + flowValue(source, value, entry?.start ?? span.start);
    return [...quoted, [{ from: span.start, to: span.end, insert }]];
  }
  // An argument is indented from the key of its function, not from the tag.
  const owner = holder?.kind === 'call' ? { ...entry, start: trail.at(-2)?.start ?? 0 } : entry;
  const ways = waysToWrite(value, source);
  const keepsFlow = span.isFlow && span.entries.length > 0;
  return [
    ...quoted,
    ...(keepsFlow ? ways.toReversed() : ways).map((block) => replaceInBlock(source, owner, block)),
  ];
}

function writing(source: Source, path: Path, expected: Json): Splice[][] {
  const { root, text, lineBreak, unit } = source;
  if (!root) {
    const opening = text === '' || text.endsWith('\n') ? '' : lineBreak;
    return [[inserting(text.length, opening + [...blockYaml(expected, unit).body, ''].join(lineBreak))]];
  }
  const { span, trail } = descend(root, path);
  const reached = path.slice(0, trail.length);
  const key = path[trail.length];
  const hasComments = span.isFlow && text.slice(span.start, span.end).includes('#');
  const takesEntry =
    (span.kind === 'map' || span.kind === 'list') && (span.entries.length > 0 || hasComments);
  if (key === undefined || !takesEntry) {
    // The dotted argument of `!GetAtt` is one scalar, so the function is written anew.
    const isInsideArgument =
      key !== undefined && trail.at(-2)?.value.kind === 'call' && span.kind === 'scalar';
    const place = isInsideArgument ? reached.slice(0, -1) : reached;
    return replacing(source, root, place, valueAt(expected, place) ?? null);
  }
  const isMerging = span.entries.some((entry) => entry.key === '<<');
  if (valueAt(source.document, [...reached, key]) !== undefined && !isMerging) return [];
  const value = valueAt(expected, [...reached, key]) ?? null;
  if (span.isFlow) return [appendToFlow(source, span, key, value)];
  return waysToWrite(value, source).map((block) => appendToBlock(source, span, key, block));
}

/** Setting `A.B` must not throw away an `A` that is text or a function. */
function checkRoom(document: Json, path: Path): void {
  for (const [depth, step] of path.entries()) {
    const above = path.slice(0, depth);
    const holder = valueAt(document, above) ?? (typeof step === 'number' ? [] : {});
    const isNewMember = valueAt(holder, [step]) === undefined;
    const fits =
      typeof step === 'number'
        ? isJsonList(holder) && step <= holder.length
        : isJsonObject(holder) && !(isCall(holder) && isNewMember);
    if (!fits)
      throw new EditError(`${pathText(above)} has no place for ${pathText([step])}. Edit it in the text.`);
  }
}

/** Writes a value at any depth, with the mappings and lists that lead to it. A list grows at its end. */
export function setValue(text: string, path: Path, value: Json): string {
  const source = sourceToEdit(text);
  if (isSameJson(valueAt(source.document, path), value)) return text;
  checkRoom(source.document, path);
  const expected = withValue(source.document, path, value) ?? {};
  return verified(source, writing(source, path, expected), expected, path);
}

function removing(source: Source, root: Span, path: Path, expected: Json): Splice[][] {
  const above = path.slice(0, -1);
  const { span: parent, trail } = descend(root, above);
  // What is reached through an alias is written out, less the entry.
  if (trail.length < above.length || parent.kind === 'scalar' || parent.kind === 'call')
    return writing(source, above, expected);
  const entry = parent.entries.findLast(({ key }) => key === path.at(-1));
  return entry ? [(parent.isFlow ? removeFromFlow : removeFromBlock)(source, parent, entry)] : [];
}

/** Removes a member or an item. Comments on lines of their own before and after it stay. */
export function removeValue(text: string, path: Path): string {
  const source = sourceToEdit(text);
  if (!source.root || valueAt(source.document, path) === undefined) return text;
  const expected = withValue(source.document, path, undefined) ?? {};
  return verified(source, removing(source, source.root, path, expected), expected, path);
}
