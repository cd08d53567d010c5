import type { Instance } from '../../model/instance.ts';
import type { Tag } from '../../model/provider.ts';
import type { Caller } from '../../model/service.ts';
import { STACK_TYPE, type Output, type Stack } from '../../model/stack.ts';
import type { Blueprint } from '../../template/blueprint.ts';
import { MASK } from '../../template/evaluation.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { driftResultsOf } from '../drift/results.ts';
import { importersOf } from '../plans/sources.ts';
import { unwrapped, type Failure } from '../stacks/failures.ts';
import { requireStack } from '../stacks/find.ts';
import { lastOperationOf } from '../stacks/operations.ts';
import { skippableIn } from '../stacks/recovery.ts';
import { requireText } from './input.ts';
import { eventsOf, failuresOf } from './operation-events.ts';
import { rowOf, type StackRow } from './stack-list.ts';

export interface ResourceRow {
  readonly logicalId: string;
  readonly type: string;
  /** Absent for one that the template has, and no operation has reached. */
  readonly status?: string;
  readonly reason?: string;
  readonly physicalId?: string;
  readonly dependsOn: readonly string[];
  readonly drift?: string;
  /** For a nested stack, once it exists. */
  readonly childId?: string;
}

export interface ParameterRow {
  readonly key: string;
  readonly value: string;
  readonly resolvedValue?: string;
  readonly isSecret?: boolean;
  readonly description?: string;
}

export interface StackView extends StackRow {
  readonly rootId?: string;
  readonly statusReason?: string;
  readonly revisionId?: string;
  readonly roleArn?: string;
  readonly policy?: string;
  readonly resources: readonly ResourceRow[];
  readonly parameters: readonly ParameterRow[];
  readonly outputs: readonly (Output & { readonly importers: readonly string[] })[];
  readonly tags: readonly Tag[];
  readonly changeSetCount: number;
  /** Why its last operation went wrong, root cause first. */
  readonly failures: readonly Failure[];
  /** What a continued rollback may skip. */
  readonly skippable: readonly string[];
}

async function resourcesOf(
  backend: Backend,
  stack: Stack,
  blueprint: Blueprint | undefined,
): Promise<ResourceRow[]> {
  const instances = await backend.store.find('instances', { stackId: stack.id });
  const logicalIds = new Map(instances.map(({ id, logicalId }) => [id, logicalId]));
  const drifts = await driftResultsOf(backend, stack);
  const rows = new Map<string, ResourceRow>();
  for (const [logicalId, { definition, dependencies }] of blueprint?.resources ?? [])
    rows.set(logicalId, { logicalId, type: definition.type, dependsOn: dependencies });
  const rowFor = ({
    id,
    logicalId,
    type,
    status,
    statusReason,
    identity,
    declared,
    role,
  }: Instance): ResourceRow => ({
    logicalId,
    type,
    status,
    reason: statusReason && unwrapped(statusReason),
    physicalId: identity?.physicalId,
    dependsOn:
      rows.get(logicalId)?.dependsOn ?? declared.dependsOn.flatMap((each) => logicalIds.get(each) ?? []),
    drift: role === 'current' ? drifts.get(id)?.status : undefined,
    childId: type === STACK_TYPE ? identity?.identifier : undefined,
  });
  for (const instance of instances) if (instance.listed) rows.set(instance.logicalId, rowFor(instance));
  return [...rows.values()];
}

async function lastFailures(backend: Backend, stack: Stack): Promise<Failure[]> {
  const operation = await lastOperationOf(backend, stack);
  const isTroubled =
    /ROLLBACK|FAILED/.test(stack.status) ||
    operation?.failures.length ||
    (stack.status.endsWith('_COMPLETE') && stack.statusReason);
  return operation && isTroubled ? failuresOf(backend, operation, await eventsOf(backend, operation)) : [];
}

/** Unlike a describe call, it never waits for work to end: a change is pushed anyway. */
export async function describeStackView(
  backend: Backend,
  input: { readonly stack: string },
  caller: Caller,
): Promise<StackView> {
  const stack = await requireStack(backend, caller, requireText(input.stack, 'stack'));
  const { rootId, statusReason, revisionId, policy, settings } = stack;
  const { revision, blueprint } =
    revisionId === undefined ? {} : await backend.revisions.deployment(revisionId);
  const importers = await importersOf(backend, stack);
  const parameters = (revision?.parameters ?? []).map(({ key, value, resolvedValue, noEcho }) => ({
    key,
    ...(noEcho ? { value: MASK, isSecret: true } : { value, resolvedValue }),
    description: blueprint?.scope.template.parameters.get(key)?.description,
  }));
  return {
    ...(await rowOf(backend, stack)),
    rootId,
    statusReason,
    revisionId,
    roleArn: settings.roleArn,
    policy,
    resources: await resourcesOf(backend, stack, blueprint),
    parameters,
    outputs: stack.outputs.map((output) => ({ ...output, importers: importers.get(output.key) ?? [] })),
    tags: revision?.tags ?? [],
    changeSetCount: await backend.store.count('changeSets', { listedIn: stack.id }),
    failures: await lastFailures(backend, stack),
    skippable: stack.status === 'UPDATE_ROLLBACK_FAILED' ? await skippableIn(backend, stack, '') : [],
  };
}

/** What a resource was deployed with, its secrets masked. */
export async function describeProperties(
  backend: Backend,
  input: { readonly stack: string; readonly logicalId: string },
  caller: Caller,
): Promise<{ properties?: JsonObject }> {
  const stack = await requireStack(backend, caller, requireText(input.stack, 'stack'));
  const listedAs = requireText(input.logicalId, 'logicalId');
  const [instance] = await backend.store.find('instances', { stackId: stack.id, listedAs });
  return { properties: instance && (instance.declared.maskedProperties ?? instance.declared.properties) };
}
