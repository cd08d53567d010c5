import { plain } from '../output/plain.ts';
import { indented, type Arrow, type Box, type Drawing } from './drawing.ts';

const HEADER = [
  'rankdir=LR;',
  'node [shape=box, fontname="Helvetica"];',
  'edge [fontname="Helvetica", fontsize=10];',
];

/** Graphviz reads HTML entities in any label. */
function quoted(...lines: readonly string[]): string {
  const escaped = lines.map((line) => plain(line).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;'));
  return `"${escaped.join('\\n')}"`;
}

function nameOf({ path }: Box): string {
  return path.join('/');
}

function boxLines(box: Box): string[] {
  const node = `${quoted(nameOf(box))} [label=${quoted(...box.label)}${box.isConditional ? ', style=dashed' : ''}];`;
  if (!box.inside) return [node];
  // An edge cannot end at a cluster, so the stack's own resource is drawn inside it.
  const contents = ['style=rounded;', node, ...linesOf(box.inside)];
  return [`subgraph ${quoted(`cluster_${nameOf(box)}`)} {`, ...indented(contents), '}'];
}

function arrowLine({ from, to, label, isOrderOnly }: Arrow): string {
  const attributes = `label=${quoted(...label)}${isOrderOnly ? ', style=dashed' : ''}`;
  return `${quoted(nameOf(from))} -> ${quoted(nameOf(to))} [${attributes}];`;
}

function linesOf({ boxes, arrows }: Drawing): string[] {
  return [...boxes.flatMap(boxLines), ...arrows.map(arrowLine)];
}

export function renderDot(drawing: Drawing): string {
  return ['digraph template {', ...indented([...HEADER, ...linesOf(drawing)]), '}', ''].join('\n');
}
