import assert from 'node:assert';
import { textsAt } from '../../engine/hooks/targeting.ts';
import type { HookAnnotation, HookInvocation, HookOutcome, HookResult } from '../../model/hook.ts';
import type { Stack } from '../../model/stack.ts';
import { makePlan } from '../../plan/offline/make-plan.ts';
import { matchesWildcards } from '../../plan/stack-policy.ts';
import type { Backend } from '../backend.ts';
import { planToolsOf } from '../plans/tools.ts';
import { asServiceRole } from '../stacks/service-role.ts';
import { dangersIn, dangersOfLosses, type Danger } from './dangers.ts';
import { planInputsFor } from './plan-inputs.ts';

/** The way from the root to a nested stack, such as `Child/`. Empty for a root. */
async function prefixOf(backend: Backend, stack: Stack): Promise<{ root: Stack; prefix: string }> {
  const parent = stack.parentId === undefined ? undefined : await backend.store.get('stacks', stack.parentId);
  if (!parent) return { root: stack, prefix: '' };
  const [instance] = await backend.store.find('instances', { stackId: parent.id, physicalId: stack.id });
  const { root, prefix } = await prefixOf(backend, parent);
  return { root, prefix: `${prefix}${instance?.logicalId}/` };
}

/** The revisions that have failed with rollback off since the stack was last stable. It may hold parts of each. */
async function failedRevisionsOf(
  { store }: Backend,
  stack: Stack,
  { askedBy }: HookResult,
): Promise<string[]> {
  const failed: string[] = [];
  for (const operation of (await store.find('operations', { stackId: stack.id })).toReversed()) {
    if (operation.id === askedBy) continue;
    if (operation.succeeded) break;
    if (operation.onFailure === 'keep' && operation.revisionId !== undefined)
      failed.push(operation.revisionId);
  }
  return failed;
}

async function touchedSinceStable({ store }: Backend, { id, epoch }: Stack): Promise<Set<string>> {
  const touched = (await store.find('instances', { stackId: id })).filter(
    ({ identity, addedIn, stable, attempted }) =>
      identity && (addedIn === epoch || stable?.epoch === epoch || attempted),
  );
  return new Set(touched.map(({ logicalId }) => logicalId));
}

/** An allowance is `LogicalId` or `STACK:LogicalId`, with wildcards. */
function isAllowed(allowances: readonly string[], root: Stack, { path }: Danger): boolean {
  return allowances.some((each) =>
    matchesWildcards(each.includes(':') ? each : `*:${each}`, `${root.name}:${path}`),
  );
}

async function dangersOf(
  backend: Backend,
  stack: Stack,
  result: HookResult,
  prefix: string,
): Promise<Danger[]> {
  const tools = planToolsOf(backend);
  const dangersFrom = async (fromRevisionId: string): Promise<Danger[]> => {
    if ((await backend.revisions.revision(fromRevisionId)).failure !== undefined) return [];
    const inputs = await planInputsFor(asServiceRole(backend, stack), stack, result, fromRevisionId);
    return dangersIn(await makePlan(inputs, tools), prefix);
  };
  const dangers = stack.stable ? await dangersFrom(stack.stable.revisionId) : [];
  for (const revisionId of await failedRevisionsOf(backend, stack, result)) {
    const reached = await touchedSinceStable(backend, stack);
    const wasReached = ({ path }: Danger): boolean =>
      reached.has(path.slice(prefix.length).split('/')[0] ?? '');
    dangers.push(...(await dangersFrom(revisionId)).filter(wasReached));
  }
  return [...new Map(dangers.map((danger) => [danger.path, danger])).values()];
}

/**
 * Objects to an update whose plan is destructive. A root is judged with its whole tree. Each nested stack is
 * judged again as it starts, when its template and its parameters are certain. Given `losses`, it judges those.
 */
export async function callPlanHook(
  backend: Backend,
  { hook, result, losses }: HookInvocation,
): Promise<HookOutcome> {
  const stack = await backend.store.get('stacks', result.target.stackId ?? '');
  assert(stack, 'an update has a stack');
  const { root, prefix } = await prefixOf(backend, stack);
  const allowances = textsAt(hook.settings, 'Properties', 'Allow') ?? [];
  const dangers = losses
    ? await dangersOfLosses(backend, losses, prefix)
    : await dangersOf(backend, stack, result, prefix);
  const annotations = dangers.map((danger): HookAnnotation => {
    const { path, message } = danger;
    if (isAllowed(allowances, root, danger))
      return { name: path, status: 'SKIPPED', message: `${message} It is allowed.` };
    const remediation = `If that is meant, add "${root.name}:${path || '*'}" to Allow in the hook's Properties.`;
    return { name: path, status: 'FAILED', message, remediation, severity: 'CRITICAL' };
  });
  const failed = annotations.filter(({ status }) => status === 'FAILED');
  if (failed.length === 0) {
    const reason =
      dangers.length === 0 ? 'The update destroys no data.' : 'All that the update destroys is allowed.';
    return { kind: 'passed', reason, annotations };
  }
  const details = failed.map(({ name, message, remediation }) => `${name}: ${message} ${remediation}`);
  return { kind: 'objected', reason: `The update is destructive. ${details.join(' ')}`, annotations };
}
