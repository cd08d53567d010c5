import { plain } from '../output/plain.ts';
import { indented, type Arrow, type Box, type Drawing } from './drawing.ts';

const HARMLESS_TEXT = /^(?:[A-Za-z0-9 .()]|::)*$/;
/** Mermaid obeys this anywhere in a line, even between quotes. */
const DIRECTIVE = /direction\s/;
const NOT_ALPHANUMERIC = /[^A-Za-z0-9]/gu;

/** The prefix keeps a logical id such as `end` or `class` from being read as a keyword. */
function idOf({ path }: Box): string {
  const names = path.map((name) => name.replace(NOT_ALPHANUMERIC, (mark) => `__${mark.codePointAt(0)}__`));
  return ['r', ...names].join('_');
}

/** It is all or nothing, since Mermaid damages an entity that follows the word `style` and a colon. */
function quoted(label: readonly string[], separator = '<br/>'): string {
  const isHarmless = label.every((line) => HARMLESS_TEXT.test(line) && !DIRECTIVE.test(line));
  const escaped = (line: string): string =>
    plain(line).replace(NOT_ALPHANUMERIC, (mark) => `#${mark.codePointAt(0)};`);
  return `"${(isHarmless ? label : label.map(escaped)).join(separator)}"`;
}

function boxLines(box: Box): string[] {
  const id = idOf(box);
  // A subgraph's title has room for one line.
  const shape = box.inside
    ? [`subgraph ${id}[${quoted(box.label, ' · ')}]`, ...indented(linesOf(box.inside)), 'end']
    : [`${id}[${quoted(box.label)}]`];
  return box.isConditional ? [...shape, `style ${id} stroke-dasharray: 5 5`] : shape;
}

function arrowLine({ from, to, label, isOrderOnly }: Arrow): string {
  return `${idOf(from)} ${isOrderOnly ? '-.->' : '-->'}|${quoted(label)}| ${idOf(to)}`;
}

function linesOf({ boxes, arrows }: Drawing): string[] {
  return [...boxes.flatMap(boxLines), ...arrows.map(arrowLine)];
}

export function renderMermaid(drawing: Drawing): string {
  return ['flowchart LR', ...indented(linesOf(drawing)), ''].join('\n');
}
