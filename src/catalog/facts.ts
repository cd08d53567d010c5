import type { JsonObject } from '../template/json.ts';
import type { Place } from '../template/place.ts';
import type { ValueObject } from '../template/value.ts';

/** Property names from the top of `Properties` down. `*` stands for any list item or map value. */
export type PropertyPath = readonly string[];

/** A source of numbers in [0, 1). It is handed in so that tests can seed it. */
export type Random = () => number;

/** The overlay's rules reason in three values, so that what is unknown can never come out as safe. */
export type Answer = 'yes' | 'maybe' | 'no';

/** What an edit really does to a resource, mildest first. */
export type Effect = 'in-place' | 'may-interrupt' | 'interrupts' | 'may-replace' | 'replaces';

/** Two versions of one resource's properties. In a forecast, parts of either may be unknown. */
export interface Edit {
  readonly before: ValueObject;
  readonly after: ValueObject;
  readonly updatePolicy?: ValueObject;
  readonly region: string;
}

/** A service's reason to turn a call down. Only a certain one makes the simulated cloud fail. */
export interface Refusal {
  readonly property?: string;
  readonly message: string;
  readonly certain: boolean;
}

export interface NameRequest {
  readonly stackName: string;
  readonly logicalId: string;
  readonly properties: JsonObject;
  readonly random: Random;
}

export interface Naming {
  /** The top-level property that holds the name. */
  readonly property: string;
  /** Whether two resources of the type cannot share a name, so that a replacement which keeps it fails. */
  readonly unique: boolean;
  /** Properties that bound that uniqueness, such as a security group's `VpcId`. */
  readonly within: readonly string[];
  /** Whether names that differ only in case are the same name. */
  readonly ignoresCase?: boolean;
  /** The name that CloudFormation makes up where the template gives none. Absent if one must be given. */
  generate?(request: NameRequest): string;
}

export interface Tagging {
  readonly property: string;
  readonly form: 'list' | 'map';
  /** Whether the resource also gets the `aws:cloudformation:*` tags. */
  readonly systemTags: boolean;
}

export interface IdentityRequest {
  readonly place: Place;
  /** With the name filled in, for a type that has one. */
  readonly properties: JsonObject;
  readonly random: Random;
  readonly now: number;
  /** On an update: the identity so far, whose generated parts must be kept. */
  readonly previous?: Identity;
  /** For a type with `numberedWithin`: 1 for the first of its series, and so on. Without it, a large one is drawn. */
  readonly ordinal?: number;
  /** Who asked for it. The few ids that CloudFormation makes up itself begin with these names. */
  readonly origin?: { readonly stackName: string; readonly logicalId: string };
}

/** What a service says about a resource that it has made. */
export interface Identity {
  /** The primary identifier as Cloud Control writes it, with `|` between its parts. */
  readonly identifier: string;
  /** What `Ref` returns, and what stack resources show. */
  readonly physicalId: string;
  /** By `Fn::GetAtt` name, so a nested one is a key with dots: `Endpoint.Address`. */
  readonly attributes: JsonObject;
}

/** How far a service goes back when a rollback asks it to. */
export interface Undoing {
  /** What the resource ends up with, if nothing is refused. */
  readonly properties: JsonObject;
  readonly refusals: Refusal[];
  /** The top-level properties that keep their live values, such as storage that has grown. */
  readonly kept: string[];
}

/** All that is known about one resource type. Every method is a pure function. */
export interface TypeFacts {
  readonly type: string;
  /** For a private type: the ARN of the registered version that these facts are of. */
  readonly versionArn?: string;
  /** The type's resource schema: `properties`, `definitions`, `required` and so on. */
  readonly schema: JsonObject;
  /** Paths whose change replaces the resource: `RequiresRecreation: Always` in a change set. */
  readonly replacing: readonly PropertyPath[];
  /** Paths whose change may replace it: `Conditionally` in a change set. */
  readonly mayReplace: readonly PropertyPath[];
  readonly interrupting: readonly PropertyPath[];
  readonly writeOnly: readonly PropertyPath[];
  readonly readOnly: readonly PropertyPath[];
  /** The properties that make up the primary identifier. */
  readonly identifiedBy: readonly string[];
  /** The names that `Fn::GetAtt` documents. */
  readonly attributes: readonly string[];
  /** Whether a replacement deletes the old resource before it creates the new one. */
  readonly deletesFirst: boolean;
  /** Whether the `Snapshot` policy applies. */
  readonly takesSnapshots: boolean;
  /** Where identifiers and names must be unique: a bucket's everywhere, a role's in its account. */
  readonly scope: 'region' | 'account' | 'global';
  readonly naming?: Naming;
  readonly tagging?: Tagging;
  /** For versions and revisions: the property that names their series, such as a task definition's `Family`. */
  readonly numberedWithin?: string;
  /** How many there may be in its scope, by AWS's default. Known only for a few types whose quota is low. */
  readonly quota?: number;
  /** Whether this resource goes without a snapshot whatever its policy says, as a read replica does. */
  skipsSnapshot?(properties: ValueObject): boolean;
  /** The top-level properties that AWS itself changes. `usedBy` has the types of the resources that depend on it. */
  managedByAws?(properties: ValueObject, usedBy: readonly string[]): string[];
  holdsData(properties: ValueObject): boolean;
  defaultDeletionPolicy(properties: ValueObject): 'Delete' | 'Snapshot';
  /** Makes up the identifiers, ARNs and attributes of a resource, in the service's real formats. */
  identify(request: IdentityRequest): Identity;
  /** What changing one top-level property does, where that depends on the values. It wins over the paths. */
  effectOf(property: string, edit: Edit): Effect | undefined;
  /** Whether an edit in place changes an attribute, or `Ref`, where the service does more than `identify` shows. */
  moves?(attribute: string, edit: Edit): Answer | undefined;
  /** What the service has against creating a resource with these properties. */
  refuseCreate(properties: ValueObject): Refusal[];
  /** What the service has against making this edit in place. */
  refuseUpdate(edit: Edit): Refusal[];
  /** What the service has against the new resource existing beside the old one, apart from its name. */
  refuseReplacement(edit: Edit): Refusal[];
  /** Stands in for `refuseUpdate` in a rollback: `before` is what is live, `after` the old template's values. */
  undo(edit: Edit): Undoing;
}

/** Finds a type's facts. Pure layers are handed one, so that a private type is like any other. */
export type Catalog = (type: string) => TypeFacts | undefined;
