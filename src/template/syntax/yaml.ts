import { FAILSAFE_SCHEMA, load, Type, YAMLException, type LoadOptions, type State } from 'js-yaml';
import { didYouMean, TemplateError } from '../diagnostic.ts';
import type { Json, Path } from '../json.ts';
import { BOUNDS } from '../limits.ts';
import { checkBounds, tooDeep } from './excess.ts';
import { numberOrText, positionAt, type OffsetFinder } from './text.ts';

const TRUE = /^(?:true|True|TRUE|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(?:false|False|FALSE|no|No|NO|off|Off|OFF)$/;
const NULL = /^(?:~|null|Null|NULL)$/;

const BARE_FUNCTIONS = ['Ref', 'Condition'];
const PREFIXED_FUNCTIONS = (
  'And Base64 Cidr Contains EachMemberEquals EachMemberIn Equals FindInMap GetAZs GetAtt GetStackOutput If ' +
  'ImportValue Join Not Or RefAll Select Split Sub Transform ValueOf ValueOfAll'
).split(' ');
const WITHOUT_SHORT_FORM = ['ForEach', 'Length', 'ToJsonString'];

function plainScalar(text: string): Json {
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  return NULL.test(text) ? null : numberOrText(text);
}

function longForm(name: string, argument: Json): Json {
  if (BARE_FUNCTIONS.includes(name)) return { [name]: argument };
  if (name === 'GetAtt' && typeof argument === 'string' && argument.includes('.')) {
    const dot = argument.indexOf('.');
    return { 'Fn::GetAtt': [argument.slice(0, dot), argument.slice(dot + 1)] };
  }
  return { [`Fn::${name}`]: argument };
}

function shortForms(name: string): Type[] {
  return (['scalar', 'sequence', 'mapping'] as const).map(
    (kind) => new Type(`!${name}`, { kind, construct: (argument: Json) => longForm(name, argument ?? '') }),
  );
}

function standardScalar(name: string): Type {
  return new Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', construct: plainScalar });
}

// Every stock schema damages values: it would turn 2010-09-09 into a date and 1.10 into 1.1.
const PLAIN_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:formwork:plain', {
      kind: 'scalar',
      resolve: (text: string) => plainScalar(text) !== text,
      construct: plainScalar,
    }),
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text: string) => text === '<<' }),
  ],
  explicit: ['int', 'float', 'bool', 'null'].map(standardScalar),
});
const SCHEMA = PLAIN_SCHEMA.extend({
  explicit: [...BARE_FUNCTIONS, ...PREFIXED_FUNCTIONS].flatMap(shortForms),
});

/** `json` makes the last of two equal keys win, as on AWS. The parser counts depth a little above ours. */
const OPTIONS = { schema: SCHEMA, json: true, maxDepth: BOUNDS.depth + 10 };

function problemWithTag(tag: string): string {
  const functions = [...BARE_FUNCTIONS, ...PREFIXED_FUNCTIONS];
  if (!functions.includes(tag) && !WITHOUT_SHORT_FORM.includes(tag)) {
    return `!${tag} is not a function. ${didYouMean(tag, functions) ?? ''}`.trim();
  }
  return `!${tag} has no short form here. Write ${BARE_FUNCTIONS.includes(tag) ? tag : `Fn::${tag}`}.`;
}

/** Marks of pasted text, about which the parser's own words would mislead. */
const LIKELY_CAUSES = [
  [/^\s*```/, 'Remove the Markdown fence around the template.'],
  [/^\s*\/[/*]/, 'A JSON template cannot have comments.'],
  [/(^ *|:)\u00a0/m, 'The template has a no-break space where a plain one belongs.'],
] as const;

function malformed(text: string, error: YAMLException): never {
  if (error.reason.includes('maxDepth')) tooDeep();
  const tag = /^unknown tag !<!(.*)>/.exec(error.reason)?.[1];
  const cause = LIKELY_CAUSES.find(([mark]) => mark.test(text))?.[1];
  const problem = tag ? problemWithTag(tag) : (cause ?? `${error.reason}.`);
  throw new TemplateError({
    code: 'malformed-yaml',
    message: 'Template format error: YAML not well-formed.',
    position: error.mark && { line: error.mark.line + 1, column: error.mark.column + 1 },
    hint: `${problem.charAt(0).toUpperCase()}${problem.slice(1)}`,
  });
}

/** Skips the blanks and comments that the parser counts as the start of a node. */
function startOfNode(text: string, offset: number): number {
  const padding = /(?:\s|#[^\r\n]*)*/y;
  padding.lastIndex = offset;
  padding.test(text);
  return padding.lastIndex;
}

function refusingAliases(text: string): LoadOptions['listener'] {
  return (event, state) => {
    if (event !== 'open') return;
    const offset = startOfNode(text, state.position);
    if (text[offset] !== '*') return;
    throw new TemplateError({
      code: 'yaml-alias',
      message: 'Template error: YAML aliases are not allowed in CloudFormation templates',
      position: positionAt(text, offset),
      hint: 'Write the value out, or let `aws cloudformation package` expand it.',
    });
  };
}

export function parseYaml(
  text: string,
  aliases: 'expand' | 'refuse',
  tags: 'read' | 'refuse' = 'read',
): Json {
  const watch = aliases === 'refuse' && text.includes('&');
  try {
    const listener = watch ? refusingAliases(text) : undefined;
    const schema = tags === 'read' ? SCHEMA : PLAIN_SCHEMA;
    const document = (load(text, { ...OPTIONS, schema, listener }) ?? null) as Json;
    checkBounds(document);
    return document;
  } catch (error) {
    if (error instanceof YAMLException) malformed(text, error);
    throw error;
  }
}

interface Node {
  readonly offset: number;
  readonly children: Node[];
  kind?: string;
  value?: unknown;
}

function treeOf(text: string): Node | undefined {
  const open: Node[] = [{ offset: 0, children: [] }];
  const listener = (event: string, state: State): void => {
    if (event === 'open') {
      open.push({ offset: startOfNode(text, state.position), children: [] });
      return;
    }
    const node = Object.assign(open.pop() as Node, { kind: state.kind, value: state.result as unknown });
    // A node that was first tried as a mapping's key is reported twice, one inside the other.
    const [inner, sibling] = node.children;
    const isWrapper = inner && !sibling && inner.value === node.value;
    open.at(-1)?.children.push(isWrapper ? inner : node);
  };
  load(text, { ...OPTIONS, listener });
  return open[0]?.children[0];
}

export function offsetsInYaml(text: string): OffsetFinder {
  const tree = treeOf(text);
  return (path) => offsetIn(tree, path);
}

function offsetIn(tree: Node | undefined, path: Path): number | undefined {
  let node = tree;
  let offset: number | undefined;
  for (const step of path) {
    if (!node) break;
    if (typeof step === 'number') {
      node = node.children[step];
      offset = node?.offset ?? offset;
      continue;
    }
    const at = node.children.findLastIndex((child, index) => index % 2 === 0 && String(child.value) === step);
    if (node.kind === 'mapping' && at >= 0) {
      offset = node.children[at]?.offset;
      node = node.children[at + 1];
    } else if (!step.startsWith('Fn::')) {
      // A short form has no key of its own, so the walk stays on its node. Any other miss ends it.
      break;
    }
  }
  return offset;
}
