import type { Catalog } from '../../catalog/facts.ts';
import { isCustomResource } from '../../model/custom-resource.ts';
import type { CreateRequest, Provider, UpdateRequest } from '../../model/provider.ts';
import { BUILT_IN_TYPES, builtInProvider } from '../../providers/built-in.ts';
import { customResourceProvider } from '../../providers/custom-resources/provider.ts';
import type { Responder } from '../../providers/custom-resources/responder.ts';
import { standIn } from '../../providers/custom-resources/stand-in.ts';
import { routedProvider } from '../../providers/routing.ts';
import { withSecureReferences } from '../../providers/secure-references/provider.ts';
import type { SimulatedCloud } from '../../providers/simulated/cloud.ts';
import { withoutMisfits } from './misfits.ts';
import type { StandIns } from './stand-ins.ts';

function fitted(provider: Provider, catalog: Catalog): Provider {
  const fit = <R extends CreateRequest | UpdateRequest>(request: R): R => ({
    ...request,
    properties: withoutMisfits(catalog, request.place, request.type, request.properties),
    ...('previous' in request && {
      previous: withoutMisfits(catalog, request.place, request.type, request.previous),
    }),
  });
  return {
    ...provider,
    create: (request) => provider.create(fit(request)),
    update: (request) => provider.update(fit(request)),
    delete: (request) => provider.delete(fit(request)),
  };
}

/** Makes a rehearsal's resources. No function is run: a stand-in answers for each custom resource, and is noted. */
export function rehearsalProvider(
  cloud: SimulatedCloud,
  { catalog, standIns }: { readonly catalog: Catalog; readonly standIns: StandIns },
  pathOf: (stackId: string, logicalId: string) => string,
): Provider {
  const ask: Responder['ask'] = (question) => {
    const { stackId, logicalId } = question.owner;
    standIns.note('custom-resource', pathOf(stackId, logicalId));
    return standIn.ask(question);
  };
  const builtIn = builtInProvider(() => 'https://rehearsal.invalid');
  const custom = fitted(customResourceProvider({ ask }), catalog);
  const others = withSecureReferences(
    fitted(cloud.provider, catalog),
    standIns.complete(cloud, 'SecureString'),
  );
  return routedProvider((type) => {
    if (isCustomResource(type)) return custom;
    return BUILT_IN_TYPES.includes(type) ? builtIn : others;
  });
}
