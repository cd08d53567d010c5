import type { StackStatus } from '@aws-sdk/client-cloudformation';
import type { JsonObject } from '../template/json.ts';
import type { OutsideValues } from '../template/outside.ts';
import type { Finding } from './finding.ts';
import type { ActiveHook } from './hook.ts';
import type { Row } from './row.ts';

export type OperationType =
  | 'CREATE_STACK'
  | 'UPDATE_STACK'
  | 'DELETE_STACK'
  | 'ROLLBACK'
  | 'CONTINUE_ROLLBACK';

/**
 *     prepare -> apply -> monitor -> commit -> cleanup          on success
 *                  \-> drain -> undo -> undo-cleanup            a failed update
 *                  \-> drain -> teardown                        a failed create, or a delete
 */
export type Phase =
  | 'prepare'
  | 'apply'
  | 'monitor'
  | 'commit'
  | 'cleanup'
  | 'drain'
  | 'undo'
  | 'undo-cleanup'
  | 'teardown'
  | 'done';

export interface ResourceFailure {
  readonly logicalId: string;
  readonly verb: 'create' | 'update' | 'delete' | 'import';
}

/** How a drift-aware update treats one resource that has drifted. */
export interface Repair {
  /** Its declared properties with their live values, which a rollback returns to. Absent if it was deleted. */
  readonly live?: JsonObject;
  /** Top-level properties that keep their live values, such as a capacity that AWS manages. */
  readonly leftAlone: readonly string[];
}

/** One create, update, import, rollback or delete of a stack. */
export interface Operation extends Row {
  readonly stackId: string;
  readonly type: OperationType;
  /** The word that its stack statuses begin with. */
  readonly course: 'CREATE' | 'UPDATE' | 'IMPORT' | 'DELETE';
  readonly phase: Phase;
  readonly startedAt: number;
  readonly endedAt?: number;
  /** Set when it ends. */
  readonly succeeded?: boolean;
  readonly token?: string;
  /** The name of the access key that asked for it, or for its cancellation, where the server has keys. */
  readonly keyName?: string;
  /** The token of the request that cancelled it. */
  readonly cancelToken?: string;
  readonly changeSetId?: string;
  /** Set where it holds the stack for a refactor. It has no driver, and can be neither cancelled nor overtaken. */
  readonly refactorId?: string;
  /** The revision to deploy. A delete or a rollback has none. */
  readonly revisionId?: string;
  /** The outside values read so far. */
  readonly outside: OutsideValues;
  readonly onFailure: 'roll-back' | 'keep' | 'delete' | 'wait-for-parent';
  /** Set where a parent stack began it, and drives it. Such an operation stops short of its cleanup. */
  readonly nested?: boolean;
  /** Set where a rollback could not bring back every old value. */
  readonly diverged?: boolean;
  /** Set for the delete of a nested stack whose creation is being rolled back. */
  readonly undoesCreate?: boolean;
  /** The resources that failed in the current direction: on the way forward, or on the way back. */
  readonly failures: readonly ResourceFailure[];
  /** Why it failed, where no resource is to blame. */
  readonly failureReason?: string;
  readonly deadline?: number;
  readonly monitorUntil?: number;
  /** A stack policy that stands in for the stack's own while it runs. */
  readonly overridingPolicy?: string;
  /** A stack policy that is stored once it succeeds. */
  readonly nextPolicy?: string;
  /** Identifiers of existing resources to adopt, by logical id. */
  readonly adopt?: Readonly<Record<string, string>>;
  /** By logical id, for a `REVERT_DRIFT` update. */
  readonly repairs?: Readonly<Record<string, Repair>>;
  /**
   * What validation before deployment found. One that fails stops the operation before any resource is
   * touched. Absent if validation was turned off.
   */
  readonly findings?: readonly Finding[];
  /** The hooks that were enabled when it began. Absent if none was, and for a rollback or a cleanup. */
  readonly hooks?: readonly ActiveHook[];
  /** Logical ids that a delete leaves alive, or that a continued rollback does not touch. */
  readonly skip?: readonly string[];
  /** Whether a delete abandons what it cannot delete. */
  readonly force?: boolean;
  /** What the stack goes back to if its delete is called off. */
  readonly statusBefore?: StackStatus;
}
