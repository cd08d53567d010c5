import { isJsonList, isJsonObject, type Json, type JsonObject } from '../template/json.ts';

export type UpdateAction = 'Update:Modify' | 'Update:Replace' | 'Update:Delete';

/** A list of patterns, or with `negated` everything that they do not match. */
interface Selector {
  readonly patterns: readonly string[];
  readonly negated: boolean;
}

interface Statement {
  readonly effect: 'Allow' | 'Deny';
  readonly actions: Selector;
  readonly resources: Selector;
  /** Every one must hold. */
  readonly typeTests: readonly ((type: string) => boolean)[];
}

/** Undefined statements mean an empty policy, `{}`, which blocks nothing. */
export interface StackPolicy {
  readonly statements?: readonly Statement[];
}

const ACTIONS = ['Update:Modify', 'Update:Replace', 'Update:Delete', 'Update:*', '*'];
const STATEMENT_KEYS = [
  'Sid',
  'Effect',
  'Principal',
  'Action',
  'NotAction',
  'Resource',
  'NotResource',
  'Condition',
];
const RESOURCE_PREFIX = 'LogicalResourceId/';

/** Where a piece of a pattern, in which `?` is any character, is first found from `from` on; or -1. */
function indexOfPiece(piece: string, text: string, from: number): number {
  if (!piece.includes('?')) return text.indexOf(piece, from);
  const expression = new RegExp(piece.replace(/[$()+.[\\\]^{|}]/g, '\\$&').replaceAll('?', '.'), 'gs');
  expression.lastIndex = from;
  return expression.exec(text)?.index ?? -1;
}

/** Matches `*` and `?` wildcards. Each piece between stars is taken at its first place, so none is tried twice. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  const isAt = (piece: string, at: number): boolean =>
    indexOfPiece(piece, text.slice(at, at + piece.length), 0) === 0;
  if (!isAt(first, 0)) return false;
  if (last === undefined) return text.length === first.length;
  let from = first.length;
  for (const piece of middle) {
    const at = indexOfPiece(piece, text, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return from <= text.length - last.length && isAt(last, text.length - last.length);
}

class InvalidPolicy extends Error {}

function textsOf(value: Json | undefined, what: string): string[] {
  const items = isJsonList(value) ? value : [value];
  if (items.length > 0 && items.every((item) => typeof item === 'string')) return [...items];
  throw new InvalidPolicy(`${what} must be a string or a list of strings.`);
}

function selectorOf(statement: JsonObject, key: string, isValid: (pattern: string) => boolean): Selector {
  const [plain, negated] = [statement[key], statement[`Not${key}`]];
  if (plain !== undefined && negated !== undefined)
    throw new InvalidPolicy(`Give ${key} or Not${key}, not both.`);
  const patterns = textsOf(plain ?? negated, key);
  const invalid = patterns.find((pattern) => !isValid(pattern));
  if (invalid !== undefined) throw new InvalidPolicy(`${invalid} is not a valid ${key}.`);
  return { patterns, negated: plain === undefined };
}

function typeTestsOf(condition: Json): Statement['typeTests'] {
  if (!isJsonObject(condition)) throw new InvalidPolicy('Condition must be an object.');
  return Object.entries(condition).map(([operator, operands]) => {
    const [, not, comparison] = /^String(Not)?(Equals|Like)$/.exec(operator) ?? [];
    if (!comparison || !isJsonObject(operands))
      throw new InvalidPolicy(`${operator} is not a valid condition.`);
    const types = textsOf(operands.ResourceType, 'ResourceType');
    const matches = (wanted: string, type: string): boolean =>
      comparison === 'Like' ? matchesWildcards(wanted, type) : wanted === type;
    return (type) => types.some((wanted) => matches(wanted, type)) !== Boolean(not);
  });
}

function statementOf(body: Json): Statement {
  if (!isJsonObject(body)) throw new InvalidPolicy('Every statement must be an object.');
  const stray = Object.keys(body).find((key) => !STATEMENT_KEYS.includes(key));
  if (stray !== undefined) throw new InvalidPolicy(`A statement cannot have ${stray}.`);
  if (body.Effect !== 'Allow' && body.Effect !== 'Deny')
    throw new InvalidPolicy('Effect must be Allow or Deny.');
  if (body.Principal !== '*') throw new InvalidPolicy('Principal must be "*".');
  const selectsByTypeAlone = body.Condition && body.Resource === undefined && body.NotResource === undefined;
  const isResource = (pattern: string): boolean => pattern === '*' || pattern.startsWith(RESOURCE_PREFIX);
  return {
    effect: body.Effect,
    actions: selectorOf(body, 'Action', (pattern) => ACTIONS.includes(pattern)),
    resources: selectorOf(selectsByTypeAlone ? { Resource: '*' } : body, 'Resource', isResource),
    typeTests: typeTestsOf(body.Condition ?? {}),
  };
}

/** The policy, or what is wrong with its text. */
export function parseStackPolicy(text: string): StackPolicy | { readonly problem: string } {
  try {
    const document = JSON.parse(text) as Json;
    if (!isJsonObject(document)) throw new InvalidPolicy('A policy is a JSON object.');
    if (Object.keys(document).length === 0) return {};
    if (document.Statement === undefined) throw new InvalidPolicy('A policy needs a Statement.');
    const bodies = isJsonList(document.Statement) ? document.Statement : [document.Statement];
    return { statements: bodies.map(statementOf) };
  } catch (error) {
    if (error instanceof InvalidPolicy || error instanceof SyntaxError) return { problem: error.message };
    throw error;
  }
}

