import type {
  ListResourceScanRelatedResourcesInput,
  ListResourceScanRelatedResourcesOutput,
  ListResourceScanResourcesInput,
  ListResourceScanResourcesOutput,
  ScannedResource as WireResource,
} from '@aws-sdk/client-cloudformation';
import type { Scan, ScannedResource } from '../../model/scan.ts';
import type { Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';
import { holderOf } from '../import/existing.ts';
import { invalid } from '../requests/refusals.ts';
import { pageOfItems, pageOfKept } from '../requests/sized-pages.ts';
import { identifierOf, partsOf } from './identifiers.ts';
import { requireScan, scanInProgress, statusOf } from './scans.ts';

const MOST_ASKED_ABOUT = 100;

async function readableScan(backend: Backend, caller: Caller, id: string | undefined): Promise<Scan> {
  const scan = await requireScan(backend, caller, id);
  if (scan.status === 'IN_PROGRESS') throw scanInProgress(scan);
  if (statusOf(backend, scan) === 'EXPIRED')
    throw invalid(`The resource scan ${scan.id} has expired. Start another.`);
  return scan;
}

/** Whether a stack manages it is told as it is now, not as it was at the scan. */
async function shown(backend: Backend, { place }: Scan, resource: ScannedResource): Promise<WireResource> {
  const { type, identifier, physicalId, isManagedElsewhere } = resource;
  return {
    ResourceType: type,
    ResourceIdentifier: partsOf(backend.catalog, type, identifier),
    ManagedByStack:
      isManagedElsewhere || (await holderOf(backend, { place, type, identifier, physicalId })) !== undefined,
  };
}

function passes(
  { type, identifier, tags }: ScannedResource,
  filters: ListResourceScanResourcesInput,
): boolean {
  const { ResourceTypePrefix = '', ResourceIdentifier = identifier, TagKey, TagValue } = filters;
  const isTagged = tags.some(({ key, value }) => key === (TagKey ?? key) && value === (TagValue ?? value));
  return (
    type.startsWith(ResourceTypePrefix) &&
    [identifier, ...identifier.split('|')].includes(ResourceIdentifier) &&
    (isTagged || (TagKey ?? TagValue) === undefined)
  );
}

export async function listResourceScanResources(
  backend: Backend,
  input: ListResourceScanResourcesInput,
  caller: Caller,
): Promise<ListResourceScanResourcesOutput> {
  const scan = await readableScan(backend, caller, input.ResourceScanId);
  const query = { table: 'scannedResources', filter: { scanId: scan.id } } as const;
  const { items, NextToken } = await pageOfKept(backend.store, query, input, (resource) =>
    passes(resource, input) ? shown(backend, scan, resource) : undefined,
  );
  return { Resources: items, NextToken };
}

/** Those that name one of the given resources, and those that one of them names. */
export async function listResourceScanRelatedResources(
  backend: Backend,
  input: ListResourceScanRelatedResourcesInput,
  caller: Caller,
): Promise<ListResourceScanRelatedResourcesOutput> {
  const { Resources: asked = [] } = input;
  if (asked.length > MOST_ASKED_ABOUT)
    throw invalid(`Resources may have at most ${MOST_ASKED_ABOUT} members.`);
  const scan = await readableScan(backend, caller, input.ResourceScanId);
  const all = await backend.store.find('scannedResources', { scanId: scan.id });
  const given = asked.map(({ ResourceType, ResourceIdentifier }) => {
    const identifier = identifierOf(backend.catalog, ResourceType, ResourceIdentifier);
    const found = all.find((each) => each.type === ResourceType && each.identifier === identifier);
    if (!found) throw invalid(`The scan found no ${ResourceType} with the identifier ${identifier}.`);
    return found;
  });
  const handles = new Set(given.flatMap((each) => each.handles));
  const mentions = new Set(given.flatMap((each) => each.mentions));
  const related = all.filter(
    (each) =>
      !given.includes(each) &&
      (each.handles.some((handle) => mentions.has(handle)) ||
        each.mentions.some((mention) => handles.has(mention))),
  );
  const { items, NextToken } = pageOfItems(given.map(({ id }) => id).join(), related, input);
  return { RelatedResources: await Promise.all(items.map((each) => shown(backend, scan, each))), NextToken };
}
