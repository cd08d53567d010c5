import { ApiError } from '../../model/service.ts';
import type { WireRequest } from '../exchange.ts';

/** What a read key may call. An operation that is not listed, such as a new one, counts as a write. */
export const READS: ReadonlySet<string> = new Set([
  // CloudFormation. Detecting drift is not here, because it stores what it finds.
  'DescribeAccountLimits',
  'DescribeChangeSet',
  'DescribeChangeSetHooks',
  'DescribeEvents',
  'DescribeGeneratedTemplate',
  'DescribeResourceScan',
  'DescribeStackDriftDetectionStatus',
  'DescribeStackEvents',
  'DescribeStackRefactor',
  'DescribeStackResource',
  'DescribeStackResourceDrifts',
  'DescribeStackResources',
  'DescribeStacks',
  'GetGeneratedTemplate',
  'GetHookResult',
  'GetStackPolicy',
  'GetTemplate',
  'GetTemplateSummary',
  'ListChangeSets',
  'ListExports',
  'ListGeneratedTemplates',
  'ListHookResults',
  'ListImports',
  'ListResourceScanRelatedResources',
  'ListResourceScanResources',
  'ListResourceScans',
  'ListStackRefactorActions',
  'ListStackRefactors',
  'ListStackResources',
  'ListStacks',
  'ValidateTemplate',
  // Stack sets
  'DescribeOrganizationsAccess',
  'DescribeStackInstance',
  'DescribeStackSet',
  'DescribeStackSetOperation',
  'ListStackInstanceResourceDrifts',
  'ListStackInstances',
  'ListStackSetAutoDeploymentTargets',
  'ListStackSetOperationResults',
  'ListStackSetOperations',
  'ListStackSets',
  // The registry
  'BatchDescribeTypeConfigurations',
  'DescribeType',
  'DescribeTypeRegistration',
  'ListTypeRegistrations',
  'ListTypeVersions',
  'ListTypes',
  // STS. A session can do no more than the key that began it.
  'AssumeRole',
  'GetCallerIdentity',
  // SSM
  'DescribeParameters',
  'GetParameter',
  'GetParameterHistory',
  'GetParameters',
  'GetParametersByPath',
  'ListTagsForResource',
  // Secrets Manager
  'DescribeSecret',
  'GetRandomPassword',
  'GetSecretValue',
  'ListSecrets',
  // Cloud Control
  'GetResource',
  'GetResourceRequestStatus',
  'ListResourceRequests',
  'ListResources',
  // CloudWatch
  'DescribeAlarms',
  // RDS
  'DescribeDBClusterSnapshots',
  'DescribeDBClusters',
  'DescribeDBInstances',
  'DescribeDBSnapshots',
]);

/** Every endpoint calls this once it knows the operation, and before it acts. */
export function permit(
  { caller: { grant }, trace }: WireRequest,
  operation: string,
  onlyReads = READS.has(operation),
): void {
  if (trace) {
    trace.operation = operation;
    trace.onlyReads = onlyReads;
  }
  if (onlyReads || !grant || grant.access === 'write') return;
  const message = `User: ${grant.name} is not authorized to perform: ${operation}, because this access key can only read.`;
  throw new ApiError('AccessDenied', message, 403);
}
