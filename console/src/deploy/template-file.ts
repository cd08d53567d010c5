import { decodeText } from '../../../src/template/encoding.ts';
import { QUOTAS } from '../../../src/template/limits.ts';

/** UTF-16 takes two bytes for what AWS counts as one. */
const MOST_BYTES = 2 * QUOTAS.storedBytes + 2;

/** The text of a file that the user has chosen, without a byte order mark. */
export async function readTemplateFile(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large. A template may have 1 MB.`);
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (text === undefined) throw new Error(`${file.name} is not text. Save it as UTF-8.`);
  if (text.trim() === '') throw new Error(`${file.name} is empty.`);
  return text;
}
