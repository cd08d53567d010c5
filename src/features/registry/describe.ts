import type { DescribeTypeInput, DescribeTypeOutput, LoggingConfig } from '@aws-sdk/client-cloudformation';
import { provisioningOf } from '../../catalog/private-type.ts';
import { textIn } from '../../catalog/schema/text.ts';
import type { Activation, RegistryType, TypeVersion } from '../../model/registry.ts';
import { placeKey, type Store } from '../../model/store.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { configurationSchemaIn } from './configuration.ts';
import { nameIn, typeNamed, versionOf, type Registry } from './find.ts';
import { PUBLIC_VERSION, publicTypeNamed, type PublicType } from './public-types.ts';
import { typeNotFound } from './refusals.ts';

function schemaMembers(schema: JsonObject): DescribeTypeOutput {
  const configuration = configurationSchemaIn(schema);
  return {
    Schema: JSON.stringify(schema),
    ConfigurationSchema: configuration && JSON.stringify(configuration),
    SourceUrl: textIn(schema.sourceUrl),
    DocumentationUrl: textIn(schema.documentationUrl),
  };
}

function describePublic(type: PublicType): DescribeTypeOutput {
  const { TypeArn: Arn, ...summary } = type.summary;
  return {
    ...summary,
    ...schemaMembers(type.schema()),
    Arn,
    ProvisioningType: type.provisioning(),
    DeprecatedStatus: 'LIVE',
    Visibility: 'PUBLIC',
    ...(summary.Type === 'RESOURCE' && { IsDefaultVersion: true }),
  };
}

function describeActivated(type: RegistryType, activation: Activation): DescribeTypeOutput {
  const original = publicTypeNamed(type.place, { kind: type.kind, name: activation.originalName });
  return {
    ...(original && describePublic(original)),
    Arn: type.id,
    Type: type.kind,
    TypeName: type.name,
    Visibility: 'PRIVATE',
    OriginalTypeName: activation.originalName,
    OriginalTypeArn: original?.summary.TypeArn,
    PublicVersionNumber: PUBLIC_VERSION,
    IsActivated: true,
    AutoUpdate: activation.autoUpdate,
    ExecutionRoleArn: activation.executionRoleArn,
    LoggingConfig: activation.logging as LoggingConfig | undefined,
    TimeCreated: new Date(type.createdAt),
    LastUpdated: new Date(type.createdAt),
  };
}

function describeVersion(type: RegistryType, version: TypeVersion): DescribeTypeOutput {
  const { schema, deprecated, createdAt } = version;
  return {
    ...schemaMembers(schema),
    Arn: version.id,
    Type: type.kind,
    TypeName: type.name,
    DefaultVersionId: type.defaultVersionId,
    IsDefaultVersion: !deprecated && version.versionId === type.defaultVersionId,
    TypeTestsStatus: 'NOT_TESTED',
    Description: textIn(schema.description),
    ProvisioningType: type.kind === 'RESOURCE' ? provisioningOf(schema) : undefined,
    DeprecatedStatus: deprecated ? 'DEPRECATED' : 'LIVE',
    LoggingConfig: version.logging as LoggingConfig | undefined,
    ExecutionRoleArn: version.executionRoleArn,
    Visibility: 'PRIVATE',
    TimeCreated: new Date(createdAt),
    LastUpdated: new Date(createdAt),
  };
}

/** The description of one of a place's own types, at its default version unless one is named. */
export async function describeOwn(
  store: Store,
  type: RegistryType,
  versionId?: string,
): Promise<DescribeTypeOutput> {
  if (type.activation) return describeActivated(type, type.activation);
  return describeVersion(type, await versionOf(store, type, versionId));
}

export async function activatedNames(store: Store, place: Place): Promise<Set<string | undefined>> {
  const types = await store.find('types', { place: placeKey(place) });
  return new Set(types.flatMap(({ activation }) => activation?.originalName ?? []));
}

export async function describeType(
  { store }: Pick<Registry, 'store'>,
  input: DescribeTypeInput,
  place: Place,
): Promise<DescribeTypeOutput> {
  const named = nameIn(place, input);
  const type = input.PublisherId === undefined ? await typeNamed(store, place, named) : undefined;
  // A deregistered version can still be asked for by its id, which is how its status is seen.
  if (type && (!type.deprecated || named.versionId !== undefined))
    return describeOwn(store, type, named.versionId);
  const open = publicTypeNamed(place, named);
  const { PublisherId = open?.summary.PublisherId, PublicVersionNumber = PUBLIC_VERSION } = input;
  if (!open || PublisherId !== open.summary.PublisherId || PublicVersionNumber !== PUBLIC_VERSION)
    throw typeNotFound(named.name);
  const IsActivated =
    named.kind === 'HOOK' ? (await activatedNames(store, place)).has(named.name) : undefined;
  return { ...describePublic(open), IsActivated };
}
