import { useState, type ReactElement } from 'react';
import { shapeOf } from '../../../../src/catalog/schema/shape.ts';
import type { DiagramNode } from '../../../../src/template/diagram.ts';
import { isJsonObject } from '../../../../src/template/json.ts';
import { ErrorNotice, Notice } from '../../ui/Notice.tsx';
import type { Ends } from '../ConnectDialog.tsx';
import { valueAt } from '../edits/documents.ts';
import { renameResource } from '../edits/rename.ts';
import { propertiesOf, removeResource } from '../edits/resources.ts';
import { removeValue, setValue } from '../edits/values.ts';
import { useType } from '../types/use-type.ts';
import type { Workbench } from '../use-workbench.ts';
import { Connections } from './Connections.tsx';
import { PropertyTree, type Tree } from './PropertyTree.tsx';
import { TextEntry } from './TextEntry.tsx';
import { shownValue, typedValue } from './typed-values.ts';

interface ResourcePanelProps {
  readonly bench: Workbench;
  readonly onConnect: (ends: Ends) => void;
}

const POLICIES = ['Delete', 'Retain', 'Snapshot'];

function Settings({ tree: { bench, logicalId } }: { readonly tree: Tree }): ReactElement {
  const { document } = bench.reading.source;
  const settings = {
    DeletionPolicy: [...POLICIES, 'RetainExceptOnCreate'],
    UpdateReplacePolicy: POLICIES,
    Condition: Object.keys(isJsonObject(document.Conditions) ? document.Conditions : {}),
  };
  return (
    <ul className="properties">
      {Object.entries(settings).map(([name, choices]) => {
        const path = ['Resources', logicalId, name];
        const commit = (typed: string): string | undefined =>
          bench.apply((text) =>
            typed === '' ? removeValue(text, path) : setValue(text, path, typedValue(typed, undefined, '')),
          );
        return (
          <li key={name} className="property">
            <div className="property-name">{name}</div>
            <TextEntry
              label={name}
              value={shownValue(valueAt(document, path))}
              choices={choices}
              placeholder="Not set"
              onCommit={commit}
            />
          </li>
        );
      })}
    </ul>
  );
}

function Resource({
  bench,
  onConnect,
  node: { id, type },
}: ResourcePanelProps & { readonly node: DiagramNode }): ReactElement {
  const { data, error: typeError } = useType(type);
  const [refusal, setRefusal] = useState<{ text: string; message?: string }>();
  const description = data?.description;
  const edit: Tree['edit'] = (change) => setRefusal({ text: bench.text, message: bench.apply(change) });
  const tree = { bench, logicalId: id, type: description, edit };
  return (
    <fieldset className="column" aria-label={`Resource ${id}`} disabled={bench.syntaxProblem !== undefined}>
      <div className="row composer-entry">
        <TextEntry
          label="Logical id"
          value={id}
          onCommit={(name) => bench.apply((text) => renameResource(text, id, name), name)}
        />
        <code className="muted">{type}</code>
        <button
          type="button"
          className="button small"
          aria-label={`Remove ${id}`}
          onClick={({ currentTarget }) => {
            currentTarget.closest<HTMLElement>('[role=tabpanel]')?.focus();
            edit((text) => removeResource(text, id));
          }}
        >
          Remove
        </button>
      </div>
      {bench.syntaxProblem && <Notice tone="warn">Mend the text before you edit here.</Notice>}
      <div className="composer-alert">
        <ErrorNotice error={(refusal?.text === bench.text ? refusal.message : undefined) ?? typeError} />
      </div>
      <section className="column tight">
        <h3>Properties</h3>
        {data && !description && (
          <p className="muted">The catalogue does not know this type, so nothing here is marked.</p>
        )}
        <PropertyTree
          key={id}
          tree={tree}
          path={[]}
          shape={description && shapeOf(description.schema)}
          value={propertiesOf(bench.reading.source.document, id)}
        />
      </section>
      <Connections tree={tree} onConnect={onConnect} />
      <section className="column tight">
        <h3>Policies and condition</h3>
        <Settings key={id} tree={tree} />
      </section>
    </fieldset>
  );
}

export function ResourcePanel(props: ResourcePanelProps): ReactElement {
  const { reading, selectedId } = props.bench;
  const at = reading.diagram.nodes.findIndex(({ id }) => id === selectedId);
  const node = reading.diagram.nodes[at];
  // Keyed by its place, so that a rename keeps the focus.
  return node ? (
    <Resource key={at} {...props} node={node} />
  ) : (
    <p className="muted">Choose a resource in the diagram, or put the cursor in one.</p>
  );
}
