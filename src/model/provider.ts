import type { Identity } from '../catalog/facts.ts';
import type { Json, JsonObject } from '../template/json.ts';
import type { Place } from '../template/place.ts';

/** Cloud Control's handler error codes. */
export type FailureCode =
  | 'AccessDenied'
  | 'AlreadyExists'
  | 'GeneralServiceException'
  | 'InternalFailure'
  | 'InvalidCredentials'
  | 'InvalidRequest'
  | 'NetworkFailure'
  | 'NotFound'
  | 'NotStabilized'
  | 'NotUpdatable'
  | 'ResourceConflict'
  | 'ServiceInternalError'
  | 'ServiceLimitExceeded'
  | 'Throttling';

export interface Tag {
  readonly key: string;
  readonly value: string;
}

/** The stack resource on whose behalf a call is made. */
export interface Owner {
  readonly stackId: string;
  readonly stackName: string;
  readonly logicalId: string;
  /** The stack's own tags. The resource's tags win over them. */
  readonly tags: readonly Tag[];
  readonly roleArn?: string;
  /** For a private type: the ARN of the version that the operation uses. */
  readonly typeVersion?: string;
  /** The resource's attributes that the template being deployed reads. */
  readonly attributesRead?: readonly string[];
}

export interface ResourceAddress {
  readonly place: Place;
  readonly type: string;
  readonly identifier: string;
  /** In a read: what a template says of it. A provider may leave out costly settings that are not among these. */
  readonly declared?: JsonObject;
  /** In a read: no setting may be left out. */
  readonly inFull?: boolean;
}

interface Mutation {
  /** The same for every attempt at one step, also after a crash. A repeated call must not act twice. */
  readonly token: string;
  /** What the last `pending` answer to this step asked to keep. */
  readonly state?: Json;
  /** A message that was addressed to this step's token. It ends the wait that `pending` asked for. */
  readonly reply?: Json;
  readonly owner?: Owner;
}

export interface CreateRequest extends Mutation {
  readonly place: Place;
  readonly type: string;
  /** With any generated name filled in. Scalars may be text where the schema wants numbers or booleans. */
  readonly properties: JsonObject;
}

export interface UpdateRequest extends Mutation, ResourceAddress {
  readonly properties: JsonObject;
  /** The properties of the call before. One that is only here goes back to its default. */
  readonly previous: JsonObject;
  /** Properties that a failed update aimed at and may not have reached: a value that each may still have, or null. */
  readonly unreached?: JsonObject;
  /** Properties of `previous` that a secret was read for again. It shows today's value, which they may never have had. */
  readonly reread?: readonly string[];
  /** The `notes` of the updates since the stack was last stable. A rollback without them has new values to apply. */
  readonly notes?: JsonObject;
  /** The stack's tags in the calls before. One that is only here is removed. */
  readonly previousTags?: readonly Tag[];
  /** What the call before answered, where the caller has kept it. */
  readonly identity?: Identity;
  readonly updatePolicy?: JsonObject;
  /** Set when this call undoes an update, which some services treat differently. */
  readonly rollingBack: boolean;
  /** Set where only the owner has changed. `properties` are then `previous`, and nothing but tags may be touched. */
  readonly onlyTags?: boolean;
}

export interface DeleteRequest extends Mutation, ResourceAddress {
  readonly properties: JsonObject;
  /** Whether to take a final snapshot first. */
  readonly snapshot: boolean;
  /** In the rollback of a queue policy's create: the stack's older queue policies, which it may have overwritten. */
  readonly survivors?: readonly { readonly identifier: string; readonly properties: JsonObject }[];
}

export interface Failed {
  readonly status: 'failed';
  readonly code: FailureCode;
  readonly message: string;
  /** Set where `message` is the whole status reason, not a handler's text to be quoted in one. */
  readonly verbatim?: boolean;
  /** Set where a failed create left something behind that must be deleted. */
  readonly leftBehind?: Identity;
}

export interface Pending {
  readonly status: 'pending';
  readonly state: Json;
  readonly askAgainAt: number;
  /** Set as soon as a create knows what it is making. */
  readonly identity?: Identity;
  /** What an update found before it changed anything, kept for its rollback. They hold no secret. */
  readonly notes?: JsonObject;
}

export interface Done<Result> {
  readonly status: 'done';
  readonly result: Result;
}

export type Progress<Result> = Done<Result> | Pending | Failed;

export interface LiveResource extends Identity {
  /** As Cloud Control shows them: typed by the schema, with read-only ones and without write-only ones. */
  readonly properties: JsonObject;
}

export interface Made extends Identity {
  /** The reason of the event that reports the success. */
  readonly note?: string;
  /** Set where values that are read from its attributes must be masked. */
  readonly noEcho?: boolean;
}

export interface Updated extends Made {
  /** Set where the update made another resource, and left the old one to be deleted in the cleanup. */
  readonly isReplacement?: boolean;
}

export interface Deletion {
  readonly snapshotId?: string;
  /** The reason of the event that reports the success. */
  readonly note?: string;
}

export interface Listing {
  readonly resources: readonly LiveResource[];
  readonly nextToken?: string;
}

/**
 * Makes resources in one cloud. No call waits for a resource to settle: it answers `pending` and is
 * asked again. A service's refusal is a `failed` answer; a rejected promise means a bug of ours.
 * Updating, reading or deleting what does not exist fails with `NotFound`.
 */
export interface Provider {
  create(request: CreateRequest): Promise<Progress<Made>>;
  update(request: UpdateRequest): Promise<Progress<Updated>>;
  delete(request: DeleteRequest): Promise<Progress<Deletion>>;
  read(address: ResourceAddress): Promise<Done<LiveResource> | Failed>;
  list(place: Place, type: string, nextToken?: string): Promise<Done<Listing> | Failed>;
}
