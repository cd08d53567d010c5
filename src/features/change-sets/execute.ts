import type { ExecuteChangeSetInput } from '@aws-sdk/client-cloudformation';
import { revised } from '../../model/row.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { put } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { forgetDrift } from '../drift/results.ts';
import { adoptionsOf, objectionToAdopting } from '../import/adoptions.ts';
import { claiming } from '../import/claims.ts';
import { reclaiming } from '../orphans/ledger.ts';
import { invalid } from '../requests/refusals.ts';
import { onFailureOf } from '../stacks/create.ts';
import { findStack } from '../stacks/find.ts';
import { launch, tokenInUse } from '../stacks/operations.ts';
import { checkRollbackStaysOff } from '../stacks/updatable.ts';
import {
  checkIsRoot,
  discard,
  executionStatusOf,
  findChangeSet,
  requireChangeSet,
  statusOf,
  type Found,
} from './find.ts';

async function checkExecutable(backend: Backend, found: Found): Promise<void> {
  checkIsRoot(found.changeSet, 'executed');
  const status = await executionStatusOf(backend, found);
  if (status === 'AVAILABLE') return;
  const which =
    status === 'UNAVAILABLE' ? `status of [${statusOf(found.changeSet)}]` : `execution status of [${status}]`;
  throw new ApiError(
    'InvalidChangeSetStatus',
    `ChangeSet [${found.changeSet.id}] cannot be executed in its current ${which}`,
  );
}

/** An executed change set is no longer found by name, so a retry is recognised by its token alone. */
async function isRetry(backend: Backend, input: ExecuteChangeSetInput, caller: Caller): Promise<boolean> {
  const { ClientRequestToken: token, ChangeSetName: name, StackName } = input;
  if (token === undefined) return false;
  const stack =
    (await findChangeSet(backend, caller, input))?.stack ??
    (await findStack(backend, caller, StackName ?? ''));
  const [operation] = stack ? await backend.store.find('operations', { stackId: stack.id, token }) : [];
  if (!operation) return false;
  if (operation.changeSetId === name || operation.changeSetId?.includes(`:changeSet/${name}/`)) return true;
  throw tokenInUse(token);
}

async function execute(backend: Backend, input: ExecuteChangeSetInput, caller: Caller): Promise<void> {
  const found = await requireChangeSet(backend, caller, input);
  const { changeSet, stack } = found;
  await checkExecutable(backend, found);
  if (changeSet.onStackFailure !== undefined && input.DisableRollback !== undefined) {
    throw invalid(
      'You cannot specify DisableRollback for a change set that was created with OnStackFailure.',
    );
  }
  const onFailure = onFailureOf(
    changeSet.onStackFailure,
    input.DisableRollback ?? changeSet.settings.disableRollback,
  );
  checkRollbackStaysOff(stack, onFailure === 'keep');

  // Another stack may have taken one of these in since the change set was made.
  const adoptions = adoptionsOf(changeSet, stack);
  const claims = await claiming(backend, adoptions);
  const objection = await objectionToAdopting(backend, adoptions);
  if (objection) throw invalid(objection);
  const reclaims = await reclaiming(backend, adoptions);
  const repairs = changeSet.reversal?.repairs;
  const outdatedDrift = await forgetDrift(backend, stack, Object.keys(repairs ?? {}));

  const others = await backend.store.find('changeSets', { listedIn: stack.id });
  const discarded = await Promise.all(
    others.filter(({ id }) => id !== changeSet.id).map((each) => discard(backend, each)),
  );
  const settings = {
    ...changeSet.settings,
    disableRollback: onFailure === 'keep',
    retainExceptOnCreate: input.RetainExceptOnCreate,
  };
  const revision = await backend.revisions.revision(changeSet.revisionId);
  await launch(
    backend,
    { ...stack, settings, changeSetId: changeSet.id, updatedAt: backend.clock.now() },
    {
      type: stack.status === 'REVIEW_IN_PROGRESS' ? 'CREATE_STACK' : 'UPDATE_STACK',
      course: changeSet.type,
      token: input.ClientRequestToken,
      keyName: caller.grant?.name,
      changeSetId: changeSet.id,
      revisionId: changeSet.revisionId,
      outside: { ...changeSet.forecast.assumed, ...revision.outside },
      onFailure,
      adopt: changeSet.adopt,
      repairs,
      // Its warnings stay with the change set, and it has no other findings.
      findings: changeSet.findings && [],
    },
    (operation) => [
      put('changeSets', revised(changeSet, { operationId: operation.id })),
      ...discarded.flat(),
      ...claims(operation.id),
      ...reclaims(operation.id),
      ...outdatedDrift,
    ],
  );
}

export async function executeChangeSet(
  backend: Backend,
  input: ExecuteChangeSetInput,
  caller: Caller,
): Promise<object> {
  if (await isRetry(backend, input, caller)) return {};
  try {
    await execute(backend, input, caller);
  } catch (error) {
    // What stood in its way may be a copy of itself that was accepted meanwhile.
    if (!(error instanceof ApiError && (await isRetry(backend, input, caller)))) throw error;
  }
  return {};
}
