import assert from 'node:assert';
import { awsCatalog } from '../../../catalog/catalog.ts';
import type { Done, Failed, LiveResource, Made, Provider, ResourceAddress } from '../../../model/provider.ts';
import type { JsonObject } from '../../../template/json.ts';
import { failingIfRefused } from '../../requests/as-failures.ts';
import type { Registrar } from '../register.ts';
import { REGISTRY_RESOURCES, type Edit, type RegistryResource } from './registry-resources.ts';

function resourceOf(type: string): RegistryResource {
  const resource = REGISTRY_RESOURCES.get(type);
  assert(resource, `${type} is not one of the registry's types`);
  return resource;
}

/** Only where a resource is addressed does a missing type mean that the resource itself is gone. */
function outcomeOf<Result>(
  work: () => Promise<Result>,
  isAddressed: boolean,
): Promise<Done<Result> | Failed> {
  return failingIfRefused(
    async () => ({ status: 'done', result: await work() }),
    ({ code }) => (isAddressed && code === 'TypeNotFoundException' ? 'NotFound' : 'InvalidRequest'),
  );
}

/** These resources are rows of this server's registry, whatever its cloud. A create that was cut off is found by its token. */
export function registryProvider(registrar: Registrar): Provider {
  async function live({ place, type, identifier }: ResourceAddress): Promise<LiveResource> {
    const given = Object.entries(await resourceOf(type).read(registrar, place, identifier)).filter(
      ([, value]) => value !== undefined,
    );
    const names = awsCatalog(type)?.attributes ?? [];
    const attributes = Object.fromEntries(given.filter(([name]) => names.includes(name))) as JsonObject;
    return {
      identifier,
      physicalId: identifier,
      attributes,
      properties: Object.fromEntries(given) as JsonObject,
    };
  }

  async function apply(request: Edit & { readonly type: string }): Promise<Made> {
    const identifier = await resourceOf(request.type).apply(registrar, request);
    const { attributes } = await live({ ...request, identifier });
    return { identifier, physicalId: identifier, attributes };
  }

  return {
    create: (request) => outcomeOf(() => apply(request), false),
    update: (request) => outcomeOf(() => apply(request), false),
    delete: ({ place, type, identifier }) =>
      outcomeOf(async () => {
        await resourceOf(type).delete(registrar, place, identifier);
        return {};
      }, true),
    read: (address) => outcomeOf(() => live(address), true),
    list: async (_place, type) => ({
      status: 'failed',
      code: 'InvalidRequest',
      message: `Listing ${type} is not supported. Use ListTypes.`,
    }),
  };
}
