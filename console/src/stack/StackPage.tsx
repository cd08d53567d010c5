import type { ReactElement, ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import type { StackView } from '../../../src/features/console/stack-view.ts';
import { HooksTab } from '../hook-results/HookResults.tsx';
import { HeldNotice } from '../review/HeldNotice.tsx';
import { nameIn, reviewAddress, stackAddress } from '../shell/addresses.ts';
import { Protections } from '../stacks/Marks.tsx';
import { StatusBadge } from '../ui/Badge.tsx';
import { Heading, Tabs } from '../ui/Heading.tsx';
import { Awaiting, Empty, ErrorNotice } from '../ui/Notice.tsx';
import { Actions } from './actions/Actions.tsx';
import { RootCause } from './RootCause.tsx';
import './stack.css';
import { ChangeSetsTab } from './tabs/ChangeSetsTab.tsx';
import { DiagramTab } from './tabs/DiagramTab.tsx';
import { DriftTab } from './tabs/DriftTab.tsx';
import { OutputsTab, ParametersTab, ResourcesTab } from './tabs/lists.tsx';
import { PolicyTab } from './tabs/PolicyTab.tsx';
import { TemplateTab } from './tabs/TemplateTab.tsx';
import { TimelineTab } from './tabs/TimelineTab.tsx';
import { addressOf, STACKS_CRUMB, useStack, type StackProps } from './use-stack.ts';

interface Tab {
  readonly name: string;
  readonly label: string;
  readonly View: (props: StackProps) => ReactNode;
  readonly countIn?: (stack: StackView) => number;
}

const TABS: readonly Tab[] = [
  { name: '', label: 'Diagram', View: DiagramTab },
  { name: 'timeline', label: 'Timeline', View: TimelineTab },
  { name: 'resources', label: 'Resources', View: ResourcesTab, countIn: (stack) => stack.resources.length },
  { name: 'outputs', label: 'Outputs', View: OutputsTab, countIn: (stack) => stack.outputs.length },
  {
    name: 'parameters',
    label: 'Parameters',
    View: ParametersTab,
    countIn: (stack) => stack.parameters.length,
  },
  {
    name: 'change-sets',
    label: 'Change sets',
    View: ChangeSetsTab,
    countIn: (stack) => stack.changeSetCount,
  },
  { name: 'drift', label: 'Drift', View: DriftTab },
  { name: 'hooks', label: 'Hooks', View: HooksTab },
  { name: 'policy', label: 'Policy', View: PolicyTab },
  { name: 'template', label: 'Template', View: TemplateTab },
];

export default function StackPage(): ReactElement {
  const { tab: current = '', detail } = useParams<{ tab?: string; detail?: string }>();
  const loaded = useStack();
  const stack = loaded.data;
  if (!stack) {
    return (
      <div className="page">
        {loaded.error !== undefined && <Heading title="This stack cannot be shown" trail={[STACKS_CRUMB]} />}
        <Awaiting loaded={loaded} />
      </div>
    );
  }
  const ancestors = [...new Set([stack.rootId, stack.parentId])].filter((id) => id !== undefined);
  const trail = [STACKS_CRUMB, ...ancestors.map((id) => ({ label: nameIn(id), address: stackAddress(id) }))];
  const View = TABS.find(({ name }) => name === current)?.View;
  const badges = (
    <>
      <span role="status" aria-label="Stack status">
        <StatusBadge status={stack.status} />
      </span>
      {stack.drift === 'DRIFTED' && <StatusBadge status="DRIFTED" />}
      <Protections stack={stack} />
    </>
  );
  const tabs = TABS.map(({ name, label, countIn }) => ({
    label,
    address: addressOf(stack, name),
    count: countIn?.(stack),
    isCurrent: name === current,
  }));
  return (
    <div className="page">
      <Heading title={stack.name} trail={trail} badges={badges} summary={stack.description}>
        <Actions stack={stack} />
      </Heading>
      <ErrorNotice error={loaded.error} />
      {detail === undefined && <RootCause failures={stack.failures} status={stack.status} />}
      {stack.waiting?.held && (
        <HeldNotice held={stack.waiting.held}>
          <Link href={reviewAddress(stack.waiting.changeSetId)}>Review the commit</Link>
        </HeldNotice>
      )}
      <Tabs label="Views of the stack" tabs={tabs} />
      {View ? <View key={stack.id} stack={stack} /> : <Empty title="A stack has no such view" />}
    </div>
  );
}
