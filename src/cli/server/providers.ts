import { mailboxOf } from '../../features/custom-resources/replies.ts';
import type { Cloud } from '../../model/cloud.ts';
import { isCustomResource } from '../../model/custom-resource.ts';
import { isHookResource } from '../../model/hook.ts';
import type { Provider } from '../../model/provider.ts';
import { isRegistryResource } from '../../model/registry.ts';
import { BUILT_IN_TYPES, builtInProvider, WAIT_HANDLE } from '../../providers/built-in.ts';
import { Courier } from '../../providers/custom-resources/courier.ts';
import { customResourceProvider } from '../../providers/custom-resources/provider.ts';
import type { Responder } from '../../providers/custom-resources/responder.ts';
import { standIn } from '../../providers/custom-resources/stand-in.ts';
import { lazyProvider } from '../../providers/lazy.ts';
import { refusing } from '../../providers/refusing.ts';
import { routedProvider } from '../../providers/routing.ts';
import { withSecureReferences } from '../../providers/secure-references/provider.ts';
import { isUnbuilt } from '../../providers/unbuilt.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { isPrivateType } from '../../template/modules/uses.ts';
import type { Parts } from './assemble.ts';

export type Drivers = Pick<Runtime, 'notify' | 'expect'>;

function responderFor(
  { functions, store, cloud, clock, serverUrl, onFault }: Parts,
  runtime: Drivers,
): Responder {
  if (!functions) return standIn;
  return new Courier({
    functions,
    resources: cloud.provider,
    mailbox: mailboxOf({ store, runtime }),
    expect: (stackId, work) => runtime.expect(stackId, work),
    synced: () => store.synced(),
    clock,
    serverUrl,
    onFault,
  });
}

function hookResources({ store, clock, cloud }: Parts): Provider {
  return lazyProvider(async () =>
    (await import('../../features/hooks/resource-provider.ts')).hookResourceProvider({ store, clock, cloud }),
  );
}

function registryResources(parts: Parts, cloud: Cloud): Provider {
  return lazyProvider(async () =>
    (await import('../../features/registry/providers/registry-provider.ts')).registryProvider({
      ...parts,
      cloud,
    }),
  );
}

function privateTypes(parts: Parts, cloud: Cloud): Provider {
  return lazyProvider(async () =>
    (await import('../../features/registry/providers/private-types.ts')).privateTypeProvider({
      ...parts,
      cloud,
    }),
  );
}

/** The cloud with the resources and types of this server's registry, so that drift and import find those too. */
export function withRegistryResources(parts: Parts, cloud: Cloud = parts.cloud): Cloud {
  const [hooks, registry, ofPrivateType] = [
    hookResources(parts),
    registryResources(parts, cloud),
    privateTypes(parts, cloud),
  ];
  return {
    ...cloud,
    provider: routedProvider((type) => {
      if (isPrivateType(type)) return ofPrivateType;
      if (isRegistryResource(type)) return registry;
      return isHookResource(type) ? hooks : cloud.provider;
    }),
    asRole: cloud.asRole && ((roleArn) => withRegistryResources(parts, cloud.asRole?.(roleArn))),
  };
}

/** Chooses who makes each type of resource. */
export function providerFor(parts: Parts, runtime: Drivers): Provider {
  const builtIn = builtInProvider(parts.serverUrl);
  const custom = customResourceProvider(responderFor(parts, runtime));
  const cloud = withSecureReferences(parts.cloud.provider, parts.cloud);
  const extended = withRegistryResources(parts).provider;
  const ofPrivateType = withSecureReferences(extended, parts.cloud);
  return routedProvider((type) => {
    // Its properties are stored as they come, so no secure reference in them is resolved.
    if (isHookResource(type) || isRegistryResource(type)) return extended;
    if (isPrivateType(type)) return ofPrivateType;
    if (isUnbuilt(type)) return refusing(cloud, `${type} is not supported by this version of Formwork.`);
    if (parts.unreachable !== undefined && (isCustomResource(type) || type === WAIT_HANDLE))
      return refusing(type === WAIT_HANDLE ? builtIn : custom, parts.unreachable);
    if (isCustomResource(type)) return custom;
    return BUILT_IN_TYPES.includes(type) ? builtIn : cloud;
  });
}
