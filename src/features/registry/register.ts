import type {
  DescribeTypeRegistrationInput,
  DescribeTypeRegistrationOutput,
  ListTypeRegistrationsInput,
  ListTypeRegistrationsOutput,
  RegisterTypeInput,
  RegisterTypeOutput,
  RegistrationStatus,
} from '@aws-sdk/client-cloudformation';
import { typeArnOf, type RegistryType, type TypeRegistration } from '../../model/registry.ts';
import { revised } from '../../model/row.ts';
import { placeKey, put, type Store, type Write } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { pageByKey } from '../requests/paging.ts';
import { objectAtUri, objectNamedBy, type ObjectAddress } from '../templates/object-address.ts';
import { liveVersionsOf, nameIn, type Registry } from './find.ts';
import { problemWithName } from './names.ts';
import { readPackage, type PackageContents } from './package.ts';
import { BadPackage, refused } from './refusals.ts';

export type Registrar = Registry & Pick<Backend, 'entropy'>;

/** AWS's quotas: private types of one kind in a place, and live versions of one type. */
const MOST_OF_KIND = { RESOURCE: 50, MODULE: 100, HOOK: 100 };

function packageAddress(url: string): ObjectAddress {
  const address = objectAtUri(url) ?? objectNamedBy(url);
  if (!address) throw refused('SchemaHandlerPackage must name an S3 object, such as s3://BUCKET/KEY.');
  return address;
}

async function checkRoom(
  store: Store,
  { place, kind, typeArn }: TypeRegistration,
  type?: RegistryType,
): Promise<void> {
  const most = MOST_OF_KIND[kind];
  if (type?.activation)
    throw refused(
      `${type.name} is the name of an activated public extension. Deactivate it, or choose another name.`,
    );
  if (type && !type.deprecated) {
    if ((await liveVersionsOf(store, typeArn)).length < most) return;
    throw refused(`Maximum number of versions exceeded: ${type.name} has ${most}. Deregister one first.`);
  }
  const types = await store.find('types', { place: placeKey(place) });
  if (types.filter((each) => each.kind === kind && !each.deprecated && !each.activation).length >= most)
    throw refused(
      `Maximum number of ${kind.toLowerCase()} types exceeded: there are ${most}. Deregister one first.`,
    );
}

/** The first live version of a type becomes its default. */
function versionWrites(
  registration: TypeRegistration,
  { TypeName: name = '', ExecutionRoleArn, LoggingConfig }: RegisterTypeInput,
  existing: RegistryType | undefined,
  { code, ...contents }: PackageContents,
  createdAt: number,
): Write[] {
  const { place, kind, typeArn } = registration;
  const versionCount = (existing?.versionCount ?? 0) + 1;
  const versionId = String(versionCount).padStart(8, '0');
  const id = `${typeArn}/${versionId}`;
  const defaultVersionId = existing && !existing.deprecated ? existing.defaultVersionId : versionId;
  const state = { deprecated: false, versionCount, defaultVersionId };
  const type = existing
    ? revised(existing, state)
    : { id: typeArn, version: 1, place, kind, name, createdAt, ...state };
  const settings = { executionRoleArn: ExecutionRoleArn, logging: LoggingConfig };
  return [
    put('typeRegistrations', { ...registration, versionArn: id }),
    put('types', type),
    put('typeVersions', {
      id,
      version: 1,
      typeArn,
      name,
      versionId,
      deprecated: false,
      createdAt,
      ...settings,
      ...contents,
    }),
    ...(code ? [put('typeCode', { id, version: 1, archive: Buffer.from(code).toString('base64') })] : []),
  ];
}

/** A registration has ended by the time its request is answered. */
export async function registerType(
  { store, cloud, clock, entropy }: Registrar,
  input: RegisterTypeInput,
  { account, region }: Place,
): Promise<RegisterTypeOutput> {
  const {
    TypeName: name = '',
    SchemaHandlerPackage: packageUrl = '',
    ClientRequestToken: clientToken,
  } = input;
  const kind = input.Type ?? (name.endsWith('::MODULE') ? 'MODULE' : 'RESOURCE');
  const problem = problemWithName(kind, name);
  if (problem !== undefined) throw refused(problem);
  const place = { account, region };
  const typeArn = typeArnOf(place, kind, name);
  const [earlier] =
    clientToken === undefined ? [] : await store.find('typeRegistrations', { typeArn, clientToken });
  if (earlier) return { RegistrationToken: earlier.id };

  const registration = { id: entropy.uuid(), version: 1, place, kind, typeArn, clientToken, packageUrl };
  const { bucket, key, versionId } = packageAddress(packageUrl);
  const archive = await cloud.readObject(place, bucket, key, versionId);
  const existing = await store.get('types', typeArn);
  await checkRoom(store, registration, existing);
  let writes: Write[];
  try {
    if (!archive) throw new BadPackage(`s3://${bucket}/${key} does not exist. Upload the package first.`);
    writes = versionWrites(registration, input, existing, readPackage(kind, name, archive), clock.now());
  } catch (error) {
    if (!(error instanceof BadPackage)) throw error;
    writes = [put('typeRegistrations', { ...registration, failure: error.message })];
  }
  await store.commit(writes);
  return { RegistrationToken: registration.id };
}

function statusOf({ failure }: TypeRegistration): RegistrationStatus {
  return failure === undefined ? 'COMPLETE' : 'FAILED';
}

export async function describeTypeRegistration(
  { store }: Pick<Registry, 'store'>,
  { RegistrationToken: token = '' }: DescribeTypeRegistrationInput,
  place: Place,
): Promise<DescribeTypeRegistrationOutput> {
  const registration = await store.get('typeRegistrations', token);
  if (!registration || placeKey(registration.place) !== placeKey(place))
    throw refused(`No registration was found for the token ${token}.`);
  const { failure, typeArn, versionArn } = registration;
  const ProgressStatus = statusOf(registration);
  if (failure !== undefined)
    return {
      ProgressStatus,
      Description: `Deployment is currently in VALIDATION_STAGE of status FAILED; ${failure}`,
    };
  return {
    ProgressStatus,
    Description: 'Deployment is currently in DEPLOY_STAGE of status COMPLETED',
    TypeArn: typeArn,
    TypeVersionArn: versionArn,
  };
}

export async function listTypeRegistrations(
  { store }: Pick<Registry, 'store'>,
  input: ListTypeRegistrationsInput,
  place: Place,
): Promise<ListTypeRegistrationsOutput> {
  const { Type, TypeName, TypeArn, RegistrationStatusFilter: status = 'IN_PROGRESS' } = input;
  const named =
    (TypeName ?? TypeArn) === undefined ? undefined : nameIn(place, { Type, TypeName, Arn: TypeArn });
  const filter = named ? { typeArn: typeArnOf(place, named.kind, named.name) } : { place: placeKey(place) };
  const all = named?.isForeign ? [] : await store.find('typeRegistrations', filter);
  const wanted = all.filter((each) => statusOf(each) === status && each.kind === (Type ?? each.kind));
  const listing = JSON.stringify(['registrations', filter, status, Type]);
  const { rows, NextToken } = pageByKey(listing, wanted, ({ id }) => id, input.NextToken, input.MaxResults);
  return { RegistrationTokenList: rows.map(({ id }) => id), NextToken };
}
