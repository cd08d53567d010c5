import type { Identity } from '../catalog/facts.ts';
import type { AlarmState } from '../model/cloud.ts';
import type { Export } from '../model/export.ts';
import type { Finding } from '../model/finding.ts';
import type { HookInvocation, HookOutcome } from '../model/hook.ts';
import type { Declaration } from '../model/instance.ts';
import type {
  CreateRequest,
  DeleteRequest,
  Deletion,
  Done,
  Failed,
  LiveResource,
  Progress,
  ResourceAddress,
  Updated,
  UpdateRequest,
} from '../model/provider.ts';
import type { Revision } from '../model/revision.ts';
import type { Stack } from '../model/stack.ts';
import type { Write } from '../model/store.ts';
import type { OutsideRequest } from '../template/outside.ts';
import type { Place } from '../template/place.ts';
import type { RunRecords } from './run.ts';

/** An outside value, or why there is none. An export comes with its row, so that it can be locked. */
export type LookUp = { readonly key: string } & (
  | { readonly value: string; readonly exported?: Export }
  | { readonly problem: string }
);

export interface ChildRequest {
  readonly parent: Stack;
  /** Absent if the nested stack is to be created. */
  readonly existing?: Stack;
  readonly logicalId: string;
  readonly declared: Declaration;
  readonly keepTemplate: boolean;
  /** The change set that the parent is executing. */
  readonly changeSetId?: string;
  readonly validate: boolean;
}

/** A nested stack with its next revision, checked and not stored yet. */
export interface PreparedChild {
  /** The nested stack's own change set, if it is deployed from one. */
  readonly changeSetId?: string;
  readonly stack: Stack;
  readonly revision: Revision;
  readonly findings?: readonly Finding[];
  readonly writes: readonly Write[];
}

/** The stack's service role, with which the cloud is read. */
type AsRole = { readonly roleArn?: string };

/** Everything that the engine can ask of the world, with the type of its answer. */
export interface Questions {
  create(request: CreateRequest): Progress<Identity>;
  update(request: UpdateRequest): Progress<Updated>;
  delete(request: DeleteRequest): Progress<Deletion>;
  read(request: ResourceAddress & AsRole): Done<LiveResource> | Failed;
  lookUp(request: AsRole & { place: Place; requests: readonly OutsideRequest[] }): LookUp[];
  /** Those of the named exports that exist. */
  exports(request: { place: Place; names: readonly string[] }): Export[];
  alarms(
    request: AsRole & { place: Place; arns: readonly string[] },
  ): (AlarmState | { problem: string } | undefined)[];
  /** The rows of a nested stack and its last operation. */
  child(request: { stackId: string }): RunRecords;
  /** The one question whose answer may take many seconds. */
  hook(request: HookInvocation): HookOutcome;
  prepareChild(request: ChildRequest): PreparedChild | { readonly problem: string };
}

export type Topic = keyof Questions;
export type RequestOf<T extends Topic> = Parameters<Questions[T]>[0];
export type AnswerTo<T extends Topic> = ReturnType<Questions[T]>;

export interface Call<T extends Topic = Topic> {
  readonly topic: T;
  readonly request: RequestOf<T>;
  /** Hands the answer to the engine, which acts on it in its next turn. */
  deliver(answer: AnswerTo<T>): void;
}
