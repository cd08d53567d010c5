import type { Provider } from '../model/provider.ts';

/** A provider whose code is loaded when it is first called. */
export function lazyProvider(load: () => Promise<Provider>): Provider {
  let loading: Promise<Provider> | undefined;
  const provider = (): Promise<Provider> => (loading ??= load());
  return {
    create: async (request) => (await provider()).create(request),
    update: async (request) => (await provider()).update(request),
    delete: async (request) => (await provider()).delete(request),
    read: async (address) => (await provider()).read(address),
    list: async (place, type, nextToken) => (await provider()).list(place, type, nextToken),
  };
}
