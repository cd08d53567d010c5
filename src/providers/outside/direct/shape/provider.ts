import type { TypeFacts } from '../../../../catalog/facts.ts';
import { coerceProperties } from '../../../../catalog/schema/coerce.ts';
import { withoutPath, withPath } from '../../../../catalog/schema/paths.ts';
import type {
  DeleteRequest,
  Deletion,
  Done,
  Failed,
  LiveResource,
  Owner,
  Progress,
  Provider,
} from '../../../../model/provider.ts';
import { own, type Json, type JsonObject } from '../../../../template/json.ts';
import type { Place } from '../../../../template/place.ts';
import { finalSnapshotId } from '../../../simulated/snapshots.ts';
import { CallError, type Aws } from '../../aws.ts';
import { refuseProperties, refuseUpdate, typed, typedPrevious } from './admission.ts';
import { Attempt, failure, identityOf, look, notFound, type Timing } from './attempt.ts';
import { converge } from './converge.ts';
import { create, type Creates } from './create.ts';
import type { Definition, Found, Scope, Target } from './definition.ts';
import { tagsAsProperties } from './tags.ts';
import { jsonOf } from './values.ts';

export interface Surroundings extends Timing {
  /** The handle for a place, as the owner's service role if it has one. */
  aws(place: Place, owner?: Owner): Aws;
}

function liveOf(facts: TypeFacts, id: string, found: Found, more: JsonObject = {}): LiveResource {
  const identity = identityOf(id, found);
  let properties = { ...jsonOf(found.properties), ...more };
  for (const path of facts.readOnly) {
    const value = own(identity.attributes, path.join('.'));
    if (value !== undefined) properties = withPath(properties, path, value);
  }
  return {
    ...identity,
    properties: coerceProperties(facts, facts.writeOnly.reduce(withoutPath, properties)),
  };
}

async function read(
  definition: Definition,
  facts: TypeFacts,
  target: Target<JsonObject>,
  inFull = false,
): Promise<LiveResource> {
  const found = await look(definition, target);
  if (!found) throw notFound(facts.type, target.id);
  if (found.withheld) throw new CallError('AccessDenied', found.withheld);
  const resource = { ...target, found };
  const settings = definition.settings.filter(
    ({ rare, properties }) =>
      inFull || !rare || properties.some((name) => target.declared[name] !== undefined),
  );
  const [tags, ...readings] = await Promise.all([
    definition.tags?.read(resource),
    ...settings.map(async (setting) => jsonOf((await setting.read?.(resource)) ?? {})),
  ]);
  const more = Object.fromEntries(readings.flatMap((reading) => Object.entries(reading)));
  const tagged = tags && facts.tagging ? tagsAsProperties(tags, facts.tagging) : {};
  return liveOf(facts, target.id, found, { ...more, ...tagged });
}

async function remove(attempt: Attempt, request: DeleteRequest): Promise<Progress<Deletion>> {
  const { definition, facts, memory } = attempt;
  const { identifier: id, token, properties: declared, survivors } = request;
  const snapshotId =
    request.snapshot && facts.takesSnapshots && !facts.skipsSnapshot?.(declared)
      ? finalSnapshotId(request)
      : undefined;
  const gone = { status: 'done', result: snapshotId ? { snapshotId } : {} } as const;
  const target = { ...attempt.scope, id, declared };
  const found = await look(definition, target);
  // What went before our delete was accepted left no snapshot of ours.
  const mayBeOurDoing = snapshotId ? memory.stage > 0 : request.state !== undefined;
  if (!found && !mayBeOurDoing) throw notFound(facts.type, id);
  if (!found) return gone;
  if (memory.stage > 0) return attempt.pause(`it is ${found.busy ?? 'still there'}`);
  const next = await definition.delete({ ...target, found, token, snapshotId, survivors });
  if (typeof next === 'object') return { status: 'done', result: { note: next.left } };
  if (next !== 'again') attempt.advance();
  if (next) return attempt.pause('it is being deleted');
  return definition.settles && (await look(definition, target)) ? attempt.pause('it is being deleted') : gone;
}

/** The provider of one type. */
export function providerOf(
  definition: Definition,
  facts: TypeFacts,
  surroundings: Surroundings,
  creates: Creates,
): Provider {
  function scopeOf(place: Place, owner?: Owner): Scope {
    const awsIn = (region: string): Aws => surroundings.aws({ ...place, region }, owner);
    return { place, aws: awsIn(place.region), awsIn };
  }

  async function step<Result>(
    { place, owner, state }: { place: Place; owner?: Owner; state?: Json },
    work: (attempt: Attempt) => Promise<Progress<Result>>,
  ): Promise<Progress<Result>> {
    const scope = scopeOf(place, owner);
    const attempt = new Attempt(definition, facts, scope, surroundings, creates.untried, state);
    return work(attempt).catch((error: unknown) => attempt.afterError(error));
  }

  async function outcomeOf<Result>(work: () => Promise<Result>): Promise<Done<Result> | Failed> {
    try {
      return { status: 'done', result: await work() };
    } catch (error) {
      return failure(definition, error);
    }
  }

  return {
    create: async (request) =>
      refuseProperties(definition, facts, request.properties) ??
      step(request, (attempt) =>
        create(attempt, { ...request, properties: typed(facts, request.properties) }, creates),
      ),

    update: async (request) =>
      refuseUpdate(definition, facts, request) ??
      step(request, (attempt) =>
        converge(attempt, {
          id: request.identifier,
          properties: typed(facts, request.properties),
          previous: typedPrevious(facts, request),
          token: request.token,
          owner: request.owner,
          creating: false,
          rollingBack: request.rollingBack,
          previousTags: request.previousTags,
          notes: request.notes,
        }),
      ),

    delete: (request) =>
      step(request, (attempt) =>
        remove(attempt, { ...request, properties: typed(facts, request.properties) }),
      ),

    read: ({ place, identifier: id, declared = {}, inFull }) =>
      outcomeOf(() =>
        read(
          definition,
          facts,
          {
            ...scopeOf(place),
            id,
            declared: typed(facts, declared),
          },
          inFull,
        ),
      ),

    list: (place, _type, token) =>
      outcomeOf(async () => {
        const scope = scopeOf(place);
        const { ids, nextToken } = await definition.list(scope, token);
        const looks = ids
          .filter((id) => id !== undefined)
          .map(async (id) => {
            const found = await look(definition, { ...scope, id, declared: {} });
            return found ? [liveOf(facts, id, found)] : [];
          });
        return { resources: (await Promise.all(looks)).flat(), nextToken: nextToken || undefined };
      }),
  };
}
