import { isJsonList, isJsonObject, own, type Json, type JsonObject } from '../../template/json.ts';

const MAX_REFERENCE_HOPS = 16;

function listAt(node: JsonObject, keyword: string): readonly Json[] {
  const value = node[keyword];
  return isJsonList(value) ? value : [];
}

function textsAt(node: JsonObject, keyword: string): string[] {
  return listAt(node, keyword).filter((item) => typeof item === 'string');
}

function objectAt(node: JsonObject, keyword: string): JsonObject {
  const value = node[keyword];
  return isJsonObject(value) ? value : {};
}

function resolve(root: JsonObject, start: Json | undefined): JsonObject | undefined {
  let node = start;
  for (let hops = 0; hops < MAX_REFERENCE_HOPS && isJsonObject(node); hops++) {
    if (typeof node.$ref !== 'string') return node;
    const steps = node.$ref.split('/').slice(1);
    node = root;
    for (const step of steps) node = isJsonObject(node) ? own(node, step) : undefined;
  }
  return undefined;
}

/** One node of a resource schema. Its children are looked up on first use and then remembered. */
export class Shape {
  /** The JSON types that are allowed. Empty if any is. */
  readonly types: readonly string[];
  readonly required: readonly string[];
  readonly choices: readonly string[];
  /** The branches of `oneOf`, `anyOf` and `allOf`. */
  readonly branches: readonly Shape[];
  private readonly properties: JsonObject;
  private readonly children = new Map<Json | undefined, Shape | undefined>();

  constructor(
    private readonly root: JsonObject,
    private readonly node: JsonObject,
    depth = 0,
  ) {
    this.types = typeof node.type === 'string' ? [node.type] : textsAt(node, 'type');
    this.required = textsAt(node, 'required');
    this.choices = [...textsAt(node, 'enum'), ...textsAt(node, 'enumCaseInsensitive')];
    this.properties = objectAt(node, 'properties');
    const branches = depth < 2 ? ['oneOf', 'anyOf', 'allOf'].flatMap((name) => listAt(node, name)) : [];
    this.branches = branches.map((branch) => new Shape(root, resolve(root, branch) ?? {}, depth + 1));
  }

  /** The members that an object declares. */
  get keys(): string[] {
    return Object.keys(this.properties);
  }

  /** Whether the order of a list's items matters, where the schema says. */
  get isOrdered(): boolean | undefined {
    return typeof this.node.insertionOrder === 'boolean' ? this.node.insertionOrder : undefined;
  }

  /** Some name the resource that the value refers to: `AWS::IAM::Role.Arn`. */
  get format(): string | undefined {
    return typeof this.node.format === 'string' ? this.node.format : undefined;
  }

  get pattern(): string | undefined {
    return typeof this.node.pattern === 'string' ? this.node.pattern : undefined;
  }

  get defaultValue(): Json | undefined {
    return this.node.default;
  }

  /** The shape of a list's items. */
  get item(): Shape | undefined {
    return this.child(this.node.items);
  }

  /** The shape of an object's member, or of a map's value. */
  member(key: string): Shape | undefined {
    return this.child(own(this.properties, key) ?? this.mapValue());
  }

  /** Whether an object may not have this key. The patterns of a map's keys are not enforced. */
  forbids(key: string): boolean {
    if (this.node.additionalProperties !== false || Object.hasOwn(this.properties, key)) return false;
    // An object that declares nothing is how some schemas spell "any JSON".
    if (this.node.patternProperties || Object.keys(this.properties).length === 0) return false;
    return !this.branches.some((branch) => branch.member(key));
  }

  private mapValue(): Json | undefined {
    const byPattern = Object.values(objectAt(this.node, 'patternProperties'));
    if (byPattern.length === 0) return this.node.additionalProperties;
    return byPattern.length === 1 ? byPattern[0] : undefined;
  }

  private child(node: Json | undefined): Shape | undefined {
    if (!this.children.has(node)) {
      const resolved = resolve(this.root, node);
      this.children.set(node, resolved && new Shape(this.root, resolved));
    }
    return this.children.get(node);
  }
}

const roots = new WeakMap<JsonObject, Shape>();

/** The shape of a resource's `Properties`. */
export function shapeOf(schema: JsonObject): Shape {
  let shape = roots.get(schema);
  if (!shape) {
    shape = new Shape(schema, schema);
    roots.set(schema, shape);
  }
  return shape;
}
