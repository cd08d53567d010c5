import type { Row } from './row.ts';

export interface MemberAccount {
  readonly id: string;
  /** The root, then each unit down to the one that holds the account. */
  readonly path: readonly string[];
  readonly suspended?: boolean;
}

export interface Organization {
  readonly managementAccount: string;
  readonly delegatedAdministrators: readonly string[];
  /** Each unit's path from the root, the root's own included. A path ends in its unit's id. */
  readonly units: readonly (readonly string[])[];
  readonly accounts: readonly MemberAccount[];
}

/** Its id is the management account. */
export interface OrganizationRecord extends Row {
  readonly trustedAccess: boolean;
  /** The accounts as automatic deployment last saw them. */
  readonly accounts: readonly MemberAccount[];
}
