import { parseDocument } from '../../template/document.ts';
import { ApiError } from '../../model/service.ts';
import { QUOTAS } from '../../template/limits.ts';
import { readOutline } from '../../template/read-template.ts';
import type { ParameterDefinition } from '../../template/template.ts';
import type { Backend } from '../backend.ts';
import { explainingTemplate } from '../requests/refusals.ts';
import { requireText } from './input.ts';

export interface TemplateForm {
  readonly parameters: readonly ParameterDefinition[];
  /** Why the template cannot be read. That is usual while it is being typed, and so no refusal. */
  readonly problem?: string;
}

/** The parameters that a template asks for. */
export async function describeTemplateForm(
  _backend: Backend,
  input: { readonly template: string },
): Promise<TemplateForm> {
  const text = requireText(input.template, 'template');
  if (Buffer.byteLength(text) > QUOTAS.storedBytes)
    return { parameters: [], problem: `Template may not exceed ${QUOTAS.storedBytes} bytes in size.` };
  try {
    const { parameters } = await explainingTemplate(text, () => readOutline(parseDocument(text)));
    return { parameters: [...parameters.values()] };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { parameters: [], problem: [error.message, error.advice].filter(Boolean).join('\n') };
  }
}
