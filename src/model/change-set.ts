import type {
  ChangeSetType,
  OnStackFailure,
  ResourceChange,
  StackDriftStatus,
} from '@aws-sdk/client-cloudformation';
import type { OutsideValues } from '../template/outside.ts';
import type { Finding } from './finding.ts';
import type { ActiveHook } from './hook.ts';
import type { Repair } from './operation.ts';
import type { Row } from './row.ts';
import type { StackSettings } from './stack.ts';

/** What an update is expected to do, in AWS's words. */
export interface Forecast {
  readonly changes: readonly ResourceChange[];
  /** The answer under `IncludePropertyValues`, which AWS works out differently. */
  readonly changesWithValues: readonly ResourceChange[];
  /** Why `changesWithValues` may be incomplete. */
  readonly warning?: string;
  /** Outside values that it rests on and its revision does not hold. Execution uses the same. */
  readonly assumed?: OutsideValues;
  /** The ids of the nested stacks' change sets by logical id, whether or not they change anything. */
  readonly nestedIds?: Readonly<Record<string, string>>;
}

/** What a `REVERT_DRIFT` change set found live, and what its execution does about that. */
export interface DriftReversal {
  readonly status: StackDriftStatus;
  readonly repairs: Readonly<Record<string, Repair>>;
}

export interface Nesting {
  readonly parentId: string;
  readonly rootId: string;
  readonly stackId: string;
  readonly stackName: string;
  /** Set where the child leaves its parent. The revision is then the child's own, not one made for the forecast. */
  readonly isRemoval: boolean;
}

/** Its id is its ARN. Its execution status is not stored: it follows from its stack and its operation. */
export interface ChangeSet extends Row {
  readonly name: string;
  readonly stackId: string;
  readonly type: ChangeSetType;
  readonly description?: string;
  readonly token?: string;
  readonly createdAt: number;
  readonly revisionId: string;
  readonly settings: StackSettings;
  readonly onStackFailure?: OnStackFailure;
  readonly includeNestedStacks: boolean;
  /** The change sets of its nested stacks, at every depth. They go when it does. */
  readonly descendantIds?: readonly string[];
  /** Set for a nested stack's change set. `stackId` is then the root's, since the child may not exist yet. */
  readonly nested?: Nesting;
  readonly forecast: Forecast;
  readonly importExistingResources?: boolean;
  /** Identifiers of the existing resources that it imports, by logical id. */
  readonly adopt?: Readonly<Record<string, string>>;
  readonly reversal?: DriftReversal;
  /** Absent if validation was turned off. */
  readonly findings?: readonly Finding[];
  /** Present until the hooks on change sets have judged it. */
  readonly awaitedHooks?: readonly ActiveHook[];
  /** Set if it cannot be executed. */
  readonly failure?: string;
  /** The stack's last operation when it was made. Any later one makes it obsolete. */
  readonly basis?: string;
  /** The operation that executed it. */
  readonly operationId?: string;
}

/** The id under which events report the making of a change set: the last part of its ARN. */
export function creationIdOf({ id }: ChangeSet): string {
  return id.slice(id.lastIndexOf('/') + 1);
}
