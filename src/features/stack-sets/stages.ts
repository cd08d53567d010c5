import type {
  RegionalStatusDetail,
  StackInstancesDeployment,
  StackSetOperationStatusDetails,
  StageStatus,
} from '@aws-sdk/client-cloudformation';
import type { Lane, SetOperation } from '../../model/stack-set.ts';
import { totalOf } from './rollout/limits.ts';

type Counts = Omit<Lane, 'region'>;

function stageStatusOf({ kind, lanes }: SetOperation, counts: Counts): StageStatus {
  const { total, running, succeeded, failed, cancelled } = counts;
  const completed = succeeded + failed + cancelled;
  if (kind === 'detect-drift') return 'NOT_APPLICABLE';
  if (!lanes) return 'NOT_STARTED';
  if (completed < total) return completed + running === 0 ? 'NOT_STARTED' : 'IN_PROGRESS';
  if (succeeded === total) return 'SUCCEEDED';
  return succeeded === 0 ? 'FAILED' : 'PARTIAL_SUCCESS';
}

function deploymentOf(operation: SetOperation, counts: Counts): StackInstancesDeployment {
  const Status = stageStatusOf(operation, counts);
  if (Status === 'NOT_APPLICABLE' || !operation.lanes) return { Status };
  const { total, succeeded, failed, cancelled } = counts;
  const completed = succeeded + failed + cancelled;
  return {
    Status,
    SucceededStackInstancesCount: succeeded,
    FailedStackInstancesCount: failed,
    CancelledStackInstancesCount: cancelled,
    // These are instances whose account got no role, and no role is ever provisioned here.
    SkippedStackInstancesCount: 0,
    CompletedStackInstancesCount: completed,
    PendingStackInstancesCount: total - completed,
    PercentageCompleted: total === 0 ? 100 : Math.floor((100 * completed) / total),
  };
}

export function statusDetailsOf(operation: SetOperation): StackSetOperationStatusDetails {
  const counts = {
    total: totalOf(operation, 'total'),
    running: totalOf(operation, 'running'),
    succeeded: totalOf(operation, 'succeeded'),
    failed: totalOf(operation, 'failed'),
    cancelled: totalOf(operation, 'cancelled'),
  };
  return {
    Stages: {
      RoleProvisioning: { Status: 'NOT_APPLICABLE' },
      StackInstancesDeployment: deploymentOf(operation, counts),
    },
    TotalAccountsCount: operation.accountCount,
    TotalStackInstancesCount: operation.lanes && counts.total,
    FailedStackInstancesCount: counts.failed,
  };
}

export function regionalDetailsOf(operation: SetOperation): Record<string, RegionalStatusDetail> | undefined {
  const entries = operation.lanes?.map((lane): [string, RegionalStatusDetail] => {
    const deployment = { ...deploymentOf(operation, lane), TotalStackInstancesCount: lane.total };
    return [lane.region, { Stages: { RegionalStackInstancesDeployment: deployment } }];
  });
  return entries && Object.fromEntries(entries);
}
