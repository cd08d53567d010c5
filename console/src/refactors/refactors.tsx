import type { ReactElement } from 'react';
import type { Changes } from '../../../src/model/change-feed.ts';
import type { OutputOf } from '../api/client.ts';
import { StandingBadge } from '../review/standing.tsx';
import { StatusBadge } from '../ui/Badge.tsx';

export type Refactor = NonNullable<OutputOf<'ListStackRefactors'>['StackRefactorSummaries']>[number];

/** An operation on one of its stacks makes a refactor obsolete. */
export function concernsRefactors({ tables }: Changes): boolean {
  return tables.includes('refactors') || tables.includes('stacks');
}

export function titleOf({ Description, StackRefactorId = '' }: Refactor): string {
  return Description || `Refactor ${StackRefactorId.slice(0, 8)}`;
}

export function reasonOf({ StatusReason, ExecutionStatusReason }: Refactor): string | undefined {
  return StatusReason ?? ExecutionStatusReason;
}

export function RefactorBadge({ refactor }: { readonly refactor: Refactor }): ReactElement {
  const { ExecutionStatus = 'UNAVAILABLE' } = refactor;
  if (ExecutionStatus.startsWith('ROLLBACK')) return <StatusBadge status={ExecutionStatus} />;
  // A refactor is made at once, so one that is unavailable has failed.
  return <StandingBadge status="FAILED" executionStatus={ExecutionStatus} />;
}
