import type { DeleteRequest, Owner } from '../../../../model/provider.ts';
import type { Json, JsonObject } from '../../../../template/json.ts';
import type { Place } from '../../../../template/place.ts';
import type { Aws } from '../../aws.ts';

export type TagMap = ReadonlyMap<string, string>;

/** Values as the SDK gives them. What is `undefined` is left out, and a date becomes text. */
export type Reading = Readonly<Record<string, unknown>>;

export interface Scope {
  readonly aws: Aws;
  readonly place: Place;
  /** For a resource that lives in another region than its stack. */
  readonly awsIn: (region: string) => Aws;
}

/** `Model` is the resource's properties, with the types that its schema gives them. */
export interface Target<Model> extends Scope {
  /** The primary identifier. */
  readonly id: string;
  /** What the template says. Empty in a list, and in a read that has no template behind it. */
  readonly declared: Partial<Model>;
}

/** What one look at a resource shows. */
export interface Found {
  readonly properties: Reading;
  /** By `Fn::GetAtt` name. Those that are read-only properties are added to a read. */
  readonly attributes?: Reading;
  /** What `Ref` returns, where that is not the identifier. */
  readonly physicalId?: string;
  /** Its status, for as long as it cannot be used or changed. */
  readonly busy?: string;
  /** Why it will never settle. This fails a create or an update. */
  readonly broken?: string;
  /** Why it is gone, where the service goes on showing it. It counts as not there. */
  readonly ended?: string;
  /** Why its properties are not all shown. This fails a read, which would otherwise report drift. */
  readonly withheld?: string;
  /** When it was made, where the tags of a new one do not show at once. */
  readonly createdAt?: number;
}

export interface Existing<Model> extends Target<Model> {
  readonly found: Found;
}

export interface Creation<Model> extends Scope {
  readonly properties: Model;
  /** A UUID that is the same for every attempt. */
  readonly token: string;
  /** The resource's and the stack's tags, and the mark by which a create is found again. */
  readonly tags: TagMap;
  readonly owner?: Owner;
}

export interface Change<Model> extends Existing<Model> {
  readonly properties: Model;
  /** Empty during a create. */
  readonly previous: Partial<Model>;
  readonly token: string;
  readonly creating: boolean;
  readonly rollingBack: boolean;
  /** What the setting's `note` answered, in this update or in one that the stack has not settled since. */
  readonly noted?: Json;
  /** Set in a rollback that has its update's notes. If nothing was noted, that update changed nothing. */
  readonly hasNotes: boolean;
  /** Whether any of these was added, edited or removed. */
  readonly changed: (...names: (keyof Model & string)[]) => boolean;
}

export interface Removal<Model> extends Existing<Model> {
  readonly token: string;
  /** Set where a final snapshot is wanted: the name to give it. */
  readonly snapshotId?: string;
  readonly survivors?: DeleteRequest['survivors'];
}

/** `again`: call this once more after a pause. `pause`: it is done, but the service will not show that at once. */
export type Next = 'again' | 'pause' | void;

/** Properties that one call applies. After a crash it may be applied twice. */
export interface Setting<Model> {
  /** It is applied when one of these is added, edited or removed. A removed one goes back to its default. */
  readonly properties: readonly (keyof Model & string)[];
  /** Set where `create` has applied it, so that only an update needs to. */
  readonly inCreate?: boolean;
  /** Set where it is read only if the template declares it, since not every cloud or role has the call. */
  readonly rare?: boolean;
  /** What a rollback must know of how an update found the resource. It is stored before any change, so it holds no secret. */
  note?(change: Change<Model>): Promise<Json | undefined>;
  /**
   * Set, instead of `note`, where no read shows whether `apply` took effect. `noted` is then the tokens of the updates
   * whose call the service may have accepted.
   */
  readonly tracked?: boolean;
  apply(change: Change<Model>): Promise<Next>;
  /** For what `describe` does not show. */
  read?(resource: Existing<Model>): Promise<Reading>;
}

export interface Tagger<Model> {
  read(resource: Existing<Model>): Promise<TagMap>;
  /** `removed` are the keys that were taken off a moment ago, which a read may still show. */
  add(resource: Existing<Model>, tags: TagMap, removed: readonly string[]): Promise<unknown>;
  remove(resource: Existing<Model>, keys: string[]): Promise<unknown>;
}

/** How a create that was cut off is found again. */
export type Recovery<Model> =
  /** The service knows a repeat by its token, or a repeat changes nothing. */
  | { readonly by: 'repeat' }
  /** `create` writes its tags in the same call. What has the name but not the mark is a stranger's. */
  | { readonly by: 'name-and-tag'; id(creation: Creation<Model>): string | Promise<string | undefined> }
  /** For what cannot be tagged as it is made. That the name was free is put on record before the create. */
  | {
      readonly by: 'name';
      id(creation: Creation<Model>): string | Promise<string | undefined>;
      /** Whether `create` could have made this. A stranger may have taken the name in the meantime. */
      resembles?(creation: Creation<Model>, found: Found): boolean;
    }
  /** `find` looks for the mark. It is asked only where an attempt may have been cut off. */
  | {
      readonly by: 'search';
      find(creation: Creation<Model>): Promise<string | undefined>;
      /** Set where `create` sends a client token, so that a mark which does not show yet need not be waited for. */
      readonly sendsToken?: boolean;
    };

/** A bound other than the usual one. `briefly` is for an error that a mistake in the template also gives. */
export type Patience = 'briefly' | 'slowly' | 'hourly';

export interface Page {
  readonly ids: readonly (string | undefined)[];
  readonly nextToken?: string;
}

/** All that is particular to one type. Any function may throw what the SDK throws, or a `CallError`. */
export interface Definition<Model = JsonObject> {
  /** What `create` or `delete` alone applies. The properties of `settings`, and the tags, need no mention. */
  readonly applies: readonly (keyof Model & string)[];
  /** Nested properties that it cannot apply, with dots and without list positions: `Rules.Filter`. */
  readonly except?: readonly string[];
  /** The names of the errors which say that the resource is not there. */
  readonly missing: readonly string[];
  readonly recovery: Recovery<Model>;
  /** Set where a call leaves the resource busy. It is then looked at after each setting, and until it is gone. */
  readonly settles?: boolean;
  /** Set where CloudFormation itself refuses the edits that the catalogue knows to fail, before any call. */
  readonly checksEdits?: boolean;
  /** How long one create, update or delete may take. Default 10. */
  readonly timeoutMinutes?: number;
  /** Applied in this order, after `create` and in an update. */
  readonly settings: readonly Setting<Model>[];
  readonly tags?: Tagger<Model>;
  /** Makes the resource, in one call that changes anything, and returns its identifier. */
  create(creation: Creation<Model>): Promise<string | undefined>;
  /** Nothing, or an error in `missing`, for what is not there. */
  describe(target: Target<Model>): Promise<Found | undefined>;
  /** `left` says why nothing was deleted, where what is there has become someone else's. */
  delete(removal: Removal<Model>): Promise<Next | { readonly left: string }>;
  list(scope: Scope, nextToken: string | undefined): Promise<Page>;
  /** Whether an error will pass, as when a new role is not yet known everywhere. It is waited out, within a bound. */
  passes?(error: Error): boolean | Patience;
}
