import type { ListResourceScanResourcesInput, ScannedResource } from '@aws-sdk/client-cloudformation';
import type { Client } from '../client/connect.ts';
import { allPages, whereIs } from '../client/stacks.ts';
import { pause } from '../daily/progress.ts';
import { plain } from '../output/plain.ts';
import type { Terminal } from '../output/terminal.ts';
import type { Choice } from './options.ts';

const ASKED_ABOUT_AT_ONCE = 100;
/** Where `deploy` uploads templates. It is no part of anyone's application. */
const OWN_BUCKET = /^AWS::S3::Bucket formwork-templates-\d{12}-/;

type Filters = Omit<ListResourceScanResourcesInput, 'ResourceScanId'>;

export function labelOf({ ResourceType, ResourceIdentifier = {} }: ScannedResource): string {
  return `${ResourceType} ${Object.values(ResourceIdentifier).join('|')}`;
}

async function scan(client: Client, terminal: Terminal, { type, related }: Choice): Promise<string> {
  const { cloudFormation } = client;
  terminal.say(`Scanning ${whereIs(client)}`);
  const ScanFilters = type && !related ? [{ Types: [...type] }] : undefined;
  const { ResourceScanId = '' } = await cloudFormation.startResourceScan({ ScanFilters });
  let state = await cloudFormation.describeResourceScan({ ResourceScanId });
  while (state.Status === 'IN_PROGRESS') {
    await pause(client);
    state = await cloudFormation.describeResourceScan({ ResourceScanId });
  }
  if (state.Status !== 'COMPLETE') throw new Error(`The scan failed: ${state.StatusReason}`);
  if (state.StatusReason) terminal.say(terminal.palette.yellow(plain(state.StatusReason)));
  return ResourceScanId;
}

function isOfType({ ResourceType = '' }: ScannedResource, pattern: string): boolean {
  return pattern.endsWith('::*') ? ResourceType.startsWith(pattern.slice(0, -1)) : ResourceType === pattern;
}

function tagFilter(tag: string): Filters {
  const [TagKey, ...value] = tag.split('=');
  return { TagKey, TagValue: value.join('=') || undefined };
}

/** A resource must have one of the types, one of the identifiers, and every one of the tags. */
async function matching(
  client: Client,
  ResourceScanId: string,
  { type, id, tag = [] }: Choice,
): Promise<ScannedResource[]> {
  const list = (filters: Filters): Promise<ScannedResource[]> =>
    allPages(
      (NextToken) =>
        client.cloudFormation.listResourceScanResources({ ResourceScanId, ...filters, NextToken }),
      (page) => page.Resources,
    );
  const isWanted = (each: ScannedResource): boolean =>
    type?.some((pattern) => isOfType(each, pattern)) ?? true;
  let found = id ? [] : (await list({})).filter((each) => isWanted(each) && !OWN_BUCKET.test(labelOf(each)));
  for (const ResourceIdentifier of id ?? []) {
    const named = (await list({ ResourceIdentifier })).filter(isWanted);
    if (named.length === 0)
      throw new Error(`The scan found nothing with the identifier ${ResourceIdentifier}.`);
    if (named.every(({ ManagedByStack }) => ManagedByStack))
      throw new Error(
        `${ResourceIdentifier} already belongs to a stack. To move it to another, use a stack refactor.`,
      );
    found.push(...named);
  }
  for (const each of tag) {
    const tagged = new Set((await list(tagFilter(each))).map(labelOf));
    found = found.filter((resource) => tagged.has(labelOf(resource)));
  }
  return found;
}

/** The resources that the user asks for and that no stack manages. */
export async function choose(client: Client, terminal: Terminal, choice: Choice): Promise<ScannedResource[]> {
  const ResourceScanId = await scan(client, terminal, choice);
  const chosen = new Map<string, ScannedResource>();
  const unexplored: ScannedResource[] = [];
  const take = (found: readonly ScannedResource[]): void => {
    for (const resource of found) {
      if (resource.ManagedByStack || chosen.has(labelOf(resource))) continue;
      const { ResourceType, ResourceIdentifier } = resource;
      chosen.set(labelOf(resource), { ResourceType, ResourceIdentifier });
      if (choice.related) unexplored.push(resource);
    }
  };
  take(await matching(client, ResourceScanId, choice));
  while (unexplored.length > 0) {
    const Resources = unexplored
      .splice(0, ASKED_ABOUT_AT_ONCE)
      .map(({ ResourceType, ResourceIdentifier }) => ({ ResourceType, ResourceIdentifier }));
    take(
      await allPages(
        (NextToken) =>
          client.cloudFormation.listResourceScanRelatedResources({ ResourceScanId, Resources, NextToken }),
        (page) => page.RelatedResources,
      ),
    );
  }
  return [...chosen.values()];
}
