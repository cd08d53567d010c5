import type {
  GetStackPolicyInput,
  GetStackPolicyOutput,
  SetStackPolicyInput,
  UpdateTerminationProtectionInput,
  UpdateTerminationProtectionOutput,
} from '@aws-sdk/client-cloudformation';
import { revised } from '../../model/row.ts';
import type { Caller } from '../../model/service.ts';
import { isInProgress, type Stack } from '../../model/stack.ts';
import { put } from '../../model/store.ts';
import { logicalIdsIn, parseStackPolicy, type StackPolicy } from '../../plan/stack-policy.ts';
import type { Template } from '../../template/template.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { readUrl } from '../templates/source.ts';
import { requireStack } from './find.ts';
import { lastOperationOf } from './operations.ts';

const LARGEST_POLICY_BYTES = 16_384;

export interface PolicySource {
  /** What the request's members begin with. */
  readonly member: 'StackPolicy' | 'StackPolicyDuringUpdate';
  readonly body?: string;
  readonly url?: string;
}

function requireValid(text: string): StackPolicy {
  const policy = parseStackPolicy(text);
  if ('problem' in policy)
    throw invalid('Error validating stack policy: Invalid stack policy', policy.problem);
  return policy;
}

/** A policy that names a resource which is not there protects nothing, which is most likely a mistake. */
export function checkPolicyFits(text: string | undefined, template: Template, which = 'stack policy'): void {
  const policy = requireValid(text ?? '{}');
  const unknown = logicalIdsIn(policy).find((logicalId) => !template.resources.has(logicalId));
  if (unknown === undefined) return;
  throw invalid(
    `Error validating ${which}: Unknown logical id 'LogicalResourceId/${unknown}' in statement {} - stack policies can only be applied to logical ids referenced in the template`,
  );
}

/** The text of a valid policy, or undefined if the request gives none. */
export async function readPolicy(
  { cloud }: Backend,
  stack: Stack,
  source: PolicySource,
): Promise<string | undefined> {
  const { member, body, url } = source;
  if (body !== undefined && url !== undefined)
    throw invalid(`You cannot specify both ${member}URL and ${member}Body`);
  const text = url === undefined ? body : await readUrl(cloud, stack.place, `${member}URL`, url);
  if (text === undefined) return undefined;
  if (Buffer.byteLength(text) > LARGEST_POLICY_BYTES) {
    throw invalid(
      `Error validating stack policy: A stack policy may not exceed ${LARGEST_POLICY_BYTES} bytes.`,
    );
  }
  requireValid(text);
  return text;
}

/** A root's termination protection covers its nested stacks. */
export async function checkUnprotected({ store }: Backend, stack: Stack): Promise<void> {
  const root = stack.rootId === undefined ? stack : await store.get('stacks', stack.rootId);
  if (!root?.terminationProtection) return;
  throw invalid(`Stack [${stack.name}] cannot be deleted while TerminationProtection is enabled`);
}

function checkNotDeleted(stack: Stack, what: string): void {
  if (stack.status === 'DELETE_IN_PROGRESS' || stack.status === 'DELETE_COMPLETE') {
    throw invalid(`Stack [${stack.name}] is in ${stack.status} state, so its ${what} cannot be changed.`);
  }
}

export async function setStackPolicy(
  backend: Backend,
  input: SetStackPolicyInput,
  caller: Caller,
): Promise<object> {
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  checkNotDeleted(stack, 'stack policy');
  const source = { member: 'StackPolicy', body: input.StackPolicyBody, url: input.StackPolicyURL } as const;
  const policy = await readPolicy(backend, stack, source);
  if (policy === undefined) throw invalid('Either StackPolicyURL or StackPolicyBody must be specified.');
  if (stack.revisionId !== undefined) {
    checkPolicyFits(policy, (await backend.revisions.deployment(stack.revisionId)).blueprint.scope.template);
  }
  await backend.store.commit([put('stacks', revised(stack, { policy }))]);
  return {};
}

export async function getStackPolicy(
  backend: Backend,
  input: GetStackPolicyInput,
  caller: Caller,
): Promise<GetStackPolicyOutput> {
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  const running = isInProgress(stack.status) ? await lastOperationOf(backend, stack) : undefined;
  return { StackPolicyBody: running?.overridingPolicy ?? stack.policy };
}

export async function updateTerminationProtection(
  backend: Backend,
  input: UpdateTerminationProtectionInput,
  caller: Caller,
): Promise<UpdateTerminationProtectionOutput> {
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  checkNotDeleted(stack, 'termination protection');
  if (stack.rootId !== undefined) {
    throw invalid(
      `Termination protection cannot be updated on the nested stack [${stack.name}]. Set it on the root stack.`,
    );
  }
  const terminationProtection = input.EnableTerminationProtection === true;
  await backend.store.commit([put('stacks', revised(stack, { terminationProtection }))]);
  return { StackId: stack.id };
}
