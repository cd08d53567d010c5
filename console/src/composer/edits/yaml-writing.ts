import { isJsonList, isJsonObject, type Json } from '../../../../src/template/json.ts';

const SHORT_FORMS =
  'And Base64 Cidr Equals FindInMap GetAZs GetAtt If ImportValue Join Not Or Select Split Sub'
    .split(' ')
    .map((name) => `Fn::${name}`)
    .concat('Ref');
const PLAIN_TEXT = /^(?:[A-Za-z_/]|\d+\.\d+\.\d)(?:[\w./@+=*-]|:(?=[\w:/*])| (?=[\w/]))*$/;
/** Some reader of YAML takes each of these for a boolean or a null. */
const RESERVED = /^(?:true|false|yes|no|on|off|y|n|null)$/i;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu;

/** A value in block style: what follows its key on the same line, and the lines below, not yet indented. */
export interface Block {
  readonly head: string;
  readonly body: readonly string[];
}

export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function singleQuoted(text: string): string {
  return text.search(UNPRINTABLE) < 0 ? `'${text.replaceAll("'", "''")}'` : doubleQuoted(text);
}

export function yamlText(text: string, isInFlow: boolean): string {
  // Older readers end a plain scalar at any colon between brackets.
  const isPlain = PLAIN_TEXT.test(text) && !RESERVED.test(text) && !(isInFlow && text.includes(':'));
  return isPlain ? text : singleQuoted(text);
}

function shortForm(value: Json): { tag: string; argument: Json } | undefined {
  const [entry, another] = isJsonObject(value) ? Object.entries(value) : [];
  if (!entry || another || !SHORT_FORMS.includes(entry[0])) return undefined;
  const [name, argument] = entry;
  const tag = `!${name.replace('Fn::', '')}`;
  if (name !== 'Fn::GetAtt')
    return typeof argument === 'string' || isJsonList(argument) ? { tag, argument } : undefined;
  const [logicalId, attribute, more] = isJsonList(argument) ? argument : [];
  const isDotted = typeof logicalId === 'string' && typeof attribute === 'string' && more === undefined;
  return isDotted && !logicalId.includes('.') ? { tag, argument: `${logicalId}.${attribute}` } : undefined;
}

/** The value on one line. */
export function inlineYaml(value: Json, isInFlow = false): string {
  const short = shortForm(value);
  if (short) return `${short.tag} ${inlineYaml(short.argument, isInFlow)}`;
  if (typeof value === 'string') return yamlText(value, isInFlow);
  if (isJsonList(value)) return `[${value.map((item) => inlineYaml(item, true)).join(', ')}]`;
  if (!isJsonObject(value)) return String(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${yamlText(key, true)}: ${inlineYaml(member, true)}`,
  );
  return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
}

function literal(text: string): Block | undefined {
  const lines = text.replace(/\n$/, '').split('\n');
  const fits =
    /^\S/.test(text) && lines.at(-1)?.trim() !== '' && lines.every((line) => line.search(UNPRINTABLE) < 0);
  return text.includes('\n') && fits ? { head: text.endsWith('\n') ? '|' : '|-', body: lines } : undefined;
}

export function indentedBy(indentation: string, lines: readonly string[]): string[] {
  return lines.map((line) => line && indentation + line);
}

export function blockYaml(value: Json, unit: string): Block {
  const oneLine = (): Block => ({ head: inlineYaml(value), body: [] });
  const short = shortForm(value);
  if (short) {
    const text = typeof short.argument === 'string' ? literal(short.argument) : undefined;
    return text ? { ...text, head: `${short.tag} ${text.head}` } : oneLine();
  }
  if (typeof value === 'string') return literal(value) ?? oneLine();
  const entries = isJsonList(value) ? [...value.entries()] : Object.entries(isJsonObject(value) ? value : {});
  if (entries.length === 0) return oneLine();
  return {
    head: '',
    body: entries.flatMap(([key, member]) => entryLines(key, blockYaml(member, unit), unit)),
  };
}

/** A collection begins on the line of its dash. */
export function afterDash(block: Block): Block {
  const [head = '', ...body] = block.body;
  return block.head === '' ? { head, body } : block;
}

export function entryLines(key: string | number, block: Block, unit: string): string[] {
  if (typeof key === 'string') {
    return [`${yamlText(key, false)}:${block.head && ` ${block.head}`}`, ...indentedBy(unit, block.body)];
  }
  const { head, body } = afterDash(block);
  return [`- ${head}`, ...indentedBy('  ', body)];
}
