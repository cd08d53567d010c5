import type {
  CreateStackSetInput,
  DeploymentTargets,
  Parameter,
  StackSetOperationPreferences,
} from '@aws-sdk/client-cloudformation';
import { ApiError, type Caller } from '../../model/service.ts';
import type { StackSet, Target } from '../../model/stack-set.ts';
import { placeKey } from '../../model/store.ts';
import { partitionOf } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { enqueue, type OperationInput, type Order } from './enqueue.ts';
import { idIn } from './find.ts';
import { orderToCreate } from './instances.ts';
import { updateStackSet } from './manage.ts';
import { ADMINISTRATION_ROLE, EXECUTION_ROLE } from './settings.ts';
import { targetsOf, withoutTargets, withTargets, type Purpose } from './targets.ts';

interface Group {
  readonly DeploymentTargets?: DeploymentTargets;
  readonly Regions?: readonly string[];
  readonly ParameterOverrides?: Parameter[];
}

/** The resource's properties are the API's members, with the instances in groups. */
export interface SetProperties extends CreateStackSetInput {
  readonly OperationPreferences?: StackSetOperationPreferences;
  readonly StackInstancesGroup?: readonly Group[];
}

export interface StepContext {
  readonly backend: Backend;
  readonly caller: Caller;
  readonly set: StackSet;
  /** Names the set, the preferences and this step's operation id. */
  readonly input: OperationInput;
}

/** Asks for one operation, unless there is nothing for it to do. */
export type Step = (context: StepContext) => Promise<void>;

async function placesOf(
  { backend, set }: StepContext,
  groups: readonly Group[],
  purpose: Purpose,
): Promise<Target[]> {
  return (await Promise.all(groups.map((group) => targetsOf(backend, set, group, purpose)))).flat();
}

/** As `placesOf`, for groups that may never have been valid, and then have no instances. */
async function formerPlacesOf(context: StepContext, groups: readonly Group[]): Promise<Target[]> {
  const unlessInvalid = (error: unknown): Target[] => {
    if (error instanceof ApiError) return [];
    throw error;
  };
  return (
    await Promise.all(groups.map((group) => placesOf(context, [group], 'held').catch(unlessInvalid)))
  ).flat();
}

async function submit({ backend, caller, input, set }: StepContext, order: Order): Promise<void> {
  const changesUnits = JSON.stringify(order.set.unitTargets) !== JSON.stringify(set.unitTargets);
  if (order.targets?.length === 0 && !changesUnits) return;
  // The version that was read goes with the order, so a set that has changed since is read again.
  await enqueue(backend, input, caller, order.kind, async () => order);
}

/** Refuses bad groups before any instance is removed. */
export function checking(groups: readonly Group[]): Step {
  return async (context) => {
    const seen = new Set<string>();
    for (const target of await placesOf(context, groups, 'new')) {
      if (seen.has(placeKey(target)))
        throw invalid(`Stack instance [${target.account},${target.region}] is duplicated`);
      seen.add(placeKey(target));
    }
  };
}

/** Deletes the instances that only the former groups name. Those that were added through the API stay. */
export function removing(former: readonly Group[], kept: readonly Group[]): Step {
  return async (context) => {
    const { backend, set } = context;
    const staying = new Set((await placesOf(context, kept, 'held')).map(placeKey));
    const targets = new Map<string, Target>();
    for (const target of await formerPlacesOf(context, former)) {
      const isGone =
        !staying.has(placeKey(target)) && (await backend.store.get('stackInstances', idIn(set.id, target)));
      if (isGone) targets.set(placeKey(target), target);
    }
    const wholeUnits = former.map(({ DeploymentTargets: given, Regions }) => ({
      Regions,
      DeploymentTargets: { OrganizationalUnitIds: given?.OrganizationalUnitIds },
    }));
    const after = kept.reduce(withTargets, wholeUnits.reduce(withoutTargets, set));
    await submit(context, {
      kind: 'delete',
      set: after,
      targets: [...targets.values()],
      retainStacks: false,
    });
  };
}

/** What a template leaves out goes back to its default, where the API would keep it. */
export function updating(properties: SetProperties): Step {
  return async ({ backend, caller, input, set }) => {
    const { account, region } = set.place;
    const roles = {
      AdministrationRoleARN: `arn:${partitionOf(region)}:iam::${account}:role/${ADMINISTRATION_ROLE}`,
      ExecutionRoleName: EXECUTION_ROLE,
    };
    const defaults = { Parameters: [], Tags: [], Capabilities: [], ManagedExecution: { Active: false } };
    const request = { ...defaults, ...(set.permissionModel === 'SELF_MANAGED' && roles), ...properties };
    await updateStackSet(backend, { ...request, ...input, StackSetName: set.id }, caller);
  };
}

/** Deploys to those of a group's places whose instance is missing, out of date, or has other overrides. */
export function adding(group: Group): Step {
  return async (context) => {
    const { backend, set } = context;
    const order = await orderToCreate(backend, set, { ParameterOverrides: [], ...group });
    const targets: Target[] = [];
    for (const target of order.targets ?? []) {
      const instance = await backend.store.get('stackInstances', idIn(set.id, target));
      const isSettled =
        instance?.status === 'CURRENT' &&
        JSON.stringify(instance.overrides) === JSON.stringify(order.overrides);
      if (!isSettled) targets.push(target);
    }
    await submit(context, { ...order, targets });
  };
}
