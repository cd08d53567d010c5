import type { UpdateStackInput, UpdateStackOutput } from '@aws-sdk/client-cloudformation';
import type { Deployment } from '../../model/revision.ts';
import type { Caller } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { declaredTransforms } from '../../template/transforms/declared.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { revisionWrites, type Prepared } from '../templates/prepare.ts';
import { validateDeployment } from '../validation/validate.ts';
import { requireStack } from './find.ts';
import { earlierAttempt, launch, started } from './operations.ts';
import { preview } from './preview.ts';
import { proposeRevision } from './proposal.ts';
import { checkPolicyFits, readPolicy } from './protection.ts';
import { asServiceRole } from './service-role.ts';
import { settingsFor } from './settings.ts';
import { checkRollbackStaysOff, checkUpdatable, NO_UPDATES } from './updatable.ts';

/**
 * Refuses a stored policy that names a resource which an earlier update removed. One that this update
 * removes is left to the policy's own statements, which may deny that and roll the stack back.
 */
async function checkStoredPolicyFits({ revisions }: Backend, stack: Stack, after: Deployment): Promise<void> {
  if (stack.policy === undefined || stack.revisionId === undefined || after.revision.failure) return;
  const { template } = after.blueprint.scope;
  const before = (await revisions.deployment(stack.revisionId)).blueprint.scope.template;
  const resources = new Map([...before.resources, ...template.resources]);
  checkPolicyFits(stack.policy, { ...template, resources }, 'existing stack policy');
}

/** A template that only uses modules is processed too, but has none. */
function hasTransform({ revisions }: Backend, { text: { original, processed } }: Prepared): boolean {
  return processed !== undefined && declaredTransforms(revisions.document(original), original).length > 0;
}

export async function updateStack(
  backend: Backend,
  input: UpdateStackInput,
  caller: Caller,
): Promise<UpdateStackOutput> {
  const token = input.ClientRequestToken;
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const earlier = await earlierAttempt(backend, stack, token, 'UPDATE_STACK');
  if (earlier) return started(earlier);
  checkUpdatable(stack);
  const settings = await settingsFor(backend, stack, input, caller);
  checkRollbackStaysOff(stack, settings.disableRollback);
  const acting = asServiceRole(backend, { settings });
  const prepared = await proposeRevision(acting, stack, input);

  const nextPolicy = await readPolicy(backend, stack, {
    member: 'StackPolicy',
    body: input.StackPolicyBody,
    url: input.StackPolicyURL,
  });
  const overridingPolicy = await readPolicy(backend, stack, {
    member: 'StackPolicyDuringUpdate',
    body: input.StackPolicyDuringUpdateBody,
    url: input.StackPolicyDuringUpdateURL,
  });
  if (!prepared.revision.failure) checkPolicyFits(nextPolicy, prepared.blueprint.scope.template);

  const { changesAnything, deployed } = await preview(acting, stack, prepared);
  // AWS accepts a template with a transform even when nothing differs.
  if (!changesAnything && !hasTransform(backend, prepared)) throw invalid(NO_UPDATES);
  if (nextPolicy === undefined && overridingPolicy === undefined)
    await checkStoredPolicyFits(backend, stack, prepared);
  const findings = input.DisableValidation
    ? undefined
    : await validateDeployment(acting, stack, prepared, deployed);

  return launch(
    backend,
    {
      ...stack,
      settings: { ...settings, capabilities: input.Capabilities ?? stack.settings.capabilities },
      updatedAt: backend.clock.now(),
      changeSetId: undefined,
    },
    {
      type: 'UPDATE_STACK',
      course: 'UPDATE',
      token,
      keyName: caller.grant?.name,
      revisionId: prepared.revision.id,
      outside: prepared.revision.outside,
      onFailure: settings.disableRollback ? 'keep' : 'roll-back',
      overridingPolicy,
      nextPolicy,
      findings,
    },
    () => revisionWrites(backend, prepared),
  );
}
