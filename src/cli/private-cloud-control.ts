import type { Backend } from '../features/backend.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Provider } from '../model/provider.ts';
import { isRegistryResource } from '../model/registry.ts';
import type { Handler, Service } from '../model/service.ts';
import { routedProvider } from '../providers/routing.ts';
import type { SimulatedCloud } from '../providers/simulated/cloud.ts';
import { mapValues } from '../template/json.ts';
import { isPrivateType } from '../template/modules/uses.ts';
import type { Parts } from './assemble.ts';

function onFirstUse(load: () => Promise<Provider>): Provider {
  let loaded: Promise<Provider> | undefined;
  const provider = (): Promise<Provider> => (loaded ??= load());
  return {
    create: async (request) => (await provider()).create(request),
    update: async (request) => (await provider()).update(request),
    delete: async (request) => (await provider()).delete(request),
    read: async (address) => (await provider()).read(address),
    list: async (place, type, nextToken) => (await provider()).list(place, type, nextToken),
  };
}

/** The cloud, with a provider that also serves private types and the registry's own resource types. */
export function cloudWithRegistry(parts: Parts): Cloud {
  const { cloud } = parts;
  const privateTypes = onFirstUse(async () => (await import('../features/registry/providers/private-types.ts')).privateTypeProvider(parts));
  const registry = onFirstUse(async () => (await import('../features/registry/providers/registry-provider.ts')).registryProvider(parts));
  const provider = routedProvider((type) => {
    if (isPrivateType(type)) return privateTypes;
    return isRegistryResource(type) ? registry : cloud.provider;
  });
  return { ...cloud, provider };
}

/** The simulated cloud, with a Cloud Control that also knows the caller's private types. */
export function knowingPrivateTypes(simulated: SimulatedCloud, backend: Backend): SimulatedCloud {
  const extended = (usual: Handler, operation: string): Handler =>
    async (input: { TypeName?: string }, caller) => {
      const { TypeName: name } = input;
      if (name === undefined || !isPrivateType(name)) return usual(input as never, caller);
      const { cloudControlForType } = await import('../features/registry/providers/cloud-control.ts');
      const service = await cloudControlForType(backend, simulated, caller, name);
      return (service?.[operation] ?? usual)(input as never, caller);
    };
  return {
    ...simulated,
    async service(name): Promise<Service> {
      const service = await simulated.service(name);
      return name === 'cloudcontrol' ? mapValues(service, extended) : service;
    },
  };
}
