import type { Backend } from '../features/backend.ts';
import { createChangeSet } from '../features/change-sets/create.ts';
import { deleteChangeSet } from '../features/change-sets/delete.ts';
import { describeChangeSet, listChangeSets } from '../features/change-sets/describe.ts';
import { executeChangeSet } from '../features/change-sets/execute.ts';
import { listExports, listImports } from '../features/exports/list.ts';
import { removeAlias, setAlias } from '../features/stacks/aliases.ts';
import { createStack } from '../features/stacks/create.ts';
import { deleteStack } from '../features/stacks/delete.ts';
import { describeStacks, listStacks } from '../features/stacks/describe.ts';
import { describeStackEvents } from '../features/stacks/events.ts';
import {
  getStackPolicy,
  setStackPolicy,
  updateTerminationProtection,
} from '../features/stacks/protection.ts';
import { describeAccountLimits } from '../features/stacks/quota.ts';
import { cancelUpdateStack, continueUpdateRollback, rollbackStack } from '../features/stacks/recovery.ts';
import {
  describeStackResource,
  describeStackResources,
  listStackResources,
} from '../features/stacks/resources.ts';
import { signalResource } from '../features/stacks/signals.ts';
import { updateStack } from '../features/stacks/update.ts';
import { getTemplate } from '../features/templates/get.ts';
import { getTemplateSummary, validateTemplate } from '../features/templates/summary.ts';
import { describeEvents } from '../features/validation/events.ts';
import { retryOnConflict } from '../model/conflict.ts';
import type { Caller } from '../model/service.ts';
import { mapValues } from '../template/json.ts';
import { hostNameIn, isLoopback } from './guards.ts';

type UseCase = (backend: Backend, input: never, caller: Caller) => Promise<object>;

/** Use cases that are loaded when first asked for, so that a server which never uses them pays nothing. */
function lazily<Name extends string, Module extends Record<Name, UseCase>>(
  load: () => Promise<Module>,
  names: readonly Name[],
): { [Each in Name as Capitalize<Each>]: Module[Each] } {
  const entries = names.map((name): [string, UseCase] => [
    name.charAt(0).toUpperCase() + name.slice(1),
    async (backend, input, caller) => (await load())[name](backend, input, caller),
  ]);
  return Object.fromEntries(entries) as { [Each in Name as Capitalize<Each>]: Module[Each] };
}

