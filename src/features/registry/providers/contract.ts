import type { Identity, TypeFacts } from '../../../catalog/facts.ts';
import { coerceProperties } from '../../../catalog/schema/coerce.ts';
import { valuesAt, withPath } from '../../../catalog/schema/paths.ts';
import { textIn } from '../../../catalog/schema/text.ts';
import type { Failed, FailureCode, Owner, Tag } from '../../../model/provider.ts';
import type { TypeVersion } from '../../../model/registry.ts';
import {
  isJsonList,
  isJsonObject,
  isScalar,
  mapScalars,
  type Json,
  type JsonObject,
} from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';

export type Action = 'CREATE' | 'READ' | 'UPDATE' | 'DELETE' | 'LIST';

export interface HandlerCall {
  readonly action: Action;
  readonly place: Place;
  readonly token: string;
  readonly properties: JsonObject;
  readonly previous?: JsonObject;
  readonly owner?: Owner;
  readonly previousTags?: readonly Tag[];
  readonly callbackContext?: Json;
  readonly nextToken?: string;
}

/** A handler's answer. */
export interface ProgressEvent {
  readonly status: 'SUCCESS' | 'IN_PROGRESS' | 'FAILED';
  readonly errorCode?: string;
  readonly message?: string;
  readonly callbackContext?: Json;
  readonly callbackDelaySeconds?: number;
  readonly resourceModel?: JsonObject;
  readonly resourceModels?: readonly JsonObject[];
  readonly nextToken?: string;
}

const LONGEST_MESSAGE = 1000;
const CODES: readonly FailureCode[] = [
  'AccessDenied',
  'AlreadyExists',
  'GeneralServiceException',
  'InternalFailure',
  'InvalidCredentials',
  'InvalidRequest',
  'NetworkFailure',
  'NotFound',
  'NotStabilized',
  'NotUpdatable',
  'ResourceConflict',
  'ServiceInternalError',
  'ServiceLimitExceeded',
  'Throttling',
];

function tagMap(tags: readonly Tag[] | undefined): JsonObject | null {
  return tags ? Object.fromEntries(tags.map(({ key, value }) => [key, value])) : null;
}

function systemTagsOf({ stackId, stackName, logicalId }: Owner): JsonObject {
  return {
    'aws:cloudformation:stack-name': stackName,
    'aws:cloudformation:stack-id': stackId,
    'aws:cloudformation:logical-id': logicalId,
  };
}

/** The request that AWS's handler libraries read. As on AWS, every scalar among the properties is text. */
export function requestOf(version: TypeVersion, call: HandlerCall, typeConfiguration: Json): JsonObject {
  const { action, place, token, properties, previous, owner } = call;
  return {
    action,
    awsAccountId: place.account,
    region: place.region,
    bearerToken: token,
    resourceType: version.name,
    resourceTypeVersion: version.versionId,
    stackId: owner?.stackId ?? null,
    callbackContext: call.callbackContext ?? null,
    nextToken: call.nextToken ?? null,
    requestData: {
      logicalResourceId: owner?.logicalId ?? null,
      resourceProperties: mapScalars(properties, String),
      previousResourceProperties: mapScalars(previous ?? null, String),
      stackTags: tagMap(owner?.tags),
      previousStackTags: tagMap(call.previousTags),
      systemTags: owner ? systemTagsOf(owner) : null,
      typeConfiguration,
    },
  };
}

export function broken(message: string): ProgressEvent {
  return { status: 'FAILED', errorCode: 'InternalFailure', message };
}

function withoutNulls(model: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(model).filter(([, value]) => value !== null));
}

export function progressIn(result: Json): ProgressEvent {
  const answer = isJsonObject(result) ? result : {};
  const { status, resourceModel, resourceModels } = answer;
  if (status !== 'SUCCESS' && status !== 'IN_PROGRESS' && status !== 'FAILED')
    return broken('The handler must return an object whose status is SUCCESS, IN_PROGRESS or FAILED.');
  return {
    status,
    errorCode: textIn(answer.errorCode),
    message: textIn(answer.message),
    callbackContext: answer.callbackContext,
    callbackDelaySeconds: Math.max(0, Number(answer.callbackDelaySeconds) || 0),
    resourceModel: isJsonObject(resourceModel) ? withoutNulls(resourceModel) : undefined,
    resourceModels: isJsonList(resourceModels)
      ? resourceModels.filter(isJsonObject).map(withoutNulls)
      : undefined,
    nextToken: textIn(answer.nextToken),
  };
}

export function failureOf({
  errorCode,
  message = 'The handler failed and gave no reason.',
}: ProgressEvent): Failed {
  const otherwise = errorCode === 'InvalidTypeConfiguration' ? 'InvalidRequest' : 'InternalFailure';
  const code = CODES.find((each) => each === errorCode) ?? otherwise;
  return { status: 'failed', code, message: message.slice(0, LONGEST_MESSAGE) };
}

/** Undefined if the model lacks a part of its primary identifier. */
export function identityIn(facts: TypeFacts, given: JsonObject): Identity | undefined {
  const model = coerceProperties(facts, given);
  const valueOf = (name: string): Json | undefined => valuesAt(model, name.split('.'))[0];
  const parts = facts.identifiedBy.map(valueOf);
  if (!parts.every(isScalar) || parts.includes('')) return undefined;
  const attributes: Record<string, Json> = {};
  for (const name of facts.attributes) {
    const value = valueOf(name);
    if (value !== undefined) attributes[name] = value;
  }
  const identifier = parts.join('|');
  return { identifier, physicalId: identifier, attributes };
}

/** The properties with the parts of an identifier among them. */
export function withIdentifier(facts: TypeFacts, properties: JsonObject, identifier: string): JsonObject {
  const parts = facts.identifiedBy.length === 1 ? [identifier] : identifier.split('|');
  return facts.identifiedBy.reduce(
    (model, name, at) => withPath(model, name.split('.'), parts[at] ?? ''),
    properties,
  );
}
