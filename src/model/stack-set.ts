import type {
  AutoDeployment,
  Capability,
  DeploymentTargets,
  PermissionModels,
  PropertyDifference,
  StackDriftStatus,
  StackInstanceDetailedStatus,
  StackInstanceStatus,
  StackResourceDriftStatus,
  StackSetDriftDetectionStatus,
  StackSetOperationPreferences,
  StackSetOperationResultStatus,
  StackSetOperationStatus,
} from '@aws-sdk/client-cloudformation';
import type { Place } from '../template/place.ts';
import type { Tag } from './provider.ts';
import type { Row } from './row.ts';

export const STACK_SET_TYPE = 'AWS::CloudFormation::StackSet';

export interface ParameterValue {
  readonly key: string;
  readonly value: string;
}

/** What a set's stacks should be. It never changes: an update points the set at a new one. */
export interface SetDefinition extends Row {
  readonly template: string;
  /** Every parameter that the template declares, defaults included. */
  readonly parameters: readonly (ParameterValue & { readonly noEcho: boolean })[];
  readonly tags: readonly Tag[];
  readonly capabilities: readonly Capability[];
}

/** A unit that a service-managed set deploys to, in one region. Accounts that join it follow this. */
export interface UnitTarget {
  readonly unitId: string;
  readonly region: string;
}

export interface SetDrift {
  readonly status: StackSetDriftDetectionStatus;
  readonly at: number;
  readonly total: number;
  readonly drifted: number;
  readonly inSync: number;
  readonly failed: number;
}

export interface SetRoles {
  readonly administrationRoleArn?: string;
  readonly executionRoleName?: string;
}

/** Its id is its name, a colon and a UUID. Every request that starts an operation writes this row, which settles races. */
export interface StackSet extends Row, SetRoles {
  readonly name: string;
  readonly place: Place;
  readonly status: 'ACTIVE' | 'DELETED';
  readonly description?: string;
  readonly definitionId: string;
  /** Counts the updates that gave a template or parameters. */
  readonly generation: number;
  readonly permissionModel: PermissionModels;
  readonly autoDeployment?: AutoDeployment;
  readonly managedExecution: boolean;
  readonly token?: string;
  /** Set once it has been updated. */
  readonly modified?: boolean;
  /** Every region that it has ever had an instance in. */
  readonly regions: readonly string[];
  readonly unitTargets: readonly UnitTarget[];
  /** The last drift detection that ended. */
  readonly drift?: SetDrift;
}

/** A set's stack in one place, or the lack of it. */
export interface StackInstance extends Row {
  readonly setId: string;
  readonly place: Place;
  readonly stackId?: string;
  readonly unitId?: string;
  readonly overrides: readonly ParameterValue[];
  /** The set's generation that its stack last reached. Absent if that stack was never created in full. */
  readonly generation?: number;
  readonly status: StackInstanceStatus;
  readonly detailedStatus: StackInstanceDetailedStatus;
  readonly reason?: string;
  readonly lastOperationId?: string;
  readonly drift?: { readonly status: StackDriftStatus; readonly at: number };
}

/** An operation's progress in one region. */
export interface Lane {
  readonly region: string;
  readonly total: number;
  readonly running: number;
  readonly succeeded: number;
  readonly failed: number;
  readonly cancelled: number;
}

/** Its id is its set's and `operationId`, which the caller chooses. */
export interface SetOperation extends Row, SetRoles {
  readonly setId: string;
  readonly operationId: string;
  readonly kind: 'create' | 'update' | 'delete' | 'import' | 'detect-drift';
  readonly status: StackSetOperationStatus;
  readonly reason?: string;
  /** A digest of the request, which tells a retry from another use of the same id. */
  readonly requestDigest: string;
  readonly definitionId: string;
  readonly generation: number;
  readonly preferences: StackSetOperationPreferences;
  /** Absent if each instance keeps its own. One without a value keeps the instance's value. */
  readonly overrides?: readonly { readonly key: string; readonly value?: string }[];
  readonly retainStacks?: boolean;
  /** Set if it works on the set as a whole, and so never runs beside another. */
  readonly exclusive?: boolean;
  readonly keyName?: string;
  readonly createdAt: number;
  readonly endedAt?: number;
  /** The ids of the operations' rows that must end before it begins. */
  readonly waitsFor?: readonly string[];
  /** In the order of deployment. Absent until it begins. */
  readonly lanes?: readonly Lane[];
  readonly accountCount?: number;
  readonly driftedCount: number;
}

export interface Target extends Place {
  readonly unitId?: string;
  /** The stack to import. */
  readonly stackId?: string;
}

/** Where an operation works, under the same id. It is kept apart because the operation's row is written for each instance. */
export interface SetSelection extends Row {
  /** As the request gave them. */
  readonly deploymentTargets?: DeploymentTargets;
  /** Absent for all the instances that the set has when the operation begins. */
  readonly targets?: readonly Target[];
}

export interface SetResourceDrift {
  readonly logicalId: string;
  readonly physicalId?: string;
  readonly type: string;
  readonly status: StackResourceDriftStatus;
  readonly differences?: readonly PropertyDifference[];
  readonly at: number;
}

/** What one operation does, or did, in one place. */
export interface SetTask extends Row {
  /** The id of the operation's row. */
  readonly operation: string;
  readonly setId: string;
  readonly place: Place;
  readonly unitId?: string;
  readonly status: StackSetOperationResultStatus;
  readonly reason?: string;
  /** The stack that it works on. For an import, known from the start. */
  readonly stackId?: string;
  /** The operation that it has begun on that stack, and waits for. */
  readonly stackOperationId?: string;
  readonly gate?: { readonly status: 'SUCCEEDED' | 'FAILED' | 'SKIPPED'; readonly reason?: string };
  readonly drifts?: readonly SetResourceDrift[];
}

export function isUnfinished({ status }: SetOperation): boolean {
  return status === 'QUEUED' || status === 'RUNNING' || status === 'STOPPING';
}
