import { TemplateError } from '../../../../src/template/diagnostic.ts';
import { parseDocument } from '../../../../src/template/document.ts';
import type { JsonObject } from '../../../../src/template/json.ts';
import { jsonOutline } from './json-outline.ts';
import { columnOf, indentationAt } from './lines.ts';
import type { Span } from './outline.ts';
import { yamlOutline } from './yaml-outline.ts';

const BYTE_ORDER_MARK = '\uFEFF';

/** An edit that was not made. Its message is for the user. */
export class EditError extends Error {}

/** A template's text, what it means, and how it is laid out. */
export interface Source {
  readonly mark: string;
  /** Without the byte order mark. */
  readonly text: string;
  readonly document: JsonObject;
  /** Absent while the text holds only comments. */
  readonly root?: Span;
  readonly isJson: boolean;
  readonly lineBreak: string;
  /** One level of indentation. */
  readonly unit: string;
}

function unitOf(text: string, root: Span | undefined, isJson: boolean): string {
  const [first] = root?.entries ?? [];
  if (isJson) return (first && indentationAt(text, first.start)) || '  ';
  const section = root?.entries.find(({ value }) => value.kind === 'map' && !value.isFlow);
  const width = section && columnOf(text, section.value.start) - columnOf(text, section.start);
  return ' '.repeat(Math.max(width ?? 2, 1));
}

/** Throws a `TemplateError` for a text that is not well-formed. */
export function readSource(whole: string): Source {
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = whole.slice(mark.length);
  const isJson = /^\s*\{/.test(text);
  const isBlank = text.split('\n').every((line) => /^\s*(?:#|$)/.test(line));
  const document = isBlank ? {} : parseDocument(text, 'expand');
  const root = isJson ? jsonOutline(text) : yamlOutline(text);
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  return { mark, text, document, root, isJson, lineBreak, unit: unitOf(text, root, isJson) };
}

export function sourceToEdit(text: string): Source {
  try {
    return readSource(text);
  } catch (error) {
    if (error instanceof TemplateError)
      throw new EditError('The template is not well-formed. Mend its text first.');
    throw error;
  }
}
