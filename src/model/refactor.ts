import type { StackRefactorAction } from '@aws-sdk/client-cloudformation';
import type { Identity } from '../catalog/facts.ts';
import type { Json } from '../template/json.ts';
import type { OutsideValues } from '../template/outside.ts';
import type { Place } from '../template/place.ts';
import type { Declaration } from './instance.ts';
import type { Row } from './row.ts';
import type { Output } from './stack.ts';

/** One stack as a refactor leaves it. */
export interface RefactoredStack {
  readonly stackId: string;
  readonly name: string;
  /** Set where the refactor makes the stack. */
  readonly isNew: boolean;
  /** Its last operation when the refactor was made. Any other makes the refactor obsolete. */
  readonly basis?: string;
  readonly revisionId: string;
  readonly outputs: readonly Output[];
  readonly outside: OutsideValues;
}

/** An instance whose row changes: it moves, or what it depends on does. */
export interface Placement {
  readonly instanceId: string;
  readonly stackId: string;
  readonly logicalId: string;
  readonly declared: Declaration;
  /** For a nested stack whose outputs change. */
  readonly identity?: Identity;
  readonly needsRetagging: boolean;
}

/** The call that gives one resource the tags of its new place, or those of its old one again. */
export interface Retagging {
  readonly instanceId: string;
  readonly state?: Json;
  readonly askAgainAt?: number;
}

export interface RefactorExecution {
  readonly status:
    | 'EXECUTE_IN_PROGRESS'
    | 'EXECUTE_COMPLETE'
    | 'ROLLBACK_IN_PROGRESS'
    | 'ROLLBACK_COMPLETE'
    | 'ROLLBACK_FAILED';
  readonly reason?: string;
  /** The calls that are still to end, in the present direction. */
  readonly remaining: readonly Retagging[];
  /** The instances whose tags may have changed, and which a rollback must therefore visit. */
  readonly touched: readonly string[];
  /** The resources that a rollback could not give their old tags. */
  readonly stuck: readonly string[];
}

/** A move of resources between logical ids and stacks. All that it will write is decided when it is made. */
export interface Refactor extends Row {
  readonly place: Place;
  readonly description?: string;
  /** Why it cannot be executed. Such a refactor has no stacks, placements or actions. */
  readonly failure?: string;
  readonly stackIds: readonly string[];
  readonly stacks: readonly RefactoredStack[];
  readonly placements: readonly Placement[];
  readonly actions: readonly StackRefactorAction[];
  readonly execution?: RefactorExecution;
}
