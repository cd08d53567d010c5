import type {
  GetHookResultInput,
  GetHookResultOutput,
  HookResultSummary,
  ListHookResultsInput,
  ListHookResultsOutput,
} from '@aws-sdk/client-cloudformation';
import { listedTargetOf, type HookResult } from '../../model/hook.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { placeKey, type Filter } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { pageOf } from '../requests/paging.ts';
import { invalid } from '../requests/refusals.ts';
import { findStack } from '../stacks/find.ts';

async function isAwaited({ store }: Backend, { target, askedBy }: HookResult): Promise<boolean> {
  if (target.type === 'CLOUD_CONTROL') return true;
  if (target.type === 'CHANGE_SET') return (await store.get('changeSets', askedBy)) !== undefined;
  return (await store.get('operations', askedBy))?.phase !== 'done';
}

/** A hook whose operation was cancelled, or whose change set was deleted, is not called again. */
export async function asItStands(backend: Backend, result: HookResult): Promise<HookResult> {
  if (!result.call || (await isAwaited(backend, result))) return result;
  return {
    ...result,
    call: undefined,
    status: 'HOOK_FAILED',
    reason: 'The operation ended before the hook did.',
  };
}

function sharedMembersOf({
  id,
  hook,
  mode,
  status,
  reason,
  invokedAt,
}: HookResult): HookResultSummary & GetHookResultOutput {
  return {
    HookResultId: id,
    InvocationPoint: 'PRE_PROVISION',
    FailureMode: mode,
    TypeName: hook.name,
    TypeArn: hook.arn,
    TypeVersionId: hook.versionId,
    TypeConfigurationVersionId: hook.configurationVersionId,
    Status: status,
    HookStatusReason: reason,
    InvokedAt: new Date(invokedAt),
  };
}

/** `MANAGED` is for the hooks that AWS itself puts into an account. */
const CATEGORY = 'CUSTOM';

function summaryOf(result: HookResult): HookResultSummary {
  const { type, logicalId, stackId } = result.target;
  return {
    ...sharedMembersOf(result),
    TargetType: type,
    TargetId: type === 'RESOURCE' ? logicalId : listedTargetOf(result),
    HookExecutionTarget: stackId ?? result.askedBy,
    HookCategory: CATEGORY,
  };
}

function filterFor(
  { TargetType, TargetId, TypeArn, Status }: ListHookResultsInput,
  caller: Caller,
): Filter<'hookResults'> {
  if ((TargetType === undefined) !== (TargetId === undefined))
    throw invalid('TargetType and TargetId must be specified together.');
  if (TargetId !== undefined && (TypeArn ?? Status) !== undefined)
    throw invalid('TypeArn and Status cannot be specified with TargetType and TargetId.');
  if (Status !== undefined && TypeArn === undefined)
    throw invalid('Status can be specified only with TypeArn.');
  if (TargetId !== undefined) return { listedTarget: TargetId };
  return TypeArn === undefined ? { place: placeKey(caller) } : { typeArn: TypeArn.replace(/\/\d{8}$/, '') };
}

/** Results are kept under a stack's id, so a name would find none, as if no hook had objected. */
async function withStackId(
  backend: Backend,
  input: ListHookResultsInput,
  caller: Caller,
): Promise<ListHookResultsInput> {
  const { TargetType, TargetId } = input;
  const isStack = TargetType === 'STACK' || TargetType === 'RESOURCE';
  const stack = isStack && TargetId !== undefined ? await findStack(backend, caller, TargetId) : undefined;
  return stack ? { ...input, TargetId: stack.id } : input;
}

/** Newest first. */
export async function listHookResults(
  backend: Backend,
  input: ListHookResultsInput,
  caller: Caller,
): Promise<ListHookResultsOutput> {
  const { TargetType, TargetId, Status } = input;
  const { rows, NextToken } = await pageOf(backend.store, {
    table: 'hookResults',
    filter: filterFor(await withStackId(backend, input, caller), caller),
    newestFirst: true,
    token: input.NextToken,
    keep: ({ place, target, status, call }) =>
      (input.HookCategory ?? CATEGORY) === CATEGORY &&
      placeKey(place) === placeKey(caller) &&
      (TargetType ?? target.type) === target.type &&
      ((Status ?? status) === status || call !== undefined),
  });
  const results = await Promise.all(rows.map((result) => asItStands(backend, result)));
  const HookResults = results.filter(({ status }) => (Status ?? status) === status).map(summaryOf);
  return { TargetType, TargetId, HookResults, NextToken };
}

export async function getHookResult(
  backend: Backend,
  { HookResultId: id = '' }: GetHookResultInput,
  caller: Caller,
): Promise<GetHookResultOutput> {
  const stored = await backend.store.get('hookResults', id);
  if (!stored || placeKey(stored.place) !== placeKey(caller))
    throw new ApiError('HookResultNotFound', `Hook result [${id}] does not exist`, 404);
  const result = await asItStands(backend, stored);
  const { type, name, logicalId, action } = result.target;
  return {
    ...sharedMembersOf(result),
    OriginalTypeName: result.hook.originalName,
    // The API's model knows of resources only, though hooks judge stacks and change sets too.
    Target: { TargetType: type as 'RESOURCE', TargetTypeName: name, TargetId: logicalId, Action: action },
    Annotations: (result.annotations ?? []).map((each) => ({
      AnnotationName: each.name,
      Status: each.status,
      StatusMessage: each.message,
      RemediationMessage: each.remediation,
      RemediationLink: each.link,
      SeverityLevel: each.severity,
    })),
  };
}
