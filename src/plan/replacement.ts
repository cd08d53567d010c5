import type { Answer, Edit, TypeFacts } from '../catalog/facts.ts';
import { all, differ, isSet, not } from '../catalog/rules.ts';
import { isScalar, own } from '../template/json.ts';
import { Unknown, type Value, type ValueObject } from '../template/value.ts';

/** The name that a template gives a resource, if it gives one that is known. */
export function customNameOf(facts: TypeFacts, properties: ValueObject): string | undefined {
  const name = facts.naming && own(properties, facts.naming.property);
  return isScalar(name) && name !== '' ? String(name) : undefined;
}

/** Whether two resources of one type ask for a name that only one of them can have. */
export function shareName({ naming }: TypeFacts, first: ValueObject, second: ValueObject): Answer {
  if (!naming?.unique) return 'no';
  const [one, other] = [first, second].map((properties): Value | undefined => {
    const name = own(properties, naming.property);
    return naming.ignoresCase && typeof name === 'string' ? name.toLowerCase() : name;
  });
  const isSame = not(differ(one, other));
  // A name that is unknown counts as given, since nobody writes one in order to leave it empty.
  if (isSame === 'no' || isSet(one) === 'no' || isSet(other) === 'no') return 'no';
  const mayBeLeftOut = one instanceof Unknown && !one.cannotBe(undefined);
  const inOnePlace = naming.within.map((key) => not(differ(own(first, key), own(second, key))));
  return all(isSame, mayBeLeftOut ? 'maybe' : 'yes', ...inOnePlace);
}

/** A resource's properties with the name that it has, where they give none. */
export function withName({ naming }: TypeFacts, properties: ValueObject, name?: Value): ValueObject {
  if (name === undefined || !naming || isSet(own(properties, naming.property)) !== 'no') return properties;
  return { ...properties, [naming.property]: name };
}

/** Whether a replacement asks for the name that the old resource still holds. */
export function keepsName(facts: TypeFacts, { before, after }: Edit, generatedName?: Value): Answer {
  if (facts.deletesFirst) return 'no';
  return shareName(facts, withName(facts, before, generatedName), after);
}

/** Why a replacement cannot work: the new resource is made while the old one still stands. */
export function obstacleToReplacing(
  facts: TypeFacts,
  edit: Edit,
  generatedName?: string,
): string | undefined {
  if (facts.deletesFirst) return undefined;
  if (keepsName(facts, edit, generatedName) === 'yes') {
    const name = customNameOf(facts, edit.after) ?? 'it';
    return `CloudFormation cannot update a stack when a custom-named resource requires replacing. Rename ${name} and update the stack again.`;
  }
  return facts.refuseReplacement(edit).find(({ certain }) => certain)?.message;
}
