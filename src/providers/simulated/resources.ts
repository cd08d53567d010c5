import type { Catalog, IdentityRequest, Random, TypeFacts } from '../../catalog/facts.ts';
import type { Clock } from '../../model/clock.ts';
import type { CloudItem, CloudStore, CloudWrite } from '../../model/cloud-store.ts';
import { Conflict } from '../../model/conflict.ts';
import type { Entropy } from '../../model/entropy.ts';
import type { ResourceAddress } from '../../model/provider.ts';
import { merged, type Json, type JsonObject } from '../../template/json.ts';
import { partitionOf, type Place } from '../../template/place.ts';
import { sameValue } from '../../template/value.ts';
import type { Behaviour, Settled } from './behaviour.ts';
import { refuseIfProtected } from './protection.ts';
import { randomFrom } from './random.ts';
import { alreadyExists, Refused, textOf, type Resource, type ResourceRow } from './resource.ts';
import { itemsOf, type KeyRange } from './scan.ts';
import { ordinalFor, ordinalRow } from './series.ts';

const RESOURCES = 'resources/';
const NAMES = 'names/';
const MAX_DRAWS = 100;

export interface Surroundings {
  readonly store: CloudStore;
  readonly catalog: Catalog;
  readonly clock: Clock;
  readonly entropy: Entropy;
}

type Extras = Pick<ResourceRow, 'stackTagKeys' | 'managedBy' | 'detail'>;

export interface NewResource extends Extras {
  readonly place: Place;
  readonly type: string;
  readonly properties: JsonObject;
  /** Given by a caller that may repeat the call. */
  readonly token?: string;
  readonly origin?: IdentityRequest['origin'];
}

export type Revision = Extras & Partial<Pick<ResourceRow, 'properties' | 'updateToken'>>;

function resourceOf({ value, version }: CloudItem): Resource {
  return merged(value as unknown as ResourceRow, { version });
}

function scopeOf({ type, scope }: TypeFacts, { account, region }: Place): string {
  if (scope === 'region') return `${type}/${account}/${region}`;
  return scope === 'account' ? `${type}/${partitionOf(region)}/${account}` : `${type}/${partitionOf(region)}`;
}

function nameKey({ naming }: TypeFacts, properties: JsonObject): string | undefined {
  const name = naming?.unique ? textOf(properties, naming.property) : undefined;
  if (!naming || !name) return undefined;
  if (naming.within.length === 0) return name;
  return JSON.stringify([name, ...naming.within.map((property) => properties[property])]);
}

/**
 * The cloud's table of resources, shared by the provider and the services. It keeps identifiers and
 * names unique and runs each type's behaviour. Writes reject with `Conflict` if the row has changed
 * since it was read.
 */
export class Resources implements Surroundings {
  readonly store: CloudStore;
  readonly catalog: Catalog;
  readonly clock: Clock;
  readonly entropy: Entropy;

  constructor(
    surroundings: Surroundings,
    private readonly behaviours: ReadonlyMap<string, Behaviour>,
  ) {
    this.store = surroundings.store;
    this.catalog = surroundings.catalog;
    this.clock = surroundings.clock;
    this.entropy = surroundings.entropy;
  }

  factsOf(type: string): TypeFacts {
    const facts = this.catalog(type);
    if (!facts) throw new Refused('InvalidRequest', `The type '${type}' cannot be found.`);
    return facts;
  }

  /** Also finds another account's resource, where identifiers are global. */
  async getAnyones({ place, type, identifier }: ResourceAddress): Promise<Resource | undefined> {
    const item = await this.store.get(this.spaceOf(type, place), this.keyOf(type, identifier));
    return item && resourceOf(item);
  }

  async get(address: ResourceAddress): Promise<Resource | undefined> {
    const resource = await this.getAnyones(address);
    return resource?.place.account === address.place.account ? resource : undefined;
  }

  /** For a type whose names are unique but are not its identifiers. */
  async getByName(place: Place, type: string, name: string): Promise<Resource | undefined> {
    const claim = await this.store.get(NAMES + scopeOf(this.factsOf(type), place), name);
    return typeof claim?.value === 'string' ? this.get({ place, type, identifier: claim.value }) : undefined;
  }

  /** In the order of `keyOf`. */
  async *list(place: Place, type: string, range?: KeyRange): AsyncGenerator<Resource> {
    for await (const item of itemsOf(this.store, this.spaceOf(type, place), range)) {
      const resource = resourceOf(item);
      if (resource.place.account === place.account) yield resource;
    }
  }

  async *everything(): AsyncGenerator<Resource> {
    for (const space of await this.store.spaces(RESOURCES)) {
      for await (const item of itemsOf(this.store, space)) yield resourceOf(item);
    }
  }

  async typesInUse(): Promise<Set<string>> {
    const spaces = await this.store.spaces(RESOURCES);
    return new Set(spaces.map((space) => space.split('/')[1] ?? ''));
  }

  keyOf(type: string, identifier: string): string {
    return this.behaviours.get(type)?.keyOf?.(identifier) ?? identifier;
  }

