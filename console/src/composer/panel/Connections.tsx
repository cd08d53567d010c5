import type { ReactElement } from 'react';
import type { DiagramEdge } from '../../../../src/template/diagram.ts';
import { Icon } from '../../ui/Icon.tsx';
import type { Ends } from '../ConnectDialog.tsx';
import { disconnect } from '../edits/connections.ts';
import type { Tree } from './PropertyTree.tsx';

interface ConnectionsProps {
  readonly tree: Tree;
  readonly onConnect: (ends: Ends) => void;
}

function Connection({ tree, edge }: { readonly tree: Tree; readonly edge: DiagramEdge }): ReactElement {
  const { from, to, property, path } = edge;
  return (
    <li className="row">
      <span>
        {from === tree.logicalId ? 'Depends on' : 'Used by'}{' '}
        <strong>{from === tree.logicalId ? to : from}</strong>
      </span>
      <button
        type="button"
        className="button quiet small mono"
        title="Show it in the text"
        onClick={() => tree.bench.show(path)}
      >
        {property}
      </button>
      <button
        type="button"
        className="button quiet small push"
        aria-label={`Disconnect ${from} from ${to} in ${property}`}
        onClick={({ currentTarget }) => {
          currentTarget.closest<HTMLElement>('[role=tabpanel]')?.focus();
          tree.edit((text) => disconnect(text, edge));
        }}
      >
        Disconnect
      </button>
    </li>
  );
}

export function Connections({ tree, onConnect }: ConnectionsProps): ReactElement {
  const { logicalId, bench } = tree;
  const { nodes, edges } = bench.reading.diagram;
  const other = nodes.find(({ id }) => id !== logicalId);
  const own = [
    ...edges.filter(({ from }) => from === logicalId),
    ...edges.filter(({ from, to }) => to === logicalId && from !== to),
  ];
  return (
    <section className="column tight">
      <div className="row">
        <h3>Connections</h3>
        <button
          type="button"
          className="button small push"
          disabled={!other}
          onClick={() => other && onConnect({ from: logicalId, to: other.id })}
        >
          <Icon name="plus" /> Connect
        </button>
      </div>
      {own.length === 0 ? (
        <p className="muted">None. Use Connect, or drag between the dots on two cards.</p>
      ) : (
        <ul className="connections">
          {own.map((edge, at) => (
            <Connection key={at} tree={tree} edge={edge} />
          ))}
        </ul>
      )}
    </section>
  );
}
