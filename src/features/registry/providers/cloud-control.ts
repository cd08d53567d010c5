import type { ListResourcesInput, ListResourcesOutput } from '@aws-sdk/client-cloudcontrol';
import { waitUntil, type Clock } from '../../../model/clock.ts';
import type { Done, Failed, Progress, Provider } from '../../../model/provider.ts';
import { ApiError, type Caller, type Service } from '../../../model/service.ts';
import type { SimulatedCloud } from '../../../providers/simulated/cloud.ts';
import { factsOfVersion } from '../../../runtime/private-types.ts';
import type { Json } from '../../../template/json.ts';
import type { Backend } from '../../backend.ts';
import { liveVersionOf } from '../in-templates.ts';
import { whyNotRun } from '../run-handler.ts';

/** Less than the minute after which the SDKs give up on a request. */
const LONGEST_WAIT_MS = 50_000;

async function settled<Result>(
  clock: Clock,
  call: (state?: Json) => Promise<Progress<Result>>,
): Promise<Done<Result> | Failed> {
  const deadline = clock.now() + LONGEST_WAIT_MS;
  let progress = await call();
  while (progress.status === 'pending') {
    const { askAgainAt, state } = progress;
    if (askAgainAt > deadline) {
      const message = `The handler was still at work after ${LONGEST_WAIT_MS / 1000} seconds. Deploy a resource this slow in a stack.`;
      return { status: 'failed', code: 'NotStabilized', message };
    }
    if (askAgainAt > clock.now()) await waitUntil(clock, askAgainAt);
    progress = await call(state);
  }
  return progress;
}

function handlerFailure({ message }: Failed): ApiError {
  return new ApiError('HandlerFailureException', message);
}

/** The simulated Cloud Control finishes a request before it answers, so its provider must too. */
function waiting(provider: Provider, clock: Clock): Provider {
  return {
    create: (request) => settled(clock, (state) => provider.create({ ...request, state })),
    update: (request) => settled(clock, (state) => provider.update({ ...request, state })),
    delete: (request) => settled(clock, (state) => provider.delete({ ...request, state })),
    async read(address) {
      const found = await provider.read(address);
      if (found.status === 'failed' && found.code !== 'NotFound') throw handlerFailure(found);
      return found;
    },
    list: (place, type, nextToken) => provider.list(place, type, nextToken),
  };
}

function listingBy(provider: Provider): Service {
  return {
    async ListResources(
      { TypeName = '', NextToken }: ListResourcesInput,
      place,
    ): Promise<ListResourcesOutput> {
      const listing = await provider.list(place, TypeName, NextToken);
      if (listing.status === 'failed') throw handlerFailure(listing);
      const { resources, nextToken } = listing.result;
      const ResourceDescriptions = resources.map(({ identifier, properties }) => ({
        Identifier: identifier,
        Properties: JSON.stringify(properties),
      }));
      return { TypeName, ResourceDescriptions, NextToken: nextToken };
    },
  };
}

/** Cloud Control for one private type, at its default version. Undefined if the caller has no such type. */
export async function cloudControlForType(
  backend: Backend,
  simulated: SimulatedCloud,
  caller: Caller,
  name: string,
): Promise<Service | undefined> {
  const { store, cloud, clock } = backend;
  const version = await liveVersionOf(store, caller, 'RESOURCE', name);
  if (!version) return undefined;
  const service = await simulated.cloudControlFor(
    await factsOfVersion(version),
    waiting(cloud.provider, clock),
  );
  return whyNotRun(backend, version) === undefined ? { ...service, ...listingBy(cloud.provider) } : service;
}
