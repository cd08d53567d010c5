import type { Shape } from '../../../../src/catalog/schema/shape.ts';
import { TemplateError } from '../../../../src/template/diagnostic.ts';
import type { Json } from '../../../../src/template/json.ts';
import { numberOrText } from '../../../../src/template/syntax/text.ts';
import { parseYaml } from '../../../../src/template/syntax/yaml.ts';
import { EditError } from '../edits/source.ts';
import { inlineYaml, singleQuoted } from '../edits/yaml-writing.ts';

/** A dynamic reference begins with a brace too, but is text. */
const EXPRESSION = /^(?:[!['"]|\{(?!\{))/;

/** A value as its field shows it. */
export function shownValue(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  if (typeof value !== 'string') return inlineYaml(value);
  // A one-line field would drop a line break.
  return EXPRESSION.test(value) || /[\r\n]/.test(value) ? singleQuoted(value) : value;
}

/** What was typed in a field: YAML if it begins like a function, a collection or a quotation, and otherwise as it is. */
export function typedValue(text: string, shape: Shape | undefined, previous: Json | undefined): Json {
  if (EXPRESSION.test(text)) {
    try {
      return parseYaml(text, 'refuse');
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      throw new EditError(`${error.diagnostic.hint ?? error.message} To mean it as text, put it in quotes.`);
    }
  }
  const types = shape?.types.length ? shape.types : [typeof previous];
  if (types.includes('boolean') && (text === 'true' || text === 'false')) return text === 'true';
  return types.includes('integer') || types.includes('number') ? numberOrText(text) : text;
}
