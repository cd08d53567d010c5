import assert from 'node:assert';
import { createHash } from 'node:crypto';
import type { TypeFacts } from '../../catalog/facts.ts';
import type { Failed, LiveResource } from '../../model/provider.ts';
import { revised } from '../../model/row.ts';
import type { Scan, ScannedResource } from '../../model/scan.ts';
import { placeKey, put, remove, type Write } from '../../model/store.ts';
import { directProviders } from '../../providers/outside/direct/index.ts';
import { tagsIn } from '../../providers/simulated/tags.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import { listed } from '../../template/diagnostic.ts';
import type { Backend } from '../backend.ts';
import { inBatches } from '../requests/batches.ts';
import { handlesOf, mentionsIn, spansIn } from './handles.ts';
import { importableFacts } from './identifiers.ts';
import { obstacleIn, readingOf } from './reading.ts';
import { statusOf } from './scans.ts';

const TYPES_AT_ONCE = 16;
const ROWS_REMOVED_AT_ONCE = 1000;
const MOST_MENTIONS = 2000;
const TYPES_NAMED = 5;
/** A type that cannot be listed at all, or only within a parent, is no failure of the scan. */
const UNLISTABLE =
  /UnsupportedAction|TypeNotFound|does not support LIST|ResourceModel|Required propert|required key/i;

type Position = Scan['remaining'][number];

interface Listed {
  readonly type: string;
  readonly rows: readonly ScannedResource[];
  readonly readCount: number;
  readonly next?: Position;
  readonly refusal?: Failed;
}

/** Long enough to tell the resources of one account apart. */
function digestOf(scan: Scan, text: string): string {
  return createHash('sha256').update(`${scan.id} ${text}`).digest('base64url').slice(0, 7);
}

async function rowFor(
  { cloud, store }: Backend,
  scan: Scan,
  facts: TypeFacts,
  live: LiveResource,
): Promise<ScannedResource> {
  const { identifier, physicalId } = live;
  // Even the digest of a weak secret would give it away.
  const properties = obstacleIn(facts, live) === undefined ? readingOf(facts, live).properties : {};
  const tags = tagsIn(live.properties, facts.tagging).map(({ Key, Value }) => ({ key: Key, value: Value }));
  const stackId = cloud.embedded
    ? undefined
    : tags.find(({ key }) => key === 'aws:cloudformation:stack-id')?.value;
  const handles = handlesOf(facts, live, properties).map(({ text, noun }) =>
    noun ? `${noun} ${text}` : text,
  );
  const found = mentionsIn(properties);
  const mentions = new Set([
    ...found.flatMap(({ text, nouns }) => [text, ...nouns.map((noun) => `${noun} ${text}`)]),
    ...found.flatMap(({ text }) => spansIn(text).map(({ start, end }) => text.slice(start, end))),
  ]);
  return {
    id: `${scan.id}/${facts.type}/${identifier}`,
    version: 1,
    scanId: scan.id,
    type: facts.type,
    identifier,
    physicalId,
    tags,
    isManagedElsewhere: stackId !== undefined && !(await store.get('stacks', stackId)),
    handles: handles.map((text) => digestOf(scan, text)),
    mentions: [...mentions].slice(0, MOST_MENTIONS).map((text) => digestOf(scan, text)),
  };
}

async function listPage(backend: Backend, scan: Scan, { type, nextToken }: Position): Promise<Listed> {
  const { cloud, catalog, store } = backend;
  const facts = importableFacts(catalog, type);
  if (!facts) return { type, rows: [], readCount: 0 };
  const page = await cloud.provider.list(scan.place, type, nextToken);
  if (page.status === 'failed')
    return { type, rows: [], readCount: 0, refusal: UNLISTABLE.test(page.message) ? undefined : page };
  const rows = new Map<string, ScannedResource>();
  let readCount = 0;
  await inBatches(page.result.resources, async (brief) => {
    // A service's own list leaves out tags, and every setting that takes a call of its own.
    const full = cloud.embedded
      ? undefined
      : await cloud.provider.read({ place: scan.place, type, identifier: brief.identifier });
    const row = await rowFor(backend, scan, facts, full?.status === 'done' ? full.result : brief);
    // Pages may overlap while resources come and go.
    if ((await store.get('scannedResources', row.id)) || rows.has(row.id)) return;
    rows.set(row.id, row);
    if (full?.status !== 'failed') readCount++;
  });
  const { nextToken: token } = page.result;
  const next = token === undefined || token === nextToken ? undefined : { type, nextToken: token };
  return { type, rows: [...rows.values()], readCount, next };
}