export const OPERATIONS = {
  CancelUpdateStack: cancelUpdateStack,
  ContinueUpdateRollback: continueUpdateRollback,
  CreateChangeSet: createChangeSet,
  CreateStack: createStack,
  DeleteChangeSet: deleteChangeSet,
  DeleteStack: deleteStack,
  DescribeAccountLimits: describeAccountLimits,
  DescribeChangeSet: describeChangeSet,
  DescribeEvents: describeEvents,
  DescribeStackEvents: describeStackEvents,
  DescribeStackResource: describeStackResource,
  DescribeStackResources: describeStackResources,
  DescribeStacks: describeStacks,
  ExecuteChangeSet: executeChangeSet,
  GetStackPolicy: getStackPolicy,
  GetTemplate: getTemplate,
  GetTemplateSummary: getTemplateSummary,
  ListChangeSets: listChangeSets,
  ListExports: listExports,
  ListImports: listImports,
  ListStackResources: listStackResources,
  ListStacks: listStacks,
  RemoveAlias: removeAlias,
  RollbackStack: rollbackStack,
  SetAlias: setAlias,
  SetStackPolicy: setStackPolicy,
  SignalResource: signalResource,
  UpdateStack: updateStack,
  UpdateTerminationProtection: updateTerminationProtection,
  ValidateTemplate: validateTemplate,
  ...lazily(() => import('../features/hooks/results.ts'), ['listHookResults', 'getHookResult']),
  ...lazily(() => import('../features/hooks/change-set-hooks.ts'), ['describeChangeSetHooks']),
  ...lazily(() => import('../features/refactor/create.ts'), ['createStackRefactor']),
  ...lazily(() => import('../features/refactor/execute.ts'), ['executeStackRefactor']),
  ...lazily(
    () => import('../features/refactor/describe.ts'),
    ['describeStackRefactor', 'listStackRefactors', 'listStackRefactorActions'],
  ),
  ...lazily(
    () => import('../features/generator/scans.ts'),
    ['startResourceScan', 'describeResourceScan', 'listResourceScans'],
  ),
  ...lazily(
    () => import('../features/generator/scanned.ts'),
    ['listResourceScanResources', 'listResourceScanRelatedResources'],
  ),
  ...lazily(
    () => import('../features/generator/edit-templates.ts'),
    ['createGeneratedTemplate', 'updateGeneratedTemplate', 'deleteGeneratedTemplate'],
  ),
  ...lazily(
    () => import('../features/generator/describe-templates.ts'),
    ['describeGeneratedTemplate', 'getGeneratedTemplate', 'listGeneratedTemplates'],
  ),
  ...lazily(() => import('../features/drift/detect.ts'), ['detectStackDrift', 'detectStackResourceDrift']),
  ...lazily(
    () => import('../features/drift/results.ts'),
    ['describeStackDriftDetectionStatus', 'describeStackResourceDrifts'],
  ),
  ...lazily(
    () => import('../features/registry/operations.ts'),
    [
      'activateType',
      'batchDescribeTypeConfigurations',
      'deactivateType',
      'deregisterType',
      'describeType',
      'describeTypeRegistration',
      'listTypeRegistrations',
      'listTypes',
      'listTypeVersions',
      'recordHandlerProgress',
      'registerType',
      'setTypeConfiguration',
      'setTypeDefaultVersion',
    ],
  ),
  ...lazily(
    () => import('../features/stack-sets/operations.ts'),
    [
      'activateOrganizationsAccess',
      'createStackInstances',
      'createStackSet',
      'deactivateOrganizationsAccess',
      'deleteStackInstances',
      'deleteStackSet',
      'describeOrganizationsAccess',
      'describeStackInstance',
      'describeStackSet',
      'describeStackSetOperation',
      'detectStackSetDrift',
      'importStacksToStackSet',
      'listStackInstanceResourceDrifts',
      'listStackInstances',
      'listStackSetAutoDeploymentTargets',
      'listStackSetOperationResults',
      'listStackSetOperations',
      'listStackSets',
      'stopStackSetOperation',
      'updateStackInstances',
      'updateStackSet',
    ],
  ),
};

type Operations = typeof OPERATIONS;

export type CloudFormationService = {
  readonly [Name in keyof Operations]: (
    input: Parameters<Operations[Name]>[1],
    caller: Caller,
  ) => ReturnType<Operations[Name]>;
};

const URL_MEMBERS = ['TemplateURL', 'StackPolicyURL', 'StackPolicyDuringUpdateURL'];

/** Tools name an object by the endpoint that they were given. Use cases know this server as `localhost`. */
function withLocalUrls<T extends object>(input: T, { serverHost }: Caller): T {
  if (serverHost === undefined || isLoopback(hostNameIn({ host: serverHost }))) return input;
  const local = { ...input } as Record<string, unknown>;
  for (const member of URL_MEMBERS) {
    const url = local[member];
    if (typeof url !== 'string') continue;
    const [, , host, ...path] = url.split('/');
    if (host === serverHost) local[member] = `http://localhost/${path.join('/')}`;
  }
  return local as T;
}

/** A use case reads, decides and commits once. If another writer got in between, it starts again. */
export function cloudFormationService(backend: Backend): CloudFormationService {
  const bind = (useCase: UseCase) => (input: never, caller: Caller) =>
    retryOnConflict(() => useCase(backend, withLocalUrls(input, caller), caller));
  return mapValues<UseCase, unknown>(OPERATIONS, bind) as CloudFormationService;
}
