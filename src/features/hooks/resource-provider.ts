import type { LoggingConfig } from '@aws-sdk/client-cloudformation';
import { awsCatalog } from '../../catalog/catalog.ts';
import type { Identity } from '../../catalog/facts.ts';
import { coerceProperties } from '../../catalog/schema/coerce.ts';
import { retryOnConflict } from '../../model/conflict.ts';
import type {
  CreateRequest,
  Done,
  Failed,
  LiveResource,
  Provider,
  ResourceAddress,
} from '../../model/provider.ts';
import type { RegistryType } from '../../model/registry.ts';
import { placeKey } from '../../model/store.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { activate, deactivateType } from '../registry/activation.ts';
import type { Registry } from '../registry/find.ts';
import { failingIfRefused, schemaFailure } from '../requests/as-failures.ts';
import { configurationFor, propertiesOf, publicNameOf } from './resource-model.ts';

function identityOf({ id }: RegistryType): Identity {
  return { identifier: id, physicalId: id, attributes: { HookArn: id } };
}

function liveOf(hook: RegistryType): LiveResource {
  return { ...identityOf(hook), properties: propertiesOf(hook) };
}

function notFound({ type, identifier }: ResourceAddress): Failed {
  return {
    status: 'failed',
    code: 'NotFound',
    message: `Resource of type '${type}' with identifier '${identifier}' was not found.`,
  };
}

function isOfType({ activation }: RegistryType, type: string): boolean {
  return activation?.originalName === publicNameOf(type);
}

/** `AWS::CloudFormation::GuardHook` and `LambdaHook`. Each is an activation with its configuration. */
export function hookResourceProvider(registry: Registry): Provider {
  const { store } = registry;

  async function find({ place, type, identifier }: ResourceAddress): Promise<RegistryType | undefined> {
    const hook = await store.get('types', identifier);
    return hook && placeKey(hook.place) === placeKey(place) && isOfType(hook, type) ? hook : undefined;
  }

  /** A create that was cut off is recovered by its token. */
  async function setUp(request: CreateRequest, token?: string): Promise<Done<Identity> | Failed> {
    const { place, type } = request;
    const facts = factsOf(awsCatalog, type);
    const invalid = schemaFailure(facts, request.properties);
    if (invalid) return invalid;
    const properties = coerceProperties(facts, request.properties);
    const input = {
      Type: 'HOOK',
      TypeName: publicNameOf(type),
      TypeNameAlias: properties.Alias as string,
      ExecutionRoleArn: properties.ExecutionRole as string,
      LoggingConfig: properties.LoggingConfig as LoggingConfig | undefined,
    } as const;
    const options = { token, configuration: configurationFor(type, properties) };
    return failingIfRefused(
      async () => ({ status: 'done', result: identityOf(await activate(registry, place, input, options)) }),
      ({ message }) => (message.includes('already exists') ? 'AlreadyExists' : 'InvalidRequest'),
    );
  }

  return {
    create: (request) => setUp(request, request.token),
    update: async (request) => ((await find(request)) ? setUp(request) : notFound(request)),
    delete: (request) =>
      retryOnConflict(async () => {
        if (!(await find(request))) return notFound(request);
        await deactivateType(registry, { Arn: request.identifier }, request.place);
        return { status: 'done', result: {} };
      }),
    async read(address) {
      const hook = await find(address);
      return hook ? { status: 'done', result: liveOf(hook) } : notFound(address);
    },
    async list(place, type) {
      const hooks = (await store.find('types', { place: placeKey(place) })).filter((each) =>
        isOfType(each, type),
      );
      return { status: 'done', result: { resources: hooks.map(liveOf) } };
    },
  };
}
