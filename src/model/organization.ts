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
  /** Whether trusted access is on until someone says otherwise. */
  readonly trustedAccess: boolean;
  /** The ids of the root and of every unit. Absent if any id stands for an empty unit. */
  readonly units?: readonly string[];
  readonly accounts: readonly MemberAccount[];
}

/** Its id is the management account. */
export interface OrganizationRecord extends Row {
  /** Absent until it is activated or deactivated. */
  readonly trustedAccess?: boolean;
  /** The accounts as automatic deployment last saw them. */
  readonly accounts: readonly MemberAccount[];
}
