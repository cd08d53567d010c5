import type {
  DescribeResourceScanInput,
  DescribeResourceScanOutput,
  ListResourceScansInput,
  ListResourceScansOutput,
  ResourceScanSummary,
  StartResourceScanInput,
  StartResourceScanOutput,
} from '@aws-sdk/client-cloudformation';
import { awsTypeNames } from '../../catalog/catalog.ts';
import { jobId, newJob } from '../../model/job.ts';
import type { Scan } from '../../model/scan.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { placeKey, put } from '../../model/store.ts';
import { didYouMean } from '../../template/diagnostic.ts';
import { arnIn } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { startJob, whenJobRested } from '../jobs.ts';
import { invalid } from '../requests/refusals.ts';
import { pageOfKept } from '../requests/sized-pages.ts';

const SCAN_JOB = 'scan';
const LIFETIME_MS = 30 * 24 * 3_600_000;
const SCANS_IN_A_PAGE = 10;

export function statusOf({ clock }: Backend, { status, endedAt }: Scan): Scan['status'] {
  return endedAt !== undefined && clock.now() > endedAt + LIFETIME_MS ? 'EXPIRED' : status;
}

export function scanInProgress({ id }: Scan): ApiError {
  return new ApiError(
    'ResourceScanInProgress',
    `The resource scan ${id} is in progress. Wait until it ends.`,
  );
}

export async function requireScan(backend: Backend, caller: Caller, id = ''): Promise<Scan> {
  await whenJobRested(backend, jobId(SCAN_JOB, id));
  const scan = await backend.store.get('scans', id);
  if (scan && placeKey(scan.place) === placeKey(caller)) return scan;
  throw new ApiError('ResourceScanNotFound', `The resource scan ${id} does not exist.`);
}

function typesMatching(patterns: readonly string[] | undefined): string[] {
  const all = awsTypeNames();
  if (!patterns) return all;
  const matched = patterns.flatMap((pattern) => {
    const prefix = pattern.endsWith('::*') ? pattern.slice(0, -1) : undefined;
    const types = all.filter((type) => (prefix === undefined ? type === pattern : type.startsWith(prefix)));
    if (types.length > 0) return types;
    const hint =
      didYouMean(pattern, all) ?? 'Write it like AWS::S3::Bucket, or AWS::S3::* for a whole service.';
    throw invalid(`${pattern} in ScanFilters matches no resource type. ${hint}`);
  });
  return [...new Set(matched)];
}

export async function startResourceScan(
  backend: Backend,
  { ClientRequestToken: token, ScanFilters }: StartResourceScanInput,
  { account, region }: Caller,
): Promise<StartResourceScanOutput> {
  const { store, cloud, clock, entropy } = backend;
  const place = { account, region };
  const [earlier] = token === undefined ? [] : await store.find('scans', { place: placeKey(place), token });
  if (earlier) return { ResourceScanId: earlier.id };
  const [running] = await store.find('scans', { runningIn: placeKey(place) });
  if (running) throw scanInProgress(running);
  const patterns = ScanFilters?.[0]?.Types;
  const filter = patterns?.length ? patterns : undefined;
  const inUse = await cloud.typesInUse?.();
  const types = typesMatching(filter).filter((type) => inUse?.has(type) ?? true);
  const scan: Scan = {
    id: arnIn(place, 'cloudformation', `resourceScan/${entropy.uuid()}`),
    version: 1,
    place,
    token,
    filter,
    status: 'IN_PROGRESS',
    startedAt: clock.now(),
    typeCount: types.length,
    remaining: types.map((type) => ({ type })),
    typesFound: [],
    unlisted: [],
    listedCount: 0,
    readCount: 0,
  };
  await startJob(backend, newJob(SCAN_JOB, scan.id), [put('scans', scan)]);
  return { ResourceScanId: scan.id };
}

function summaryOf(backend: Backend, scan: Scan): ResourceScanSummary {
  const { id, reason, startedAt, endedAt, typeCount, remaining, filter } = scan;
  return {
    ResourceScanId: id,
    Status: statusOf(backend, scan),
    StatusReason: reason,
    StartTime: new Date(startedAt),
    EndTime: endedAt === undefined ? undefined : new Date(endedAt),
    PercentageCompleted: remaining.length === 0 ? 100 : Math.floor(100 * (1 - remaining.length / typeCount)),
    ScanType: filter ? 'PARTIAL' : 'FULL',
  };
}

export async function describeResourceScan(
  backend: Backend,
  input: DescribeResourceScanInput,
  caller: Caller,
): Promise<DescribeResourceScanOutput> {
  const scan = await requireScan(backend, caller, input.ResourceScanId);
  const { ScanType: _, ...summary } = summaryOf(backend, scan);
  const shown = { ...summary, ScanFilters: scan.filter && [{ Types: [...scan.filter] }] };
  if (scan.status === 'IN_PROGRESS') return shown;
  return {
    ...shown,
    ResourceTypes: scan.typesFound.toSorted(),
    ResourcesScanned: scan.listedCount,
    ResourcesRead: scan.readCount,
  };
}

export async function listResourceScans(
  backend: Backend,
  { ScanTypeFilter = 'FULL', MaxResults = SCANS_IN_A_PAGE, NextToken }: ListResourceScansInput,
  caller: Caller,
): Promise<ListResourceScansOutput> {
  const query = { table: 'scans', filter: { place: placeKey(caller) }, newestFirst: true } as const;
  const page = await pageOfKept(backend.store, query, { MaxResults, NextToken }, (scan) => {
    const summary = summaryOf(backend, scan);
    return summary.ScanType === ScanTypeFilter ? summary : undefined;
  });
  return { ResourceScanSummaries: page.items, NextToken: page.NextToken };
}
