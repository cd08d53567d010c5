import '@xyflow/react/dist/base.css';
import {
  Background,
  Controls,
  MarkerType,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
  type Edge,
} from '@xyflow/react';
import { useEffect, useMemo, useRef, type ReactElement } from 'react';
import { Loading } from '../ui/Notice.tsx';
import { Card, CardContext, type CardActions, type CardNode } from './Card.tsx';
import type { DiagramProps } from './Diagram.tsx';
import { CARD, type Box } from './geometry.ts';
import { useLayout } from './use-layout.ts';

const NODE_TYPES = { card: Card };
const FIT = { padding: '28px', maxZoom: 1 } as const;
const SMALLEST_LEGIBLE_ZOOM = 0.6;
const ARROW = { type: MarkerType.ArrowClosed, color: 'var(--line-strong)', width: 16, height: 16 };

/** A node that has not changed stays the same object, so that an update draws only those that have. */
function useCards({ nodes, selectedId }: DiagramProps, boxes: ReadonlyMap<string, Box>): CardNode[] {
  const drawn = useRef(new Map<string, CardNode>());
  return useMemo(() => {
    const cards = new Map<string, CardNode>();
    for (const node of nodes) {
      const box = boxes.get(node.id);
      if (!box) continue;
      const { id, x, y, width, height } = box;
      const data = { ...node, isSelected: id === selectedId };
      const card = {
        id,
        type: 'card',
        parentId: node.parentId,
        position: { x, y },
        width,
        height,
        measured: { width, height },
        data,
      };
      cards.set(JSON.stringify(card), drawn.current.get(JSON.stringify(card)) ?? card);
    }
    drawn.current = cards;
    return [...cards.values()];
  }, [nodes, boxes, selectedId]);
}

function useLines({ edges, selectedId }: DiagramProps, boxes: ReadonlyMap<string, Box>): Edge[] {
  const shape = JSON.stringify(edges);
  return useMemo(() => {
    const lines = new Map<string, Edge>();
    for (const { from, to, isDashed } of edges) {
      if (!boxes.has(from) || !boxes.has(to)) continue;
      const id = `${from} ${to}`;
      const className = [isDashed && 'dashed', (from === selectedId || to === selectedId) && 'marked']
        .filter(Boolean)
        .join(' ');
      lines.set(id, {
        id,
        source: from,
        target: to,
        className,
        markerEnd: ARROW,
        ariaLabel: `${to} depends on ${from}`,
        interactionWidth: 0,
      });
    }
    return [...lines.values()];
  }, [shape, boxes, selectedId]);
}

/** Moves the view to a node, unless it can be read where it is. */
function useReveal(): (id: string) => void {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  return (id) => {
    const corner = flow.getInternalNode(id)?.internals.positionAbsolute;
    if (!corner) return;
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [corner.x * zoom + x, corner.y * zoom + y];
    const isInView =
      left >= 0 && top >= 0 && left + CARD.width * zoom <= width && top + CARD.height * zoom <= height;
    if (isInView && zoom >= SMALLEST_LEGIBLE_ZOOM / 2) return;
    void flow.setCenter(corner.x + CARD.width / 2, corner.y + CARD.height / 2, {
      zoom: Math.max(zoom, SMALLEST_LEGIBLE_ZOOM),
    });
  };
}

function Flow({
  boxes,
  ...props
}: DiagramProps & { readonly boxes: ReadonlyMap<string, Box> }): ReactElement {
  const { selectedId, onSelect, onConnect } = props;
  const [flow, reveal] = [useReactFlow(), useReveal()];
  const latest = useRef({ ...props, reveal });
  useEffect(() => {
    latest.current = { ...props, reveal };
  });
  const actions = useMemo(
    (): CardActions => ({
      select: (id) => latest.current.onSelect?.(id),
      toggle: (id) => latest.current.onToggle?.(id),
      reveal: (id) => latest.current.reveal(id),
    }),
    [],
  );
  const width = useViewportStore((state) => state.width);
  // Once the reader has moved the view, it is theirs.
  const isMoved = useRef(false);
  useEffect(() => {
    if (!isMoved.current) void flow.fitView(FIT).then(() => actions.reveal(latest.current.selectedId ?? ''));
  }, [flow, actions, boxes, width]);
  useEffect(() => {
    if (selectedId !== undefined) actions.reveal(selectedId);
  }, [actions, selectedId]);
  return (
    <CardContext value={actions}>
      <ReactFlow
        nodes={useCards(props, boxes)}
        edges={useLines(props, boxes)}
        nodeTypes={NODE_TYPES}
        fitView
        fitViewOptions={FIT}
        attributionPosition="bottom-left"
        minZoom={0.05}
        maxZoom={1.5}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        nodesConnectable={onConnect !== undefined}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        onConnect={({ source, target }) => onConnect?.({ from: source, to: target })}
        onMoveStart={(event) => (isMoved.current ||= event !== null)}
        onPaneClick={() => onSelect?.(undefined)}
      >
        <Background gap={20} color="var(--line)" size={1.5} />
        <Controls
          position="bottom-right"
          showInteractive={false}
          fitViewOptions={FIT}
          orientation="horizontal"
        />
      </ReactFlow>
    </CardContext>
  );
}

export default function Canvas(props: DiagramProps): ReactElement {
  const boxes = useLayout(props);
  if (!boxes) return <Loading />;
  return (
    <ReactFlowProvider>
      <Flow {...props} boxes={boxes} />
    </ReactFlowProvider>
  );
}
