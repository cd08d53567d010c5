import type { PropertyPath } from '../../../../src/catalog/facts.ts';
import { shapeOf, type Shape } from '../../../../src/catalog/schema/shape.ts';
import type { TypeDescription } from '../../../../src/features/composer/types.ts';
import type { Json, JsonObject, Path } from '../../../../src/template/json.ts';

const DEEPEST_PLACEHOLDER = 8;

/** A shape that is only a choice of others stands for the first of them. */
export function concrete(shape: Shape | undefined): Shape | undefined {
  if (!shape || shape.keys.length > 0 || shape.item) return shape;
  const isVague = shape.types.length === 0 || shape.types.includes('object');
  return (isVague && shape.branches.find((branch) => branch.types.length + branch.keys.length > 0)) || shape;
}

export function shapeBelow(shape: Shape | undefined, step: string | number): Shape | undefined {
  return concrete(typeof step === 'number' ? shape?.item : shape?.member(step));
}

export function shapeAt({ schema }: TypeDescription, path: Path): Shape | undefined {
  return path.reduce<Shape | undefined>(shapeBelow, shapeOf(schema));
}

export function isObjectShape(shape: Shape | undefined): boolean {
  return shape !== undefined && (shape.types.includes('object') || shape.keys.length > 0);
}

/** Some schemas leave the `*` out of a path through a list, so positions are passed over on both sides. */
function isWithin(path: Path, pattern: PropertyPath): boolean {
  let at = 0;
  for (const step of pattern) {
    while (step !== '*' && typeof path[at] === 'number') at++;
    if (at >= path.length || (step !== '*' && step !== path[at])) return false;
    at++;
  }
  return true;
}

export function isReadOnly({ readOnly }: TypeDescription, path: Path): boolean {
  return readOnly.some((pattern) => isWithin(path, pattern));
}

export type Consequence = 'Replaces' | 'May replace' | 'May interrupt';

/** What the catalogue says of changing the value. The plan, which sees the values, has the last word. */
export function consequenceOf(type: TypeDescription, path: Path): Consequence | undefined {
  const isIn = (patterns: readonly PropertyPath[]): boolean =>
    patterns.some((pattern) => isWithin(path, pattern));
  if (isIn(type.replacing)) return 'Replaces';
  if (isIn(type.mayReplace)) return 'May replace';
  return isIn(type.interrupting) ? 'May interrupt' : undefined;
}

function requiredMembers(shape: Shape, names: readonly string[], depth: number): JsonObject {
  return Object.fromEntries(names.map((name) => [name, placeholderFor(shapeBelow(shape, name), depth + 1)]));
}

/** A value of the right type to begin with. Text is left empty rather than guessed, unless it has a default. */
export function placeholderFor(shape: Shape | undefined, depth = 0): Json {
  if (!shape) return '';
  if (isObjectShape(shape))
    return depth < DEEPEST_PLACEHOLDER ? requiredMembers(shape, shape.required, depth) : {};
  if (shape.types.includes('array')) return [];
  const { defaultValue, choices } = shape;
  if (defaultValue !== undefined && defaultValue !== null) return defaultValue;
  if (shape.types.includes('boolean')) return false;
  return choices.length === 1 ? (choices[0] ?? '') : '';
}

export function requiredProperties(type: TypeDescription): JsonObject {
  const shape = shapeOf(type.schema);
  return requiredMembers(
    shape,
    shape.required.filter((name) => !isReadOnly(type, [name])),
    0,
  );
}
