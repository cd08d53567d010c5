import type {
  CallAs,
  DescribeOrganizationsAccessInput,
  DescribeOrganizationsAccessOutput,
} from '@aws-sdk/client-cloudformation';
import type { Organization } from '../../model/organization.ts';
import { revised } from '../../model/row.ts';
import type { Caller } from '../../model/service.ts';
import { put } from '../../model/store.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { invalidOperation } from './refusals.ts';

export const NO_ORGANIZATION =
  'No organisation is described, so its units hold no accounts. Start the server with --organization.';

/** Where none is described, an account is taken to manage an organisation that has no members. */
export function organizationOf({ organization }: Backend, account: string): Organization {
  return (
    organization ?? {
      managementAccount: account,
      delegatedAdministrators: [],
      trustedAccess: false,
      accounts: [],
    }
  );
}

/** Where a caller's sets are kept. A delegated administrator's are in the management account. */
export function administratorPlace(
  backend: Backend,
  { account, region }: Place,
  callAs: CallAs | undefined,
): Place {
  if (callAs !== 'DELEGATED_ADMIN') return { account, region };
  const { managementAccount, delegatedAdministrators } = organizationOf(backend, account);
  if (delegatedAdministrators.includes(account)) return { account: managementAccount, region };
  throw invalid(
    'Account used is not a delegated administrator',
    `Add ${account} to "delegatedAdministrators" in the file given to --organization.`,
  );
}

export async function isTrusted({ store }: Backend, organization: Organization): Promise<boolean> {
  const record = await store.get('organizations', organization.managementAccount);
  return record?.trustedAccess ?? organization.trustedAccess;
}

/** The organisation that a service-managed set in this account works in. */
export async function trustedOrganization(backend: Backend, account: string): Promise<Organization> {
  const organization = organizationOf(backend, account);
  if (!backend.cloud.embedded) {
    throw invalid(
      'Service-managed stack sets are not supported on an outside cloud, where a server has one account.',
    );
  }
  if (organization.managementAccount !== account) {
    throw invalid(
      'You must be the management account or delegated admin account of an organization before operating a SERVICE_MANAGED stack set',
      'A delegated administrator passes --call-as DELEGATED_ADMIN.',
    );
  }
  if (await isTrusted(backend, organization)) return organization;
  throw invalid(
    'You must enable organizations access to operate a service managed stack set',
    'Call ActivateOrganizationsAccess first.',
  );
}

function managedBy(backend: Backend, account: string): Organization {
  const organization = organizationOf(backend, account);
  if (organization.managementAccount === account) return organization;
  const message = `Account ${account} is not the organisation's management account, which is ${organization.managementAccount}.`;
  throw invalidOperation(message);
}

async function setTrust(backend: Backend, { account }: Caller, trustedAccess: boolean): Promise<object> {
  const { accounts } = managedBy(backend, account);
  const record = (await backend.store.get('organizations', account)) ?? { id: account, version: 0, accounts };
  await backend.store.commit([put('organizations', revised(record, { trustedAccess }))]);
  return {};
}

export async function activateOrganizationsAccess(
  backend: Backend,
  _input: object,
  caller: Caller,
): Promise<object> {
  if (backend.cloud.embedded) return setTrust(backend, caller, true);
  throw invalid('Organizations access is not supported on an outside cloud, where a server has one account.');
}

export async function deactivateOrganizationsAccess(
  backend: Backend,
  _input: object,
  caller: Caller,
): Promise<object> {
  if (managedBy(backend, caller.account).delegatedAdministrators.length === 0)
    return setTrust(backend, caller, false);
  const message = 'Trusted access cannot be deactivated while the organisation has delegated administrators.';
  throw invalidOperation(message);
}

export async function describeOrganizationsAccess(
  backend: Backend,
  input: DescribeOrganizationsAccessInput,
  caller: Caller,
): Promise<DescribeOrganizationsAccessOutput> {
  const organization = managedBy(backend, administratorPlace(backend, caller, input.CallAs).account);
  return { Status: (await isTrusted(backend, organization)) ? 'ENABLED' : 'DISABLED' };
}
