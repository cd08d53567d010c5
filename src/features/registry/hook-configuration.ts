import { textsAt } from '../../engine/hooks/targeting.ts';
import type { Cloud } from '../../model/cloud.ts';
import { PLAN_HOOK } from '../../model/hook.ts';
import type { RegistryType } from '../../model/registry.ts';
import { isJsonObject, memberAt, type Json, type JsonObject } from '../../template/json.ts';
import { problemsAgainst } from './json-schema.ts';

function listOf(items: JsonObject): JsonObject {
  return { type: 'array', items, minItems: 1, maxItems: 50 };
}

/** A key that is misspelt would widen or narrow a hook unnoticed, so none but these is taken. */
function objectOf(properties: JsonObject, required: readonly string[] = []): JsonObject {
  return { type: 'object', properties, required, additionalProperties: false };
}

function filterOf(item: JsonObject): JsonObject {
  return { ...objectOf({ Include: listOf(item), Exclude: listOf(item) }), minProperties: 1 };
}

/** AWS's guide writes them both ways. */
const ACTION = { enum: ['CREATE', 'UPDATE', 'DELETE', 'Create', 'Update', 'Delete'] };
const INVOCATION_POINT = { enum: ['PRE_PROVISION'] };
const TARGET_NAME = { type: 'string', minLength: 1, maxLength: 256 };
const TARGET = objectOf({ TargetName: TARGET_NAME, Action: ACTION, InvocationPoint: INVOCATION_POINT }, [
  'TargetName',
  'Action',
]);

const SETTINGS = objectOf(
  {
    HookInvocationStatus: { enum: ['ENABLED', 'DISABLED'] },
    TargetStacks: { enum: ['ALL', 'NONE'] },
    FailureMode: { enum: ['FAIL', 'WARN'] },
    TargetOperations: listOf({ enum: ['RESOURCE', 'STACK', 'CHANGE_SET', 'CLOUD_CONTROL'] }),
    StackFilters: objectOf(
      {
        FilteringCriteria: { enum: ['ALL', 'ANY'] },
        StackNames: filterOf({ type: 'string', maxLength: 128, pattern: '^[a-zA-Z*?][-a-zA-Z0-9*?]*$' }),
        StackRoles: filterOf({ type: 'string', maxLength: 256, pattern: '^(arn:.+|\\*)$' }),
      },
      ['FilteringCriteria'],
    ),
    TargetFilters: objectOf({
      TargetNames: listOf(TARGET_NAME),
      Actions: listOf(ACTION),
      InvocationPoints: listOf(INVOCATION_POINT),
      Targets: listOf(TARGET),
    }),
    EncryptionConfiguration: objectOf({ KmsKeyId: { type: 'string' } }),
    Properties: { type: 'object' },
  },
  ['FailureMode'],
);

function keysOf(node: Json | undefined): string[] {
  return isJsonObject(node) ? Object.keys(node) : [];
}

function contradictsItself({ HookInvocationStatus: status, TargetStacks: stacks }: JsonObject): boolean {
  return (status === 'ENABLED' && stacks === 'NONE') || (status === 'DISABLED' && stacks === 'ALL');
}

/** What is wrong with a hook's `HookConfiguration`. Its `Properties` are checked apart, against the hook's schema. */
export function checkHookConfiguration(type: RegistryType, settings: JsonObject): string[] {
  const problems = problemsAgainst(SETTINGS, settings);
  const targetFilters = keysOf(settings.TargetFilters);
  if (settings.HookInvocationStatus === undefined && settings.TargetStacks === undefined)
    problems.push('#: required key [HookInvocationStatus] not found');
  if (contradictsItself(settings))
    problems.push('#: HookInvocationStatus and TargetStacks disagree. Leave TargetStacks out');
  if (targetFilters.includes('Targets') && targetFilters.length > 1)
    problems.push('#/TargetFilters: Targets cannot stand beside TargetNames, Actions or InvocationPoints');
  if (type.activation?.originalName === PLAN_HOOK && targetFilters.length > 0)
    problems.push(
      '#/TargetFilters: this hook judges a whole update. Name what it may destroy in Properties.Allow',
    );
  return problems;
}

/** A valid setting that would promise a protection which this server does not give. */
export function unsupportedIn(
  type: RegistryType,
  settings: Json | undefined,
  { embedded }: Cloud,
): string | undefined {
  if (memberAt(settings, 'EncryptionConfiguration', 'KmsKeyId') !== undefined)
    return "KmsKeyId is not supported: Formwork does not encrypt a hook's results. Leave EncryptionConfiguration out.";
  if (!textsAt(settings, 'TargetOperations')?.includes('CLOUD_CONTROL')) return undefined;
  if (type.activation?.originalName === PLAN_HOOK)
    return 'The target CLOUD_CONTROL is not supported by this hook, which judges the updates of stacks.';
  return embedded
    ? undefined
    : 'The target CLOUD_CONTROL is not supported on an outside cloud, whose Cloud Control requests never reach this server.';
}
