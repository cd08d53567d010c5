import { useMemo, useRef, useState, type ReactElement } from 'react';
import { Link } from 'wouter';
import type { ResourceRow, StackView } from '../../../../src/features/console/stack-view.ts';
import { anyOf, useQuery } from '../../api/hooks.ts';
import { Diagram, type DiagramEdge, type DiagramNode } from '../../diagram/Diagram.tsx';
import { inWords, toneOf } from '../../ui/Badge.tsx';
import { useSetting } from '../../ui/Filter.tsx';
import { Empty, ErrorNotice } from '../../ui/Notice.tsx';
import { addressOf, type StackProps } from '../use-stack.ts';
import { ResourcePanel, type Placed } from './ResourcePanel.tsx';

interface Drawing {
  readonly nodes: DiagramNode[];
  readonly edges: DiagramEdge[];
  readonly resources: Map<string, Placed>;
}

function lookOf({ status, drift }: ResourceRow, stack: StackView): Pick<DiagramNode, 'status' | 'tone'> {
  if (status === undefined) return { status: toneOf(stack.status) === 'busy' ? 'Waiting' : 'Not created' };
  const hasDrifted = toneOf(status) === 'ok' && (drift === 'MODIFIED' || drift === 'DELETED');
  if (hasDrifted) return { status: `Drifted: ${drift.toLowerCase()}`, tone: 'warn' };
  return { status: inWords(status), tone: toneOf(status) };
}

/** A resource of a nested stack has the id `Child/Db`. */
function draw(root: StackView, opened: ReadonlyMap<string, StackView>): Drawing {
  const drawing: Drawing = { nodes: [], edges: [], resources: new Map() };
  const add = (stack: StackView, parentId?: string): void => {
    const idOf = (logicalId: string): string => (parentId ? `${parentId}/${logicalId}` : logicalId);
    for (const resource of stack.resources) {
      const { logicalId, type, childId, dependsOn } = resource;
      const [id, child] = [idOf(logicalId), opened.get(childId ?? '')];
      const isOpen = childId === undefined ? undefined : child !== undefined;
      drawing.nodes.push({ id, label: logicalId, type, parentId, isOpen, ...lookOf(resource, stack) });
      drawing.edges.push(...dependsOn.map((name) => ({ from: idOf(name), to: id })));
      drawing.resources.set(id, { resource, stackId: stack.id });
      if (child) add(child, id);
    }
  };
  add(root);
  return drawing;
}

/** The nested stacks that are open. Those that have been read stay while another is. */
function useOpened(ids: readonly string[]): [ReadonlyMap<string, StackView>, string | undefined] {
  const { data, error } = useQuery(
    ids.join(),
    (client) => Promise.all(ids.map((stack) => client.query('stack', { stack }))),
    anyOf(...ids),
  );
  const [last, setLast] = useState(data);
  if (data && data !== last) setLast(data);
  return [useMemo(() => new Map(last?.map((stack) => [stack.id, stack])), [last]), error];
}

export function DiagramTab({ stack }: StackProps): ReactElement {
  const [selectedId, select] = useSetting('resource');
  const [openIds, setOpenIds] = useState<readonly string[]>([]);
  const frame = useRef<HTMLDivElement>(null);
  const [opened, error] = useOpened(openIds);
  const { nodes, edges, resources } = useMemo(() => draw(stack, opened), [stack, opened]);
  if (nodes.length === 0) {
    return (
      <Empty title="This stack has no resources">
        {stack.status === 'REVIEW_IN_PROGRESS' && (
          <p>
            It is waiting for one of its <Link href={addressOf(stack, 'change-sets')}>change sets</Link> to be
            executed.
          </p>
        )}
      </Empty>
    );
  }
  const toggle = (id: string): void => {
    const childId = resources.get(id)?.resource.childId ?? '';
    setOpenIds(
      openIds.includes(childId) ? openIds.filter((each) => each !== childId) : [...openIds, childId],
    );
  };
  const closeDetails = (): void => {
    // The focus is on a button that is about to go, and would start again from the top of the page.
    frame.current?.querySelector<HTMLElement>('[aria-pressed=true]')?.focus({ preventScroll: true });
    select(undefined);
  };
  const selected = resources.get(selectedId);
  return (
    <>
      <ErrorNotice error={error} />
      <div ref={frame} className="stack-diagram">
        <Diagram
          label={`Resources of ${stack.name}`}
          nodes={nodes}
          edges={edges}
          selectedId={selected && selectedId}
          onSelect={select}
          onToggle={toggle}
        />
        {selected && <ResourcePanel {...selected} onClose={closeDetails} />}
      </div>
    </>
  );
}
