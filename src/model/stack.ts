import type {
  Capability,
  DeletionMode,
  DeploymentConfig,
  RollbackConfiguration,
  StackStatus,
} from '@aws-sdk/client-cloudformation';
import type { OutsideValues } from '../template/outside.ts';
import type { Place } from '../template/place.ts';
import type { OperationType } from './operation.ts';
import type { Row } from './row.ts';

export const STACK_TYPE = 'AWS::CloudFormation::Stack';

export interface Output {
  readonly key: string;
  readonly value: string;
  readonly description?: string;
  readonly exportName?: string;
}

/** What a request sets on a stack, beside the revision that it deploys. A rollback leaves these as they are. */
export interface StackSettings {
  readonly capabilities: readonly Capability[];
  readonly roleArn?: string;
  readonly rollbackConfiguration?: RollbackConfiguration;
  readonly disableRollback: boolean;
  readonly timeoutMinutes?: number;
  readonly retainExceptOnCreate?: boolean;
  readonly deploymentConfig?: DeploymentConfig;
  readonly deletionMode?: DeletionMode;
}

/** The last state that an operation reached in full, and that a rollback returns to. */
export interface StableState {
  readonly revisionId: string;
  readonly outside: OutsideValues;
  readonly outputs: readonly Output[];
}

/** Its id is its ARN. */
export interface Stack extends Row {
  readonly name: string;
  readonly place: Place;
  readonly alias?: string;
  /** Set for a nested stack. */
  readonly parentId?: string;
  readonly rootId?: string;
  readonly status: StackStatus;
  readonly statusReason?: string;
  readonly createdAt: number;
  readonly updatedAt?: number;
  readonly deletedAt?: number;
  /** The revision that describe calls show. A stack in review has none. */
  readonly revisionId?: string;
  readonly stable?: StableState;
  /** Counts stable states. Instances are stamped with it, so that reaching one rewrites none of them. */
  readonly epoch: number;
  readonly outputs: readonly Output[];
  /** The names of the exports that it owns. */
  readonly exports: readonly string[];
  /** The names of the exports that this stack holds locks on. */
  readonly imports: readonly string[];
  readonly settings: StackSettings;
  readonly terminationProtection: boolean;
  readonly policy?: string;
  readonly changeSetId?: string;
  readonly lastOperation?: { readonly id: string; readonly type: OperationType };
}

export function isInProgress(status: StackStatus): boolean {
  return status.endsWith('_IN_PROGRESS') && status !== 'REVIEW_IN_PROGRESS';
}

/** A stack's id ends in `stack/NAME/UUID`. */
export function stackNameIn(stackId: string): string {
  return stackId.split('/').at(-2) ?? '';
}
