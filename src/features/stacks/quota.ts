import type { DescribeAccountLimitsOutput } from '@aws-sdk/client-cloudformation';
import type { Stack } from '../../model/stack.ts';
import { placeKey, type Store } from '../../model/store.ts';
import { QUOTAS } from '../../template/limits.ts';
import type { Backend } from '../backend.ts';
import { limitExceeded } from '../requests/refusals.ts';

/** Fewer than this are quick to count every time. */
const MANY_STACKS = 2000;

interface Census {
  readonly live: number;
  /** Where the place's newest stack stood in the table at the time. */
  readonly position: number;
}

const censusesOf = new WeakMap<Store, Map<string, Census>>();

async function newestPosition(store: Store, place: string): Promise<number> {
  return (await store.page('stacks', { place }, { limit: 1, newestFirst: true })).next ?? 0;
}

/** A crowded place is counted again only when the rows that were added since could have filled it. */
async function hasRoom(store: Store, place: string, quota: number): Promise<boolean> {
  const censuses = censusesOf.get(store) ?? new Map<string, Census>();
  censusesOf.set(store, censuses);
  const last = censuses.get(place);
  const position = last ? await newestPosition(store, place) : 0;
  if (last && position >= last.position && last.live + position - last.position < quota) return true;
  const live = await store.count('stacks', { livePlace: place });
  if (live >= MANY_STACKS) censuses.set(place, { live, position });
  else censuses.delete(place);
  return live < quota;
}

export async function checkStackQuota({ store, stackQuota }: Backend, stack: Stack): Promise<void> {
  if (stack.version > 0 || (await hasRoom(store, placeKey(stack.place), stackQuota))) return;
  const advice = `The quota is ${stackQuota} in one account and region. Delete a stack, or raise --stack-quota.`;
  throw limitExceeded(`Limit for stack has been exceeded. ${advice}`);
}

export async function describeAccountLimits({ stackQuota }: Backend): Promise<DescribeAccountLimitsOutput> {
  return {
    AccountLimits: [
      { Name: 'StackLimit', Value: stackQuota },
      { Name: 'StackOutputsLimit', Value: QUOTAS.outputs },
    ],
  };
}
