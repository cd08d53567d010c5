import type {
  ActivateTypeInput,
  ActivateTypeOutput,
  DeactivateTypeInput,
} from '@aws-sdk/client-cloudformation';
import { typeArnOf, type RegistryType } from '../../model/registry.ts';
import { put, remove } from '../../model/store.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { configured } from './configuration.ts';
import { liveType, nameIn, type Registry } from './find.ts';
import { problemWithName } from './names.ts';
import { publicTypeNamed } from './public-types.ts';
import { refused, typeNotFound } from './refusals.ts';

export interface ActivationOptions {
  /** Asks for a new activation. Repeating the call with the same token is harmless. */
  readonly token?: string;
  /** Set in the same commit, so that the hook never exists half made. */
  readonly configuration?: JsonObject;
}

function publicNameIn(place: Place, input: ActivateTypeInput): string {
  const { PublicTypeArn: Arn, Type, TypeName, PublisherId, MajorVersion = 1 } = input;
  const named = nameIn(place, Arn === undefined ? { Type, TypeName } : { Arn });
  const summary = publicTypeNamed(place, named)?.summary;
  if (summary?.Type === 'RESOURCE')
    throw refused(`${named.name} is one of AWS's own types, which are always active.`);
  if (!summary || (PublisherId ?? summary.PublisherId) !== summary.PublisherId)
    throw typeNotFound(named.name);
  if (Number(MajorVersion) !== 1)
    throw refused(`${named.name} has no major version ${MajorVersion}, only 1.`);
  return named.name;
}

function checkIsFree(existing: RegistryType, originalName: string, token: string | undefined): void {
  const { activation, name, deprecated } = existing;
  const isOurs =
    activation?.originalName === originalName && (token === undefined || token === activation.token);
  if (!isOurs && !deprecated) throw refused(`The name ${name} already exists in this account and region.`);
}

/** Activates a public hook, or changes the settings of one that is active. */
export async function activate(
  registry: Registry,
  { account, region }: Place,
  input: ActivateTypeInput,
  { token, configuration }: ActivationOptions = {},
): Promise<RegistryType> {
  const place = { account, region };
  const originalName = publicNameIn(place, input);
  const name = input.TypeNameAlias ?? originalName;
  const problem = name === originalName ? undefined : problemWithName('HOOK', name);
  if (problem !== undefined) throw refused(problem);
  const id = typeArnOf(place, 'HOOK', name);
  const existing = await registry.store.get('types', id);
  if (existing) checkIsFree(existing, originalName, token);
  const before = existing?.activation;
  const activated: RegistryType = {
    id,
    version: (existing?.version ?? 0) + 1,
    place,
    kind: 'HOOK',
    name,
    deprecated: false,
    defaultVersionId: '00000001',
    versionCount: existing?.versionCount ?? 0,
    createdAt: before ? existing.createdAt : registry.clock.now(),
    configuration: existing?.configuration,
    activation: {
      originalName,
      autoUpdate: input.AutoUpdate ?? before?.autoUpdate ?? true,
      executionRoleArn: input.ExecutionRoleArn ?? before?.executionRoleArn,
      logging: input.LoggingConfig ?? before?.logging,
      token: token ?? before?.token,
    },
  };
  const type = configuration ? await configured(registry, activated, configuration) : activated;
  await registry.store.commit([put('types', type)]);
  return type;
}

export async function activateType(
  registry: Registry,
  input: ActivateTypeInput,
  place: Place,
): Promise<ActivateTypeOutput> {
  return { Arn: (await activate(registry, place, input)).id };
}

export async function deactivateType(
  { store }: Pick<Registry, 'store'>,
  input: DeactivateTypeInput,
  place: Place,
): Promise<object> {
  const type = await liveType(store, place, nameIn(place, input));
  if (!type.activation) throw refused(`${type.name} is a private type. Use DeregisterType to remove it.`);
  // The name may once have been a private hook's, whose version numbers must stay used.
  const cleared = {
    ...type,
    version: type.version + 1,
    deprecated: true,
    activation: undefined,
    configuration: undefined,
  };
  await store.commit([type.versionCount === 0 ? remove('types', type) : put('types', cleared)]);
  return {};
}
