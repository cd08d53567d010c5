import type {
  DescribeStackSetOperationInput,
  DescribeStackSetOperationOutput,
  ListStackSetOperationResultsInput,
  ListStackSetOperationResultsOutput,
  ListStackSetOperationsInput,
  ListStackSetOperationsOutput,
  StackSetOperationResultSummary,
  StackSetOperationSummary,
} from '@aws-sdk/client-cloudformation';
import type { Caller } from '../../model/service.ts';
import type { SetOperation, SetTask } from '../../model/stack-set.ts';
import type { Backend } from '../backend.ts';
import { pageOfKept } from '../requests/sized-pages.ts';
import { shownDriftDetails } from './describe-sets.ts';
import { requireOperation, requireRestedSet } from './find.ts';
import { driftOf } from './rollout/limits.ts';
import { regionalDetailsOf, statusDetailsOf } from './stages.ts';

const ACTIONS = {
  create: 'CREATE',
  import: 'CREATE',
  update: 'UPDATE',
  delete: 'DELETE',
  'detect-drift': 'DETECT_DRIFT',
} as const;

function summaryOf(operation: SetOperation): StackSetOperationSummary {
  const { endedAt } = operation;
  return {
    OperationId: operation.operationId,
    Action: ACTIONS[operation.kind],
    Status: operation.status,
    StatusReason: operation.reason,
    StatusDetails: statusDetailsOf(operation),
    OperationPreferences: { RegionOrder: [], ...operation.preferences },
    CreationTimestamp: new Date(operation.createdAt),
    EndTimestamp: endedAt === undefined ? undefined : new Date(endedAt),
  };
}

export async function describeStackSetOperation(
  backend: Backend,
  input: DescribeStackSetOperationInput,
  caller: Caller,
): Promise<DescribeStackSetOperationOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const operation = await requireOperation(backend, set, input.OperationId);
  const selection =
    set.permissionModel === 'SERVICE_MANAGED'
      ? await backend.store.get('setSelections', operation.id)
      : undefined;
  return {
    StackSetOperation: {
      ...summaryOf(operation),
      StackSetId: set.id,
      RetainStacks: operation.retainStacks,
      AdministrationRoleARN: operation.administrationRoleArn,
      ExecutionRoleName: operation.executionRoleName,
      DeploymentTargets: selection?.deploymentTargets,
      RegionalStatusDetails: regionalDetailsOf(operation),
      StackSetDriftDetectionDetails:
        operation.kind === 'detect-drift' ? shownDriftDetails(driftOf(operation)) : undefined,
    },
  };
}

export async function listStackSetOperations(
  backend: Backend,
  input: ListStackSetOperationsInput,
  caller: Caller,
): Promise<ListStackSetOperationsOutput> {
  const filter = { setId: (await requireRestedSet(backend, input, caller)).id };
  const query = { table: 'setOperations', filter, newestFirst: true } as const;
  const { items, NextToken } = await pageOfKept(backend.store, query, input, summaryOf);
  return { Summaries: items, NextToken };
}

function resultOf({ place, status, reason, gate, unitId = '' }: SetTask): StackSetOperationResultSummary {
  return {
    Account: place.account,
    Region: place.region,
    Status: status,
    StatusReason: reason,
    AccountGateResult: gate && { Status: gate.status, StatusReason: gate.reason },
    OrganizationalUnitId: unitId,
  };
}

export async function listStackSetOperationResults(
  backend: Backend,
  input: ListStackSetOperationResultsInput,
  caller: Caller,
): Promise<ListStackSetOperationResultsOutput> {
  const set = await requireRestedSet(backend, input, caller);
  const filter = { operation: (await requireOperation(backend, set, input.OperationId)).id };
  const isWanted = ({ status }: SetTask): boolean =>
    (input.Filters ?? []).every(({ Values = status }) => Values === status);
  const query = { table: 'setTasks', filter } as const;
  const { items, NextToken } = await pageOfKept(backend.store, query, input, (task) =>
    isWanted(task) ? resultOf(task) : undefined,
  );
  return { Summaries: items, NextToken };
}
