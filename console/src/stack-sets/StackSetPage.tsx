import type { ReactElement } from 'react';
import { useLocation, useParams } from 'wouter';
import { useAction, useQuery, useServer } from '../api/hooks.ts';
import { StatusBadge } from '../ui/Badge.tsx';
import { Code, readable } from '../ui/Code.tsx';
import { Heading, Tabs } from '../ui/Heading.tsx';
import { Awaiting, Empty, ErrorNotice } from '../ui/Notice.tsx';
import { InstancesTab } from './InstancesTab.tsx';
import { OperationsTab } from './OperationsTab.tsx';
import { concernsSets, setAddress, type SetProps } from './sets.ts';

function TemplateTab({ set: { TemplateBody = '', Parameters = [] } }: SetProps): ReactElement {
  const values = Parameters.map(({ ParameterKey, ParameterValue }) => `${ParameterKey}=${ParameterValue}`);
  return (
    <>
      {values.length > 0 && <Code label="Parameters" text={values.join('\n')} />}
      <Code label="Template" text={readable(TemplateBody)} isNumbered />
    </>
  );
}

const TABS = [
  { name: '', label: 'Instances', View: InstancesTab },
  { name: 'operations', label: 'Operations', View: OperationsTab },
  { name: 'template', label: 'Template', View: TemplateTab },
];

export default function StackSetPage(): ReactElement {
  const { set: StackSetName = '', tab = '' } = useParams<{ set?: string; tab?: string }>();
  const [, navigate] = useLocation();
  const { canWrite } = useServer().session;
  const { run, error, isBusy } = useAction();
  const loaded = useQuery(
    StackSetName,
    (client) => client.cloudFormation('DescribeStackSet', { StackSetName }),
    concernsSets,
  );
  const set = loaded.data?.StackSet;
  const View = TABS.find(({ name }) => name === tab)?.View;
  const tabs = TABS.map(({ name, label }) => ({
    label,
    address: setAddress(StackSetName, name),
    isCurrent: name === tab,
  }));
  const checkDrift = (): void =>
    run(async (client) => {
      const { OperationId } = await client.cloudFormation('DetectStackSetDrift', {
        StackSetName,
        OperationId: `console-${Date.now()}`,
      });
      navigate(setAddress(StackSetName, `operations/${OperationId}`));
    });
  const hasDrifted = set?.StackSetDriftDetectionDetails?.DriftStatus === 'DRIFTED';
  return (
    <div className="page">
      <Heading
        title={StackSetName}
        trail={[{ label: 'Stack sets', address: '/stack-sets' }]}
        summary={set?.Description}
        badges={hasDrifted && <StatusBadge status="DRIFTED" />}
      >
        {set && canWrite && (
          <button className="button" onClick={checkDrift} aria-busy={isBusy}>
            Check for drift
          </button>
        )}
      </Heading>
      {set ? (
        <>
          <ErrorNotice error={error ?? loaded.error} />
          <Tabs label="Views of the stack set" tabs={tabs} />
          {View ? <View set={set} /> : <Empty title="A stack set has no such view" />}
        </>
      ) : (
        <Awaiting loaded={loaded} />
      )}
    </div>
  );
}
