import type { Provider } from '../../model/provider.ts';
import { STACK_SET_TYPE } from '../../model/stack-set.ts';
import { routedProvider } from '../../providers/routing.ts';
import type { Backend } from '../backend.ts';

/** Makes `AWS::CloudFormation::StackSet` resources through this server's own stack sets, and leaves the rest to `others`. */
export function withStackSets(others: Provider, backend: () => Backend): Provider {
  const sets: Provider = {
    ...others,
    create: async (request) => (await import('./resource.ts')).createSetResource(backend(), request),
    update: async (request) => (await import('./resource.ts')).updateSetResource(backend(), request),
    delete: async (request) => (await import('./resource.ts')).deleteSetResource(backend(), request),
  };
  return routedProvider((type) => (type === STACK_SET_TYPE ? sets : others));
}
