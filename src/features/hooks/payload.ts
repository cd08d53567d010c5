import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import type { HookAction, HookTarget } from '../../model/hook.ts';
import { ApiError } from '../../model/service.ts';
import { locatorOf, type Locator } from '../../template/document.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { asItStands } from './results.ts';

/** What a hook is told of a stack or a change set. */
export interface Payload {
  readonly template?: string;
  readonly previousTemplate?: string;
  readonly changedResources?: readonly JsonObject[];
}

function actionOf({ Action }: ResourceChange): HookAction {
  if (Action === 'Add' || Action === 'Import') return 'CREATE';
  return Action === 'Remove' ? 'DELETE' : 'UPDATE';
}

/** After its transforms, so that no loop or macro can hide a resource from a hook. */
async function templateOf(
  { revisions }: Backend,
  revisionId: string | undefined,
): Promise<string | undefined> {
  if (revisionId === undefined) return undefined;
  const { original, processed = original } = await revisions.text(revisionId);
  return processed;
}

function changedResource(change: ResourceChange, locate: Locator): JsonObject {
  const { LogicalResourceId: logicalResourceId = '', ResourceType: resourceType = '' } = change;
  const action = actionOf(change);
  return {
    logicalResourceId,
    resourceType,
    action,
    lineNumber: action === 'DELETE' ? null : (locate(['Resources', logicalResourceId])?.line ?? null),
    beforeContext: change.BeforeContext ?? null,
    afterContext: change.AfterContext ?? null,
  };
}

async function changesIn({ store, revisions }: Backend, changeSetId: string): Promise<JsonObject[]> {
  const changeSet = await store.get('changeSets', changeSetId);
  if (!changeSet) throw new Error('The change set was deleted.');
  const locate = locatorOf((await revisions.text(changeSet.revisionId)).original);
  return changeSet.forecast.changesWithValues.map((change) => changedResource(change, locate));
}

export async function payloadOf(backend: Backend, target: HookTarget): Promise<Payload> {
  return {
    changedResources: target.type === 'CHANGE_SET' ? await changesIn(backend, target.logicalId) : undefined,
    template: await templateOf(backend, target.revisionId),
    previousTemplate: await templateOf(backend, target.previousRevisionId),
  };
}

/** Answers the URL that a function is given in place of AWS's presigned one. It is good until the hook ends. */
export async function fetchPayload(backend: Backend, resultId: string, token: string): Promise<object> {
  const stored = await backend.store.get('hookResults', resultId);
  const result = stored && (await asItStands(backend, stored));
  if (!result?.call || result.call.token !== token)
    throw new ApiError('NotFound', 'No hook is running under this URL.', 404);
  const { template = '', previousTemplate = '', changedResources } = await payloadOf(backend, result.target);
  return { template, previousTemplate, changedResources };
}
