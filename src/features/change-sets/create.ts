import type { CreateChangeSetInput, CreateChangeSetOutput } from '@aws-sdk/client-cloudformation';
import { stackEvent } from '../../engine/events.ts';
import type { ChangeSet } from '../../model/change-set.ts';
import { revised } from '../../model/row.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { put, type Write } from '../../model/store.ts';
import { arnIn } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { storeAndJudge } from '../hooks/change-set-hearing.ts';
import { checkImportOptions } from '../import/request.ts';
import { NestedChangeSets } from '../nested/change-sets.ts';
import { invalid } from '../requests/refusals.ts';
import { findStack } from '../stacks/find.ts';
import { newStack } from '../stacks/new-stack.ts';
import { checkStackQuota } from '../stacks/quota.ts';
import { proposeRevision } from '../stacks/proposal.ts';
import { asServiceRole } from '../stacks/service-role.ts';
import { settingsFor } from '../stacks/settings.ts';
import { checkUpdatable } from '../stacks/updatable.ts';
import { revisionWrites } from '../templates/prepare.ts';
import { assess } from './assess.ts';

function stackFor(
  backend: Backend,
  caller: Caller,
  input: CreateChangeSetInput,
  existing: Stack | undefined,
): Stack {
  const { StackName: name = '', ChangeSetType: type = 'UPDATE' } = input;
  const isDeployed = existing !== undefined && existing.status !== 'REVIEW_IN_PROGRESS';
  if (type === 'UPDATE' || (type === 'IMPORT' && isDeployed)) {
    if (!isDeployed) {
      throw invalid(`Stack [${name}] does not exist`, 'For a new stack, pass --change-set-type CREATE.');
    }
    checkUpdatable(existing);
    return existing;
  }
  if (isDeployed) {
    throw invalid(
      `Stack [${name}] already exists and cannot be created again with the changeSet [${input.ChangeSetName}].`,
    );
  }
  return existing ?? newStack(backend, caller, name);
}

function checkOptions(input: CreateChangeSetInput): void {
  checkImportOptions(input);
  if (input.DeploymentMode !== undefined && input.ChangeSetType === 'IMPORT') {
    throw invalid('An import changes no resource, so it cannot have DeploymentMode REVERT_DRIFT.');
  }
  if (input.OnStackFailure === 'DELETE' && input.ChangeSetType !== 'CREATE') {
    throw invalid('OnStackFailure can be DELETE only for a change set of type CREATE.');
  }
}

function reviewWrites(backend: Backend, stack: Stack, caller: Caller): Write[] {
  if (stack.version > 0) return [];
  const stored = revised(stack, {});
  const event = stackEvent(stored, undefined, stack.createdAt, backend.entropy);
  return [put('stacks', stored), put('events', { ...event, keyName: caller.grant?.name })];
}

/** The forecast takes milliseconds, so a change set is complete by the time the call returns, but for its hooks. */
export async function createChangeSet(
  backend: Backend,
  input: CreateChangeSetInput,
  caller: Caller,
): Promise<CreateChangeSetOutput> {
  const { ChangeSetName: name = '', ClientToken: token } = input;
  checkOptions(input);
  const stack = stackFor(backend, caller, input, await findStack(backend, caller, input.StackName ?? ''));
  const [namesake] = await backend.store.find('changeSets', { listedIn: stack.id, name });
  if (namesake && token !== undefined && namesake.token === token)
    return { Id: namesake.id, StackId: stack.id };
  if (namesake) throw new ApiError('AlreadyExistsException', `ChangeSet [${name}] already exists`);

  const settings = await settingsFor(backend, stack, input, caller);
  const acting = asServiceRole(backend, { settings });
  const prepared = await proposeRevision(acting, stack, input, 'change-set');
  const id = arnIn(stack.place, 'cloudformation', `changeSet/${name}/${backend.entropy.uuid()}`);
  const head = { id, name, stackId: stack.id, createdAt: backend.clock.now(), settings };
  const nested = new NestedChangeSets(acting, head, !input.DisableValidation);
  const looksInside = input.IncludeNestedStacks && prepared.revision.failure === undefined;
  const children = looksInside ? await nested.outlooksOf(stack, prepared) : undefined;
  const assessment = await assess(acting, stack, prepared, input, children);
  await checkStackQuota(backend, stack);
  const changeSet: ChangeSet = {
    ...head,
    ...assessment,
    version: 1,
    type: input.ChangeSetType ?? 'UPDATE',
    description: input.Description,
    token,
    revisionId: prepared.revision.id,
    onStackFailure: input.OnStackFailure,
    includeNestedStacks: input.IncludeNestedStacks ?? false,
    importExistingResources: input.ImportExistingResources,
    descendantIds: nested.ids,
    failure: nested.failure ?? assessment.failure,
    basis: stack.lastOperation?.id,
  };
  await storeAndJudge(backend, stack, changeSet, [
    ...reviewWrites(backend, stack, caller),
    ...revisionWrites(backend, prepared),
    ...nested.writes,
  ]);
  return { Id: id, StackId: stack.id };
}
