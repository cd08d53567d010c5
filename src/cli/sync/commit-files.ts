import { posix, win32 } from 'node:path';
import { MOST_BYTES, textOf, tooLarge, type Files } from '../plan/input/files.ts';
import type { Mirror } from './mirror.ts';

const MODES = { folder: '040000', link: '120000', submodule: '160000' } as const;
const MOST_LINKS = 40;

interface Entry {
  readonly mode: string;
  readonly object: string;
  readonly size: number;
}

/** The object behind each path that was read. */
export type Contents = Readonly<Record<string, string>>;

function leaves(path: string, how: string): Error {
  return new Error(`${path}: ${how}. Paths must stay inside the repository.`);
}

export function checkInside(path: string): void {
  if (posix.isAbsolute(path) || win32.isAbsolute(path)) throw leaves(path, 'It is an absolute path');
  if (posix.normalize(path).split('/')[0] === '..') throw leaves(path, 'It leads above the top folder');
}

/** The files of one commit. They are read from git's objects, so no path or link can reach the disk. */
export class CommitFiles implements Files {
  private readonly objectsRead = new Map<string, string>();
  private readonly folders = new Map<string, ReadonlyMap<string, Entry>>();

  constructor(
    private readonly mirror: Mirror,
    private readonly commit: string,
  ) {}

  get contents(): Contents {
    return Object.fromEntries(this.objectsRead);
  }

  has(contents: Contents): boolean {
    return Object.entries(contents).every(([path, object]) => this.find(path)?.object === object);
  }

  nameOf(path: string): string {
    return path;
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    const entry = this.find(path);
    return entry && (entry.mode === MODES.folder ? 'folder' : 'file');
  }

  read(path: string): string {
    const entry = this.find(path);
    if (!entry) throw new Error(`${path}: There is no such file in this commit.`);
    if (entry.mode === MODES.folder) throw new Error(`${path}: It is a folder, not a file.`);
    this.objectsRead.set(path, entry.object);
    return this.textIn(path, entry);
  }

  private textIn(path: string, { object, size }: Entry): string {
    if (size > MOST_BYTES) throw tooLarge(path);
    const { succeeded, output, complaint } = this.mirror.run('cat-file', 'blob', object);
    if (!succeeded) throw new Error(`${path}: git could not read it. ${complaint}`);
    return textOf(path, output);
  }

  private entriesOf(folder: string): ReadonlyMap<string, Entry> {
    const known = this.folders.get(folder);
    if (known) return known;
    const entries = new Map<string, Entry>();
    for (const line of this.mirror.run('ls-tree', '-z', '--long', folder).output.toString().split('\0')) {
      const [, mode, object = '', size, name = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.+)$/s.exec(line) ?? [];
      if (mode !== undefined) entries.set(name, { mode, object, size: Number(size) });
    }
    this.folders.set(folder, entries);
    return entries;
  }

  private find(given: string): Entry | undefined {
    const path = given.replaceAll('\\', '/');
    checkInside(path);
    const steps = path.split('/');
    const trail: Entry[] = [{ mode: MODES.folder, object: this.commit, size: 0 }];
    let links = 0;
    for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
      const here = trail.at(-1);
      if (here?.mode !== MODES.folder) return undefined;
      if (step === '' || step === '.') continue;
      if (step === '..') {
        if (trail.length === 1) throw leaves(given, 'A symbolic link leads above the top folder');
        trail.pop();
        continue;
      }
      const entry = this.entriesOf(here.object).get(step);
      if (!entry) return undefined;
      if (entry.mode === MODES.submodule)
        throw new Error(`${given}: It is in a submodule, and sync reads none.`);
      if (entry.mode !== MODES.link) {
        trail.push(entry);
        continue;
      }
      if (++links > MOST_LINKS) throw new Error(`${given}: Its symbolic links go round in a circle.`);
      const target = this.textIn(given, entry);
      if (posix.isAbsolute(target)) throw leaves(given, 'A symbolic link leads to an absolute path');
      steps.unshift(...target.split('/'));
    }
    return trail.at(-1);
  }
}
