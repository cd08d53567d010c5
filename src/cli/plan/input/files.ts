import { readdirSync, readFileSync, statSync } from 'node:fs';
import { decodeText } from '../../../template/encoding.ts';

/** Well above AWS's 1 MB, which a file in UTF-16 or full of comments may exceed before it is packaged. */
export const MOST_BYTES = 8 * 2 ** 20;

/** Where files are read from: the disk, or a commit. */
export interface Files {
  /** A path as messages show it. */
  nameOf(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** Throws an error that names the file. */
  read(path: string): string;
}

export interface Folders extends Files {
  /** The names in a folder. */
  list(path: string): string[];
}

export function textOf(name: string, bytes: Uint8Array): string {
  if (bytes.length > MOST_BYTES) throw tooLarge(name);
  const text = decodeText(bytes);
  if (text === undefined) throw new Error(`${name}: It is not text. Save it as UTF-8.`);
  return text;
}

export function tooLarge(name: string): Error {
  return new Error(
    `${name}: It is larger than ${MOST_BYTES / 2 ** 20} MB. AWS takes templates of at most 1 MB.`,
  );
}

const PROBLEMS = new Map([
  ['ENOENT', 'There is no such file.'],
  ['ENOTDIR', 'There is no such file.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'You may not read it.'],
]);

function bytesOf(path: string): Uint8Array | undefined {
  try {
    const stats = statSync(path);
    // A device such as /dev/zero has no end. A pipe is how a shell hands over a command's output.
    if (stats.isCharacterDevice() || stats.isBlockDevice()) throw new Error('It is a device, not a file.');
    return stats.size > MOST_BYTES ? undefined : readFileSync(path);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(`${path}: ${PROBLEMS.get(code) ?? message}`);
  }
}

export const DISK: Folders = {
  nameOf: (path) => path,
  kindOf(path) {
    try {
      return statSync(path).isDirectory() ? 'folder' : 'file';
    } catch {
      return undefined;
    }
  },
  list: (path) => readdirSync(path),
  read(path) {
    const bytes = bytesOf(path);
    if (!bytes) throw tooLarge(path);
    return textOf(path, bytes);
  },
};
