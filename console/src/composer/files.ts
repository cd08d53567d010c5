import { readTemplateFile } from '../deploy/template-file.ts';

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

export function fileOf(whole: string, name?: string): TemplateFile {
  const form = { name, hasCrlf: whole.includes('\r\n'), hasByteOrderMark: whole.startsWith('\uFEFF') };
  return { text: whole.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), form };
}

export function wholeText({ text, form }: TemplateFile): string {
  return (form.hasByteOrderMark ? '\uFEFF' : '') + (form.hasCrlf ? text.replaceAll('\n', '\r\n') : text);
}

export async function openFile(file: File): Promise<TemplateFile> {
  const text = await readTemplateFile(file);
  const start = new Uint8Array(await file.slice(0, 3).arrayBuffer());
  const hasMark = start[0] === 0xef && start[1] === 0xbb && start[2] === 0xbf;
  return fileOf(hasMark ? `\uFEFF${text}` : text, file.name);
}

export function download(file: TemplateFile, stem: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([wholeText(file)], { type: 'application/octet-stream' }));
  link.download = file.form.name ?? `${stem}.${/^\s*\{/.test(file.text) ? 'json' : 'yaml'}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
