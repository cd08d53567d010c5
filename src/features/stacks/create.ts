import type { CreateStackInput, CreateStackOutput, OnFailure } from '@aws-sdk/client-cloudformation';
import type { Operation } from '../../model/operation.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { revisionWrites } from '../templates/prepare.ts';
import { validateDeployment } from '../validation/validate.ts';
import { findStack } from './find.ts';
import { checkStackName, newStack } from './new-stack.ts';
import { checkStackQuota } from './quota.ts';
import { earlierAttempt, launch, started } from './operations.ts';
import { proposeRevision } from './proposal.ts';
import { checkPolicyFits, readPolicy } from './protection.ts';
import { asServiceRole } from './service-role.ts';
import { settingsFor } from './settings.ts';

export function onFailureOf(choice: OnFailure | undefined, disableRollback: boolean): Operation['onFailure'] {
  if (choice === undefined) return disableRollback ? 'keep' : 'roll-back';
  return ({ ROLLBACK: 'roll-back', DO_NOTHING: 'keep', DELETE: 'delete' } as const)[choice];
}

export async function createStack(
  backend: Backend,
  input: CreateStackInput,
  caller: Caller,
): Promise<CreateStackOutput> {
  const { StackName: name = '', ClientRequestToken: token, TimeoutInMinutes: minutes } = input;
  checkStackName(name);
  if (input.OnFailure !== undefined && input.DisableRollback !== undefined) {
    throw invalid('You cannot specify both DisableRollback and OnFailure.');
  }
  const existing = await findStack(backend, caller, name);
  const earlier = existing && (await earlierAttempt(backend, existing, token, 'CREATE_STACK'));
  if (earlier) return started(earlier);
  // A stack in review is taken over, and keeps its id.
  if (existing && existing.status !== 'REVIEW_IN_PROGRESS') {
    throw new ApiError('AlreadyExistsException', `Stack [${name}] already exists`);
  }
  const stack = existing ?? newStack(backend, caller, name);
  const settings = await settingsFor(backend, stack, input, caller);
  const acting = asServiceRole(backend, { settings });
  const prepared = await proposeRevision(acting, stack, input);
  const policySource = {
    member: 'StackPolicy',
    body: input.StackPolicyBody,
    url: input.StackPolicyURL,
  } as const;
  const policy = await readPolicy(backend, stack, policySource);
  if (!prepared.revision.failure) checkPolicyFits(policy, prepared.blueprint.scope.template);
  const findings = input.DisableValidation
    ? undefined
    : await validateDeployment(acting, stack, prepared, new Map());
  await checkStackQuota(backend, stack);

  const onFailure = onFailureOf(input.OnFailure, settings.disableRollback);
  return launch(
    backend,
    {
      ...stack,
      settings: { ...settings, disableRollback: onFailure === 'keep' },
      policy: policy ?? stack.policy,
      terminationProtection: input.EnableTerminationProtection ?? stack.terminationProtection,
    },
    {
      type: 'CREATE_STACK',
      course: 'CREATE',
      token,
      keyName: caller.grant?.name,
      revisionId: prepared.revision.id,
      outside: prepared.revision.outside,
      onFailure,
      findings,
      deadline: minutes === undefined ? undefined : backend.clock.now() + minutes * 60_000,
    },
    () => revisionWrites(backend, prepared),
  );
}
