import { lazy, Suspense, type ReactElement } from 'react';
import { Boundary } from '../shell/Boundary.tsx';
import type { Tone } from '../ui/Badge.tsx';
import { Loading } from '../ui/Notice.tsx';
import './diagram.css';

export interface DiagramNode {
  readonly id: string;
  readonly label: string;
  readonly type: string;
  /** In words, beside the tone's icon. */
  readonly status?: string;
  readonly tone?: Tone;
  /** The node that it is drawn inside, which must come before it. */
  readonly parentId?: string;
  /** Set for a nested stack, which gets a button that calls `onToggle`. */
  readonly isOpen?: boolean;
}

/** `to` depends on `from`, which is drawn to its left. */
export interface DiagramEdge {
  readonly from: string;
  readonly to: string;
  readonly isDashed?: boolean;
}

export interface DiagramProps {
  /** Names the diagram for a screen reader. */
  readonly label: string;
  readonly nodes: readonly DiagramNode[];
  readonly edges: readonly DiagramEdge[];
  /** It is brought into view, and its edges stand out. */
  readonly selectedId?: string;
  readonly onSelect?: (id: string | undefined) => void;
  readonly onToggle?: (id: string) => void;
  /** If given, nodes have handles to drag an edge between. */
  readonly onConnect?: (edge: DiagramEdge) => void;
}

const Canvas = lazy(() => import('./Canvas.tsx'));

/** Resources and their dependencies. It fills its parent, which must have a height. */
export function Diagram(props: DiagramProps): ReactElement {
  return (
    <div className="diagram" role="group" aria-label={props.label}>
      <Boundary what="The diagram">
        <Suspense fallback={<Loading />}>
          <Canvas {...props} />
        </Suspense>
      </Boundary>
    </div>
  );
}
