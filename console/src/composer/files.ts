import { decodeText } from '../../../src/template/encoding.ts';
import { QUOTAS } from '../../../src/template/limits.ts';

/** What the editor does not hold of a file, and a download gives back. */
export interface FileForm {
  readonly name?: string;
  readonly hasCrlf: boolean;
  readonly hasByteOrderMark: boolean;
}

export interface TemplateFile {
  /** With bare line feeds, and no byte order mark. */
  readonly text: string;
  readonly form: FileForm;
}

/** UTF-16 takes two bytes for what AWS counts as one. */
const MOST_BYTES = 2 * QUOTAS.storedBytes + 2;

export function fileOf(whole: string, name?: string): TemplateFile {
  const form = { name, hasCrlf: whole.includes('\r\n'), hasByteOrderMark: whole.startsWith('\uFEFF') };
  return { text: whole.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), form };
}

export function wholeText({ text, form }: TemplateFile): string {
  return (form.hasByteOrderMark ? '\uFEFF' : '') + (form.hasCrlf ? text.replaceAll('\n', '\r\n') : text);
}

export async function openFile(file: File): Promise<TemplateFile> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large. A template may have 1 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = decodeText(bytes);
  if (text === undefined) throw new Error(`${file.name} is not text. Save it as UTF-8.`);
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return fileOf(hasMark ? `\uFEFF${text}` : text, file.name);
}

export function download(file: TemplateFile, stem: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([wholeText(file)], { type: 'application/octet-stream' }));
  link.download = file.form.name ?? `${stem}.${/^\s*\{/.test(file.text) ? 'json' : 'yaml'}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
