import type {
  DeregisterTypeInput,
  ListTypeVersionsInput,
  ListTypeVersionsOutput,
  SetTypeDefaultVersionInput,
} from '@aws-sdk/client-cloudformation';
import { textIn } from '../../catalog/schema/text.ts';
import type { RegistryType } from '../../model/registry.ts';
import { revised } from '../../model/row.ts';
import { put, type Store } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import { pageByKey } from '../requests/paging.ts';
import { liveType, liveVersionsOf, nameIn, typeNamed, versionOf, type Named, type Registry } from './find.ts';
import { publicTypeNamed } from './public-types.ts';
import { refused } from './refusals.ts';

type Ports = Pick<Registry, 'store'>;

async function registeredType(store: Store, place: Place, named: Named): Promise<RegistryType> {
  const type = await liveType(store, place, named);
  if (type.activation)
    throw refused(
      `${type.name} is an activated public extension, which has no versions here. Use DeactivateType to remove it.`,
    );
  return type;
}

export async function setTypeDefaultVersion(
  { store }: Ports,
  input: SetTypeDefaultVersionInput,
  place: Place,
): Promise<object> {
  const named = nameIn(place, input);
  if (named.versionId === undefined) throw refused('You must specify VersionId, or the Arn of a version.');
  const type = await registeredType(store, place, named);
  const { deprecated, versionId } = await versionOf(store, type, named.versionId);
  if (deprecated)
    throw refused(`Version ${versionId} of ${type.name} is deprecated, so it cannot be the default.`);
  await store.commit([put('types', revised(type, { defaultVersionId: versionId }))]);
  return {};
}

export async function deregisterType(
  { store }: Ports,
  input: DeregisterTypeInput,
  place: Place,
): Promise<object> {
  const named = nameIn(place, input);
  const type = await registeredType(store, place, named);
  const version = await versionOf(store, type, named.versionId);
  if (version.deprecated)
    throw refused(`Version ${version.versionId} of ${type.name} is already deprecated.`);
  const isDefault = version.versionId === type.defaultVersionId;
  if (isDefault && (await liveVersionsOf(store, type.id)).length > 1) {
    throw refused(
      `${type.name} has more than one active version. Please deregister non-default active versions before attempting to deregister the type.`,
    );
  }
  // The type's row is written either way, so that a race with a change of the default has one winner.
  await store.commit([
    put('types', revised(type, isDefault ? { deprecated: true, configuration: undefined } : {})),
    put('typeVersions', revised(version, { deprecated: true })),
  ]);
  return {};
}

export async function listTypeVersions(
  { store }: Ports,
  input: ListTypeVersionsInput,
  place: Place,
): Promise<ListTypeVersionsOutput> {
  const named = nameIn(place, input);
  const wantsDeprecated = input.DeprecatedStatus === 'DEPRECATED';
  const type = await typeNamed(store, place, named);
  if (!type) {
    const open = publicTypeNamed(place, named);
    // The operation's model has no TypeNotFoundException.
    if (!open) throw refused(`The type '${named.name}' cannot be found.`);
    const {
      Type,
      TypeName,
      TypeArn: Arn,
      Description,
      LatestPublicVersion: PublicVersionNumber,
    } = open.summary;
    return {
      TypeVersionSummaries: wantsDeprecated
        ? []
        : [{ Type, TypeName, Arn, Description, PublicVersionNumber }],
    };
  }
  const versions = await store.find('typeVersions', { typeArn: type.id });
  const { rows, NextToken } = pageByKey(
    `${type.id} ${wantsDeprecated}`,
    versions.filter(({ deprecated }) => deprecated === wantsDeprecated),
    ({ versionId }) => versionId,
    input.NextToken,
    input.MaxResults,
  );
  const TypeVersionSummaries = rows.map(({ id, versionId, deprecated, createdAt, schema }) => ({
    Type: type.kind,
    TypeName: type.name,
    VersionId: versionId,
    IsDefaultVersion: !deprecated && versionId === type.defaultVersionId,
    Arn: id,
    TimeCreated: new Date(createdAt),
    Description: textIn(schema.description),
  }));
  return { TypeVersionSummaries, NextToken };
}
