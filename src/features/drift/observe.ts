import { jsonIn } from '../../catalog/schema/text.ts';
import { isHeld, type Instance } from '../../model/instance.ts';
import { compareWithLive, irreversibleAmong, propertyOf } from '../../plan/drift/compare.ts';
import type { Observation } from '../../plan/drift/observation.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import { listed } from '../../template/diagnostic.ts';
import { isJsonObject, own, type JsonObject } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import type { Backend } from '../backend.ts';
import { inBatches } from '../requests/batches.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import { withoutAttachments } from './attachments.ts';

/** Of `names`, those whose live values the stack itself asked for, in an update that it then rolled back. */
async function leftByRollback(
  { store }: Backend,
  { stackId, logicalId, identity }: Instance,
  names: readonly string[],
  live: JsonObject,
): Promise<string[]> {
  if (names.length === 0) return [];
  const askedFor = (await store.find('events', { stackId }))
    .filter((event) => event.logicalId === logicalId && event.physicalId === identity?.physicalId)
    .filter(({ status }) => status === 'UPDATE_COMPLETE')
    .map(({ properties = '' }) => jsonIn(properties))
    .filter(isJsonObject);
  return names.filter((name) =>
    askedFor.some((properties) => sameValue(own(properties, name), own(live, name))),
  );
}

async function observe(
  backend: Backend,
  instance: Instance,
  siblings: () => Promise<Instance[]>,
): Promise<Observation> {
  const { place, type, identity, declared } = instance;
  const answer = await backend.cloud.provider.read({
    place,
    type,
    identifier: identity?.identifier ?? '',
    declared: declared.properties,
  });
  if (answer.status === 'failed') {
    return answer.code === 'NotFound' ? { status: 'DELETED' } : { status: 'UNKNOWN', reason: answer.message };
  }
  const facts = factsOf(await catalogFor(backend, place, [type]), type);
  const live = await withoutAttachments(instance, answer.result.properties, siblings);
  const found = compareWithLive(facts, declared, live);
  const edit = { before: live, after: declared.properties, region: place.region };
  const irreversible = irreversibleAmong(facts, found.differences.map(propertyOf), edit);
  const kept = await leftByRollback(backend, instance, irreversible, live);
  const differences = found.differences.filter((difference) => !kept.includes(propertyOf(difference)));
  return {
    status: differences.length > 0 ? 'MODIFIED' : 'IN_SYNC',
    reason: kept.length > 0 ? `A rollback could not take back the new values of ${listed(kept)}.` : undefined,
    properties: { ...found, differences },
    live,
  };
}

/** Reads every instance that can be read. The answer is by logical id. */
export async function observeAll(
  backend: Backend,
  instances: Iterable<Instance>,
): Promise<Map<string, Observation>> {
  const readable = [...instances].filter(({ type }) => livesInCloud(type));
  // The instances are of one stack, but need not be all of it.
  let whole: Promise<Instance[]> | undefined;
  const siblingsOf = async ({ stackId }: Instance): Promise<Instance[]> => {
    whole ??= backend.store.find('instances', { stackId });
    return (await whole).filter(isHeld);
  };
  const entries = await inBatches(readable, async (instance) => {
    const observation = await observe(backend, instance, () => siblingsOf(instance));
    return [instance.logicalId, observation] as const;
  });
  return new Map(entries);
}
