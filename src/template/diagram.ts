import type { Position } from './diagnostic.ts';
import type { Locator } from './document.ts';
import { isJsonObject, type JsonObject, type Path } from './json.ts';
import { referencesOfResource, type ReferenceKind } from './references.ts';

export interface DiagramNode {
  /** The logical id. */
  readonly id: string;
  /** Empty while the resource has none. */
  readonly type: string;
  readonly condition?: string;
  readonly isNestedStack: boolean;
  readonly position?: Position;
}

/** `from` depends on `to`. Two resources have one edge for each reference between them. */
export interface DiagramEdge {
  readonly from: string;
  readonly to: string;
  readonly kind: ReferenceKind;
  readonly attribute?: string;
  /** The top-level property that holds the reference, or a member of the resource such as `DependsOn`. */
  readonly property: string;
  /** From the top of the template to the reference. */
  readonly path: Path;
}

export interface Diagram {
  /** In the template's order. */
  readonly nodes: readonly DiagramNode[];
  readonly edges: readonly DiagramEdge[];
}

const NESTING_TYPES = ['AWS::CloudFormation::Stack', 'AWS::Serverless::Application'];

function nodeOf(id: string, { Type: type, Condition: condition }: JsonObject, locate?: Locator): DiagramNode {
  return {
    id,
    type: typeof type === 'string' ? type : '',
    condition: typeof condition === 'string' ? condition : undefined,
    isNestedStack: typeof type === 'string' && NESTING_TYPES.includes(type),
    position: locate?.(['Resources', id]),
  };
}

function edgesOf(from: string, body: JsonObject): DiagramEdge[] {
  return referencesOfResource(from, body).map(({ kind, target, attribute, path }) => {
    const [, , member = '', property = member] = path;
    return {
      from,
      to: target,
      kind,
      attribute,
      property: String(member === 'Properties' ? property : member),
      path,
    };
  });
}

/**
 * The resources of a parsed template and the references between them, as written: both branches of a `Fn::If`
 * count. It never refuses, since a template is drawn while it is being typed. It also runs in a browser.
 */
export function diagramOf(document: JsonObject, locate?: Locator): Diagram {
  const written = Object.entries(isJsonObject(document.Resources) ? document.Resources : {});
  const resources = new Map(
    written
      .filter(([id]) => !id.startsWith('Fn::'))
      .map(([id, body]) => [id, isJsonObject(body) ? body : {}]),
  );
  return {
    nodes: [...resources].map(([id, body]) => nodeOf(id, body, locate)),
    edges: [...resources].flatMap(([id, body]) => edgesOf(id, body)).filter(({ to }) => resources.has(to)),
  };
}
