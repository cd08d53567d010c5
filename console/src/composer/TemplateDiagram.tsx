import { useMemo, type ReactElement } from 'react';
import type { PlanChange } from '../../../src/plan/offline/plan.ts';
import type { Diagram as Model } from '../../../src/template/diagram.ts';
import { isJsonObject, type JsonObject } from '../../../src/template/json.ts';
import { Diagram, type DiagramEdge, type DiagramNode } from '../diagram/Diagram.tsx';
import { VERDICTS } from '../review/verdicts.ts';
import { Badge } from '../ui/Badge.tsx';
import { Empty } from '../ui/Notice.tsx';
import type { Ends } from './ConnectDialog.tsx';
import { isLoop } from './edits/documents.ts';
import type { Review } from './use-review.ts';
import type { Workbench } from './use-workbench.ts';

interface TemplateDiagramProps {
  readonly bench: Workbench;
  readonly review: Review;
  readonly onSelect: () => void;
  readonly onConnect: (ends: Ends) => void;
}

type Mark = Pick<DiagramNode, 'status' | 'tone'>;

const DONE = { add: 'added', modify: 'modified', replace: 'replaced', remove: 'removed' };

function markOf({ action, certain, risk, data, logicalId }: PlanChange): Mark {
  const tone = VERDICTS[risk].tone;
  if (logicalId.includes('/')) return { tone, status: 'Changes inside' };
  return {
    tone,
    status: `${certain ? 'Will' : 'May'} be ${DONE[action]}${data === 'lost' ? ', data lost' : ''}`,
  };
}

/** The worst that the plan says of each resource, or of what is nested in it. */
function marksOf({ plan }: Review): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const add = (logicalId: string, mark: Mark): void => {
    const [top = ''] = logicalId.split('/');
    if (!marks.has(top)) marks.set(top, mark);
  };
  for (const { logicalId, certain } of plan?.failures ?? [])
    if (certain) add(logicalId, { tone: 'danger', status: 'Will fail' });
  for (const change of plan?.changes ?? [])
    if (change.risk === 'destructive') add(change.logicalId, markOf(change));
  for (const { logicalId = '', risk } of plan?.unknowns ?? [])
    if (risk === 'destructive') add(logicalId, { tone: 'danger', status: 'Data may be lost' });
  for (const { logicalId } of plan?.failures ?? []) add(logicalId, { tone: 'warn', status: 'May fail' });
  for (const { logicalId = '' } of plan?.unknowns ?? []) add(logicalId, { tone: 'warn', status: 'Unknown' });
  for (const change of plan?.changes ?? []) add(change.logicalId, markOf(change));
  return marks;
}

function linesOf({ edges }: Model): DiagramEdge[] {
  const lines = new Map<string, DiagramEdge>();
  for (const { from, to, kind } of edges) {
    const pair = `${from} ${to}`;
    lines.set(pair, {
      from: to,
      to: from,
      isDashed: kind === 'DependsOn' && (lines.get(pair)?.isDashed ?? true),
    });
  }
  return [...lines.values()];
}

function NothingDrawn({ document: { Resources } }: { readonly document: JsonObject }): ReactElement {
  const hasLoop = isJsonObject(Resources) && Object.keys(Resources).some(isLoop);
  return hasLoop ? (
    <Empty title="Loops are not drawn">
      <p>The plan lists the resources that they make.</p>
    </Empty>
  ) : (
    <Empty title="No resources yet">
      <p>Add a resource, type in the editor, or open a file.</p>
    </Empty>
  );
}

export function TemplateDiagram({ bench, review, onSelect, onConnect }: TemplateDiagramProps): ReactElement {
  const { diagram } = bench.reading;
  const edges = useMemo(() => linesOf(diagram), [diagram]);
  const nodes = useMemo(() => {
    const marks = marksOf(review);
    return diagram.nodes.map(({ id, type, condition }) => ({
      id,
      label: id,
      type,
      status: condition && `If ${condition}`,
      ...marks.get(id),
    }));
  }, [diagram, review]);
  const select = (id: string | undefined): void => {
    if (id === undefined) return;
    bench.select(id);
    onSelect();
  };
  return (
    <div className="composer-diagram">
      {nodes.length === 0 ? (
        <NothingDrawn document={bench.reading.source.document} />
      ) : (
        <Diagram
          label="Diagram"
          nodes={nodes}
          edges={edges}
          selectedId={bench.selectedId}
          onSelect={select}
          onConnect={({ from, to }) => onConnect({ from: to, to: from })}
        />
      )}
      {bench.syntaxProblem && nodes.length > 0 && <Badge tone="warn">Behind the text</Badge>}
    </div>
  );
}
