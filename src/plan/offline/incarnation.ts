import { steadyRandom } from '../../catalog/draw.ts';
import type { Edit, Identity, TypeFacts } from '../../catalog/facts.ts';
import { changes, isSet, memberOf } from '../../catalog/rules.ts';
import { isScalar, own, type Json, type JsonObject } from '../../template/json.ts';
import { isPrivateType } from '../../template/modules/uses.ts';
import { sameValue, Unknown, type Value, type ValueObject } from '../../template/value.ts';
import { withoutMarkers, type GapFacts, type Gaps } from './gaps.ts';
import { Symbolic, textOf, type Part } from './symbolic.ts';

/** What `Ref` gives for a resource or, with an attribute, what `Fn::GetAtt` gives. */
export type Reader = (attribute?: string) => Value;

/** Whether a physical resource was there before this update, or is made by it. */
export type Era = 'old' | 'new';

export interface Origin {
  readonly gaps: Gaps;
  /** The resource, as `Child/Db`. */
  readonly owner: string;
  readonly era: Era;
  readonly account: Value;
  readonly region: string;
  /** Known only for a stack that is deployed. */
  readonly physicalId?: string;
}

/** Two sets of luck. Whatever differs between the identities that they give is drawn by the service. */
const DRAWS = [
  { seed: 'heads', now: 0 },
  { seed: 'tails', now: Date.UTC(2011, 10, 11, 11, 11, 11, 111) },
] as const;
const SEPARATOR = /([:/|,])/;
/** Attributes that, by their names, follow a resource's edits. */
const FOLLOWS_EDITS = /version|revision|etag|update|modif|hash|sha256|checksum/i;

export function gapOf(
  { gaps, owner, era }: Origin,
  meaning: string,
  facts: Partial<GapFacts> = {},
  key = meaning,
): Symbolic {
  const isFresh = facts.isUnique === true && era === 'new';
  return gaps.value(`${owner} ${era} ${key}`, { meaning, owner, isFresh, ...facts });
}

/** A value that may be what it was, and may not. */
export function inDoubt(origin: Origin, attribute = 'Ref'): Symbolic {
  return gapOf(origin, attribute, { isFilled: attribute === 'Ref' }, `perhaps another ${attribute}`);
}

/** Of an ARN, or of a URL's path, since its host depends on the cloud. */
function segmentsOf(id: string): string[] {
  return id.replace(/^https?:\/\/[^/]+/, '').split(SEPARATOR);
}

export const DRAWN: Partial<GapFacts> = { isUnique: true, isFilled: true, isOneSegment: true };

/**
 * One physical resource with one set of properties. Its identifiers and attributes come from the recipes that
 * the simulated cloud uses, with gaps for whatever those would draw or guess.
 */
export class Incarnation {
  private identities: readonly Identity[] | undefined;
  private readonly values = new Map<string | undefined, Value>();

  constructor(
    private readonly facts: TypeFacts,
    private readonly declared: { readonly properties: ValueObject },
    private readonly origin: Origin,
    /** Set where it is the result of an edit in place. */
    private readonly earlier?: { readonly incarnation: Incarnation; readonly edit: Edit },
  ) {}

  edited(edit: Edit): Incarnation {
    return new Incarnation(this.facts, { properties: edit.after }, this.origin, { incarnation: this, edit });
  }

  /** The name that CloudFormation made up for it, if it needed one. */
  private get generatedName(): Value | undefined {
    const { naming } = this.facts;
    if (!naming?.generate || isSet(own(this.properties, naming.property)) !== 'no') return undefined;
    return gapOf(this.origin, 'name', DRAWN);
  }

  /** The name that it has without the template saying so, made up or imported, where its physical id shows that. */
  get undeclaredName(): string | undefined {
    const { physicalId, gaps } = this.origin;
    if (physicalId === undefined) return undefined;
    const name = this.generatedName;
    if (name === undefined) return undefined;
    const reference = this.first.foresee(undefined);
    if (sameValue(name, reference)) return physicalId;
    const [foreseen, real] = [segmentsOf(gaps.marked(reference) as string), segmentsOf(physicalId)];
    return foreseen.length === real.length ? real[foreseen.indexOf(gaps.marked(name) as string)] : undefined;
  }

  /** Its primary identifier, which no other resource of its type can have. */
  get identifier(): Value {
    const [heads = '', tails = ''] = this.drawn().map(({ identifier }) => identifier);
    return this.textFrom(heads, tails);
  }

  readonly read: Reader = (attribute) => {
    let value = this.values.get(attribute);
    if (value === undefined) {
      value = this.afterEdit(attribute, this.withPhysicalId(attribute));
      this.values.set(attribute, value);
    }
    return value;
  };

  /** Where the physical id is known, it fills the gap that `Ref` consists of, wherever that appears. */
  private withDeployedId(value: Value): Value {
    const { physicalId } = this.origin;
    if (physicalId === undefined || !(value instanceof Symbolic)) return value;
    const reference = this.first.foresee(undefined);
    if (sameValue(value, reference)) return physicalId;
    const gap = reference instanceof Symbolic ? reference.loneGap : undefined;
    return textOf(value.parts.map((part) => (part === gap ? physicalId : part)));
  }

  private get properties(): ValueObject {
    return this.declared.properties;
  }

