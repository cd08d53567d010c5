import type { Backend } from '../../features/backend.ts';
import type { Handler, Service } from '../../model/service.ts';
import type { SimulatedCloud } from '../../providers/simulated/cloud.ts';
import { mapValues } from '../../template/json.ts';
import { isPrivateType } from '../../template/modules/uses.ts';

/** The simulated cloud, with a Cloud Control that also knows the caller's private types. */
export function knowingPrivateTypes(simulated: SimulatedCloud, backend: Backend): SimulatedCloud {
  const extended =
    (usual: Handler, operation: string): Handler =>
    async (input: { TypeName?: string }, caller) => {
      const { TypeName: name } = input;
      if (name === undefined || !isPrivateType(name)) return usual(input as never, caller);
      const { cloudControlForType } = await import('../../features/registry/providers/cloud-control.ts');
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
