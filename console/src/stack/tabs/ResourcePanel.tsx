import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import type { ResourceRow } from '../../../../src/features/console/stack-view.ts';
import { anyOf, useQuery } from '../../api/hooks.ts';
import { stackAddress } from '../../shell/addresses.ts';
import { StatusBadge } from '../../ui/Badge.tsx';
import { Code } from '../../ui/Code.tsx';
import { Icon } from '../../ui/Icon.tsx';
import { ErrorNotice } from '../../ui/Notice.tsx';

export interface Placed {
  readonly resource: ResourceRow;
  readonly stackId: string;
}

function Fact({ name, children }: { readonly name: string; readonly children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function ResourcePanel({
  resource,
  stackId,
  onClose,
}: Placed & { readonly onClose: () => void }): ReactElement {
  const { logicalId, type, status, reason, physicalId, dependsOn, childId, drift } = resource;
  const { data, error } = useQuery(
    `${stackId} ${logicalId}`,
    (client) => client.query('properties', { stack: stackId, logicalId }),
    anyOf(stackId),
  );
  return (
    <aside className="card padded column resource-panel" aria-label={`Details of ${logicalId}`}>
      <div className="copyable">
        <h2>{logicalId}</h2>
        <button className="button quiet small push" aria-label="Close the details" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      <dl className="facts">
        <Fact name="Type">{type}</Fact>
        <Fact name="Status">{status && <StatusBadge status={status} />}</Fact>
        <Fact name="Reason">{reason}</Fact>
        <Fact name="Drift">{drift && <StatusBadge status={drift} />}</Fact>
        <Fact name="Physical ID">{physicalId && <code>{physicalId}</code>}</Fact>
        <Fact name="Depends on">{dependsOn.join(', ')}</Fact>
      </dl>
      {childId && <Link href={stackAddress(childId)}>Go to the nested stack</Link>}
      <ErrorNotice error={error} />
      {data?.properties && <Code label="Properties" text={JSON.stringify(data.properties, undefined, 2)} />}
    </aside>
  );
}