  /** Makes a resource, or returns the one that an earlier call with this token made. */
  async create(request: NewResource): Promise<Resource> {
    const token = request.token ?? this.entropy.uuid();
    const random = randomFrom(token);
    const properties =
      (await this.behaviours.get(request.type)?.inherit?.(request, this)) ?? request.properties;
    const facts = this.factsOf(request.type);
    const series =
      facts.numberedWithin && (textOf(properties, facts.numberedWithin) ?? request.origin?.logicalId);
    const ordinal = series
      ? await ordinalFor(this.store, scopeOf(facts, request.place), series, token)
      : undefined;
    let taken: string | undefined;
    for (let draws = 0; draws < MAX_DRAWS; draws++) {
      const draft = this.draft(merged(request, { properties, token }), random, ordinal);
      // The same identifier twice comes from the properties. Otherwise it was bad luck, and we draw again.
      if (draft.identifier === taken) break;
      try {
        return await this.save(undefined, draft);
      } catch (error) {
        const holder = await this.getAnyones(draft);
        if (holder?.token === token) return holder;
        if (!holder || !(error instanceof Conflict || error instanceof Refused)) throw error;
        taken = draft.identifier;
      }
    }
    throw alreadyExists(request.type, taken ?? '');
  }

  /** A resource with its identity, not yet stored. */
  draft(request: NewResource & { token: string }, random: Random, ordinal?: number): Resource {
    const { type, properties, token, stackTagKeys, managedBy, detail, origin } = request;
    const place = { account: request.place.account, region: request.place.region };
    const now = this.clock.now();
    const identity = this.factsOf(type).identify({ place, properties, random, now, ordinal, origin });
    // Spreading here would cost more than all the rest of a create.
    return {
      identifier: identity.identifier,
      physicalId: identity.physicalId,
      attributes: identity.attributes,
      type,
      place,
      properties,
      token,
      createdAt: now,
      stackTagKeys,
      managedBy,
      detail,
      version: 0,
    };
  }

  async update(before: Resource, revision: Revision): Promise<Resource> {
    const { place, type, createdAt } = before;
    const after = { ...before, ...revision, updatedAt: this.clock.now() };
    // Some attributes count a resource's edits, and a call that changes nothing is no edit.
    if (sameValue(before.properties, after.properties)) return this.save(before, after);
    const identity = this.factsOf(type).identify({
      place,
      properties: after.properties,
      random: this.entropy.random,
      now: createdAt,
      previous: before,
    });
    return this.save(before, { ...after, ...identity });
  }

  async delete(resource: Resource, alongside: readonly CloudWrite[] = []): Promise<void> {
    refuseIfProtected(resource);
    await this.store.commit([...(await this.writesToDelete(resource)), ...alongside]);
  }

  async holdsContent(resource: Resource): Promise<boolean> {
    return (await this.behaviours.get(resource.type)?.holdsContent?.(resource, this)) ?? false;
  }

  async writesToDelete(resource: Resource): Promise<CloudWrite[]> {
    const { space, key } = this.rowOf(resource);
    const writes = (await this.behaviours.get(resource.type)?.onDelete?.(resource, this)) ?? [];
    const claim = this.claimOf(resource);
    const facts = this.factsOf(resource.type);
    const ordinal = facts.numberedWithin ? [ordinalRow(scopeOf(facts, resource.place), resource.token)] : [];
    return [
      { space, key, expectedVersion: resource.version },
      ...(claim ? [claim] : []),
      ...ordinal,
      ...writes,
    ];
  }

  /** The writes that store `after` as it is, without running its type's behaviour. */
  writesToStore(before: Resource | undefined, after: Resource): CloudWrite[] {
    const { version } = after;
    const value = merged<object, object>(after, { version: undefined }) as unknown as Json;
    const [{ space, key }, oldRow] = [this.rowOf(after), before && this.rowOf(before)];
    const [claim, oldClaim] = [this.claimOf(after), before && this.claimOf(before)];
    const moves = oldRow !== undefined && oldRow.key !== key;
    const writes: CloudWrite[] = [{ space, key, expectedVersion: moves ? 0 : version, value }];
    if (moves) writes.push({ space, key: oldRow.key, expectedVersion: version });
    if (claim?.key === oldClaim?.key && !moves) return writes;
    if (oldClaim) writes.push(oldClaim);
    if (claim)
      writes.push({ space: claim.space, key: claim.key, expectedVersion: 0, value: after.identifier });
    return writes;
  }

  private async save(before: Resource | undefined, after: Resource): Promise<Resource> {
    const behaviour = this.behaviours.get(after.type);
    const settled: Settled = (await behaviour?.onSave?.({ before, after }, this)) ?? { resource: after };
    const { resource, writes = [] } = settled;
    try {
      await this.store.commit([...this.writesToStore(before, resource), ...writes]);
    } catch (error) {
      if (error instanceof Conflict) await this.refuseIfTaken(before, resource);
      throw error;
    }
    return merged(resource, { version: resource.version + 1 });
  }

  private async refuseIfTaken(before: Resource | undefined, after: Resource): Promise<void> {
    const { type, identifier, properties } = after;
    const claim = this.claimOf(after);
    const holder = claim && (await this.store.get(claim.space, claim.key));
    if (holder && holder.value !== (before ?? after).identifier) {
      throw alreadyExists(type, textOf(properties, this.factsOf(type).naming?.property ?? '') ?? identifier);
    }
    const moves = before && this.rowOf(before).key !== this.rowOf(after).key;
    if (moves && (await this.getAnyones(after))) throw alreadyExists(type, identifier);
  }

  private spaceOf(type: string, place: Place): string {
    return RESOURCES + scopeOf(this.factsOf(type), place);
  }

  private rowOf({ type, place, identifier }: Resource): CloudWrite {
    return { space: this.spaceOf(type, place), key: this.keyOf(type, identifier) };
  }

  /** The row that holds a unique name. A name that is the identifier needs none. */
  private claimOf({ type, place, identifier, properties }: Resource): CloudWrite | undefined {
    const facts = this.factsOf(type);
    const key = nameKey(facts, properties);
    return key === undefined || key === identifier
      ? undefined
      : { space: NAMES + scopeOf(facts, place), key };
  }
}
