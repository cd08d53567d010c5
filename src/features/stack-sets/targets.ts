import type { DeploymentTargets } from '@aws-sdk/client-cloudformation';
import type { Organization } from '../../model/organization.ts';
import type { StackSet, Target } from '../../model/stack-set.ts';
import { listed } from '../../template/diagnostic.ts';
import { partitionOf } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { readUrl } from '../templates/source.ts';
import { NO_ORGANIZATION, trustedOrganization } from './organization.ts';

export const MOST_INSTANCES = 100_000;
const MOST_UNITS = 50;

export interface TargetInput {
  readonly Accounts?: readonly string[];
  readonly DeploymentTargets?: DeploymentTargets;
  readonly Regions?: readonly string[];
}

/** `new` places are where instances may be made. `held` ones also take in accounts that have left their unit. */
export type Purpose = 'new' | 'held';

/** Each account, with the unit through which it was reached. */
type Members = Map<string, string | undefined>;

/** The items of an S3 object, which commas or white space separate. */
export async function readList(
  backend: Backend,
  set: StackSet,
  member: string,
  url: string,
): Promise<string[]> {
  const text = await readUrl(backend.cloud, set.place, member, url);
  return text.split(/[\s,"]+/).filter((item) => item !== '');
}

async function namedAccounts(
  backend: Backend,
  set: StackSet,
  input: TargetInput,
): Promise<readonly string[]> {
  const { Accounts = input.Accounts, AccountsUrl: url } = input.DeploymentTargets ?? {};
  if (input.Accounts?.length && input.DeploymentTargets)
    throw invalid('You can specify Accounts or DeploymentTargets, but not both.');
  if (url !== undefined && Accounts?.length)
    throw invalid('You can specify Accounts or AccountsUrl, but not both.');
  const accounts = url === undefined ? (Accounts ?? []) : await readList(backend, set, 'AccountsUrl', url);
  const malformed = accounts.findIndex((account) => !/^\d{12}$/.test(account));
  if (malformed >= 0)
    throw invalid(`Item ${malformed + 1} of the accounts is not an account id, which has 12 digits.`);
  return accounts;
}

function checkedRegions(set: StackSet, regions: readonly string[] = []): string[] {
  if (regions.length === 0) throw invalid('You must specify at least one value for Regions.');
  const partition = partitionOf(set.place.region);
  const stray = regions.find(
    (region) => !/^[a-z]+(-[a-z]+)+-\d+$/.test(region) || partitionOf(region) !== partition,
  );
  if (stray !== undefined)
    throw invalid(`Region ${stray} is not supported`, `Name a region of the partition ${partition}.`);
  return [...new Set(regions)];
}

export function checkUnits({ units: known }: Organization, units: readonly string[]): void {
  if (units.length > MOST_UNITS)
    throw invalid(`One operation takes at most ${MOST_UNITS} organizational units.`);
  const unknown = known ? units.filter((unit) => !known.includes(unit)) : [];
  if (unknown.length > 0)
    throw invalid(`Organizational units ${listed(unknown)} are not in the file given to --organization.`);
}

async function membersOfUnits(
  backend: Backend,
  set: StackSet,
  organization: Organization,
  units: readonly string[],
  purpose: Purpose,
): Promise<Members> {
  const members: Members = new Map();
  for (const { id, path } of organization.accounts) {
    const unitId = path.findLast((each) => units.includes(each));
    // As on AWS, a service-managed set never deploys to the management account.
    if (unitId !== undefined && id !== organization.managementAccount) members.set(id, unitId);
  }
  if (purpose === 'new') return members;
  const used = new Set(set.unitTargets.map(({ unitId }) => unitId));
  for (const { place, unitId } of await backend.store.find('stackInstances', { setId: set.id })) {
    if (unitId === undefined || !units.includes(unitId)) continue;
    members.set(place.account, unitId);
    used.add(unitId);
  }
  // A unit that has left the file can be named for as long as the set knows it.
  checkUnits(
    organization,
    units.filter((unit) => !used.has(unit)),
  );
  return members;
}

async function serviceManagedMembers(
  backend: Backend,
  set: StackSet,
  input: TargetInput,
  purpose: Purpose,
): Promise<Members> {
  const organization = await trustedOrganization(backend, set.place.account);
  const { OrganizationalUnitIds: units = [], AccountFilterType: filter } = input.DeploymentTargets ?? {};
  const named = new Set(await namedAccounts(backend, set, input));
  if (input.Accounts?.length || (units.length === 0 && (purpose === 'new' || named.size === 0)))
    throw invalid(
      'StackSets with SERVICE_MANAGED permission model can only have OrganizationalUnit as target',
    );
  if (purpose === 'new' && !backend.organization) throw invalid(NO_ORGANIZATION);
  if (purpose === 'new') checkUnits(organization, units);
  if (purpose === 'new' && named.size > 0 && (filter ?? 'UNION') === 'UNION') {
    throw invalid(
      'AccountFilterType UNION is not supported for CreateStackInstances. With Accounts, use INTERSECTION or DIFFERENCE.',
    );
  }
  if (named.size === 0 && (filter === 'INTERSECTION' || filter === 'DIFFERENCE'))
    throw invalid(`AccountFilterType ${filter} needs Accounts or AccountsUrl.`);

  const members = [...(await membersOfUnits(backend, set, organization, units, purpose))];
  if (filter === 'NONE') return new Map(members);
  if (filter === 'INTERSECTION') return new Map(members.filter(([account]) => named.has(account)));
  if (filter === 'DIFFERENCE') return new Map(members.filter(([account]) => !named.has(account)));
  return new Map([...[...named].map((account) => [account, undefined] as const), ...members]);
}

async function selfManagedMembers(backend: Backend, set: StackSet, input: TargetInput): Promise<Members> {
  if (input.DeploymentTargets?.OrganizationalUnitIds?.length)
    throw invalid('StackSets with SELF_MANAGED permission model can only have accounts as target');
  const accounts = await namedAccounts(backend, set, input);
  if (accounts.length === 0)
    throw invalid('You must specify at least one value for either Accounts or DeploymentTargets.');
  const foreign = backend.cloud.embedded ? [] : accounts.filter((account) => account !== set.place.account);
  if (foreign.length > 0) {
    throw invalid(
      `This server deploys to account ${set.place.account} only, so a StackSet cannot reach ${listed(foreign)}. Run a server for each account.`,
    );
  }
  return new Map(accounts.map((account) => [account, undefined]));
}

/** The places that a request names, region by region. */
export async function targetsOf(
  backend: Backend,
  set: StackSet,
  input: TargetInput,
  purpose: Purpose,
): Promise<Target[]> {
  const regions = checkedRegions(set, input.Regions);
  const members =
    set.permissionModel === 'SERVICE_MANAGED'
      ? await serviceManagedMembers(backend, set, input, purpose)
      : await selfManagedMembers(backend, set, input);
  if (members.size * regions.length > MOST_INSTANCES)
    throw invalid(`One operation takes at most ${MOST_INSTANCES} stack instances.`);
  return regions.flatMap((region) => [...members].map(([account, unitId]) => ({ account, region, unitId })));
}

function isAmong(
  units: readonly string[],
  regions: readonly string[],
): (target: StackSet['unitTargets'][number]) => boolean {
  return ({ unitId, region }) => units.includes(unitId) && regions.includes(region);
}

/** The set once it also deploys to these units in these regions. */
export function withTargets(
  set: StackSet,
  { DeploymentTargets, Regions: regions = [] }: TargetInput,
): StackSet {
  const units = [...new Set(DeploymentTargets?.OrganizationalUnitIds)];
  const isNamed = isAmong(units, regions);
  const added = units.flatMap((unitId) => [...new Set(regions)].map((region) => ({ unitId, region })));
  return {
    ...set,
    regions: [...new Set([...set.regions, ...regions])],
    unitTargets: [...set.unitTargets.filter((target) => !isNamed(target)), ...added],
  };
}

/** The set once it has left these units. A request that picks out accounts leaves their units as targets. */
export function withoutTargets(
  set: StackSet,
  { DeploymentTargets, Regions: regions = [] }: TargetInput,
): StackSet {
  const { OrganizationalUnitIds: units = [], AccountFilterType: filter } = DeploymentTargets ?? {};
  if (filter === 'INTERSECTION' || filter === 'DIFFERENCE') return set;
  const isNamed = isAmong(units, regions);
  return { ...set, unitTargets: set.unitTargets.filter((target) => !isNamed(target)) };
}
