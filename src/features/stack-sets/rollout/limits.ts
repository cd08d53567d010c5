import type { StackSetOperationPreferences } from '@aws-sdk/client-cloudformation';
import type { Lane, SetDrift, SetOperation } from '../../../model/stack-set.ts';

function share(percentage: number | undefined, { total }: Lane): number | undefined {
  return percentage === undefined ? undefined : Math.floor((total * percentage) / 100);
}

function toleranceIn(lane: Lane, preferences: StackSetOperationPreferences): number {
  return preferences.FailureToleranceCount ?? share(preferences.FailureTolerancePercentage, lane) ?? 0;
}

function concurrencyIn(lane: Lane, preferences: StackSetOperationPreferences): number {
  const most = Math.max(
    preferences.MaxConcurrentCount ?? share(preferences.MaxConcurrentPercentage, lane) ?? 1,
    1,
  );
  if (preferences.ConcurrencyMode === 'SOFT_FAILURE_TOLERANCE') return most;
  // Even if all that are under way fail, the tolerance is then exceeded by no more than one.
  return Math.min(most, toleranceIn(lane, preferences) + 1 - lane.failed);
}

export function pendingIn({ total, running, succeeded, failed, cancelled }: Lane): number {
  return total - running - succeeded - failed - cancelled;
}

export function isOpen(lane: Lane): boolean {
  return pendingIn(lane) + lane.running > 0;
}

export function exceedsTolerance({ lanes = [], preferences }: SetOperation): boolean {
  return lanes.some((lane) => lane.failed > toleranceIn(lane, preferences));
}

/** A region in which another stack may be begun now. Of regions in parallel, the one that is furthest behind. */
export function laneWithRoom({ lanes = [], preferences }: SetOperation): Lane | undefined {
  const open = lanes.filter(isOpen);
  const active = preferences.RegionConcurrencyType === 'PARALLEL' ? open : open.slice(0, 1);
  const begun = (lane: Lane): number => lane.total - pendingIn(lane);
  return active
    .filter((lane) => pendingIn(lane) > 0 && lane.running < concurrencyIn(lane, preferences))
    .toSorted((left, right) => begun(left) - begun(right))[0];
}

export function totalOf({ lanes = [] }: SetOperation, count: Exclude<keyof Lane, 'region'>): number {
  return lanes.reduce((sum, lane) => sum + lane[count], 0);
}

function detectionStatusOf(operation: SetOperation): SetDrift['status'] {
  if (operation.status === 'SUCCEEDED')
    return totalOf(operation, 'failed') > 0 ? 'PARTIAL_SUCCESS' : 'COMPLETED';
  return operation.status === 'FAILED' || operation.status === 'STOPPED' ? operation.status : 'IN_PROGRESS';
}

export function driftOf(operation: SetOperation): SetDrift {
  return {
    status: detectionStatusOf(operation),
    at: operation.endedAt ?? operation.createdAt,
    total: totalOf(operation, 'total'),
    drifted: operation.driftedCount,
    inSync: totalOf(operation, 'succeeded') - operation.driftedCount,
    failed: totalOf(operation, 'failed'),
  };
}
