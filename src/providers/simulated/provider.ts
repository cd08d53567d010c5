import type { Identity } from '../../catalog/facts.ts';
import { retryOnConflict } from '../../model/conflict.ts';
import type {
  CreateRequest,
  DeleteRequest,
  Deletion,
  Done,
  Failed,
  Listing,
  LiveResource,
  Owner,
  Provider,
  ResourceAddress,
  UpdateRequest,
} from '../../model/provider.ts';
import type { Place } from '../../template/place.ts';
import { propertiesToCreate, propertiesToUpdate } from './edits.ts';
import { keyInToken, pageOf } from './paging.ts';
import { notFound, notFoundMessage, Refused, type Resource } from './resource.ts';
import type { Resources } from './resources.ts';
import { retagged } from './retag.ts';
import { finalSnapshotId, getSnapshot, writeToAddSnapshot } from './snapshots.ts';
import { identityOf, viewOf } from './view.ts';

const PAGE_SIZE = 100;

async function outcomeOf<Result>(work: () => Promise<Result>): Promise<Done<Result> | Failed> {
  try {
    return { status: 'done', result: await retryOnConflict(work) };
  } catch (error) {
    if (error instanceof Refused) return { status: 'failed', code: error.code, message: error.message };
    throw error;
  }
}

function stackTagKeysOf(owner: Owner | undefined): string[] | undefined {
  return owner?.tags.length ? owner.tags.map(({ key }) => key) : undefined;
}

async function existing(resources: Resources, address: ResourceAddress): Promise<Resource> {
  const resource = await resources.get(address);
  if (!resource) throw notFound(address.type, address.identifier);
  return resource;
}

async function create(resources: Resources, request: CreateRequest): Promise<Identity> {
  const { place, type, token, owner } = request;
  const properties = propertiesToCreate(resources.factsOf(type), request);
  return identityOf(
    await resources.create({
      place,
      type,
      properties,
      token,
      origin: owner,
      stackTagKeys: stackTagKeysOf(owner),
    }),
  );
}

/** An update can change an identifier, and its repeat then names the old one. */
async function renamedBy(
  resources: Resources,
  { place, type, token }: UpdateRequest,
): Promise<Resource | undefined> {
  for await (const resource of resources.list(place, type)) {
    if (resource.updateToken === token) return resource;
  }
  return undefined;
}

async function update(resources: Resources, request: UpdateRequest): Promise<Identity> {
  const { type, identifier, token, owner } = request;
  const resource = (await resources.get(request)) ?? (await renamedBy(resources, request));
  if (!resource) throw notFound(type, identifier);
  if (resource.updateToken === token) return identityOf(resource);
  const updated = await resources.update(resource, {
    properties: request.onlyTags
      ? retagged(resource, resources.factsOf(type).tagging, request)
      : propertiesToUpdate(resources.factsOf(type), resource, request),
    updateToken: token,
    stackTagKeys: owner ? stackTagKeysOf(owner) : resource.stackTagKeys,
  });
  return identityOf(updated);
}

async function deleteWithSnapshot(resources: Resources, request: DeleteRequest): Promise<Deletion> {
  const { place, type } = request;
  const id = finalSnapshotId(request);
  if (await getSnapshot(resources.store, { place, type, id })) return { snapshotId: id };
  const resource = await existing(resources, request);
  // A member of a cluster has no storage of its own.
  if (type === 'AWS::RDS::DBInstance' && resource.properties.DBClusterIdentifier) {
    await resources.delete(resource);
    return {};
  }
  const { properties } = viewOf(resource, resources.factsOf(type));
  const createdAt = resources.clock.now();
  const snapshot = { id, type, source: resource.identifier, place: resource.place, createdAt, properties };
  await resources.delete(resource, [writeToAddSnapshot(snapshot)]);
  return { snapshotId: id };
}

async function remove(resources: Resources, request: DeleteRequest): Promise<Deletion> {
  if (request.snapshot && resources.factsOf(request.type).takesSnapshots) {
    return deleteWithSnapshot(resources, request);
  }
  await resources.delete(await existing(resources, request));
  return {};
}

/** Validation asks after every name that a template gives, so not finding one must not cost a throw. */
async function read(resources: Resources, address: ResourceAddress): Promise<Done<LiveResource> | Failed> {
  const { type, identifier } = address;
  const found = await outcomeOf(() => resources.get(address));
  if (found.status === 'failed') return found;
  if (!found.result)
    return { status: 'failed', code: 'NotFound', message: notFoundMessage(type, identifier) };
  return { status: 'done', result: viewOf(found.result, resources.factsOf(type)) };
}

async function list(resources: Resources, place: Place, type: string, token?: string): Promise<Listing> {
  const facts = resources.factsOf(type);
  const after = keyInToken(token, () => new Refused('InvalidRequest', 'The NextToken is not valid.'));
  const { items, nextToken } = await pageOf(resources.list(place, type, { after }), {
    limit: PAGE_SIZE,
    keyOf: ({ identifier }) => resources.keyOf(type, identifier),
  });
  return { resources: items.map((resource) => viewOf(resource, facts)), nextToken };
}

/** One provider for every type in the catalogue. Each call is finished when it answers. */
export function genericProvider(resources: Resources): Provider {
  return {
    create: (request) => outcomeOf(() => create(resources, request)),
    update: (request) => outcomeOf(() => update(resources, request)),
    delete: (request) => outcomeOf(() => remove(resources, request)),
    read: (address) => read(resources, address),
    list: (place, type, nextToken) => outcomeOf(() => list(resources, place, type, nextToken)),
  };
}
