import type { Catalog } from '../../catalog/facts.ts';
import { TemplateError } from '../../template/diagnostic.ts';
import { locate } from '../../template/document.ts';
import type { JsonObject } from '../../template/json.ts';
import type { OutsideValues } from '../../template/outside.ts';
import type { StackContext } from '../../template/pseudo-parameters.ts';
import type { Value } from '../../template/value.ts';

/** What a parent's template says of a nested stack. */
export interface ChildReference {
  readonly logicalId: string;
  /** Its `TemplateURL`. `://` stands for any part that is unknown, so that it is never taken for a path. */
  readonly url: string;
  /** The file that the CDK names in the resource's `Metadata`. */
  readonly assetPath?: string;
}

/** What a server says of a stack, beyond its template. */
export interface DeployedStack {
  readonly stackName: string;
  readonly stackId: string;
  readonly status: string;
  /** Without the `NoEcho` ones. An SSM parameter type has the name of the parameter. */
  readonly parameters: ReadonlyMap<string, string>;
  /** For the parameters of an SSM type: what they held when they were deployed. */
  readonly resolved: ReadonlyMap<string, string>;
  readonly physicalIds: ReadonlyMap<string, string>;
  readonly policy?: string;
  /** By the key of the output: the stacks that import its export. */
  readonly importers: ReadonlyMap<string, readonly string[]>;
}

/** A template, and the way to those that it names. */
export interface TemplateSource {
  /** For messages: a path, `REF:path`, or `stack NAME`. */
  readonly name: string;
  readonly text: string;
  readonly deployed?: DeployedStack;
  /** Of a deployed stack, whose `text` is what its transforms and modules made of this. */
  original?(): Promise<string>;
  /** Outside values that are known for this side. */
  readonly outside?: OutsideValues;
  /** Undefined for one that is out of reach, such as a URL. A local file that is missing is an error. */
  child(reference: ChildReference): Promise<TemplateSource | undefined>;
  /** The text of an `AWS::Include`, on the same terms. */
  snippet(location: string): Promise<string | undefined>;
}

/** Modules and private resource types, from a folder or a server's registry. */
export interface PrivateTypes {
  /** Fragments, by the name of the module's type. */
  readonly modules: ReadonlyMap<string, JsonObject>;
  readonly schemas: readonly JsonObject[];
  /** The facts of those schemas, and of no others. */
  readonly catalog: Catalog;
  /** Present where a folder's definitions have taken the place of different ones in a server's registry. */
  readonly overridden?: { readonly names: readonly string[]; readonly registered: PrivateTypes };
}

export interface Side {
  readonly source: TemplateSource;
  readonly types?: PrivateTypes;
  /** As the user gave them, so some may be meant for the other side alone. */
  readonly parameters: ReadonlyMap<string, string>;
}

export interface PlanInputs {
  /** Absent for a stack that does not exist yet. */
  readonly before?: Side;
  readonly after: Side;
  /** The text of a valid policy. */
  readonly stackPolicy?: string;
  /** Whether the update changes the stack's tags, which no template shows. */
  readonly isRetagged?: boolean;
  readonly stackName?: string;
  readonly account?: string;
  readonly region: string;
  /** Whether nobody named the region. */
  readonly isRegionAssumed?: boolean;
  /** The region's exports, where a server has told them. */
  readonly exports?: ReadonlyMap<string, string>;
  /** What an SSM parameter holds now, where there is a server to ask. */
  readonly storedParameter?: (name: string) => Promise<string | undefined>;
}

export interface TransformRequest {
  readonly source: TemplateSource;
  readonly document: JsonObject;
  readonly stack: StackContext;
  readonly parameters: ReadonlyMap<string, Value>;
  /** Collects the macros and includes that had to be skipped. */
  readonly unexpanded: Set<string>;
  readonly assumptions: Set<string>;
}

export interface PlanTools {
  readonly catalog: Catalog;
  /** Runs the transforms that can be run offline. */
  transform(request: TransformRequest): Promise<JsonObject>;
}

/** Gives a mistake in a template its file, line and hint. Any other error is returned as it is. */
export function explained(error: unknown, source: Pick<TemplateSource, 'name' | 'text'>): unknown {
  if (!(error instanceof TemplateError)) return error;
  const { message, hint, path, position = path && locate(source.text, path) } = error.diagnostic;
  const where = position ? `${source.name}:${position.line}:${position.column}` : source.name;
  const cause = message.replace(/ \(line \d+, column \d+\)$/, '');
  return new Error(`${where}: ${cause}${hint ? `\n${hint}` : ''}`, { cause: error });
}
