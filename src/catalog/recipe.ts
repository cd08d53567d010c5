import { isJsonList, isJsonObject, isScalar, mapValues, own, type Json } from '../template/json.ts';
import { availabilityZonesOf, partitionOf, urlSuffixOf, type Place } from '../template/place.ts';
import { ALPHABETS, drawOctet, drawText, drawUuid, steadyRandom } from './draw.ts';
import type { IdentityRequest } from './facts.ts';

/** A resource whose identity is being worked out, as a recipe sees it. */
export interface Subject {
  readonly place: Place;
  readonly origin: IdentityRequest['origin'];
  /** A property as the template gave it, by a name that may have dots. */
  given(name: string): Json | undefined;
  /** The property of this name if it is given, and otherwise what the recipe of this name makes. */
  value(name: string): Json;
  /** What an attribute was before this update. */
  previous(name: string): Json | undefined;
  /** Fills in the gaps of a text recipe. */
  fill(text: string): string;
  /** A value that calls this, `now` or `ordinal` is made once: updates keep it. */
  readonly random: () => number;
  readonly now: () => number;
  readonly ordinal: () => number;
}

/**
 * How to make one value: JSON whose strings have gaps, or a function, which may decline with `undefined`.
 *
 * - `{Name}` is another value. `{Name:lower}` passes it through one of `FILTERS`.
 * - `<region>` and the other keys of `GAPS` come from the place, the clock or chance.
 * - `<hex:8>` draws eight characters from one of `ALPHABETS`.
 * - `<arn:sqs>` is an ARN up to its account; `<global-arn:iam>` is the same without a region.
 */
export type Recipe = Json | Maker;
export type Maker = (subject: Subject) => Json | undefined;

type Piece = string | ((subject: Subject) => string);

const GAPS: Record<string, (subject: Subject, argument: string) => string> = {
  partition: ({ place }) => partitionOf(place.region),
  region: ({ place }) => place.region,
  account: ({ place }) => place.account,
  domain: ({ place }) => urlSuffixOf(place.region),
  zone: ({ place }) => availabilityZonesOf(place.region)[0] ?? place.region,
  arn: ({ place }, service) => `arn:${partitionOf(place.region)}:${service}:${place.region}:${place.account}`,
  'global-arn': ({ place }, service) => `arn:${partitionOf(place.region)}:${service}::${place.account}`,
  time: ({ now }) => new Date(now()).toISOString(),
  ordinal: ({ ordinal }) => String(ordinal()),
  // The label that a service puts in every host name of one account and region.
  site: ({ place }, length) =>
    drawText(steadyRandom(place.account + place.region), ALPHABETS.lower, Number(length)),
  'hosted-zone': ({ place }, service) =>
    `Z${drawText(steadyRandom(service + place.region), ALPHABETS.upper, 13)}`,
  generated: ({ origin, random }) =>
    (origin ? `${origin.stackName}-${origin.logicalId}-` : '') + drawText(random, ALPHABETS.mixed, 12),
  uuid: ({ random }) => drawUuid(random),
  octet: ({ random }) => String(drawOctet(random)),
};

const FILTERS: Record<string, (text: string) => string> = {
  text: (text) => text,
  tail: tailOf,
  resource: (text) => text.replace(/^arn:(?:[^:]*:){4}[^/:]*[/:]/, ''),
  lower: (text) => text.toLowerCase(),
};

const GAP = /(\{[\w.]+(?::\w+)?\}|<[\w-]+(?::[\w.-]+)?>)/;
const ONLY_A_VALUE = /^\{([\w.]+)\}$/;

/** Recipes come from the catalogue and from registered schemas, never from templates, so there are few. */
const compiledTexts = new Map<string, (subject: Subject) => string>();

/** The name at the end of an ARN. Anything else is taken to be a name already. */
export function tailOf(text: string): string {
  if (!text.startsWith('arn:')) return text;
  return text.slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf(':')) + 1);
}

export function textOf(value: Json | undefined): string {
  return isScalar(value) ? String(value) : JSON.stringify(value ?? '');
}

/** The items of a list property; none if it is not given. */
export function itemsGiven(subject: Subject, name: string): readonly Json[] {
  const value = subject.given(name);
  return isJsonList(value) ? value : [];
}

function compileGap(gap: string): Piece {
  const [name = '', argument = ''] = gap.slice(1, -1).split(':');
  if (gap.startsWith('{')) {
    const filter = own(FILTERS, argument) ?? String;
    return (subject) => filter(textOf(subject.value(name)));
  }
  const alphabet = own(ALPHABETS, name);
  if (alphabet) return ({ random }) => drawText(random, alphabet, Number(argument));
  const fill = own(GAPS, name);
  if (!fill) throw new Error(`A recipe of the catalogue has the gap ${gap}, which means nothing.`);
  return (subject) => fill(subject, argument);
}

export function compileText(text: string): (subject: Subject) => string {
  let compiled = compiledTexts.get(text);
  if (!compiled) {
    const pieces = text.split(GAP).map((part, at) => (at % 2 === 1 ? compileGap(part) : part));
    compiled = (subject) => {
      let filled = '';
      for (const piece of pieces) filled += typeof piece === 'string' ? piece : piece(subject);
      return filled;
    };
    compiledTexts.set(text, compiled);
  }
  return compiled;
}

function compileJson(recipe: Json): (subject: Subject) => Json {
  if (typeof recipe === 'string') {
    const name = ONLY_A_VALUE.exec(recipe)?.[1];
    return name ? (subject) => subject.value(name) : compileText(recipe);
  }
  if (isJsonList(recipe)) {
    const items = recipe.map((item) => compileJson(item));
    return (subject) => items.map((item) => item(subject));
  }
  if (isJsonObject(recipe)) {
    const members = mapValues(recipe, (member) => compileJson(member));
    return (subject) => mapValues(members, (member) => member(subject));
  }
  return () => recipe;
}

export function compileRecipe(recipe: Recipe): Maker {
  return typeof recipe === 'function' ? recipe : compileJson(recipe);
}
