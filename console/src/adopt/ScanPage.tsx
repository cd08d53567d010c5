import type { ReactElement } from 'react';
import { useParams } from 'wouter';
import { useQuery, useServer } from '../api/hooks.ts';
import { StatusBadge } from '../ui/Badge.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, Notice } from '../ui/Notice.tsx';
import { Time } from '../ui/Time.tsx';
import { ADOPT_CRUMB, arnOf, concernsScans } from './adopting.ts';
import { ScannedResources } from './ScannedResources.tsx';

export default function ScanPage(): ReactElement {
  const { id = '' } = useParams<{ id?: string }>();
  const ResourceScanId = arnOf('resourceScan', id, useServer().client.place);
  const loaded = useQuery(
    ResourceScanId,
    (client) => client.cloudFormation('DescribeResourceScan', { ResourceScanId }),
    concernsScans,
  );
  const { Status, StatusReason, StartTime, PercentageCompleted, ScanFilters } = loaded.data ?? {};
  const summary = StartTime !== undefined && (
    <>
      Begun <Time at={StartTime * 1000} />, for {ScanFilters?.[0]?.Types?.join(', ') ?? 'every type'}.
    </>
  );
  return (
    <div className="page">
      <Heading
        title="Scan"
        trail={[ADOPT_CRUMB]}
        badges={Status && <StatusBadge status={Status} />}
        summary={summary}
      />
      {!loaded.data && <Awaiting loaded={loaded} />}
      {Status === 'IN_PROGRESS' && (
        <Notice tone="busy" role="status" title={`${PercentageCompleted}% scanned`} />
      )}
      {Status === 'EXPIRED' && <Notice tone="warn" title="This scan has expired. Start another." />}
      {StatusReason && (
        <Notice tone={Status === 'FAILED' ? 'danger' : 'warn'}>
          <p className="verbatim">{StatusReason}</p>
        </Notice>
      )}
      {Status === 'COMPLETE' && <ScannedResources key={ResourceScanId} scanId={ResourceScanId} />}
    </div>
  );
}
