import type { TypeFacts } from '../../../../catalog/facts.ts';
import type { Done, Failed, Owner, Progress, Provider } from '../../../../model/provider.ts';
import type { Json } from '../../../../template/json.ts';
import type { Place } from '../../../../template/place.ts';
import type { Aws } from '../../aws.ts';
import { refuseProperties, refuseUpdate, typed, typedPrevious } from './admission.ts';
import { Attempt, failure, type Timing } from './attempt.ts';
import { converge } from './converge.ts';
import { create, type Creates } from './create.ts';
import type { Definition, Scope } from './definition.ts';
import { list, read } from './read.ts';
import { remove } from './remove.ts';

export interface Surroundings extends Timing {
  /** The handle for a place, as the owner's service role if it has one. */
  aws(place: Place, owner?: Owner): Aws;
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
      outcomeOf(() => {
        const target = { ...scopeOf(place), id, declared: typed(facts, declared) };
        return read(definition, facts, target, inFull);
      }),

    list: (place, _type, token) => outcomeOf(() => list(definition, facts, scopeOf(place), token)),
  };
}