  private get first(): Incarnation {
    return this.earlier?.incarnation ?? this;
  }

  private withPhysicalId(attribute: string | undefined): Value {
    return this.withDeployedId(this.foresee(attribute));
  }

  private afterEdit(attribute: string | undefined, value: Value): Value {
    if (!this.earlier) return value;
    const { incarnation, edit } = this.earlier;
    const before = incarnation.read(attribute);
    const moves = this.facts.moves?.(attribute ?? 'Ref', edit);
    if (moves === 'no') return before;
    if (moves === 'maybe') return inDoubt(this.origin, attribute);
    if (attribute === undefined || !sameValue(value, before)) return value;
    return moves === 'yes' || this.mayFollow(attribute, edit) ? inDoubt(this.origin, attribute) : value;
  }

  /** The recipes know only the common types well. For the rest, an attribute's name is all there is to go by. */
  private mayFollow(attribute: string, edit: Edit): boolean {
    if (memberOf(this.properties, ...attribute.split('.')) !== undefined) return false;
    // Nothing is known of what a private type's handlers return, but that a resource keeps its identity.
    if (isPrivateType(this.facts.type))
      return attribute !== 'Arn' && !this.facts.identifiedBy.includes(attribute);
    if (FOLLOWS_EDITS.test(attribute) && this.facts.numberedWithin === undefined) return true;
    const words = attribute.toLowerCase().split('.');
    return Object.keys({ ...edit.before, ...edit.after }).some(
      (property) => words.at(-1) === property.toLowerCase() && changes(edit, property) !== 'no',
    );
  }

  private drawn(): readonly Identity[] {
    if (this.identities) return this.identities;
    const { gaps, account, region } = this.origin;
    const { generatedName, facts } = this;
    const named =
      generatedName && facts.naming
        ? { ...this.properties, [facts.naming.property]: generatedName }
        : this.properties;
    const request = {
      place: { account: gaps.marked(account) as string, region },
      properties: gaps.marked(named) as JsonObject,
      origin: { stackName: 'stack', logicalId: gaps.marked(gapOf(this.origin, 'name', DRAWN)) as string },
    };
    const previous = this.earlier?.incarnation.drawn();
    this.identities = DRAWS.map(({ seed, now }, at) =>
      facts.identify({ ...request, random: steadyRandom(seed), now, previous: previous?.[at] }),
    );
    return this.identities;
  }

  private foresee(attribute: string | undefined): Value {
    const [heads, tails] = this.drawn().map((identity) =>
      attribute === undefined ? identity.physicalId : own(identity.attributes, attribute),
    );
    if (attribute === undefined) return this.textFrom(heads as string, tails as string);
    const declared = memberOf(this.properties, ...attribute.split('.'));
    const isMirror =
      declared !== undefined && (heads === undefined || sameValue(this.origin.gaps.marked(declared), heads));
    if (isMirror) return declared;
    if (attribute === this.facts.naming?.property && this.generatedName) return this.generatedName;
    const isDrawn = !sameValue(heads, tails);
    if (isScalar(heads) && isScalar(tails) && (isDrawn || this.isVouchedFor(String(heads))))
      return this.textFrom(String(heads), String(tails));
    return this.guess(attribute, heads, isDrawn);
  }

  /** Whether a recipe's result rests on the template, and is not merely a likely default. */
  private isVouchedFor(text: string): boolean {
    const { gaps } = this.origin;
    if (text !== withoutMarkers(text)) return true;
    const name = this.facts.naming && own(this.properties, this.facts.naming.property);
    if (isScalar(name) && name !== '' && text.toLowerCase().includes(String(name).toLowerCase())) return true;
    return Object.values(this.properties).some(
      (value) => !(value instanceof Unknown) && sameValue(gaps.marked(value), text),
    );
  }

  private guess(attribute: string, likely: Json | undefined, isDrawn: boolean): Symbolic {
    const { owner, era } = this.origin;
    const facts = { isUnique: isDrawn, isFilled: isDrawn, series: `${owner} ${era} ${attribute}` };
    return gapOf(this.origin, attribute, facts, `${attribute} ${JSON.stringify(likely)}`);
  }

  private textFrom(heads: string, tails: string): Value {
    const { gaps } = this.origin;
    if (heads === tails) return textOf(gaps.unmarked(heads));
    const others = tails.split(SEPARATOR);
    const parts = heads
      .split(SEPARATOR)
      .flatMap((segment, at): readonly Part[] =>
        segment === others[at]
          ? gaps.unmarked(segment)
          : gapOf(this.origin, withoutMarkers(segment), DRAWN, segment).parts,
      );
    return textOf(parts);
  }
}

/** A resource that is either edited or replaced has what both would have, and is otherwise in doubt. */
export function eitherOf(kept: Reader, replaced: Reader, origin: Origin): Reader {
  return (attribute) => {
    const value = kept(attribute);
    return sameValue(value, replaced(attribute)) ? value : inDoubt(origin, attribute);
  };
}

/** For a resource whose attributes no recipe can tell, such as a custom resource. */
export function opaqueReader(origin: Origin): Reader {
  return (attribute) =>
    attribute === undefined
      ? (origin.physicalId ?? gapOf(origin, 'Ref', { isFilled: true }))
      : gapOf(origin, attribute);
}
