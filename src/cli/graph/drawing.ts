import type { StackState } from '../../plan/offline/state.ts';
import { diagramOf, type Diagram, type DiagramEdge, type DiagramNode } from '../../template/diagram.ts';
import { setOwn, type Json } from '../../template/json.ts';

export interface Box {
  /** The logical ids from the root stack down. */
  readonly path: readonly string[];
  readonly label: readonly string[];
  readonly isConditional: boolean;
  /** For a nested stack whose template could be read. */
  readonly inside?: Drawing;
}

/** All the references that `to` makes to `from`. As in the console, it points the way that a deployment goes. */
export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly label: readonly string[];
  /** Whether it passes no value: it is a `DependsOn` alone. */
  readonly isOrderOnly: boolean;
}

/** A stack's diagram in words, whatever the format. */
export interface Drawing {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

function diagramAfterTransforms({ scope, document }: StackState): Diagram {
  // What a macro is given need not be a valid template, and then only its text is known.
  if (scope.template.resources.size === 0) return diagramOf(document);
  const resources: Record<string, Json> = {};
  for (const [id, { type, condition, properties, attributes, dependsOn }] of scope.template.resources) {
    const body = { Type: type, Condition: condition ?? null, Properties: properties, DependsOn: dependsOn };
    setOwn(resources, id, { ...body, ...attributes });
  }
  return diagramOf({ Resources: resources });
}

function boxOf({ id, type, condition }: DiagramNode, stack: StackState, above: readonly string[]): Box {
  const path = [...above, id];
  const label = [id, type];
  if (condition !== undefined) {
    const truth = stack.scope.conditions.get(condition);
    label.push(typeof truth === 'boolean' ? `if ${condition} (${truth})` : `if ${condition}`);
  }
  const child = stack.resources.get(id)?.child;
  return { path, label, isConditional: condition !== undefined, inside: child && drawingOf(child, path) };
}

function captionOf({ kind, property, attribute }: DiagramEdge): string {
  if (kind === 'DependsOn') return kind;
  return `${property} (${attribute === undefined ? kind : `${kind} ${attribute}`})`;
}

export function drawingOf(stack: StackState, above: readonly string[] = []): Drawing {
  const { nodes, edges } = diagramAfterTransforms(stack);
  const boxes = new Map(nodes.map((node) => [node.id, boxOf(node, stack, above)]));
  const arrows = new Map<string, Arrow>();
  for (const edge of edges) {
    const [from, to] = [boxes.get(edge.to), boxes.get(edge.from)];
    if (!from || !to) continue;
    const pair = JSON.stringify([edge.from, edge.to]);
    const { label = [], isOrderOnly = true } = arrows.get(pair) ?? {};
    arrows.set(pair, {
      from,
      to,
      label: [...new Set([...label, captionOf(edge)])],
      isOrderOnly: isOrderOnly && edge.kind === 'DependsOn',
    });
  }
  return { boxes: [...boxes.values()], arrows: [...arrows.values()] };
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
