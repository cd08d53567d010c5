import type {
  ChangeSetHook,
  DescribeChangeSetHooksInput,
  DescribeChangeSetHooksOutput,
  ResourceChange,
} from '@aws-sdk/client-cloudformation';
import { modeOf } from '../../engine/hooks/results.ts';
import type { ActiveHook } from '../../model/hook.ts';
import type { Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';
import { requireChangeSet } from '../change-sets/find.ts';
import { pageOfItems } from '../requests/sized-pages.ts';
import { hooksOnChanges } from './on-changes.ts';

function shown(hook: ActiveHook, { LogicalResourceId, ResourceType, Action }: ResourceChange): ChangeSetHook {
  return {
    InvocationPoint: 'PRE_PROVISION',
    FailureMode: modeOf(hook),
    TypeName: hook.name,
    TypeVersionId: hook.versionId,
    TypeConfigurationVersionId: hook.configurationVersionId,
    TargetDetails: {
      TargetType: 'RESOURCE',
      ResourceTargetDetails: { LogicalResourceId, ResourceType, ResourceAction: Action },
    },
  };
}

export async function describeChangeSetHooks(
  backend: Backend,
  input: DescribeChangeSetHooksInput,
  caller: Caller,
): Promise<DescribeChangeSetHooksOutput> {
  const found = await requireChangeSet(backend, caller, input);
  const { changeSet, stack } = found;
  const hooksOn = await hooksOnChanges(backend, found);
  const all = changeSet.forecast.changes
    .filter(({ LogicalResourceId: id }) => (input.LogicalResourceId ?? id) === id)
    .flatMap((change) => hooksOn?.(change).map((hook) => shown(hook, change)) ?? []);
  const listing = `${changeSet.id}/hooks/${input.LogicalResourceId}`;
  const { items, NextToken } = pageOfItems(listing, all, input);
  return {
    ChangeSetId: changeSet.id,
    ChangeSetName: changeSet.name,
    StackId: changeSet.nested?.stackId ?? stack.id,
    StackName: changeSet.nested?.stackName ?? stack.name,
    Status: changeSet.failure === undefined ? 'PLANNED' : 'UNAVAILABLE',
    Hooks: items,
    NextToken,
  };
}
