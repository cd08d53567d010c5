import type {
  ListTypesInput,
  ListTypesOutput,
  ProvisioningType,
  TypeSummary,
} from '@aws-sdk/client-cloudformation';
import { placeKey, type Store } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import { pageByKey } from '../requests/paging.ts';
import { activatedNames, describeOwn } from './describe.ts';
import type { Registry } from './find.ts';
import { publicTypes } from './public-types.ts';

interface Candidate {
  readonly summary: TypeSummary;
  readonly category: string;
  provisioning(): ProvisioningType | undefined;
}

async function ownCandidates(store: Store, place: Place, wantsDeprecated: boolean): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const type of await store.find('types', { place: placeKey(place) })) {
    if (type.deprecated !== wantsDeprecated) continue;
    const described = await describeOwn(store, type);
    const { Type, TypeName, DefaultVersionId, LastUpdated, Description, PublisherId } = described;
    const { OriginalTypeName, PublicVersionNumber, LatestPublicVersion, IsActivated } = described;
    const activation = {
      PublisherId,
      OriginalTypeName,
      PublicVersionNumber,
      LatestPublicVersion,
      IsActivated,
    };
    candidates.push({
      summary: {
        Type,
        TypeName,
        TypeArn: type.id,
        DefaultVersionId,
        LastUpdated,
        Description,
        ...activation,
      },
      category: type.activation ? 'ACTIVATED' : 'REGISTERED',
      provisioning: () => described.ProvisioningType,
    });
  }
  return candidates;
}

async function publicCandidates(store: Store, place: Place): Promise<Candidate[]> {
  const activated = await activatedNames(store, place);
  return publicTypes(place).map((type) => {
    const { Type, TypeName = '' } = type.summary;
    return {
      ...type,
      summary: Type === 'HOOK' ? { ...type.summary, IsActivated: activated.has(TypeName) } : type.summary,
      category: TypeName.startsWith('Formwork::') ? 'THIRD_PARTY' : 'AWS_TYPES',
    };
  });
}

/** As on AWS, filters that contradict each other give an empty list. */
export async function listTypes(
  { store }: Pick<Registry, 'store'>,
  { NextToken: token, MaxResults, ...query }: ListTypesInput,
  place: Place,
): Promise<ListTypesOutput> {
  const { Visibility = 'PRIVATE', DeprecatedStatus, ProvisioningType, Type, Filters = {} } = query;
  const { Category, PublisherId, TypeNamePrefix = '' } = Filters;
  const wantsDeprecated = DeprecatedStatus === 'DEPRECATED';
  let candidates: Candidate[] = [];
  if (Visibility === 'PRIVATE') candidates = await ownCandidates(store, place, wantsDeprecated);
  else if (!wantsDeprecated) candidates = await publicCandidates(store, place);
  const wanted = candidates.filter(
    (each) =>
      (Type === undefined || each.summary.Type === Type) &&
      (Category === undefined || each.category === Category) &&
      (PublisherId === undefined || each.summary.PublisherId === PublisherId) &&
      each.summary.TypeName?.startsWith(TypeNamePrefix) &&
      (ProvisioningType === undefined || each.provisioning() === ProvisioningType),
  );
  const listing = JSON.stringify([
    placeKey(place),
    Visibility,
    DeprecatedStatus,
    ProvisioningType,
    Type,
    Filters,
  ]);
  const keyOf = ({ summary }: Candidate): string => `${summary.TypeName} ${summary.Type}`;
  const { rows, NextToken } = pageByKey(listing, wanted, keyOf, token, MaxResults);
  return { TypeSummaries: rows.map(({ summary }) => summary), NextToken };
}
