import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import { createContext, memo, use, type ReactElement } from 'react';
import { Icon } from '../ui/Icon.tsx';
import type { DiagramNode } from './Diagram.tsx';

export type CardNode = Node<Pick<DiagramNode, keyof DiagramNode> & { isSelected: boolean }>;

export interface CardActions {
  readonly select: (id: string) => void;
  readonly toggle: (id: string) => void;
  readonly reveal: (id: string) => void;
}

export const CardContext = createContext<CardActions | undefined>(undefined);

export const Card = memo(function Card({ data, isConnectable }: NodeProps<CardNode>): ReactElement {
  const { id, label, type, status, tone = 'neutral', isOpen, isSelected } = data;
  const actions = use(CardContext);
  return (
    <div className={`node tone-${tone}`} data-open={isOpen} data-selected={isSelected}>
      <Handle type="target" position={Position.Left} isConnectable={isConnectable} />
      <button
        type="button"
        className="node-face"
        title={`${label}\n${type}`}
        aria-pressed={isSelected}
        onClick={() => actions?.select(id)}
        onFocus={({ target }) => target.matches(':focus-visible') && actions?.reveal(id)}
      >
        <strong>{label}</strong> <span className="node-type">{type.replace(/^AWS::/, '')}</span>{' '}
        {status !== undefined && (
          <span className="node-status">
            <Icon name={tone} />
            <span>{status}</span>
          </span>
        )}
      </button>
      {isOpen !== undefined && (
        <button
          type="button"
          className="node-toggle button quiet small"
          aria-expanded={isOpen}
          aria-label={`Resources of ${label}`}
          onClick={() => actions?.toggle(id)}
        >
          <Icon name={isOpen ? 'minus' : 'plus'} />
        </button>
      )}
      <Handle type="source" position={Position.Right} isConnectable={isConnectable} />
    </div>
  );
});
