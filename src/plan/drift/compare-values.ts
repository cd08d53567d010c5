import type { DifferenceType, PropertyDifference } from '@aws-sdk/client-cloudformation';
import type { TypeFacts } from '../../catalog/facts.ts';
import { memberShape } from '../../catalog/schema/coerce.ts';
import type { Shape } from '../../catalog/schema/shape.ts';
import { MASK } from '../../template/evaluation.ts';
import {
  isJsonList,
  isJsonObject,
  isScalar,
  own,
  setOwn,
  type Json,
  type JsonObject,
  type Path,
} from '../../template/json.ts';
import {
  goesWithoutSaying,
  holdsSecret,
  isBeyondComparing,
  isFreeForm,
  isSet,
  parsed,
  sameScalar,
} from './equivalence.ts';
import { pairByLikeness, pairByPosition } from './pairing.ts';

/** Members that services add to a policy document by themselves. */
const POLICY_LABELS = ['Version', 'Id', 'Sid'];

/** One declared value, and where it is. */
export interface Site {
  readonly facts: TypeFacts;
  readonly path: Path;
  readonly shape: Shape | undefined;
  readonly declared: Json;
  /** The declared value with `NoEcho` values masked. */
  readonly shown: Json;
  /** In an IAM policy no list has an order, and a list of one is the same as its item. */
  readonly inPolicy?: boolean;
  /** Set within a list that holds a secret: its items may have moved, so a live value that differs may be that secret. */
  readonly guarded?: boolean;
}

export interface Outcome {
  /** The live value as it may be shown. */
  readonly actual: Json | undefined;
  readonly differences: PropertyDifference[];
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}

function differing(
  type: DifferenceType,
  path: Path,
  expected: Json | undefined,
  actual: Json | undefined,
): Outcome {
  const steps = path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`);
  const difference = {
    PropertyPath: steps.join(''),
    ExpectedValue: textOf(expected),
    ActualValue: textOf(actual),
    DifferenceType: type,
  };
  return { actual, differences: [difference] };
}

function discreetly(site: Site, live: Json): Json {
  return site.guarded || holdsSecret(site.shown) ? MASK : live;
}

function addition(parent: Site, step: string | number, live: Json): Outcome {
  return differing('ADD', [...parent.path, step], undefined, discreetly(parent, live));
}

function compareObjects(site: Site, declared: JsonObject, live: JsonObject): Outcome {
  const inPolicy = site.inPolicy || (declared.Statement !== undefined && isFreeForm(site.shape));
  const actual: Record<string, Json> = {};
  const differences: PropertyDifference[] = [];
  const record = (key: string, outcome: Outcome): void => {
    if (outcome.actual !== undefined) setOwn(actual, key, outcome.actual);
    for (const difference of outcome.differences) differences.push(difference);
  };
  for (const key of Object.keys(declared).sort()) {
    const member = own(declared, key) ?? null;
    const shown = isJsonObject(site.shown) ? (own(site.shown, key) ?? null) : MASK;
    const shape = site.shape && memberShape(site.shape, key);
    const child = { ...site, path: [...site.path, key], shape, declared: member, shown, inPolicy };
    record(key, compareValues(child, own(live, key)));
  }
  if (site.path.length === 0 || !isFreeForm(site.shape)) return { actual, differences };
  for (const [key, member] of Object.entries(live)) {
    const isExpected = Object.hasOwn(declared, key) || (inPolicy && POLICY_LABELS.includes(key));
    if (!isExpected) record(key, addition(site, key, member));
  }
  return { actual, differences };
}

function compareLists(site: Site, declared: readonly Json[], live: readonly Json[]): Outcome {
  const guarded = site.guarded || holdsSecret(site.shown);
  const compareItems = (at: number, liveAt: number | undefined): Outcome => {
    const shown = isJsonList(site.shown) ? (site.shown[at] ?? null) : MASK;
    const item = {
      ...site,
      path: [...site.path, at],
      shape: site.shape?.item,
      declared: declared[at] ?? null,
      shown,
      guarded,
    };
    return compareValues(item, liveAt === undefined ? undefined : live[liveAt]);
  };
  const pairs =
    site.inPolicy || isSet(site.shape, site.path)
      ? pairByLikeness(declared, live, (at, liveAt) => compareItems(at, liveAt).differences.length)
      : pairByPosition(declared, live);
  const outcomes = declared.map((_, at) => compareItems(at, pairs.get(at)));
  const byLivePosition = new Map([...pairs].map(([at, liveAt]) => [liveAt, outcomes[at]]));
  const actual = live.map((item, liveAt) => {
    const paired = byLivePosition.get(liveAt);
    const outcome = paired ?? addition(site, liveAt, item);
    if (!paired) outcomes.push(outcome);
    return outcome.actual ?? null;
  });
  return { actual, differences: outcomes.flatMap(({ differences }) => differences) };
}

/** Nothing below a masked value is told, not even where it differs. */
function compareSecret(site: Site, live: Json): Outcome {
  const { differences } = comparePresent({ ...site, shown: site.declared }, live);
  return differences.length === 0
    ? { actual: MASK, differences }
    : differing('NOT_EQUAL', site.path, MASK, MASK);
}

function comparePresent(site: Site, live: Json): Outcome {
  const { declared, shown, inPolicy } = site;
  if (isScalar(declared) && isScalar(live)) {
    if (sameScalar(site.facts, site.path, declared, live)) return { actual: live, differences: [] };
    return differing('NOT_EQUAL', site.path, shown, discreetly(site, live));
  }
  const [left, right] = [parsed(declared), parsed(live)];
  const opened = { ...site, declared: left, shown: parsed(shown) };
  if (isJsonObject(left) && isJsonObject(right)) return compareObjects(opened, left, right);
  if (isJsonList(left) && isJsonList(right)) return compareLists(opened, left, right);
  if (inPolicy && isJsonList(left)) return compareLists(opened, left, [right]);
  if (inPolicy && isJsonList(right)) return compareLists({ ...opened, shown: [opened.shown] }, [left], right);
  return differing('NOT_EQUAL', site.path, shown, discreetly(site, live));
}

export function compareValues(site: Site, live: Json | undefined): Outcome {
  const { declared, shown, path } = site;
  if (isBeyondComparing(declared, path)) return { actual: shown, differences: [] };
  if (live === undefined || live === null) {
    if (goesWithoutSaying(declared, site.shape)) return { actual: undefined, differences: [] };
    return differing('REMOVE', path, shown, undefined);
  }
  return shown === MASK ? compareSecret(site, live) : comparePresent(site, live);
}
