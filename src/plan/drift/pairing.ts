import { isJsonObject, type Json } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import { grouped } from '../grouped.ts';

/** Members that say which item of a list this is. Two that differ in one are different items. */
const NAMING_MEMBERS = ['Key', 'Name', 'Id', 'Sid', 'PolicyName', 'IndexName', 'AttributeName'];
const MOST_TRIALS = 40_000;

/** For each declared position, the live position of the same item. */
export type Pairs = Map<number, number>;

export function pairByPosition(declared: readonly Json[], live: readonly Json[]): Pairs {
  return new Map(declared.slice(0, live.length).map((_, at) => [at, at]));
}

function pairIdentical(declared: readonly Json[], live: readonly Json[]): Pairs {
  const positions = grouped([...live.keys()], (at) => JSON.stringify(live[at]));
  const pairs: Pairs = new Map();
  declared.forEach((item, at) => {
    const twin = positions.get(JSON.stringify(item))?.shift();
    if (twin !== undefined) pairs.set(at, twin);
  });
  return pairs;
}

function mayBeEditOf(declared: Json | undefined, live: Json | undefined): boolean {
  if (!isJsonObject(declared) || !isJsonObject(live)) return false;
  return NAMING_MEMBERS.every(
    (member) => declared[member] === undefined || sameValue(declared[member], live[member]),
  );
}

/** Pairs the items of a list whose order does not matter: identical ones first, and then the most alike. */
export function pairByLikeness(
  declared: readonly Json[],
  live: readonly Json[],
  distance: (declaredAt: number, liveAt: number) => number,
): Pairs {
  const pairs = pairIdentical(declared, live);
  const taken = new Set(pairs.values());
  const sources = [...declared.keys()].filter((at) => !pairs.has(at));
  const targets = [...live.keys()].filter((at) => !taken.has(at));
  // Too many to try each with each: the ones that are left are tried in their order.
  const triesAll = sources.length * targets.length <= MOST_TRIALS;
  const candidates = sources
    .flatMap((from, nth) =>
      (triesAll ? targets : targets.slice(nth, nth + 1)).map((to) => ({
        from,
        to,
        apart: distance(from, to),
      })),
    )
    .filter(({ from, to, apart }) => apart === 0 || mayBeEditOf(declared[from], live[to]))
    .sort((left, right) => left.apart - right.apart);
  for (const { from, to } of candidates) {
    if (pairs.has(from) || taken.has(to)) continue;
    pairs.set(from, to);
    taken.add(to);
  }
  return pairs;
}
