import { typeArnOf, type RegistryType, type TypeKind, type TypeVersion } from '../../model/registry.ts';
import type { Store } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { refused, typeNotFound } from './refusals.ts';

export type Registry = Pick<Backend, 'store' | 'clock' | 'cloud'>;

/** The two ways in which a request names a type. */
export interface TypeAddress {
  readonly Arn?: string;
  readonly Type?: TypeKind;
  readonly TypeName?: string;
  readonly VersionId?: string;
}

export interface Named {
  readonly kind: TypeKind;
  readonly name: string;
  readonly versionId?: string;
  /** Set where an ARN is of another place, so that it names nothing here. */
  readonly isForeign?: boolean;
  /** Set where an ARN has no account. */
  readonly isPublic?: boolean;
}

const TYPE_ARN =
  /^arn:[\w-]+:cloudformation:([\w-]+):(\d{12})?:type\/(resource|module|hook)\/(?:[\w-]+\/(?=[A-Za-z0-9]+-))?([A-Za-z0-9-]+)(?:\/(\d+))?$/;

export function nameIn(place: Place, { Arn, Type, TypeName, VersionId }: TypeAddress): Named {
  if (Arn === undefined) {
    if (Type === undefined || TypeName === undefined)
      throw refused('You must specify either TypeName and Type, or Arn.');
    return { kind: Type, name: TypeName, versionId: VersionId };
  }
  if (TypeName !== undefined)
    throw refused('You must specify either TypeName and Type, or Arn, but not both.');
  const [, region, account, kind, name, versionId = VersionId] = TYPE_ARN.exec(Arn) ?? [];
  if (kind === undefined || name === undefined) throw refused(`${Arn} is not the ARN of a type.`);
  if (VersionId !== undefined && VersionId !== versionId)
    throw refused(`${Arn} is not the ARN of version ${VersionId}.`);
  return {
    kind: kind.toUpperCase() as TypeKind,
    name: name.replaceAll('-', '::'),
    versionId,
    isForeign: region !== place.region || (account ?? place.account) !== place.account,
    isPublic: account === undefined,
  };
}

/** A type of this place, deregistered or not. */
export async function typeNamed(store: Store, place: Place, named: Named): Promise<RegistryType | undefined> {
  if (named.isForeign || named.isPublic) return undefined;
  return store.get('types', typeArnOf(place, named.kind, named.name));
}

export async function liveType(store: Store, place: Place, named: Named): Promise<RegistryType> {
  const type = await typeNamed(store, place, named);
  if (!type || type.deprecated) throw typeNotFound(named.name);
  return type;
}

export async function versionOf(
  store: Store,
  type: RegistryType,
  versionId = type.defaultVersionId,
): Promise<TypeVersion> {
  const version = await store.get('typeVersions', `${type.id}/${versionId}`);
  if (!version) throw typeNotFound(`${type.name}/${versionId}`);
  return version;
}

export async function liveVersionsOf(store: Store, typeArn: string): Promise<TypeVersion[]> {
  return (await store.find('typeVersions', { typeArn })).filter(({ deprecated }) => !deprecated);
}
