import { textAt } from '../../catalog/schema/text.ts';
import { callOf } from '../../engine/hooks/results.ts';
import type { Invocation } from '../../model/functions.ts';
import {
  HOOK_PAYLOAD_ROUTE,
  LAMBDA_HOOK,
  type HookAnnotation,
  type HookInvocation,
  type HookOutcome,
} from '../../model/hook.ts';
import { isJsonList, isJsonObject, memberAt, type Json, type JsonObject } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { runHandler } from '../registry/run-handler.ts';

const MOST_ANNOTATIONS = 50;
const ANNOTATION_STATUSES = ['PASSED', 'FAILED', 'SKIPPED'] as const;
const SEVERITIES = ['INFORMATIONAL', 'LOW', 'MEDIUM', 'HIGH', 'CRITICAL'] as const;

function requestDataOf(backend: Backend, { result, model }: HookInvocation): JsonObject {
  const { type, name, logicalId } = result.target;
  const names = {
    targetName: name,
    targetType: type === 'CLOUD_CONTROL' ? 'RESOURCE' : name,
    targetLogicalId: logicalId,
  };
  if (model) {
    const { properties = {}, previous = {} } = model;
    return {
      ...names,
      targetModel: { resourceProperties: properties, previousResourceProperties: previous },
    };
  }
  const payload = `${backend.serverUrl?.()}${HOOK_PAYLOAD_ROUTE}${result.id}/${callOf(result).token}`;
  return { ...names, targetModel: {}, payload };
}

function eventFor(backend: Backend, invocation: HookInvocation): JsonObject {
  const { hook, result } = invocation;
  const { stackId = null, changeSetId = null, action } = result.target;
  const call = callOf(result);
  return {
    clientRequestToken: call.token,
    awsAccountId: result.place.account,
    stackId,
    changeSetId,
    hookTypeName: hook.name,
    hookTypeVersion: hook.versionId,
    hookModel: hook.settings.Properties ?? {},
    actionInvocationPoint: `${action}_PRE_PROVISION`,
    requestData: requestDataOf(backend, invocation),
    requestContext: { invocation: call.invocation, callbackContext: call.callbackContext ?? null },
  };
}

function annotationIn(node: Json): HookAnnotation[] {
  const name = textAt(node, 'annotationName');
  const status = ANNOTATION_STATUSES.find((each) => each === memberAt(node, 'status'));
  if (name === undefined || !status) return [];
  return [
    {
      name,
      status,
      message: textAt(node, 'statusMessage'),
      remediation: textAt(node, 'remediationMessage'),
      link: textAt(node, 'remediationLink'),
      severity: SEVERITIES.find((each) => each === memberAt(node, 'severityLevel')),
    },
  ];
}

function outcomeIn(response: Json, token: string): HookOutcome {
  const invalid = (why: string): HookOutcome => ({
    kind: 'error',
    reason: `The hook's response is not valid: ${why}.`,
  });
  if (!isJsonObject(response)) return invalid('it must be a JSON object');
  if (response.clientRequestToken !== token)
    return invalid('it must have the clientRequestToken of the request');
  const { hookStatus, errorCode, callbackContext, callbackDelaySeconds } = response;
  const message = textAt(response, 'message') || undefined;
  const listed = isJsonList(response.annotations) ? response.annotations : [];
  const annotations = listed.flatMap(annotationIn).slice(0, MOST_ANNOTATIONS);
  if (hookStatus === 'SUCCESS')
    return { kind: 'passed', reason: message ?? 'The hook succeeded.', annotations };
  if (hookStatus === 'IN_PROGRESS')
    return {
      kind: 'in-progress',
      callbackContext,
      delaySeconds: Math.max(0, Number(callbackDelaySeconds) || 0),
    };
  if (hookStatus !== 'FAILED') return invalid('its hookStatus must be SUCCESS, FAILED or IN_PROGRESS');
  const reason = message ?? 'The hook failed, and gave no message.';
  return errorCode === 'InternalFailure'
    ? { kind: 'error', reason, isFinal: true }
    : { kind: 'objected', reason, annotations };
}

async function invoke(backend: Backend, invocation: HookInvocation): Promise<Invocation> {
  const { hook, result } = invocation;
  const event = eventFor(backend, invocation);
  if (hook.originalName === LAMBDA_HOOK) {
    const name = textAt(hook.settings, 'Properties', 'LambdaFunction') ?? '';
    const error = 'A Lambda Hook runs code, which needs a server started with --run-functions.';
    return backend.functions?.invoke(result.place, name, event) ?? { error, cause: 'not-started' };
  }
  const version = await backend.store.get('typeVersions', `${hook.arn}/${hook.versionId}`);
  if (!version) return { error: `${hook.name} has no version ${hook.versionId}.`, cause: 'not-started' };
  return runHandler(backend, result.place, version, event);
}

/** A Lambda Hook and a private hook are asked in the same words. They differ in where their code is. */
export async function callFunctionHook(backend: Backend, invocation: HookInvocation): Promise<HookOutcome> {
  const ended = await invoke(backend, invocation);
  if ('result' in ended) return outcomeIn(ended.result, callOf(invocation.result).token);
  return { kind: 'error', reason: `The hook could not run. ${ended.error}` };
}
