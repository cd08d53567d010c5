import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import { isOn } from '../../catalog/rules.ts';
import { findingOf, type Finding } from '../../model/finding.ts';
import type { Instance } from '../../model/instance.ts';
import type { Stack } from '../../model/stack.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { inBatches } from '../requests/batches.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';

type Surroundings = Pick<Backend, 'cloud' | 'catalog'>;

async function notEmpty({ cloud }: Surroundings, instance: Instance): Promise<Finding[]> {
  const { place, type, identity, declared } = instance;
  if (!identity || !livesInCloud(type) || isOn(declared.properties.EmptyOnDelete) === 'yes') return [];
  if (!(await cloud.holdsContent({ place, type, identifier: identity.identifier }))) return [];
  const reason = `${identity.physicalId} is not empty, so deleting it will fail. Empty it first, or retain it.`;
  return [findingOf('content', instance, [], reason)];
}

/** Counts no further than `enough`. A type that cannot be listed counts as none. */
async function countOf({ cloud }: Surroundings, place: Place, type: string, enough: number): Promise<number> {
  let count = 0;
  let token: string | undefined;
  do {
    const page = await cloud.provider.list(place, type, token);
    if (page.status === 'failed') break;
    count += page.result.resources.length;
    token = page.result.nextToken;
  } while (token !== undefined && count < enough);
  return count;
}

/** What an update deletes goes only after what it creates is there, so it makes no room. */
async function overQuota(
  surroundings: Surroundings,
  place: Place,
  type: string,
  made: readonly ResourceChange[],
): Promise<Finding[]> {
  const quota = surroundings.catalog(type)?.quota;
  if (quota === undefined) return [];
  const room = Math.max(0, quota - (await countOf(surroundings, place, type, quota)));
  const reason = `Creating it would exceed the default quota of ${quota} for ${type}.`;
  return made
    .filter(({ ResourceType }) => ResourceType === type)
    .slice(room)
    .map(({ LogicalResourceId: logicalId = '' }) => findingOf('quota', { logicalId, type }, [], reason));
}

/** What may fail, but can be put right between making a change set and executing it. */
export async function warningsOn(
  surroundings: Surroundings,
  { place }: Stack,
  deployed: ReadonlyMap<string, Instance>,
  changes: readonly ResourceChange[],
): Promise<Finding[]> {
  const leaving = changes
    .filter(({ PolicyAction }) => PolicyAction === 'Delete' || PolicyAction === 'ReplaceAndDelete')
    .flatMap(({ LogicalResourceId = '' }) => deployed.get(LogicalResourceId) ?? []);
  const made = changes.filter(({ Action, Replacement }) => Action === 'Add' || Replacement === 'True');
  const types = [...new Set(made.map(({ ResourceType = '' }) => ResourceType))];
  return [
    ...(await inBatches(leaving, (instance) => notEmpty(surroundings, instance))),
    ...(await inBatches(types, (type) => overQuota(surroundings, place, type, made))),
  ].flat();
}
