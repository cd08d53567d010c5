import type { HookStatus } from '@aws-sdk/client-cloudformation';
import type { Json, JsonObject } from '../template/json.ts';
import type { Place } from '../template/place.ts';
import type { Row } from './row.ts';

export const GUARD_HOOK = 'AWS::Hooks::GuardHook';
export const LAMBDA_HOOK = 'AWS::Hooks::LambdaHook';
/** Formwork's own, which judges the plan of an update. */
export const PLAN_HOOK = 'Formwork::Hooks::DestructiveUpdate';

/** Whether a resource of this type is an activated hook, which lives in the registry and in no cloud. */
export function isHookResource(type: string): boolean {
  return type === 'AWS::CloudFormation::GuardHook' || type === 'AWS::CloudFormation::LambdaHook';
}

/** AWS's limit on one call. */
export const HOOK_TIME_LIMIT_MS = 30_000;

/** Where a hook's function fetches a stack's templates, or a change set's changes. */
export const HOOK_PAYLOAD_ROUTE = '/_formwork/hook-payloads/';

export type HookTargetType = 'RESOURCE' | 'STACK' | 'CHANGE_SET' | 'CLOUD_CONTROL';
export type HookAction = 'CREATE' | 'UPDATE' | 'DELETE';

/** An enabled hook as it was when an operation began. The operation keeps to that. */
export interface ActiveHook {
  readonly arn: string;
  readonly name: string;
  /** The public hook that it was activated from. A private hook has none. */
  readonly originalName?: string;
  readonly versionId: string;
  readonly configurationVersionId: string;
  /** Its `HookConfiguration`. */
  readonly settings: JsonObject;
  /** For a private hook: the target names that its schema has a handler for. */
  readonly handles?: Readonly<Record<HookAction, readonly string[]>>;
}

/** What a hook is asked about. */
export interface HookTarget {
  readonly type: HookTargetType;
  readonly action: HookAction;
  /** A resource's type, or else `STACK` or `CHANGE_SET`. */
  readonly name: string;
  /** A resource's logical id, a stack's name or a change set's ARN. */
  readonly logicalId: string;
  /** For a resource that exists. A stack may hold two under one logical id. */
  readonly instanceId?: string;
  /** Set where a stack is judged a second time, on what its cleanup is about to delete. */
  readonly isBeforeCleanup?: boolean;
  /** For a Cloud Control request, a digest of what it asks. */
  readonly fingerprint?: string;
  readonly stackId?: string;
  readonly changeSetId?: string;
  /** For a stack or a change set: what is proposed, and what was last deployed in full. */
  readonly revisionId?: string;
  readonly previousRevisionId?: string;
}

/** A resource's properties, with secure references still as text. They are never stored with a result. */
export interface TargetModel {
  readonly properties?: JsonObject;
  readonly previous?: JsonObject;
}

/** A resource that holds data, or a nested stack, that an update is about to part with. */
export interface Loss {
  readonly action: 'replace' | 'remove';
  readonly logicalId: string;
  readonly type: string;
  readonly disposal: 'Delete' | 'Retain' | 'Snapshot';
  /** For a nested stack, its ARN. */
  readonly childId?: string;
}

export interface HookAnnotation {
  readonly name: string;
  readonly status: 'PASSED' | 'FAILED' | 'SKIPPED';
  readonly message?: string;
  readonly remediation?: string;
  readonly link?: string;
  readonly severity?: 'INFORMATIONAL' | 'LOW' | 'MEDIUM' | 'HIGH' | 'CRITICAL';
}

/** How one call of a hook ended. An `error` is tried again, unless it `isFinal`. */
export type HookOutcome =
  | {
      readonly kind: 'passed' | 'objected';
      readonly reason: string;
      readonly annotations?: readonly HookAnnotation[];
    }
  | { readonly kind: 'in-progress'; readonly delaySeconds: number; readonly callbackContext?: Json }
  | { readonly kind: 'error'; readonly reason: string; readonly isFinal?: boolean };

/** One hook's judgement of one target. It is committed before the hook is called. */
export interface HookResult extends Row {
  readonly place: Place;
  readonly hook: Omit<ActiveHook, 'settings' | 'handles'>;
  readonly mode: 'FAIL' | 'WARN';
  readonly target: HookTarget;
  /** The id of the stack operation, the change set or the Cloud Control request that asked. */
  readonly askedBy: string;
  readonly invokedAt: number;
  readonly status: HookStatus;
  readonly reason?: string;
  readonly annotations?: readonly HookAnnotation[];
  /** Present until it ends. */
  readonly call?: HookCall;
}

export interface HookCall {
  /** Given to the hook alone. It also opens the URL of the payload. */
  readonly token: string;
  /** The number of the call that is due, from 1. */
  readonly invocation: number;
  readonly errors: number;
  readonly dueAt: number;
  readonly callbackContext?: Json;
}

export interface HookInvocation {
  readonly hook: ActiveHook;
  readonly result: HookResult;
  readonly model?: TargetModel;
  /** For Formwork's own hook, where it judges these and no plan. */
  readonly losses?: readonly Loss[];
}

/** A create, update or delete that Cloud Control is about to carry out. */
export interface ControlRequest extends TargetModel {
  readonly place: Place;
  readonly token: string;
  readonly fingerprint: string;
  readonly action: HookAction;
  readonly type: string;
}

export interface ControlRuling {
  readonly refusal?: string;
  readonly events: readonly Pick<HookResult, 'hook' | 'mode' | 'status' | 'reason' | 'invokedAt'>[];
}

/** Gives undefined where no hook is concerned. */
export type ControlGate = (request: ControlRequest) => Promise<ControlRuling | undefined>;

/** What `ListHookResults` finds a result by: a stack's ARN, a change set's, or a Cloud Control request's token. */
export function listedTargetOf({ target, askedBy }: HookResult): string {
  return target.type === 'CHANGE_SET' ? target.logicalId : (target.stackId ?? askedBy);
}
