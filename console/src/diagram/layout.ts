import dagre from '@dagrejs/dagre';
import { CARD, type Box, type Outline } from './geometry.ts';

type Link = Outline['edges'][number];

/** Boxes that have been placed relative to one corner. */
interface Block {
  readonly boxes: readonly Box[];
  readonly width: number;
  readonly height: number;
}

const GAP = { across: 64, down: 18, betweenBlocks: 24, afterLinked: 96 };
const GROUP_PADDING = 16;
/** Dagre takes seconds beyond these, and draws a column too tall to read. */
const MOST_FOR_DAGRE = { nodes: 60, edges: 150 };
const ASPECT_RATIO = 1.8;
/** A wider frame is shown so small that its words cannot be read. */
const WIDEST_LEGIBLE = 2600;
/** How much larger the words must come out, to make up for lines that cross more. */
const LEAST_GAIN = 1.3;

function blockOf(boxes: readonly Box[]): Block {
  return {
    boxes,
    width: Math.max(0, ...boxes.map(({ x, width }) => x + width)),
    height: Math.max(0, ...boxes.map(({ y, height }) => y + height)),
  };
}

function byDagre(boxes: readonly Box[], links: readonly Link[]): Block {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', ranksep: GAP.across, nodesep: GAP.down, edgesep: 6 });
  // Dagre keys plain objects by name, and a logical id may be `constructor`.
  const keyOf = (id: string): string => `:${id}`;
  for (const { id, width, height } of boxes) graph.setNode(keyOf(id), { width, height });
  for (const { from, to } of links) graph.setEdge(keyOf(from), keyOf(to), {});
  dagre.layout(graph);
  return blockOf(
    boxes.map((box) => {
      const { x = 0, y = 0 } = graph.node(keyOf(box.id)) as Partial<Box>;
      return { ...box, x: x - box.width / 2, y: y - box.height / 2 };
    }),
  );
}

/** How many links lead to each box at most. The walk is bounded, since a draft may have a cycle. */
function depthsOf(boxes: readonly Box[], links: readonly Link[]): Map<string, number> {
  const depths = new Map(boxes.map(({ id }) => [id, 0]));
  for (let [round, hasMoved] = [0, true]; hasMoved && round < boxes.length; round++) {
    hasMoved = false;
    for (const { from, to } of links) {
      const depth = (depths.get(from) ?? 0) + 1;
      if (depth <= (depths.get(to) ?? 0)) continue;
      depths.set(to, depth);
      hasMoved = true;
    }
  }
  return depths;
}

/** A column for each depth, which runs on into the next where it would grow too tall. */
function inColumns(boxes: readonly Box[], links: readonly Link[]): Block {
  const depths = depthsOf(boxes, links);
  const depthOf = ({ id }: Box): number => depths.get(id) ?? 0;
  const tallest = Math.sqrt(
    (boxes.length * (CARD.width + GAP.across) * (CARD.height + GAP.down)) / ASPECT_RATIO,
  );
  let [x, y, columnWidth, depth] = [0, 0, 0, 0];
  const placed = boxes
    .toSorted((left, right) => depthOf(left) - depthOf(right))
    .map((box) => {
      if (y > 0 && (depthOf(box) !== depth || y > tallest))
        [x, y, columnWidth] = [x + columnWidth + GAP.across, 0, 0];
      const here = { ...box, x, y };
      [y, columnWidth, depth] = [y + box.height + GAP.down, Math.max(columnWidth, box.width), depthOf(box)];
      return here;
    });
  return blockOf(placed);
}

/** The width of the smallest frame of a window's shape that holds a block. */
function frameOf({ width, height }: Block): number {
  return Math.max(width, height * ASPECT_RATIO);
}

/** Dagre untangles the lines, but puts all that depends on one resource in a single column. */
function linked(boxes: readonly Box[], links: readonly Link[]): Block {
  if (boxes.length > MOST_FOR_DAGRE.nodes || links.length > MOST_FOR_DAGRE.edges)
    return inColumns(boxes, links);
  const untangled = byDagre(boxes, links);
  if (frameOf(untangled) <= WIDEST_LEGIBLE) return untangled;
  const folded = inColumns(
    untangled.boxes.toSorted((one, other) => one.y - other.y),
    links,
  );
  return frameOf(folded) * LEAST_GAIN <= frameOf(untangled) ? folded : untangled;
}

/** The sets of boxes that links hold together. */
function islandsOf(boxes: readonly Box[], links: readonly Link[]): Box[][] {
  const islands = new Map(boxes.map((box) => [box.id, [box]]));
  for (const { from, to } of links) {
    const [one = [], other = []] = [islands.get(from), islands.get(to)];
    if (one === other) continue;
    const [larger, smaller] = one.length >= other.length ? [one, other] : [other, one];
    larger.push(...smaller);
    for (const { id } of smaller) islands.set(id, larger);
  }
  return [...new Set(islands.values())];
}

function onShelves(blocks: readonly Block[]): Block {
  const gap = GAP.betweenBlocks;
  const area = blocks.reduce((sum, { width, height }) => sum + (width + gap) * (height + gap), 0);
  const widest = Math.max(Math.sqrt(area * ASPECT_RATIO), ...blocks.map(({ width }) => width));
  let [left, top, shelfHeight] = [0, 0, 0];
  const boxes = blocks
    .toSorted((one, other) => other.height - one.height)
    .flatMap((block) => {
      if (left > 0 && left + block.width > widest) [left, top, shelfHeight] = [0, top + shelfHeight + gap, 0];
      const moved = block.boxes.map((box) => ({ ...box, x: box.x + left, y: box.y + top }));
      // Wider than a link, or a neighbour would seem to belong to the block.
      const margin = block.boxes.length > 1 ? GAP.afterLinked : gap;
      [left, shelfHeight] = [left + block.width + margin, Math.max(shelfHeight, block.height)];
      return moved;
    });
  return blockOf(boxes);
}

function arrange(boxes: readonly Box[], edges: readonly Link[]): Block {
  const within = (some: readonly Box[], links: readonly Link[]): Link[] => {
    const ids = new Set(some.map(({ id }) => id));
    return links.filter(({ from, to }) => from !== to && ids.has(from) && ids.has(to));
  };
  const siblingLinks = within(boxes, edges);
  const blocks = islandsOf(boxes, siblingLinks).map((island) =>
    island.length === 1 ? blockOf(island) : linked(island, within(island, siblingLinks)),
  );
  return onShelves(blocks);
}

/** Places every node, left to right. A node with children grows around them, and theirs are places within it. */
export function layOut({ nodes, edges }: Outline): Box[] {
  const inner: Box[] = [];
  const parents = new Set(nodes.map(({ parentId }) => parentId));
  const sized = (id: string): Box => {
    if (!parents.has(id)) return { id, x: 0, y: 0, ...CARD };
    const { boxes, width, height } = contentsOf(id);
    inner.push(
      ...boxes.map((box) => ({ ...box, x: box.x + GROUP_PADDING, y: box.y + CARD.height + GROUP_PADDING })),
    );
    return {
      id,
      x: 0,
      y: 0,
      width: width + 2 * GROUP_PADDING,
      height: height + CARD.height + 2 * GROUP_PADDING,
    };
  };
  const contentsOf = (parentId: string | undefined): Block =>
    arrange(
      nodes.filter((node) => node.parentId === parentId).map(({ id }) => sized(id)),
      edges,
    );
  return [...contentsOf(undefined).boxes, ...inner];
}
