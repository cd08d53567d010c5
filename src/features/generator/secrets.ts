import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import { shapeOf, type Shape } from '../../catalog/schema/shape.ts';
import { jsonIn } from '../../catalog/schema/text.ts';
import { isJsonList, type Json, type JsonObject } from '../../template/json.ts';
import { mentionsIn, type Mention } from './handles.ts';

const SECRET_ENDING =
  /(password|passwd|passphrase|secret|secretstring|secretkeybase|token|credentials?|authorization|(secret|secretaccess|private|api|signing|license)key)$/;
/** These count only as whole words, since `bypass` and `compass` are none. */
const SECRET_LAST_WORD = /(^|[^A-Za-z])(PASS|PWD|PW|[Pp]ass|[Pp]wd|pw)$|[a-z](Pass|Pwd)$/;

/** A flag, or a pointer to the secret: an ARN, a path in a state's input, or a part of an API's request. */
const NO_VALUE = /^('?(true|false)'?$|arn:|\$\.|method\.request\.|\$?context\.|$)/i;

/** What gives a secret away under any key. */
const SECRET_FORMS = [
  // A URL with a password.
  /\b[a-z][\w+.-]{0,30}:\/\/[^/\s:@]*:[^/\s@]+@/i,
  // A connection string or a query. A `$` begins a variable, which is no value.
  /(^|[;?&])\s{0,8}(password|pwd|accountkey|api_?key|(access_|auth_)?token|(client_)?secret)=[^;&\s$]/i,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----/,
  /^(Bearer|Basic) [\w+/.=-]{20,}$/,
  // A JSON web token.
  /^eyJ[\w-]{8,}\.eyJ[\w-]{8,}\./,
  // The prefixes of tokens from GitHub, GitLab, Slack, Stripe, npm and Google.
  /\b(gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|[rs]k_(live|test)_|whsec_|npm_(?![a-z]+_)|AIza)[\w-]{20}/,
  /\bhooks\.slack\.com\/services\/\w/,
];

export function isSecretKey(key: string): boolean {
  return SECRET_LAST_WORD.test(key) || SECRET_ENDING.test(key.toLowerCase().replaceAll(/[^a-z]/g, ''));
}

function isNamedSecret({ key, text }: Mention): boolean {
  return isSecretKey(key) && !NO_VALUE.test(text);
}

function shapeAt(root: Shape, value: Json, path: PropertyPath): Shape | undefined {
  let [shape, node]: [Shape | undefined, Json | undefined] = [root, value];
  for (const step of path) {
    shape = isJsonList(node) ? shape?.item : shape?.member(step);
    node = isJsonList(node) ? node[Number(step)] : (node as JsonObject)[step];
  }
  return shape;
}

/** A service shows some secrets to whoever may read the resource, such as a password in an environment variable. */
export function isSecret(facts: TypeFacts, properties: JsonObject, mention: Mention): boolean {
  const { text, path } = mention;
  if (SECRET_FORMS.some((form) => form.test(text))) return true;
  if (isNamedSecret(mention))
    return (shapeAt(shapeOf(facts.schema), properties, path)?.choices.length ?? 0) === 0;
  // Settings are often kept as JSON in one value.
  const isSettings = path.at(-1) === 'Value' || path.at(-2) === 'Variables';
  return isSettings && text.startsWith('{') && mentionsIn(jsonIn(text) ?? null).some(isNamedSecret);
}
