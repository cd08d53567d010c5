import type { Parameter as WireParameter, Tag as WireTag } from '@aws-sdk/client-cloudformation';
import type { ChildRequest, PreparedChild } from '../../engine/questions.ts';
import type { Declaration } from '../../model/instance.ts';
import { ApiError } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { isJsonList, isJsonObject, isScalar, type Json } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { newStack } from '../stacks/new-stack.ts';
import { checkStackQuota } from '../stacks/quota.ts';
import { proposeRevision, type ProposalInput } from '../stacks/proposal.ts';
import { asServiceRole } from '../stacks/service-role.ts';
import { revisionWrites } from '../templates/prepare.ts';
import { validateDeployment } from '../validation/validate.ts';
import { checkDescentEnds, lineageOf } from './lineage.ts';
import { reviewedChild } from './reviewed.ts';

const LONGEST_NAME = 128;
const SUFFIX_LENGTH = 12;
const SUFFIX_CHARACTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

export function newChild(backend: Backend, parent: Stack, logicalId: string): Stack {
  const draw = (): string =>
    SUFFIX_CHARACTERS.charAt(Math.floor(backend.entropy.random() * SUFFIX_CHARACTERS.length));
  const suffix = Array.from({ length: SUFFIX_LENGTH }, draw).join('');
  const room = LONGEST_NAME - SUFFIX_LENGTH - 2;
  const ownPart = logicalId.slice(0, Math.max(room / 2, room - parent.name.length));
  const name = `${parent.name.slice(0, room - ownPart.length)}-${ownPart}-${suffix}`;
  return {
    ...newStack(backend, parent.place, name),
    parentId: parent.id,
    rootId: parent.rootId ?? parent.id,
  };
}

function textOf(value: Json | undefined, what: string): string {
  if (isScalar(value)) return String(value);
  throw invalid(`Value of property ${what} must be of type String. Turn a list into text with Fn::Join.`);
}

function parametersOf(values: Json = {}): WireParameter[] {
  if (!isJsonObject(values))
    throw invalid('Value of property Parameters must be an object with String properties');
  return Object.entries(values).map(([key, value]) => ({
    ParameterKey: key,
    ParameterValue: textOf(value, `Parameters.${key}`),
  }));
}

/** The parent's tags, and over them the resource's own. */
function tagsOf({
  properties: { Tags: own = [] },
  stackTags,
}: Pick<Declaration, 'properties' | 'stackTags'>): WireTag[] {
  if (!isJsonList(own) || !own.every(isJsonObject))
    throw invalid('Value of property Tags must be a list of objects');
  const tags = new Map(stackTags.map(({ key, value }) => [key, value]));
  for (const { Key, Value } of own) tags.set(textOf(Key, 'Tags.Key'), textOf(Value, 'Tags.Value'));
  return [...tags].map(([Key, Value]) => ({ Key, Value }));
}

/** `package` names a child by the endpoint that it was given. Use cases know this server as `localhost`. */
export function localised({ serverUrl }: Backend, url: string): string {
  const own = serverUrl && `${serverUrl()}/`;
  return own && url.startsWith(own) ? `http://localhost/${url.slice(own.length)}` : url;
}

/** The request that a nested stack's resource stands for. */
export function childInput(
  backend: Backend,
  parent: Stack,
  declared: Pick<Declaration, 'properties' | 'stackTags'>,
): ProposalInput {
  const { TemplateURL, Parameters, NotificationARNs: topics = [] } = declared.properties;
  if (TemplateURL === undefined) throw invalid('Property TemplateURL cannot be empty.');
  if (!isJsonList(topics)) throw invalid('Value of property NotificationARNs must be of type List of String');
  return {
    TemplateURL: localised(backend, textOf(TemplateURL, 'TemplateURL')),
    Parameters: parametersOf(Parameters),
    Tags: tagsOf(declared),
    NotificationARNs: topics.map((topic) => textOf(topic, 'NotificationARNs')),
    Capabilities: [...parent.settings.capabilities],
  };
}

async function prepare(backend: Backend, request: ChildRequest): Promise<PreparedChild> {
  const { parent, existing, logicalId, declared, keepTemplate, validate } = request;
  const stack = existing ?? newChild(backend, parent, logicalId);
  await checkStackQuota(backend, stack);
  const input = childInput(backend, parent, declared);
  const source = keepTemplate ? { TemplateURL: undefined, UsePreviousTemplate: true } : {};
  const reviewed = await reviewedChild(backend, request.changeSetId, logicalId);
  const prepared = await proposeRevision(backend, stack, { ...input, ...source }, 'direct', reviewed);
  checkDescentEnds(await lineageOf(backend, parent), prepared);
  const findings = validate
    ? await validateDeployment(backend, stack, prepared, await currentInstances(backend, stack))
    : undefined;
  const minutes = declared.properties.TimeoutInMinutes;
  const settings = {
    ...parent.settings,
    rollbackConfiguration: undefined,
    timeoutMinutes: Number(minutes) > 0 ? Number(minutes) : undefined,
  };
  return {
    stack: { ...stack, settings, updatedAt: existing && backend.clock.now() },
    changeSetId: reviewed?.changeSetId,
    revision: prepared.revision,
    findings,
    writes: revisionWrites(backend, prepared),
  };
}

/** Reads a nested stack's template and checks it as a call would. What a call would refuse fails the resource. */
export async function prepareChild(
  backend: Backend,
  request: ChildRequest,
): Promise<PreparedChild | { problem: string }> {
  try {
    return await prepare(asServiceRole(backend, request.parent), request);
  } catch (error) {
    if (error instanceof ApiError) return { problem: error.message };
    throw error;
  }
}
