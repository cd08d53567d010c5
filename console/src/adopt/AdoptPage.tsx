import type { ReactElement } from 'react';
import { Link, useLocation } from 'wouter';
import { allPages, type Client, type OutputOf } from '../api/client.ts';
import { useAction, useQuery, useServer } from '../api/hooks.ts';
import { StatusBadge } from '../ui/Badge.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, Empty, ErrorNotice } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { dayAndTime, Time } from '../ui/Time.tsx';
import { addressOf, concernsScans, concernsTemplates } from './adopting.ts';

type Scan = NonNullable<OutputOf<'ListResourceScans'>['ResourceScanSummaries']>[number];
type Template = NonNullable<OutputOf<'ListGeneratedTemplates'>['Summaries']>[number];

const SCAN_COLUMNS: Column<Scan>[] = [
  {
    title: 'Scan',
    cell: ({ ResourceScanId, StartTime = 0 }) => (
      <Link className="name" href={addressOf('resourceScan', ResourceScanId)}>
        {dayAndTime(StartTime * 1000)}
      </Link>
    ),
  },
  { title: 'Status', width: '20%', cell: ({ Status = '' }) => <StatusBadge status={Status} /> },
  {
    title: 'Covers',
    width: '36%',
    cell: ({ ScanType }) => (ScanType === 'FULL' ? 'Every type' : 'Chosen types'),
  },
];

const TEMPLATE_COLUMNS: Column<Template>[] = [
  {
    title: 'Template',
    cell: ({ GeneratedTemplateId, GeneratedTemplateName }) => (
      <Link className="name" href={addressOf('generatedTemplate', GeneratedTemplateId)}>
        {GeneratedTemplateName}
      </Link>
    ),
  },
  { title: 'Status', width: '20%', cell: ({ Status = '' }) => <StatusBadge status={Status} /> },
  { title: 'Resources', width: '16%', cell: ({ NumberOfResources }) => NumberOfResources },
  { title: 'Changed', width: '20%', cell: ({ LastUpdatedTime = 0 }) => <Time at={LastUpdatedTime * 1000} /> },
];

/** The newest of each kind: an older scan says nothing that a newer one does not. */
async function readScans(client: Client): Promise<Scan[]> {
  const pages = await Promise.all(
    (['FULL', 'PARTIAL'] as const).map((ScanTypeFilter) =>
      client.cloudFormation('ListResourceScans', { ScanTypeFilter }),
    ),
  );
  return pages
    .flatMap((page) => page.ResourceScanSummaries ?? [])
    .sort((left, right) => (right.StartTime ?? 0) - (left.StartTime ?? 0));
}

async function readAll(client: Client): Promise<{ scans: Scan[]; templates: Template[] }> {
  const templates = await allPages(
    (NextToken) => client.cloudFormation('ListGeneratedTemplates', { NextToken }),
    (page) => page.Summaries,
  );
  return { scans: await readScans(client), templates };
}

export default function AdoptPage(): ReactElement {
  const [, navigate] = useLocation();
  const { canWrite } = useServer().session;
  const { run, error, isBusy } = useAction();
  const loaded = useQuery(
    'adopt',
    readAll,
    (changes) => concernsScans(changes) || concernsTemplates(changes),
  );
  const { scans, templates } = loaded.data ?? {};
  const scan = (): void =>
    run(async (client) => {
      const { ResourceScanId } = await client.cloudFormation('StartResourceScan', {});
      navigate(addressOf('resourceScan', ResourceScanId));
    });
  return (
    <div className="page">
      <Heading title="Adopt" summary="Find resources that belong to no stack, and bring them into one.">
        {canWrite && (
          <button className="button primary" onClick={scan} aria-busy={isBusy}>
            Scan this region
          </button>
        )}
      </Heading>
      <ErrorNotice error={error} />
      {!loaded.data && <Awaiting loaded={loaded} />}
      {templates?.[0] && (
        <>
          <h2>Generated templates</h2>
          <Table
            label="Generated templates"
            columns={TEMPLATE_COLUMNS}
            rows={templates}
            keyOf={({ GeneratedTemplateId = '' }) => GeneratedTemplateId}
          />
        </>
      )}
      {scans?.length === 0 && (
        <Empty title="This region has not been scanned">
          <p>A scan only reads. Choose from what it finds, and a template is written for you to import.</p>
        </Empty>
      )}
      {scans?.[0] && (
        <>
          <h2>Recent scans</h2>
          <Table
            label="Scans"
            columns={SCAN_COLUMNS}
            rows={scans}
            keyOf={({ ResourceScanId = '' }) => ResourceScanId}
          />
        </>
      )}
    </div>
  );
}
