import type { ResourceStatus } from '@aws-sdk/client-cloudformation';
import type { Json, JsonObject } from '../template/json.ts';
import type { Place } from '../template/place.ts';
import type { ResourceAttribute } from '../template/template.ts';
import type { Signal } from './message.ts';
import type { Made, Tag } from './provider.ts';
import type { Row } from './row.ts';
import { STACK_TYPE } from './stack.ts';

/** What a resource is deployed with, every function evaluated. Secure references are still text. */
export interface Declaration {
  readonly properties: JsonObject;
  /** The properties with `NoEcho` values masked, where there are any. */
  readonly maskedProperties?: JsonObject;
  readonly attributes: Readonly<Partial<Record<ResourceAttribute, Json>>>;
  readonly stackTags: readonly Tag[];
  /** Instance ids, so that each generation of a resource keeps its own order of deletion. */
  readonly dependsOn: readonly string[];
}

export interface SignalWait {
  readonly count: number;
  readonly minimumPercent: number;
  readonly deadline: number;
  /** Set where the signals are sent to a wait handle's URL. */
  readonly handle?: string;
  readonly received: readonly Signal[];
}

/** The provider call that is under way on an instance. It is committed before the call is made. */
export interface Step {
  /** `conclude` lets a nested stack clean up. */
  readonly action: 'create' | 'update' | 'delete' | 'import' | 'conclude';
  /** The word in its events: the create of a replacement is reported as an update. */
  readonly verb: 'CREATE' | 'UPDATE' | 'DELETE' | 'IMPORT';
  readonly token: string;
  /** For an update, what it aims at. For a delete that makes way for a create, what is then created. */
  readonly desired?: Declaration;
  /** For an update that deals with drift: the properties to send, and those to send as the previous ones. */
  readonly override?: { readonly properties: JsonObject; readonly previous: JsonObject };
  /** For an import, what to adopt. */
  readonly identifier?: string;
  /** For a delete, whether a snapshot is taken first. */
  readonly snapshot?: boolean;
  /** For a delete, whether it rolls back the resource's creation. */
  readonly undoesCreate?: boolean;
  /** For a conclude, set where the nested stack is then let go. */
  readonly release?: Release;
  readonly failedAttempts?: number;
  /** What the provider asked to keep, once it has answered `pending`. */
  readonly state?: Json;
  readonly askAgainAt?: number;
  /** What was sent to the step's response URL. */
  readonly reply?: Json;
  /** Set once a create is done but for its signals. */
  readonly wait?: SignalWait;
}

/** Why a resource, or its snapshot, outlives its place in a stack. */
export interface Release {
  readonly cause: 'retained' | 'snapshot' | 'delete-failed' | 'abandoned';
  readonly reason: string;
  readonly snapshotId?: string;
}

/**
 * - `pending`: being created, or its create failed.
 * - `current`: what the logical id stands for.
 * - `superseded`: replaced, and waiting for cleanup.
 * - `released`: no longer the stack's, but it or its snapshot exists. These make up the orphan ledger.
 * - `deleted`: gone, and kept only so that a deleted stack can still list it.
 */
export type Role = 'pending' | 'current' | 'superseded' | 'released' | 'deleted';

/** One physical resource. During a replacement one logical id has two. */
export interface Instance extends Row {
  readonly stackId: string;
  readonly place: Place;
  readonly logicalId: string;
  readonly type: string;
  readonly role: Role;
  /** Whether describe calls show this instance for its logical id. */
  readonly listed: boolean;
  readonly status: ResourceStatus;
  readonly statusReason?: string;
  readonly updatedAt: number;
  /** Absent until the cloud has made something. */
  readonly identity?: Made;
  readonly generatedName?: string;
  readonly declared: Declaration;
  /** What an update that failed aimed at. The resource may be anywhere between the two. */
  readonly attempted?: Declaration;
  /** The properties that each update which failed, since the last that did not, started from. */
  readonly attemptedFrom?: readonly JsonObject[];
  /** What the provider noted for a rollback. It counts while the epoch lasts. */
  readonly notes?: { readonly epoch: number; readonly taken: JsonObject };
  readonly step?: Step;
  /** The walk that last finished with this instance, so that a resumed one does not act twice. */
  readonly settled?: { readonly walk: string; readonly failed: boolean };
  /** The stack's epoch when an operation added this instance. While that lasts, a rollback removes it. */
  readonly addedIn?: number;
  readonly imported?: boolean;
  /** What it was declared as when the epoch began, if it has been updated since. */
  readonly stable?: { readonly epoch: number; readonly declared: Declaration };
  /** The epoch in which a rollback could not bring back its old values, so that its dependants must follow. */
  readonly divergedIn?: number;
  /** For a nested stack, what it depended on before its last update. Its old resources may still use those. */
  readonly formerDependsOn?: readonly string[];
  /** For a superseded instance, the `UpdateReplacePolicy` of the template that replaced it. */
  readonly replacePolicy?: Json;
  /** Set on a superseded instance whose resource was found deleted. Its successor may have its name. */
  readonly vanished?: boolean;
  /** The `DeletionPolicy` of a template that the stack shows but failed to deploy in this epoch. */
  readonly promised?: { readonly epoch: number; readonly deletionPolicy: string };
  readonly release?: Release;
}

/** Whether the stack still answers for the instance. */
export function isHeld({ role }: Instance): boolean {
  return role !== 'released' && role !== 'deleted';
}

/** The stack that an instance stands for, if it is a nested stack that has been made. */
export function childIdOf({ type, identity }: Instance): string | undefined {
  return type === STACK_TYPE ? identity?.identifier : undefined;
}