function ended(scan: Scan, now: number): Partial<Scan> {
  const { unlisted, firstRefusal, listedCount, typeCount } = scan;
  if (unlisted.length === 0) return { status: 'COMPLETE', endedAt: now };
  const more = unlisted.length > TYPES_NAMED ? ` and ${unlisted.length - TYPES_NAMED} more` : '';
  const reason = `${listed(unlisted.slice(0, TYPES_NAMED))}${more} could not be listed: ${firstRefusal}`;
  const hasFailed = listedCount === 0 && unlisted.length * 2 > typeCount;
  return { status: hasFailed ? 'FAILED' : 'COMPLETE', endedAt: now, reason };
}

/** A cloud without Cloud Control fails each call only after its retries, which for every type would take hours. */
function lacksCloudControl(pages: readonly Listed[]): boolean {
  const asked = pages.filter(({ type }) => !directProviders.has(type));
  return (
    asked.length * 2 > TYPES_AT_ONCE &&
    asked.every(({ refusal }) => refusal?.code === 'GeneralServiceException')
  );
}

/** One batch of the rows of a scan that has expired, if any is left. */
async function clearingWrites(backend: Backend, { place }: Scan): Promise<Write[]> {
  const { store } = backend;
  const scans = await store.find('scans', { place: placeKey(place) });
  const old = scans.find((scan) => scan.status !== 'EXPIRED' && statusOf(backend, scan) === 'EXPIRED');
  if (!old) return [];
  const { rows } = await store.page('scannedResources', { scanId: old.id }, { limit: ROWS_REMOVED_AT_ONCE });
  if (rows.length === 0) return [put('scans', revised(old, { status: 'EXPIRED' }))];
  return rows.map((row) => remove('scannedResources', row));
}

/** Lists one page of each of a few types. */
export async function advanceScan(backend: Backend, advance: Advance): Promise<Next> {
  const scan = await backend.store.get('scans', advance.job.subjectId);
  assert(scan, 'a scan outlives its job');
  if (scan.remaining.length === 0) {
    const clearing = await clearingWrites(backend, scan);
    if (clearing.length === 0)
      return advance.finish([put('scans', revised(scan, ended(scan, backend.clock.now())))]);
    await advance.commit(clearing);
    return { again: true };
  }
  const pages = await Promise.all(
    scan.remaining.slice(0, TYPES_AT_ONCE).map((position) => listPage(backend, scan, position)),
  );
  const rows = pages.flatMap((page) => page.rows);
  const later = scan.remaining.slice(TYPES_AT_ONCE);
  const givenUp = new Set(
    lacksCloudControl(pages) ? later.filter(({ type }) => !directProviders.has(type)) : [],
  );
  const unlisted = [...pages.filter(({ refusal }) => refusal), ...givenUp].map(({ type }) => type);
  const progressed = revised(scan, {
    remaining: [...pages.flatMap(({ next }) => next ?? []), ...later.filter((each) => !givenUp.has(each))],
    typesFound: [...new Set([...scan.typesFound, ...rows.map(({ type }) => type)])],
    unlisted: [...scan.unlisted, ...unlisted],
    firstRefusal: scan.firstRefusal ?? pages.find(({ refusal }) => refusal)?.refusal?.message,
    listedCount: scan.listedCount + rows.length,
    readCount: pages.reduce((sum, { readCount }) => sum + readCount, scan.readCount),
  });
  await advance.commit([put('scans', progressed), ...rows.map((row) => put('scannedResources', row))]);
  return { again: true };
}
