import { awsCatalog } from '../../src/catalog/catalog.ts';
import { steadyRandom } from '../../src/catalog/draw.ts';
import { Unknown } from '../../src/template/value.ts';

const place = { account: '123456789012', region: 'eu-west-1' };
const random = steadyRandom('catalog tests');

/** `RDS::DBInstance` for `AWS::RDS::DBInstance`. */
export function factsOf(type: string) {
  const facts = awsCatalog(type) ?? awsCatalog(`AWS::${type}`);
  if (!facts) throw new Error(`The catalogue has no ${type}.`);
  return facts;
}

export function identify(type: string, properties = {}, rest = {}) {
  return factsOf(type).identify({ place, properties, random, now: Date.UTC(2025, 0, 31), ...rest });
}

export function generateName(type: string, properties = {}, stackName = 'Shop', logicalId = 'Orders') {
  return factsOf(type).naming?.generate?.({ stackName, logicalId, properties, random });
}

export function unknown(name = 'Later') {
  return new Unknown({ Ref: name });
}

/** An edit that lays `change` over `before`. A member set to `undefined` is removed. */
export function edit(before: object, change: object, updatePolicy?: object) {
  const after = Object.entries({ ...before, ...change }).filter(([, value]) => value !== undefined);
  return { before, after: Object.fromEntries(after), updatePolicy, region: place.region };
}

/** Refusals in brief: `Size` for a certain one, `Size?` for one that is not. */
export function brief(refusals: { property?: string; certain: boolean }[]) {
  return refusals.map(({ property = '', certain }) => property + (certain ? '' : '?')).join(' ');
}
