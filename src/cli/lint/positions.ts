import type { Position } from '../../template/diagnostic.ts';
import { locatorOf, type Locator } from '../../template/document.ts';
import {
  isJsonList,
  isJsonObject,
  isScalar,
  memberAt,
  own,
  type Json,
  type JsonObject,
  type Path,
} from '../../template/json.ts';

const TOP: Position = { line: 1, column: 1 };
const LOOP = 'Fn::ForEach::';

export interface Printed {
  readonly text: string;
  /** The node on each line, from the first. */
  readonly paths: readonly Path[];
}

export function nodeAt(root: Json, path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (node, step) => (isJsonList(node) ? node[Number(step)] : memberAt(node, String(step))),
    root,
  );
}

function pathsByLine(node: Json, path: Path): Path[] {
  if (node === null || isScalar(node)) return [path];
  const children = isJsonList(node) ? [...node.entries()] : Object.entries(node);
  if (children.length === 0) return [path];
  return [path, ...children.flatMap(([key, child]) => pathsByLine(child, [...path, key])), path];
}

/** JSON with one node a line, so that a line which the validator names leads back to its node. */
export function printed(document: JsonObject): Printed {
  return { text: JSON.stringify(document, undefined, 1), paths: pathsByLine(document, []) };
}

/** Whether a key in a loop, such as `Queue${Name}`, can have become this name. */
function canBecome(key: string, name: string): boolean {
  const [first = '', ...rest] = key.split(/[$&]\{[^}]*\}/);
  if (rest.length === 0 || !name.startsWith(first) || !name.endsWith(rest.at(-1) ?? '')) return key === name;
  return rest.every((piece) => name.includes(piece));
}

function pathInLoops(members: JsonObject, name: string): Path | undefined {
  for (const [key, member] of Object.entries(members)) {
    const body = key.startsWith(LOOP) && isJsonList(member) ? member[2] : undefined;
    if (!isJsonObject(body)) continue;
    const match = Object.keys(body).find((each) => canBecome(each, name));
    const inner = match === undefined ? pathInLoops(body, name) : [match];
    if (inner) return [key, 2, ...inner];
  }
  return undefined;
}

/** SAM and modules name what they make after the resource that it comes from. */
function makerOf(members: JsonObject, name: string): string | undefined {
  return Object.keys(members)
    .filter((key) => name.startsWith(key))
    .toSorted((left, right) => right.length - left.length)[0];
}

/** Leads from the nodes of a transformed template to what the user wrote. */
export class Origins {
  private readonly locate: Locator;

  constructor(
    text: string,
    private readonly written: JsonObject,
  ) {
    this.locate = locatorOf(text);
  }

  pathOf(path: Path): Path {
    const [section, name, ...rest] = path;
    if (typeof section !== 'string' || typeof name !== 'string') return path;
    const members = memberAt(this.written, section);
    if (!isJsonObject(members) || own(members, name) !== undefined) return path;
    const looped = pathInLoops(members, name);
    if (looped) return [section, ...looped, ...rest];
    const maker = makerOf(members, name);
    return maker === undefined ? [section] : [section, maker];
  }

  positionOf(path: Path): Position {
    return this.locate(this.pathOf(path)) ?? TOP;
  }

  /** The resource as it was written, or the one that made it. */
  resourceBehind(logicalId: string): Json | undefined {
    return nodeAt(this.written, this.pathOf(['Resources', logicalId]));
  }
}
