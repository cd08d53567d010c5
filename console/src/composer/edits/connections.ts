import { diagramOf, type DiagramEdge } from '../../../../src/template/diagram.ts';
import { isJsonList, type Json, type JsonObject, type Path } from '../../../../src/template/json.ts';
import { referencesIn } from '../../../../src/template/references.ts';
import { isFunctionName, pathText, valueAt } from './documents.ts';
import { checkExists, removeAndPrune, setProperty } from './resources.ts';
import { EditError, sourceToEdit } from './source.ts';
import { setValue } from './values.ts';

/** `from` comes to depend on `to`. */
export interface Connection {
  readonly from: string;
  readonly to: string;
  /** Within `Properties`. Without it, the connection is a `DependsOn`. */
  readonly property?: Path;
  /** Without it, the value is a `Ref`. */
  readonly attribute?: string;
}

export function referenceTo({ to, attribute }: Pick<Connection, 'to' | 'attribute'>): Json {
  return attribute === undefined ? { Ref: to } : { 'Fn::GetAtt': [to, attribute] };
}

/** Whether the two would wait for each other. */
export function wouldMakeCycle(edges: readonly DiagramEdge[], { from, to }: Connection): boolean {
  const reached = new Set([to]);
  for (const name of reached) for (const edge of edges) if (edge.from === name) reached.add(edge.to);
  return reached.has(from);
}

function addDependsOn(text: string, document: JsonObject, { from, to }: Connection): string {
  const path = ['Resources', from, 'DependsOn'];
  const declared = valueAt(document, path) ?? undefined;
  if (declared === undefined) return setValue(text, path, to);
  if (!isJsonList(declared)) return declared === to ? text : setValue(text, path, [declared, to]);
  return declared.includes(to) ? text : setValue(text, [...path, declared.length], to);
}

export function connect(text: string, connection: Connection): string {
  const { from, to, property } = connection;
  const { document } = sourceToEdit(text);
  checkExists(document, from);
  checkExists(document, to);
  if (from === to) throw new EditError('A resource cannot depend on itself.');
  if (wouldMakeCycle(diagramOf(document).edges, connection))
    throw new EditError(`${to} already depends on ${from}, so this would make a cycle.`);
  return property
    ? setProperty(text, from, property, referenceTo(connection))
    : addDependsOn(text, document, connection);
}

function isBranch(path: Path): boolean {
  return path.at(-2) === 'Fn::If' && path.at(-1) !== 0;
}

/** The whole value that a reference is part of: its outermost function, within the nearest branch of a `Fn::If`. */
function expressionAround(path: Path): Path {
  const branchDepth = path.findLastIndex((step) => step === 'Fn::If') + 2;
  const outermost = path.findIndex(
    (step, depth) => depth >= Math.max(branchDepth, 3) && isFunctionName(step),
  );
  return outermost < 0 ? path : path.slice(0, outermost);
}

/** Removes the value that holds a reference, unless other references would go with it. */
export function disconnect(text: string, { to, path }: Pick<DiagramEdge, 'to' | 'path'>): string {
  const { document } = sourceToEdit(text);
  const expression = expressionAround(path);
  const value = valueAt(document, expression);
  const others = referencesIn(value, []).filter(({ target }) => target !== to && !target.startsWith('AWS::'));
  const isOperand = expression.some((step, depth) => depth > 2 && step !== 'Fn::If' && isFunctionName(step));
  if (others.length > 0 || isOperand)
    throw new EditError(
      `${to} is one part of an expression at ${pathText(expression)}. Edit it in the text.`,
    );
  if (isBranch(expression)) return setValue(text, expression, { Ref: 'AWS::NoValue' });
  const branchDepth = expression.findLastIndex((step) => step === 'Fn::If') + 2;
  return removeAndPrune(text, expression, Math.max(branchDepth, 2));
}