/** The logical ids that a policy names outright, without wildcards. */
export function logicalIdsIn({ statements = [] }: StackPolicy): string[] {
  return statements
    .flatMap(({ resources }) => resources.patterns)
    .filter((pattern) => !/[*?]/.test(pattern))
    .map((pattern) => pattern.slice(RESOURCE_PREFIX.length));
}

/** The pattern by which a selector covers `text`, for quoting in a denial. */
function coverOf({ patterns, negated }: Selector, text: string): string | undefined {
  const match = patterns.find((pattern) => matchesWildcards(pattern, text));
  if (negated) return match === undefined ? text : undefined;
  return match;
}

/** Why the policy forbids an action on a resource; undefined if it allows it. */
export function denialOf(
  { statements }: StackPolicy,
  action: UpdateAction,
  resource: { readonly logicalId: string; readonly type: string },
): string | undefined {
  if (!statements) return undefined;
  let allowed = false;
  let denials = 0;
  for (const { effect, actions, resources, typeTests } of statements) {
    if (effect === 'Deny') denials++;
    const byAction = coverOf(actions, action);
    const byResource = coverOf(resources, RESOURCE_PREFIX + resource.logicalId);
    if (!byAction || !byResource || !typeTests.every((holds) => holds(resource.type))) continue;
    if (effect === 'Deny') {
      return `Action denied by stack policy: Statement [#${denials}] does not allow [${byAction}] for resource [${byResource}];`;
    }
    allowed = true;
  }
  // Both wordings are reported for the default denial, so the reason has both.
  return allowed ? undefined : 'Action denied by stack policy: Action not allowed by stack policy';
}

/** A policy that allows every update, but for one that would replace or remove these resources. */
export function policyGuarding(logicalIds: readonly string[]): JsonObject {
  const allow = { Effect: 'Allow', Principal: '*', Action: 'Update:*', Resource: '*' };
  const deny = {
    Effect: 'Deny',
    Principal: '*',
    Action: ['Update:Replace', 'Update:Delete'],
    Resource: logicalIds.map((logicalId) => RESOURCE_PREFIX + logicalId),
  };
  return { Statement: logicalIds.length > 0 ? [allow, deny] : [allow] };
}
